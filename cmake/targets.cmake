# What the project's own targets have in common.

function(clsignal_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
                                             $<$<BOOL:${CLSIGNAL_WERROR}>:-Werror>)
  endif()
endfunction()

# Generates `output`, in which `function`, declared in `header`, returns the files that match.
function(clsignal_embed output folder pattern header function)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/${pattern}")
  # The list is a dependency too, so that a file that is removed leaves the library.
  file(CONFIGURE OUTPUT "${output}.list" CONTENT "${files}" @ONLY)
  add_custom_command(
    OUTPUT ${output}
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${folder}" "-DPATTERN=${pattern}" -DHEADER=${header}
            -DFUNCTION=${function} -DOUTPUT=${output} -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${files} "${CMAKE_CURRENT_BINARY_DIR}/${output}.list" "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    VERBATIM)
endfunction()

# Other people's headers and templates are most of the time that a build takes, so each folder's files are compiled
# as one. Names that are local to a file must therefore differ within a folder.
function(clsignal_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(folder "${folder}" NAME)
    if(NOT source MATCHES "^embedded_")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "of_${folder}")
    endif()
  endforeach()
endfunction()

# Only where the tests are built too, and so the time counts. clang-tidy goes without, and so finds a missing include.
function(clsignal_precompile target)
  if(CLSIGNAL_TESTS)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <complex> <filesystem> <functional> <map> <memory>
                              <mutex> <numeric> <optional> <random> <set> <span> <variant> <fmt/format.h> ${ARGN})
  endif()
endfunction()

# A command in the build folder's bin/. Installed, it finds the library by a relative path.
function(clsignal_command target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "INSTALL" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  clsignal_warnings(${target})
  clsignal_join_folders(${target})
  # The library does the work, and the parser's templates are slow to optimise.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
  if(arg_INSTALL AND CLSIGNAL_INSTALL)
    install(TARGETS ${target})
  endif()
endfunction()
