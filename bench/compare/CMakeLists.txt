# clsignal-compare is never installed, since FFTW is GPL. A peer that is not found only loses its rows.
# The portable build, for the bundle, has VkFFT as its only linked peer and runs on any processor.
find_package(OpenMP REQUIRED)
option(CLSIGNAL_COMPARE_PORTABLE "Build a clsignal-compare that may be passed on" OFF)
set(this_processor $<$<NOT:$<BOOL:${CLSIGNAL_COMPARE_PORTABLE}>>:-march=native>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/peer_[a-z]+\\.cpp$")
clsignal_command(clsignal_compare clsignal-compare
  SOURCES ${sources} "${PROJECT_SOURCE_DIR}/host/nr/base_graph_1.cpp"
  LIBRARIES clsignal_tool_parts clsignal::clsignal OpenCL::OpenCL OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_include_directories(clsignal_compare PRIVATE ..)
target_include_directories(clsignal_compare SYSTEM PRIVATE "${CLSIGNAL_CLHPP_DIR}")

# The loops round the peers get this processor's instructions, and complex products without checks for infinity.
set_source_files_properties(peer_volk.cpp peer_liquid.cpp peer_ipp.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(fir_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;${this_processor};-ffast-math")
set_source_files_properties(native_loops.cpp plain_ldpc.cpp PROPERTIES COMPILE_OPTIONS "-O3;${this_processor};-fcx-limited-range")
# The code between the clock and a short call is inlined as in a user's release build.
set_source_files_properties(contest.cpp fft_suites.cpp fir_suites.cpp peer_fftw.cpp PROPERTIES COMPILE_OPTIONS -O2)

# `./dev bench` installs into the build folder's peers/. Intel's own installers set IPPROOT and MKLROOT.
function(add_peer name header)
  string(TOUPPER "${name}" upper)
  set(hints "${PROJECT_BINARY_DIR}/peers/${name}" ENV ${upper}ROOT)
  find_path(${upper}_INCLUDE_DIR "${header}" HINTS ${hints} PATH_SUFFIXES include)
  set(found "${${upper}_INCLUDE_DIR}")
  set(libraries "")
  foreach(library IN LISTS ARGN)
    find_library(${library}_LIBRARY ${library} HINTS ${hints} PATH_SUFFIXES lib)
    list(APPEND libraries "${${library}_LIBRARY}")
  endforeach()
  if("${found};${libraries}" MATCHES "NOTFOUND")
    message(STATUS "clsignal-compare: without ${name}")
    return()
  endif()
  target_sources(clsignal_compare PRIVATE peer_${name}.cpp)
  target_compile_definitions(clsignal_compare PRIVATE HAVE_${upper})
  target_include_directories(clsignal_compare SYSTEM PRIVATE "${found}")
  target_link_libraries(clsignal_compare PRIVATE ${libraries})
endfunction()

add_peer(vkfft vkFFT.h)
if(NOT CLSIGNAL_COMPARE_PORTABLE)
  # oneMKL also exports FFTW's functions, so FFTW must be linked before it.
  add_peer(fftw fftw3.h fftw3f fftw3 fftw3f_omp fftw3_omp)
  add_peer(volk volk/volk.h volk)
  add_peer(liquid liquid/liquid.h liquid)
  add_peer(soxr soxr.h soxr)
  add_peer(clfft clFFT.h clFFT)
  add_peer(ipp ipp.h ipps ippvm ippcore)
  add_peer(mkl mkl_dfti.h mkl_intel_lp64 mkl_gnu_thread mkl_core)
endif()
target_link_options(clsignal_compare PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>")

# A conda prefix that holds oneMKL also holds an OpenMP and a C++ runtime, which must not replace the system's.
get_filename_component(system_libraries "${OpenCL_LIBRARY}" DIRECTORY)
set_target_properties(clsignal_compare PROPERTIES BUILD_RPATH "${PROJECT_BINARY_DIR};${system_libraries}")
