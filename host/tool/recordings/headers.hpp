// What a short header, or a file's name, says about samples that are otherwise raw.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tool/recordings/recording.hpp"

namespace tool {

struct RawLayout {
    Description description{};  ///< If it has `frames`, the file must hold that many.
    std::uint64_t start = 0;    ///< The offset of the first sample.
};

/// SDRangel's .sdriq.
bool has_sdriq_header(std::string_view start);
RawLayout parse_sdriq_header(std::string_view start, const std::string& name);

/// X-Midas's Blue files of type 1000, which hold one signal.
bool has_blue_header(std::string_view start);
RawLayout parse_blue_header(std::string_view start, const std::string& name);

struct NamedFacts {
    std::string_view program;
    std::optional<Encoding> encoding;  ///< Unset if the extension gives the encoding.
    double rate_hz = 0;
    double centre_hz = 0;
};

/// Reads gqrx_20200101_000000_145000000_1200000_fc.raw, and rtl_433's g001_433.92M_250k.cs16.
std::optional<NamedFacts> facts_in_name(const std::string& path);

}  // namespace tool
