# The `clsignal` command, and the parts of it that the benchmarks and the tests use too.
find_package(PkgConfig REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
add_library(clsignal_tool_parts STATIC files.cpp formats.cpp numbers.cpp progress.cpp ${parts})
target_include_directories(clsignal_tool_parts PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_compile_features(clsignal_tool_parts PUBLIC cxx_std_20)
target_link_libraries(clsignal_tool_parts
  PUBLIC CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE LibArchive::LibArchive PNG::PNG PkgConfig::cairo PkgConfig::sndfile)
clsignal_warnings(clsignal_tool_parts)
clsignal_join_folders(clsignal_tool_parts)

clsignal_command(clsignal_tool clsignal INSTALL
  SOURCES main.cpp analysis.cpp pictures.cpp tap_options.cpp
          channelize.cpp demo.cpp devices.cpp fft.cpp filter.cpp nr_link.cpp nr_search.cpp resample.cpp selftest.cpp spectrum.cpp
  LIBRARIES clsignal_tool_parts clsignal::clsignal)
