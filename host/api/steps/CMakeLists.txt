# StepList. It is a library of its own, since the steps read files of taps with the command's own dependencies.
add_library(clsignal-steps SHARED "${PROJECT_SOURCE_DIR}/host/tool/step_list/step_list.cpp")
add_library(clsignal::steps ALIAS clsignal-steps)
target_link_libraries(clsignal-steps PUBLIC clsignal PRIVATE clsignal_tool_parts)
target_link_options(clsignal-steps PRIVATE
  "$<$<PLATFORM_ID:Linux>:LINKER:--no-undefined,--as-needed,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>")
set_target_properties(clsignal-steps PROPERTIES
  EXPORT_NAME steps VERSION ${soversion}.${PROJECT_VERSION} SOVERSION ${soversion} CXX_VISIBILITY_PRESET hidden
  EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
target_compile_options(clsignal-steps PRIVATE $<$<CONFIG:Release>:-O1>)
clsignal_warnings(clsignal-steps)
if(CLSIGNAL_INSTALL)
  install(TARGETS clsignal-steps EXPORT clsignalTargets)
endif()
