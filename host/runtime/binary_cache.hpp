// Compiled programs on disk. Whatever goes wrong here only costs a build.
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

    /// `key` is all that the binary depends on. It is stored whole, so a hash that collides is only a miss.
    [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
    /// Drops the entries that have gone unused the longest, to stay within the capacity.
    void store(std::string_view key, std::string_view binary) const;
};

}  // namespace clsignal::runtime
