# The `clsignal` command, and the parts of it that the benchmarks and the tests use too.
add_library(clsignal_tool_parts STATIC files.cpp formats.cpp numbers.cpp progress.cpp samples.cpp tap_list.cpp)
target_include_directories(clsignal_tool_parts PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_compile_features(clsignal_tool_parts PUBLIC cxx_std_20)
target_compile_definitions(clsignal_tool_parts PUBLIC CLSIGNAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(clsignal_tool_parts PUBLIC CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
clsignal_warnings(clsignal_tool_parts)

clsignal_command(clsignal_tool clsignal INSTALL
  SOURCES main.cpp demo.cpp devices.cpp fft.cpp filter.cpp selftest.cpp
  LIBRARIES clsignal_tool_parts clsignal::clsignal)
