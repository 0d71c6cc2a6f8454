#include "tool/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "tool/failure.hpp"

namespace tool {
namespace {

using Status = struct stat;

constexpr std::chrono::milliseconds longest_wait_for_more{50};

std::atomic<const char*>& unfinished_path() {
    static std::atomic<const char*> path = nullptr;
    return path;
}

void remove_unfinished_and_end(int signal) {
    if (const char* path = unfinished_path()) {
        unlink(path);
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

void remove_when_interrupted(const char* path) {
    unfinished_path() = path;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
        if (std::signal(signal, remove_unfinished_and_end) == SIG_IGN) {
            static_cast<void>(std::signal(signal, SIG_IGN));
        }
    }
}

bool readable_before(int descriptor, std::chrono::steady_clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    pollfd wanted{.fd = descriptor, .events = POLLIN, .revents = 0};
    return poll(&wanted, 1, static_cast<int>(std::max<long>(0, left.count()))) != 0;
}

// Where a write to `path` would land, even through a link to a file that does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path) {
    while (std::filesystem::is_symlink(path)) {
        path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    return path;
}

mode_t mode_for_new_files() {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        fail_with_errno("cannot open {}", name_);
    }
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::read(std::span<std::byte> buffer) {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_more;
    std::size_t filled = 0;
    while (filled < buffer.size() && (filled == 0 || readable_before(descriptor_, deadline))) {
        const ssize_t count = ::read(descriptor_, &buffer[filled], buffer.size() - filled);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            fail_with_errno("cannot read {}", name_);
        }
        filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return filled;
}

void InputFile::require_distinct_from(const std::string& output_path) const {
    Status input{};
    Status output{};
    const int found = output_path == "-" ? fstat(STDOUT_FILENO, &output) : stat(output_path.c_str(), &output);
    if (found == 0 && fstat(descriptor_, &input) == 0 && S_ISREG(input.st_mode) && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
        wrong_usage("the output is the same file as {}", name_);
    }
}

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    Status existing{};
    const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
    if (path == "-" || (exists && !S_ISREG(existing.st_mode))) {
        descriptor_ = path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
        const std::filesystem::path target = behind_links(path);
        target_ = target.string();
        temporary_ = (target.parent_path() / ".clsignal-XXXXXX").string();
        descriptor_ = mkostemp(temporary_.data(), O_CLOEXEC);
    }
    if (descriptor_ < 0) {
        fail_with_errno("cannot write {}", name_);
    }
    if (!temporary_.empty()) {
        remove_when_interrupted(temporary_.c_str());
        fchmod(descriptor_, exists ? existing.st_mode & 0777U : mode_for_new_files());
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
    if (unfinished_path().exchange(nullptr) != nullptr) {
        unlink(temporary_.c_str());
    }
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno == EPIPE) {
            // The reader has gone. A runtime's compiler may have caught the signal that ends a filter quietly.
            remove_unfinished_and_end(SIGPIPE);
        }
        if (count < 0 && errno != EINTR) {
            fail_with_errno("cannot write {}", name_);
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

void OutputFile::commit() {
    if (close(std::exchange(descriptor_, -1)) != 0 ||
        (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)) {
        fail_with_errno("cannot write {}", name_);
    }
    unfinished_path() = nullptr;
}

std::string read_whole(const std::string& path, std::size_t limit) {
    InputFile file(path);
    std::string contents;
    std::array<char, 1 << 16> piece{};
    while (const std::size_t count = file.read(std::as_writable_bytes(std::span(piece)))) {
        contents.append(piece.data(), count);
        if (contents.size() > limit) {
            fail("{} is longer than the limit of {} MiB", file.name(), limit >> 20U);
        }
    }
    return contents;
}

}  // namespace tool
