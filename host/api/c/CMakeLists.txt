# The C interface. It is a library of its own, so that its soname stays when that of the C++ library changes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(CLSIGNAL_SHARED)
  add_library(clsignal-c SHARED ${sources})
  target_link_options(clsignal-c PRIVATE
    "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>")
else()
  add_library(clsignal-c STATIC ${sources})
endif()
add_library(clsignal::clsignal-c ALIAS clsignal-c)
target_include_directories(clsignal-c PRIVATE "${PROJECT_SOURCE_DIR}/host"
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(clsignal-c PRIVATE clsignal fmt::fmt)
set_target_properties(clsignal-c PROPERTIES
  VERSION 1.${PROJECT_VERSION} SOVERSION 1 POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
target_compile_options(clsignal-c PRIVATE $<$<CONFIG:Release>:-O1>)
clsignal_warnings(clsignal-c)
clsignal_join_folders(clsignal-c)
