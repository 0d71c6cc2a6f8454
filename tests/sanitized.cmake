# The tests and the commands again, in sanitized/, linked with a copy of the library and of the commands' parts that is
# built with AddressSanitizer and UndefinedBehaviorSanitizer. Their own objects are reused, which saves most of a build.
# AddressSanitizer finds what the checks that are left out do, and they are slow to compile.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,vptr,object-size,pointer-overflow -fno-sanitize-recover=all)

add_library(clsignal_sanitized_objects OBJECT EXCLUDE_FROM_ALL)
file(GLOB instrumented CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/host/*/*.cpp" "${PROJECT_SOURCE_DIR}/host/tool/*/*.cpp")
list(FILTER instrumented EXCLUDE REGEX "/host/tool/[^/]*$")
foreach(part files formats numbers progress)
  list(APPEND instrumented "${PROJECT_SOURCE_DIR}/host/tool/${part}.cpp")
endforeach()
target_sources(clsignal_sanitized_objects PRIVATE ${instrumented})
clsignal_join_folders(clsignal_sanitized_objects)
target_compile_options(clsignal_sanitized_objects PRIVATE -O0 -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers}
                       $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
clsignal_precompile(clsignal_sanitized_objects)
target_compile_features(clsignal_sanitized_objects PRIVATE cxx_std_20)
set_target_properties(clsignal_sanitized_objects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(original clsignal_objects clsignal_tool_parts)
  target_include_directories(clsignal_sanitized_objects PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
  target_compile_definitions(clsignal_sanitized_objects PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
endforeach()

add_custom_target(clsignal_sanitized)
foreach(original clsignal_tests clsignal_tool clsignal_bench)
  # The instrumented objects come first, so that the linker takes their copies of inline functions.
  add_executable(${original}_sanitized EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clsignal_sanitized_objects>
                 $<TARGET_OBJECTS:${original}> "$<FILTER:$<TARGET_OBJECTS:clsignal_objects>,INCLUDE,embedded_>")
  target_link_libraries(${original}_sanitized PRIVATE ${dependencies} clsignal_tool_parts rapidcheck ${CMAKE_DL_LIBS})
  target_link_options(${original}_sanitized PRIVATE ${sanitizers})
  get_target_property(name ${original} OUTPUT_NAME)
  set_target_properties(${original}_sanitized PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/sanitized" LINKER_LANGUAGE CXX)
  add_dependencies(${original}_sanitized ${original})
  add_dependencies(clsignal_sanitized ${original}_sanitized)
endforeach()
