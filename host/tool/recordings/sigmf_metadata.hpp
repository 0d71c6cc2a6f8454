// A SigMF recording's metadata: what it says of the samples, and what it becomes for an output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tool/recordings/recording.hpp"

namespace tool {

inline constexpr std::size_t longest_sigmf_metadata = 16 << 20;

/// Where the samples lie among the data file's bytes.
struct SigmfLayout {
    struct Header {
        std::uint64_t after_bytes;  ///< Of samples.
        std::uint64_t bytes;
    };

    std::string dataset{};  ///< The data file's name, if it is not the usual one.
    std::vector<Header> headers{};
    std::uint64_t trailing_bytes = 0;
};

struct ParsedSigmf {
    Description description;
    SigmfLayout layout;
};

/// Refuses, with `name` and the field, what is missing, of the wrong type or past a limit.
ParsedSigmf parse_sigmf(std::string_view text, const std::string& name);

/// For an output of `frames` frames. Whatever the input's metadata says that is still true is kept.
std::string sigmf_text(const Description& output, const Mapping& mapping, std::uint64_t frames);

}  // namespace tool
