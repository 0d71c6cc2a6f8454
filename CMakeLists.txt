cmake_minimum_required(VERSION 3.20)

file(STRINGS include/clsignal/version.hpp version_parts REGEX "^#define CLSIGNAL_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version_parts REPLACE "[^0-9]" "")
list(JOIN version_parts . header_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/clsignal/version.hpp)
project(clsignal VERSION ${header_version} DESCRIPTION "Signal processing on any OpenCL device" LANGUAGES CXX)

# The soname's number. It rises whenever the layout of a public type changes, which `./dev lint` checks.
set(soversion 2)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(CLSIGNAL_SHARED "Build a shared library" ON)
option(CLSIGNAL_TOOLS "Build clsignal and clsignal-bench" ${top_level})
option(CLSIGNAL_INSTALL "Make install rules" ${top_level})
option(CLSIGNAL_CLFFT "Offer clFFT as a strategy if it is found" ON)
option(CLSIGNAL_PYTHON "Build the Python package" OFF)
option(CLSIGNAL_TESTS "Build the tests" OFF)
option(CLSIGNAL_COMPARE "Build clsignal-compare with the peers that are found" OFF)
option(CLSIGNAL_WERROR "Treat warnings as errors" OFF)
set(CLSIGNAL_PROFILES "${PROJECT_SOURCE_DIR}/profiles" CACHE PATH "Tuning records to build into the library")

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

find_package(OpenCL REQUIRED)
find_path(CLSIGNAL_CLHPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} DOC "OpenCL-CLHPP's headers" REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

clsignal_embed(embedded_kernels.cpp "${PROJECT_SOURCE_DIR}/cl" *.cl runtime/source.hpp runtime::embedded_files)
clsignal_embed(embedded_profiles.cpp "${CLSIGNAL_PROFILES}" *.json dispatch/store.hpp dispatch::embedded_profiles)

# The library's code, which the tests also link directly to reach behind the public interface.
file(GLOB sources CONFIGURE_DEPENDS host/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/host/tool/[^/]*$")
add_library(clsignal_objects OBJECT ${sources} embedded_kernels.cpp embedded_profiles.cpp)
target_include_directories(clsignal_objects PUBLIC include host)
target_include_directories(clsignal_objects SYSTEM PUBLIC "${CLSIGNAL_CLHPP_DIR}")
target_compile_features(clsignal_objects PUBLIC cxx_std_20)
set(dependencies OpenCL::OpenCL fmt::fmt hwy::hwy Threads::Threads)
# A wheel must work on a machine that has no libfmt.
if(SKBUILD)
  list(TRANSFORM dependencies REPLACE fmt::fmt fmt::fmt-header-only)
endif()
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
target_link_libraries(clsignal_objects PUBLIC ${dependencies} PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(clsignal_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
clsignal_warnings(clsignal_objects)
clsignal_join_folders(clsignal_objects)
clsignal_precompile(clsignal_objects)
# Highway includes each of these files once for each instruction set. loops.cpp includes the butterflies from cl/.
# The butterflies are written with products and sums, which the compiler may fuse, as it may in OpenCL C.
set(native_loops_properties SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/cl" COMPILE_OPTIONS -ffp-contract=fast)
file(GLOB native_loops CONFIGURE_DEPENDS host/native/*loops.cpp)
set_source_files_properties(${native_loops} PROPERTIES ${native_loops_properties})
# The loops are unrolled by hand, so -O3 only takes longer. GCC's early scheduling halves the spills of radix 16.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE ${native_loops} APPEND PROPERTY COMPILE_OPTIONS
    $<$<CONFIG:Release>:-O2> -fvect-cost-model=dynamic -fschedule-insns -fsched-pressure)
endif()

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
set_target_properties(clsignal PROPERTIES VERSION ${soversion}.${PROJECT_VERSION} SOVERSION ${soversion})

add_subdirectory(host/api/c)
if(CLSIGNAL_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(CLSIGNAL_INSTALL)
  include(cmake/install.cmake)
endif()
if(CLSIGNAL_TOOLS OR CLSIGNAL_COMPARE OR CLSIGNAL_TESTS)
  find_package(CLI11 REQUIRED)
  add_subdirectory(host/tool)
  add_subdirectory(bench/run)
endif()
if(CLSIGNAL_COMPARE)
  add_subdirectory(bench/compare)
endif()
if(CLSIGNAL_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
