# A user's project, which sets no language standard of its own. It builds every C++ example in EXAMPLES.
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clsignal GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(clsignal)
else()
  find_package(clsignal 0.1 REQUIRED)
endif()

file(GLOB examples "${EXAMPLES}/*.cpp")
foreach(source IN LISTS examples)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE clsignal::clsignal)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
endforeach()
