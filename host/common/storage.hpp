// The small files that the library keeps between runs, which several processes may use at once.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace clsignal {

/// Sixteen hexadecimal digits of FNV-1a, the same on every machine. It guards against accidents only.
std::string stable_hash(std::string_view bytes);

/// Nothing unless `path` is a readable regular file of at most `limit` bytes.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// Makes the folder if need be. Readers see the old contents or the new, whenever the writer is killed.
std::error_code replace_file(const std::filesystem::path& path, std::string_view contents);

/// In order of name. Empty if the folder cannot be read.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// An exclusive lock among threads and processes, which ends with its holder.
class FileLock {
public:
    /// Waits for the lock for as long as `patience`.
    FileLock(const std::filesystem::path& path, std::chrono::duration<double> patience);
    FileLock(const FileLock&) = delete;
    FileLock(FileLock&&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    FileLock& operator=(FileLock&&) = delete;
    ~FileLock();

    /// False if it is held, and also where the folder cannot hold a lock.
    [[nodiscard]] bool timed_out() const { return timed_out_; }

private:
    int descriptor_ = -1;
    bool timed_out_ = false;
};

}  // namespace clsignal
