find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include("${doctest_DIR}/doctest.cmake")

add_library(clsignal_faulty_driver MODULE runtime/faulty_driver.cpp)
target_compile_features(clsignal_faulty_driver PRIVATE cxx_std_20)
target_include_directories(clsignal_faulty_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
clsignal_warnings(clsignal_faulty_driver)

# A locale with a decimal comma, whichever ones the machine has.
set(locale_dir "${CMAKE_CURRENT_BINARY_DIR}/locales")
file(MAKE_DIRECTORY "${locale_dir}")
add_custom_command(OUTPUT "${locale_dir}/de_DE.UTF-8/LC_NUMERIC"
                   COMMAND localedef -i de_DE -f UTF-8 "${locale_dir}/de_DE.UTF-8" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp harness.cpp support/*.cpp)
clsignal_command(clsignal_tests clsignal-tests
  SOURCES ${sources} "${locale_dir}/de_DE.UTF-8/LC_NUMERIC"
  LIBRARIES clsignal_objects clsignal_tool_parts doctest::doctest rapidcheck)
target_include_directories(clsignal_tests PRIVATE .)
target_compile_definitions(clsignal_tests PRIVATE
  COMMANDS_DIR="${PROJECT_BINARY_DIR}/bin"
  FAULTY_DRIVER="$<TARGET_FILE:clsignal_faulty_driver>"
  LOCALE_DIR="${locale_dir}")
add_dependencies(clsignal_tests clsignal_faulty_driver clsignal_tool clsignal_bench)

clsignal_command(clsignal_test_programs clsignal-test-programs SOURCES programs.cpp LIBRARIES clsignal_objects)
target_include_directories(clsignal_test_programs PRIVATE .)

doctest_discover_tests(clsignal_tests PROPERTIES SKIP_REGULAR_EXPRESSION "MESSAGE: skipped")
add_test(NAME oclgrind COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" $<TARGET_FILE:clsignal_tests>)
foreach(way installed fetched)
  add_test(NAME "package: ${way}"
           COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh" ${way} "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
endforeach()
if(CLSIGNAL_COMPARE)
  add_test(NAME "compare: every rival is right" COMMAND clsignal_compare fir-long fir-short fft-short fft-real fft-2d --sizes 64 --samples 16384 --rounds 1)
  set_tests_properties("compare: every rival is right" PROPERTIES FAIL_REGULAR_EXPRESSION "WRONG|FAILED")
endif()
