# The `clsignal` command, and the parts of it that the benchmarks and the tests use too.
find_package(PkgConfig REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(pcap REQUIRED IMPORTED_TARGET libpcap)

file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
add_library(clsignal_tool_parts STATIC
  formats.cpp input_file.cpp numbers.cpp output_file.cpp progress.cpp scratch_file.cpp signals.cpp text.cpp ${parts})
target_include_directories(clsignal_tool_parts PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_compile_features(clsignal_tool_parts PUBLIC cxx_std_20)
target_link_libraries(clsignal_tool_parts
  PUBLIC CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE LibArchive::LibArchive PNG::PNG ZLIB::ZLIB PkgConfig::cairo PkgConfig::icu PkgConfig::pcap
          PkgConfig::sndfile hwy::hwy)
# libclsignal-steps holds some of the parts.
set_target_properties(clsignal_tool_parts PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
clsignal_warnings(clsignal_tool_parts)
clsignal_join_folders(clsignal_tool_parts)
set_source_files_properties(difi/unpack_loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

clsignal_command(clsignal_tool clsignal INSTALL
  SOURCES main.cpp analysis.cpp pictures.cpp view.cpp channelize.cpp demo.cpp devices.cpp fft.cpp filter.cpp info.cpp
          nr_cells.cpp nr_link.cpp nr_search.cpp resample.cpp run.cpp selftest.cpp spectrum.cpp
  LIBRARIES clsignal_tool_parts clsignal::clsignal)
