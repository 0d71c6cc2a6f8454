# The Python package. pip builds it as a wheel. With the tests, it is laid out in the build folder's python/.
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The module holds its own copy of the library, and defines the OpenCL functions itself.
set(package_dir "${PROJECT_BINARY_DIR}/python/clsignal")
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
# Outside a wheel, the symbols stay for profilers.
if(NOT SKBUILD)
  set(symbols NOSTRIP)
endif()
nanobind_add_module(clsignal_python NOMINSIZE ${symbols} NB_SUPPRESS_WARNINGS ${sources} $<TARGET_OBJECTS:clsignal_objects>)
list(REMOVE_ITEM dependencies OpenCL::OpenCL)
target_link_libraries(clsignal_python PRIVATE ${dependencies} ${CMAKE_DL_LIBS})
target_include_directories(clsignal_python PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/host")
target_include_directories(clsignal_python SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_features(clsignal_python PRIVATE cxx_std_20)
target_link_options(clsignal_python PRIVATE "LINKER:-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/core/exports.map")
set_target_properties(clsignal_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package_dir}" INSTALL_RPATH "$ORIGIN" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# options.cpp defines templates that the other files use, and opencl_loader.cpp configures OpenCL's headers itself.
set_source_files_properties(core/options.cpp core/opencl_loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The glue is slow to optimise. Only these two files have loops that matter.
target_compile_options(clsignal_python PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(core/direct_form.cpp core/transpose.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")
clsignal_warnings(clsignal_python)

nanobind_add_stub(clsignal_python_stub MODULE _core OUTPUT "${package_dir}/_core.pyi" PYTHON_PATH "${package_dir}"
                  DEPENDS clsignal_python)

if(SKBUILD)
  install(TARGETS clsignal_python LIBRARY DESTINATION clsignal)
  install(FILES "${package_dir}/_core.pyi" DESTINATION clsignal)
  # Debian has Highway only as a shared library, so the wheel carries a copy under the library's soname.
  get_target_property(highway_kind hwy::hwy TYPE)
  if(highway_kind STREQUAL SHARED_LIBRARY)
    install(FILES $<TARGET_FILE:hwy::hwy> DESTINATION clsignal RENAME $<TARGET_SONAME_FILE_NAME:hwy::hwy>)
  endif()
else()
  file(GLOB entries CONFIGURE_DEPENDS clsignal/*)
  list(FILTER entries EXCLUDE REGEX "__pycache__$")
  file(MAKE_DIRECTORY "${package_dir}")
  foreach(entry IN LISTS entries)
    get_filename_component(name "${entry}" NAME)
    file(CREATE_LINK "${entry}" "${package_dir}/${name}" SYMBOLIC)
  endforeach()
endif()
