// File access for tuning records and cached programs. Several processes may use the same files at once.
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

/// Returns the FNV-1a hash as 16 hexadecimal digits, which are the same on every machine.
/// The hash detects accidental damage. It is not cryptographic.
std::string stable_hash(std::string_view bytes);

/// Returns the contents, or nothing unless `path` is a readable regular file of at most `limit` bytes.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// Replaces the file atomically, and creates its folder if necessary.
/// Readers see either the old or the new contents, even if the writer is killed.
std::error_code replace_file(const std::filesystem::path& path, std::string_view contents);

/// Returns the folder's entries sorted by name, or an empty list if the folder cannot be read.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// An exclusive lock among threads and processes. The lock is released if its owner dies.
class FileLock {
public:
    /// Waits at most `patience` for the lock.
    FileLock(const std::filesystem::path& path, std::chrono::duration<double> patience);
    FileLock(const FileLock&) = delete;
    FileLock(FileLock&&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    FileLock& operator=(FileLock&&) = delete;
    ~FileLock();

    /// Whether another owner kept the lock for the whole wait. False if the lock file could not be created or locked.
    [[nodiscard]] bool timed_out() const { return timed_out_; }

private:
    int descriptor_ = -1;
    bool timed_out_ = false;
};

}  // namespace clsignal
