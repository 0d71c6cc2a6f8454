cmake_minimum_required(VERSION 3.20)
project(clsignal VERSION 0.1.0 DESCRIPTION "Signal processing on any OpenCL device" LANGUAGES CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(CLSIGNAL_SHARED "Build a shared library" ON)
option(CLSIGNAL_TOOLS "Build clsignal and clsignal-bench" ${top_level})
option(CLSIGNAL_INSTALL "Make install rules" ${top_level})
option(CLSIGNAL_CLFFT "Offer clFFT as a strategy if it is found" ON)
option(CLSIGNAL_TESTS "Build the tests" OFF)
option(CLSIGNAL_COMPARE "Build clsignal-compare with the peers that are found" OFF)
option(CLSIGNAL_WERROR "Treat warnings as errors" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

find_package(OpenCL REQUIRED)
find_path(CLSIGNAL_CLHPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} DOC "OpenCL-CLHPP's headers" REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cl/*.cl)
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/cl" -DOUTPUT=embedded_kernels.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${kernels} cmake/embed.cmake
  VERBATIM)

# The library's code, which the tests also link directly to reach behind the public interface.
file(GLOB sources CONFIGURE_DEPENDS
     host/common/*.cpp host/math/*.cpp host/runtime/*.cpp host/dispatch/*.cpp host/stream/*.cpp host/fft/*.cpp host/fir/*.cpp)
add_library(clsignal_objects OBJECT ${sources} embedded_kernels.cpp)
target_include_directories(clsignal_objects PUBLIC include host)
target_include_directories(clsignal_objects SYSTEM PUBLIC "${CLSIGNAL_CLHPP_DIR}")
target_compile_features(clsignal_objects PUBLIC cxx_std_20)
set(dependencies OpenCL::OpenCL fmt::fmt Threads::Threads)
if(CLSIGNAL_CLFFT)
  find_path(CLSIGNAL_CLFFT_DIR clFFT.h)
  find_library(CLSIGNAL_CLFFT_LIBRARY clFFT)
  if(CLSIGNAL_CLFFT_DIR AND CLSIGNAL_CLFFT_LIBRARY)
    list(APPEND dependencies "${CLSIGNAL_CLFFT_LIBRARY}")
    set(pc_clfft -lclFFT)
    target_include_directories(clsignal_objects SYSTEM PUBLIC "${CLSIGNAL_CLFFT_DIR}")
    target_compile_definitions(clsignal_objects PUBLIC CLSIGNAL_HAVE_CLFFT)
  endif()
endif()
target_link_libraries(clsignal_objects PUBLIC ${dependencies})
set_target_properties(clsignal_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
clsignal_warnings(clsignal_objects)

if(CLSIGNAL_SHARED)
  add_library(clsignal SHARED $<TARGET_OBJECTS:clsignal_objects>)
  # The library registers handlers for fork and for exit, so it must stay loaded.
  target_link_options(clsignal PRIVATE
    "$<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>")
else()
  add_library(clsignal STATIC $<TARGET_OBJECTS:clsignal_objects>)
endif()
add_library(clsignal::clsignal ALIAS clsignal)
target_include_directories(clsignal PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(clsignal PUBLIC cxx_std_20)
target_link_libraries(clsignal PRIVATE ${dependencies})
set_target_properties(clsignal PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(CLSIGNAL_INSTALL)
  include(cmake/install.cmake)
endif()
if(CLSIGNAL_TOOLS OR CLSIGNAL_COMPARE OR CLSIGNAL_TESTS)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  add_subdirectory(host/tool)
  add_subdirectory(bench/run)
endif()
if(CLSIGNAL_COMPARE)
  add_subdirectory(bench/compare)
endif()
if(CLSIGNAL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
