# Each file of Python tests is one CTest test.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WE)
  string(REPLACE test_ "python: " name "${name}")
  add_test(NAME "${name}" COMMAND "${Python_EXECUTABLE}" -m pytest -q "${file}")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT
    "CLSIGNAL_C_LIBRARY=$<TARGET_FILE:clsignal-c>;CLSIGNAL_COMMAND=$<TARGET_FILE:clsignal_tool>")
endforeach()
set_tests_properties("python: cluster" "python: pyopencl" "python: nr" "python: manual" PROPERTIES COST 50)

set(scipy_suite "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/scipy_suite/run.py")
add_test(NAME "python: a sample of SciPy's tests" COMMAND ${scipy_suite} --sample 4)
add_test(NAME "python: all of SciPy's tests" COMMAND ${scipy_suite})
set_tests_properties("python: a sample of SciPy's tests" PROPERTIES COST 50)
# Each new size costs a compile.
add_test(NAME "python: SciPy's tests on OpenCL" COMMAND ${scipy_suite} --kernels lanes --sample 1 --seconds 60)
set_tests_properties("python: all of SciPy's tests" "python: SciPy's tests on OpenCL" PROPERTIES COST 100)
# The sample runs every time, so these two take turns.
label_test("python: all of SciPy's tests" runtimes wide)
label_test("python: SciPy's tests on OpenCL" runtimes wide)
