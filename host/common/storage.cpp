#include "common/storage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <random>
#include <thread>

namespace clsignal {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view unfinished_suffix = ".unfinished";

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return true;
}

// Removes the temporary files of writers that were killed. No running writer takes an hour.
void remove_abandoned(const fs::path& folder) {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::error_code ignored;
    for (const fs::path& path : files_in(folder)) {
        if (path.extension() == unfinished_suffix && fs::last_write_time(path, ignored) < long_ago) {
            fs::remove(path, ignored);
        }
    }
}

}  // namespace

std::string stable_hash(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return fmt::format("{:016x}", hash);
}

std::optional<std::string> read_file(const fs::path& path, std::size_t limit) {
    std::error_code not_regular;
    if (fs::file_size(path, not_regular) > limit || not_regular) {
        return std::nullopt;
    }
    // The size is read again from the open file, since another process may have replaced the file.
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::string contents(std::min(static_cast<std::size_t>(std::max<std::streamoff>(file.tellg(), 0)), limit), '\0');
    if (!file.seekg(0).read(contents.data(), std::ssize(contents))) {
        return std::nullopt;
    }
    return contents;
}

std::error_code replace_file(const fs::path& path, std::string_view contents) {
    std::error_code failure;
    fs::create_directories(path.parent_path(), failure);
    if (failure) {
        return failure;
    }
    remove_abandoned(path.parent_path());
    const fs::path temporary =
        path.parent_path() / fmt::format(".{}-{:x}{}", getpid(), std::random_device()(), unfinished_suffix);
    const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return {errno, std::generic_category()};
    }
    if (!write_all(descriptor, contents) || fsync(descriptor) != 0 || rename(temporary.c_str(), path.c_str()) != 0) {
        failure = {errno, std::generic_category()};
        unlink(temporary.c_str());
    }
    close(descriptor);
    return failure;
}

std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure)) {
        paths.push_back(entry->path());
    }
    std::ranges::sort(paths);
    return paths;
}

FileLock::FileLock(const fs::path& path, std::chrono::duration<double> patience) {
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    descriptor_ = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    const auto start = std::chrono::steady_clock::now();
    while (!timed_out_ && descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        timed_out_ = std::chrono::steady_clock::now() - start > patience;
    }
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) {
        // A child that a compiler has forked may still share the descriptor.
        flock(descriptor_, LOCK_UN);
        close(descriptor_);
    }
}

}  // namespace clsignal
