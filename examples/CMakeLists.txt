# Whole programs that do real jobs. Each makes its own signal, and exits with 0 only if its result is right.
# This folder also builds on its own against an installed library: cmake -S examples -B examples/build
cmake_minimum_required(VERSION 3.20)
project(clsignal_examples CXX)

if(NOT TARGET clsignal::clsignal)
  find_package(clsignal REQUIRED)
endif()

foreach(name stereo_fm radar fx_correlator reverb eeg)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE clsignal::clsignal)
  if(CLSIGNAL_TESTS)
    clsignal_warnings(${name})
    add_test(NAME "example: ${name}" COMMAND ${name})
  endif()
endforeach()
