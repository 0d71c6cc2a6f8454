# Instrumented copies of the programs, which the target clsignal_sanitized builds in sanitized/asan and sanitized/tsan.
add_custom_target(clsignal_sanitized)
set_source_files_properties(${native_loops} "${PROJECT_SOURCE_DIR}/host/tool/difi/unpack_loops.cpp"
                            PROPERTIES ${native_loops_properties})

# The hand-written sources of the targets, as absolute paths.
function(sources_of result)
  set(paths "")
  foreach(target IN LISTS ARGN)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "^embedded_")
    foreach(source IN LISTS sources)
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
      list(APPEND paths "${path}")
    endforeach()
  endforeach()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Compiles SOURCES with OPTIONS, and with the include folders and definitions of the targets in LIKE.
# The objects are not optimised, which keeps the build short.
function(instrumented_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIKE;OPTIONS")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  clsignal_join_folders(${target})
  clsignal_precompile(${target})
  target_compile_options(${target} PRIVATE -O0 -g1 ${arg_OPTIONS})
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  foreach(original IN LISTS arg_LIKE)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
  endforeach()
endfunction()

# Links the objects of the targets in OBJECTS into sanitized/<sanitizer>/, under the name of the program `original`.
function(instrumented_program sanitizer original)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OBJECTS;OPTIONS")
  set(target ${original}_${sanitizer})
  list(TRANSFORM arg_OBJECTS REPLACE "^.+$" "$<TARGET_OBJECTS:\\0>")
  add_executable(${target} EXCLUDE_FROM_ALL ${arg_OBJECTS} "$<FILTER:$<TARGET_OBJECTS:clsignal_objects>,INCLUDE,embedded_>")
  target_link_libraries(${target} PRIVATE ${dependencies} clsignal_tool_parts rapidcheck ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE ${arg_OPTIONS})
  get_target_property(name ${original} OUTPUT_NAME)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/sanitized/${sanitizer}" LINKER_LANGUAGE CXX)
  add_dependencies(${target} ${original})
  add_dependencies(clsignal_sanitized ${target})
endfunction()

# AddressSanitizer and UndefinedBehaviorSanitizer, on the library and the commands' parts.
# AddressSanitizer finds what the checks that are left out do, and they are slow to compile.
set(asan -fsanitize=address,undefined -fno-sanitize=null,vptr,object-size,pointer-overflow -fno-sanitize-recover=all)
sources_of(sources clsignal_objects clsignal_tool_parts clsignal-c)
instrumented_objects(clsignal_asan_objects SOURCES ${sources} LIKE clsignal_objects clsignal_tool_parts
  OPTIONS ${asan} -D_GLIBCXX_ASSERTIONS $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
# The programs' own objects are reused, which saves most of a build.
# The instrumented objects come first, so that the linker takes their copies of inline functions.
foreach(original clsignal_tests clsignal_tool clsignal_bench clsignal_test_c)
  instrumented_program(asan ${original} OBJECTS clsignal_asan_objects ${original} OPTIONS ${asan})
endforeach()

# ThreadSanitizer must see every atomic operation, so the tests are instrumented too.
# Only the test files that use tag::tsan are compiled. `./dev sanitize` configures again, and so finds a new tag.
sources_of(sources clsignal_tests)
set(threaded_tests "")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" tagged REGEX "tag::tsan")
  if(tagged OR NOT source MATCHES "_test\\.cpp$")
    list(APPEND threaded_tests "${source}")
  endif()
endforeach()
sources_of(sources clsignal_objects)
instrumented_objects(clsignal_tsan_objects SOURCES ${sources} LIKE clsignal_objects OPTIONS -fsanitize=thread)
instrumented_objects(clsignal_tsan_cases SOURCES ${threaded_tests} LIKE clsignal_tests OPTIONS -fsanitize=thread)
instrumented_program(tsan clsignal_tests OBJECTS clsignal_tsan_objects clsignal_tsan_cases OPTIONS -fsanitize=thread)
