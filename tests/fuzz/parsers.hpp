// Gives bytes to one of the parsers that the project has written, chosen by the first byte. A refusal is fine; any
// other exception, or anything that a sanitizer sees, is a fault.
#pragma once

#include <stdexcept>
#include <string_view>

#include "tool/recordings/riff.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/taps/taps.hpp"

namespace clsignal::test {

/// Returns whether they were taken.
inline bool feed_parser(std::string_view input) try {
    const std::string_view bytes = input.substr(input.empty() ? 0 : 1);
    if (input.starts_with('n')) {
        return !tool::parse_npy_taps(bytes, "f").empty();
    }
    if (input.starts_with('s')) {
        return !tool::sigmf_text(tool::parse_sigmf(bytes, "f").description, {3, 7, 1e6}, 1000).empty();
    }
    if (input.starts_with('w')) {
        const auto read_at = [&](std::uint64_t offset, std::size_t count) {
            return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count));
        };
        const std::optional<tool::DataChunk> data = tool::find_data_chunk(read_at, bytes.size());
        if (data && (data->bytes > bytes.size() || data->start + data->bytes > bytes.size())) {
            throw std::logic_error("the data lies beyond the file");
        }
        return data.has_value();
    }
    return !tool::parse_tap_list(bytes, "f").empty();
} catch (const std::runtime_error&) {
    return false;
}

}  // namespace clsignal::test
