// A cache file holds the hash of the rest of the file, the key, a zero byte and the binary.
// Drivers crash on damaged binaries, so a binary is only loaded if the hash matches.
#include "runtime/binary_cache.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "common/storage.hpp"

namespace clsignal::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hash_bytes = 16;
constexpr std::string_view suffix = ".program";

fs::path path_for(const BinaryCache& cache, std::string_view key) {
    return cache.folder / stable_hash(key).append(suffix);
}

void trim(const BinaryCache& cache) {
    std::vector<std::tuple<fs::file_time_type, std::size_t, fs::path>> entries;
    std::error_code gone;
    for (const fs::path& path : files_in(cache.folder)) {
        const std::size_t bytes = fs::file_size(path, gone);
        if (!gone && path.extension() == suffix) {
            entries.emplace_back(fs::last_write_time(path, gone), bytes, path);
        }
    }
    std::ranges::sort(entries, std::greater());
    std::size_t total = 0;
    for (const auto& [used, bytes, path] : entries) {
        total += bytes;
        if (total > cache.capacity_bytes) {
            fs::remove(path, gone);
        }
    }
}

}  // namespace

std::optional<std::string> BinaryCache::load(std::string_view key) const {
    const fs::path path = path_for(*this, key);
    const std::string entry = read_file(path, capacity_bytes).value_or("");
    const std::string_view rest = std::string_view(entry).substr(std::min(hash_bytes, entry.size()));
    if (!entry.starts_with(stable_hash(rest)) || !rest.starts_with(std::string(key) + '\0')) {
        return std::nullopt;
    }
    std::error_code read_only;
    fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
    return std::string(rest.substr(key.size() + 1));
}

void BinaryCache::store(std::string_view key, std::string_view binary) const {
    const std::string rest = (std::string(key) + '\0').append(binary);
    if (!binary.empty() && !replace_file(path_for(*this, key), stable_hash(rest) + rest)) {
        trim(*this);
    }
}

}  // namespace clsignal::runtime
