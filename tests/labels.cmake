# CTest labels. The tags of support/tags.hpp are labels, and so is `runtimes`, for a test that needs another runtime.
# Both tests/CMakeLists.txt and CTest itself read this file.

# The wide and the simulated tests are dealt into this many turns, and `./dev test` runs one turn.
# The number is prime, so that the turns do not rotate in step with the samples of support/sampling.hpp.
set(test_turns 5)
set(tests_dealt 0)

function(label_test name)
  set(labels ${ARGN})
  if(labels MATCHES "wide|simulated")
    math(EXPR turn "${tests_dealt} % ${test_turns}")
    math(EXPR tests_dealt "${tests_dealt} + 1")
    set(tests_dealt ${tests_dealt} PARENT_SCOPE)
    list(APPEND labels turn-${turn})
  endif()
  set_tests_properties("${name}" PROPERTIES LABELS "${labels}")
endfunction()

# The lines of one of doctest's lists.
function(ask_doctest result program)
  execute_process(COMMAND "${program}" ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" lines "${output}")
  list(FILTER lines EXCLUDE REGEX "^(.doctest. |=+$)")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# doctest's own ADD_LABELS gives a test only one label, and none if its name has a comma.
function(label_doctest_cases program)
  if(NOT EXISTS "${program}")
    return()
  endif()
  ask_doctest(suites "${program}" --list-test-suites)
  foreach(suite IN LISTS suites)
    string(REPLACE " " ";" tags "${suite}")
    ask_doctest(names "${program}" --list-test-cases "--test-suite=${suite}")
    foreach(name IN LISTS names)
      label_test("${name}" ${tags})
    endforeach()
  endforeach()
endfunction()
