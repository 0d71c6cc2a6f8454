// libsndfile warns only in its log. A line such as "SSND : 4008 (should be 1008)" is all that shows a short file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tool {

/// A program that writes a sound file to a pipe cannot know the length, and states 0 or at least this many bytes.
inline constexpr std::uint64_t smallest_placeholder_length = 0x7E000000;

/// Returns the first warning that is not known to be harmless. `has_length` says whether the file states its frames.
std::optional<std::string_view> first_harmful_warning(std::string_view log, bool has_length);

}  // namespace tool
