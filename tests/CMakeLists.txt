find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include("${doctest_DIR}/doctest.cmake")
include(labels.cmake)

# A library that the tests load in place of a vendor's.
function(mock_library target source)
  add_library(${target} MODULE ${source})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  clsignal_warnings(${target})
endfunction()
mock_library(clsignal_faulty_driver runtime/faulty_driver.cpp)
mock_library(clsignal_card_driver card/driver.cpp)

# A locale with a decimal comma, whichever ones the machine has.
set(locale_dir "${CMAKE_CURRENT_BINARY_DIR}/locales")
file(MAKE_DIRECTORY "${locale_dir}")
add_custom_command(OUTPUT "${locale_dir}/de_DE.UTF-8/LC_NUMERIC"
                   COMMAND localedef -i de_DE -f UTF-8 "${locale_dir}/de_DE.UTF-8" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp harness.cpp support/*.cpp)
clsignal_command(clsignal_tests clsignal-tests
  SOURCES ${sources} "${PROJECT_SOURCE_DIR}/bench/run/problem.cpp" "${locale_dir}/de_DE.UTF-8/LC_NUMERIC"
  LIBRARIES clsignal_objects clsignal_tool_parts doctest::doctest rapidcheck ${CMAKE_DL_LIBS})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
clsignal_precompile(clsignal_tests <doctest/doctest.h> <nlohmann/json.hpp> "${PROJECT_SOURCE_DIR}/include/clsignal/clsignal.hpp")
target_include_directories(clsignal_tests PRIVATE . "${PROJECT_SOURCE_DIR}/bench")
target_compile_definitions(clsignal_tests PRIVATE
  FAULTY_DRIVER="$<TARGET_FILE:clsignal_faulty_driver>"
  FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  LOCALE_DIR="${locale_dir}"
  TEST_TURNS=${test_turns})
add_dependencies(clsignal_tests clsignal_faulty_driver clsignal_card_driver clsignal_tool clsignal_bench)

clsignal_command(clsignal_test_programs clsignal-test-programs SOURCES portability/programs.cpp LIBRARIES clsignal_objects)
target_include_directories(clsignal_test_programs PRIVATE .)

clsignal_command(clsignal_test_traffic clsignal-test-traffic SOURCES portability/traffic.cpp LIBRARIES clsignal)
clsignal_command(clsignal_test_interop clsignal-test-interop
  SOURCES interop/application.cpp LIBRARIES clsignal_objects doctest::doctest)

doctest_discover_tests(clsignal_tests PROPERTIES SKIP_REGULAR_EXPRESSION "MESSAGE: skipped")
file(GENERATE OUTPUT label_cases.cmake CONTENT "include([[${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake]])
label_doctest_cases([[$<TARGET_FILE:clsignal_tests>]])\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/label_cases.cmake")
add_test(NAME interop COMMAND clsignal_test_interop)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  clsignal_command(clsignal_test_real_time clsignal-test-real-time SOURCES native/real_time.cpp LIBRARIES clsignal ${CMAKE_DL_LIBS})
  foreach(device native cpu)
    add_test(NAME "real time on ${device}" COMMAND clsignal_test_real_time ${device})
    set_tests_properties("real time on ${device}" PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS c/*.c)
clsignal_command(clsignal_test_c clsignal-test-c SOURCES ${sources} LIBRARIES clsignal-c OpenCL::OpenCL Threads::Threads m)
set_target_properties(clsignal_test_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
add_test(NAME "the C interface" COMMAND clsignal_test_c)

include(sanitized.cmake)

if(CLSIGNAL_PYTHON)
  add_subdirectory(python)
endif()

set(portability "${CMAKE_CURRENT_SOURCE_DIR}/portability")
set(on_runtime env CLSIGNAL_CARD_DRIVER=$<TARGET_FILE:clsignal_card_driver> bash "${portability}/runtime.sh")

# Adds a test that runs a command on another runtime. Only `./dev test --runtimes` runs a test with this label.
function(test_on runtime name)
  add_test(NAME "${name}" COMMAND ${on_runtime} ${runtime} ${ARGN})
  label_test("${name}" runtimes)
endfunction()
foreach(runtime pocl-7 intel oclgrind nvidia-card)
  test_on(${runtime} "selftest on ${runtime}" $<TARGET_FILE:clsignal_tool> selftest)
endforeach()
test_on(oclgrind "oclgrind: small cases" $<TARGET_FILE:clsignal_tests> --test-suite=*simulated*)
set_tests_properties("oclgrind: small cases" PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
add_test(NAME "oclgrind: traffic" COMMAND bash "${portability}/traffic.sh" $<TARGET_FILE:clsignal_test_traffic>)
label_test("oclgrind: traffic" runtimes)
foreach(card nvidia-card amd-card)
  test_on(${card} "${card}: small cases" $<TARGET_FILE:clsignal_tests> --test-suite=*simulated*)
  add_test(NAME "${card}: launches, groups and transfers"
           COMMAND ${on_runtime} ${card} $<TARGET_FILE:clsignal_tests> --no-skip --test-suite=on-card)
  set_tests_properties("${card}: small cases" "${card}: launches, groups and transfers"
                       PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
label_test("amd-card: small cases" runtimes wide)
label_test("nvidia-card: launches, groups and transfers" runtimes)
label_test("amd-card: launches, groups and transfers" runtimes wide)
function(selftest_in_part runtime family only)
  test_on(${runtime} "selftest of ${family} on ${runtime}, for '${only}'"
          env CLSIGNAL_KERNELS=${family} $<TARGET_FILE:clsignal_tool> selftest --only "${only}")
endfunction()
# `lanes` kernels have groups of one, and so are the same on the small device.
selftest_in_part(small-pocl group ":")
selftest_in_part(small-pocl lanes "45 complex taps")
# A whole self-test takes minutes of compiling, so these take turns, and one filter runs every time.
foreach(runtime pocl-7 intel)
  label_test("selftest on ${runtime}" runtimes wide)
  selftest_in_part(${runtime} lanes "45 complex taps")
  selftest_in_part(${runtime} group "45 complex taps")
endforeach()
label_test("selftest on nvidia-card" runtimes wide)
# Oclgrind's small cases run every time, and so does the NVIDIA card's count of launches.
label_test("selftest on oclgrind" runtimes wide)
label_test("selftest of group on small-pocl, for ':'" runtimes wide)
label_test("nvidia-card: small cases" runtimes wide)
# rusticl takes twenty seconds to compile a transform, so it gets only some of those.
selftest_in_part(rusticl group "45 complex taps")
selftest_in_part(rusticl lanes "ci8 to cf32")
selftest_in_part(rusticl lanes "down-convert")
selftest_in_part(rusticl lanes "45 complex taps")
selftest_in_part(rusticl group ":")
label_test("selftest of lanes on rusticl, for '45 complex taps'" runtimes wide)
label_test("selftest of group on rusticl, for ':'" runtimes wide)
test_on(rusticl "long calls on rusticl" $<TARGET_FILE:clsignal_tests> "--test-case=portability: a long call*")
# Oclgrind runs a queue as it is flushed, so it cannot wait for a user event.
foreach(runtime pocl-7 intel rusticl)
  test_on(${runtime} "interop on ${runtime}" $<TARGET_FILE:clsignal_test_interop>)
endforeach()
foreach(gpu sm_90 gfx906)
  add_test(NAME "compiling for ${gpu}"
           COMMAND bash "${portability}/gpu_compilers.sh" ${gpu} $<TARGET_FILE:clsignal_test_programs>)
endforeach()
label_test("compiling for sm_90" runtimes)
label_test("compiling for gfx906" runtimes wide)

set(check_package bash "${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh")
add_test(NAME "package: layers" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/package/layers.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME "package: installed" COMMAND ${check_package} installed "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
add_test(NAME "package: fetched" COMMAND ${check_package} fetched "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
label_test("package: fetched" wide)
# The longest tests start first, so that no core is left idle at the end.
set_tests_properties("package: installed" "package: fetched" "selftest on intel" "oclgrind: small cases"
                     "selftest of group on rusticl, for ':'" PROPERTIES COST 100)
if(CLSIGNAL_COMPARE)
  set(briefly --sizes 64 --samples 16384 --rounds 1)
  add_test(NAME "compare: rivals are right" COMMAND clsignal_compare fir-short ldpc ${briefly})
  add_test(NAME "compare: every rival is right"
           COMMAND clsignal_compare fft-short fft-real down-convert resample channelize welch ${briefly})
  add_test(NAME "compare: short calls are right" COMMAND clsignal_compare calls calls-other --device native --sizes 256 --rounds 1)
  label_test("compare: every rival is right" wide)
  mock_library(clsignal_mock_cuda card/mock_cuda.cpp)
  test_on(nvidia-card "compare: like meets like on a card" bash "${CMAKE_CURRENT_SOURCE_DIR}/card/compare.sh"
          $<TARGET_FILE:clsignal_compare> $<TARGET_FILE:clsignal_mock_cuda>)
  set_tests_properties("compare: short calls are right" "compare: rivals are right" "compare: every rival is right"
                       PROPERTIES FAIL_REGULAR_EXPRESSION "WRONG|FAILED")
endif()
