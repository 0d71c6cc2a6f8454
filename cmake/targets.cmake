# What the project's own targets have in common.

function(clsignal_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
                                             $<$<BOOL:${CLSIGNAL_WERROR}>:-Werror>)
  endif()
endfunction()

# A command in the build folder's bin/. Installed, it finds the library by a relative path.
function(clsignal_command target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "INSTALL" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  clsignal_warnings(${target})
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
