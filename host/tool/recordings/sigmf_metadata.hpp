// Reads a SigMF recording's metadata, and derives the metadata of an output from it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tool/recordings/recording.hpp"

namespace tool {

inline constexpr std::size_t longest_sigmf_metadata = 64 << 20;

/// Where the samples lie among the data file's bytes.
struct SigmfLayout {
    struct Header {
        std::uint64_t after_bytes;  ///< The bytes of samples before the header.
        std::uint64_t bytes;
    };

    std::string dataset{};  ///< The data file's name, if it is not the usual one.
    std::vector<Header> headers{};
    std::uint64_t trailing_bytes = 0;
};

struct ParsedSigmf {
    Description description;
    SigmfLayout layout;
    std::vector<std::string> required_extensions{};
};

/// Refuses a field that is missing, has the wrong type or exceeds a limit. The error gives `name` and the field.
ParsedSigmf parse_sigmf(std::string_view text, const std::string& name);

/// Returns the first sample and the centre frequency of each capture, without its time.
Captures sigmf_captures(const SigmfMetadata& metadata);

/// Returns the metadata with the first capture at `centre_hz`. The other radio frequencies move by as much.
std::shared_ptr<const SigmfMetadata> recentred(const SigmfMetadata& metadata, double centre_hz);

/// Returns the metadata for an output of `frames` frames. The input's fields are kept if they are still true.
std::string sigmf_text(const Description& output, const Mapping& mapping, std::uint64_t frames);

}  // namespace tool
