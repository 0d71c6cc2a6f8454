# clsignal's blocks for GNU Radio 3.10: an out-of-tree module, built against the installed library.
cmake_minimum_required(VERSION 3.20)
project(gr-clsignal LANGUAGES CXX C)

option(CLSIGNAL_WERROR "Treat warnings as errors" OFF)
option(CLSIGNAL_TESTS "Build the C++ test" OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(../../cmake/targets.cmake)

find_package(clsignal 0.2 REQUIRED)
if(NOT TARGET clsignal::steps)
  message(FATAL_ERROR "The clsignal in ${clsignal_DIR} has no libclsignal-steps. Install it with ./dev install")
endif()
find_package(fmt REQUIRED)
# This also finds GNU Radio's own Python, unless PYTHON_EXECUTABLE names one.
find_package(Gnuradio 3.10 REQUIRED COMPONENTS fft filter)
# The extension shares types with GNU Radio's, so pybind11 must be the release that GNU Radio was built with.
find_package(pybind11 REQUIRED)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

file(GLOB sources CONFIGURE_DEPENDS lib/*.cpp)
add_library(gnuradio-clsignal SHARED ${sources})
add_library(gnuradio::gnuradio-clsignal ALIAS gnuradio-clsignal)
target_include_directories(gnuradio-clsignal PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(gnuradio-clsignal PUBLIC clsignal::clsignal clsignal::steps gnuradio::gnuradio-runtime
                                        PRIVATE gnuradio::gnuradio-filter fmt::fmt)
set_target_properties(gnuradio-clsignal PROPERTIES VERSION ${clsignal_VERSION} SOVERSION ${clsignal_VERSION}
                                                   INSTALL_RPATH "$ORIGIN")
clsignal_warnings(gnuradio-clsignal)
clsignal_join_folders(gnuradio-clsignal)

pybind11_add_module(_blocks NO_EXTRAS python/bindings.cpp)
target_link_libraries(_blocks PRIVATE gnuradio-clsignal)
# The library does the work, and the bindings' templates are slow to optimise.
target_compile_options(_blocks PRIVATE $<$<CONFIG:Release>:-O0>)
clsignal_warnings(_blocks)

# GNU Radio's own rule for where an out-of-tree module's Python package goes under the prefix.
include(GrPython)
cmake_path(ABSOLUTE_PATH GR_PYTHON_DIR BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE python_dir)
file(RELATIVE_PATH package_to_lib "${python_dir}/gnuradio/clsignal" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(_blocks PROPERTIES INSTALL_RPATH "$ORIGIN/${package_to_lib}")

install(TARGETS gnuradio-clsignal EXPORT targets)
install(EXPORT targets NAMESPACE gnuradio:: FILE gnuradio-clsignalTargets.cmake
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-clsignal")
install(FILES gnuradio-clsignalConfig.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-clsignal")
install(DIRECTORY include/gnuradio TYPE INCLUDE)
install(TARGETS _blocks DESTINATION "${GR_PYTHON_DIR}/gnuradio/clsignal")
install(DIRECTORY python/clsignal DESTINATION "${GR_PYTHON_DIR}/gnuradio" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY grc/ DESTINATION "${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks")
install(DIRECTORY examples/ DESTINATION "${CMAKE_INSTALL_DATADIR}/gnuradio/examples/clsignal")

if(CLSIGNAL_TESTS)
  add_subdirectory(tests)
endif()
