// A disk cache of compiled programs. Errors are ignored, since a miss only costs a build.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clsignal::runtime {

struct BinaryCache {
    std::filesystem::path folder{};
    std::size_t capacity_bytes = 256 << 20;

    /// `key` holds everything that the binary depends on. The whole key is stored, so a hash collision is only a miss.
    [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
    /// Stores the binary, and evicts the least recently used entries to stay within the capacity.
    void store(std::string_view key, std::string_view binary) const;
};

}  // namespace clsignal::runtime
