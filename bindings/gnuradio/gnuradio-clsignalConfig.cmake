# Defines the target gnuradio::gnuradio-clsignal. GNU Radio's package needs the language C to be enabled.
include(CMakeFindDependencyMacro)
find_dependency(clsignal)
find_dependency(Gnuradio 3.10)
include("${CMAKE_CURRENT_LIST_DIR}/gnuradio-clsignalTargets.cmake")
