// The kinds of file that the commands recognise, by name and by content.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tool/recordings/encoding.hpp"

namespace tool {

/// Each container has a reader, except for `unread`.
enum class Container { raw, npy, sigmf, sigmf_archive, sound, table, sdriq, blue, udp, unread };

struct Kind {
    Container container;
    std::string_view description;  ///< Such as "a WAV file".
    std::string_view extensions;   ///< In lower case, with a space between one and the next.
    /// Whether a file starts as this kind does. Null if the first bytes do not tell.
    bool (*has_signature)(std::string_view start) = nullptr;
    std::string_view remedy{};  ///< For a kind that is not read: how to get at the samples.
};

/// The most bytes that a signature needs.
inline constexpr std::size_t signature_bytes = 512;

/// Both return null for a file of no known kind.
const Kind* kind_by_name(const std::string& path);
const Kind* kind_by_signature(std::string_view start);

/// Whether the bytes are lines of text with numbers, which samples practically never are.
bool looks_like_text(std::string_view start);

/// Returns the container that the path names, in any letter case.
Container container_of(const std::string& path);
std::optional<Encoding> encoding_by_extension(const std::string& path);

inline constexpr std::string_view udp_prefix = "udp://";

}  // namespace tool
