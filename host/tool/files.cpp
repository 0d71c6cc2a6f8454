#include "tool/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

// The temporary files that the signal handler removes.
struct Unfinished {
    std::array<std::atomic<const char*>, 8> paths{};
    std::atomic<bool> committing = false;
};

Unfinished& unfinished() {
    static Unfinished state;
    return state;
}

// Returns whether `from` was listed.
bool replace_unfinished(const char* from, const char* to) {
    return std::ranges::any_of(unfinished().paths, [=](std::atomic<const char*>& path) {
        const char* expected = from;
        return path.compare_exchange_strong(expected, to);
    });
}

// A signal during a commit is ignored, since the command is about to finish.
void remove_unfinished_and_end(int signal) {
    if (unfinished().committing) {
        return;
    }
    for (const char* path : unfinished().paths) {
        if (path != nullptr) {
            unlink(path);
        }
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

void remove_when_interrupted(const char* path) {
    replace_unfinished(nullptr, path);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) {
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

// The file that a write to `path` would reach, even through a link to a file that does not exist yet.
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

std::string InputFile::take(std::size_t count) {
    std::string bytes(count, '\0');
    std::size_t filled = 0;
    while (const std::size_t more = read(std::as_writable_bytes(std::span(bytes)).subspan(filled))) {
        filled += more;
    }
    bytes.resize(filled);
    return bytes;
}

std::optional<std::uint64_t> InputFile::size() const {
    Status status{};
    return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)
               ? std::optional(static_cast<std::uint64_t>(status.st_size))
               : std::nullopt;
}

std::string InputFile::read_at(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    const ssize_t got = pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset));
    if (got < 0) {
        fail_with_errno("cannot read {}", name_);
    }
    bytes.resize(static_cast<std::size_t>(got));
    return bytes;
}

void InputFile::seek(std::uint64_t offset) {
    if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) {
        fail_with_errno("cannot read {}", name_);
    }
}

void require_distinct(const std::string& input_path, const std::string& output_path) {
    const auto status_of = [](const std::string& path, int standard) {
        Status status{};
        static_cast<void>(path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status));
        return status;
    };
    const Status input = status_of(input_path, STDIN_FILENO);
    const Status output = status_of(output_path, STDOUT_FILENO);
    if (S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
        wrong_usage("the output is the same file as {}", input_path == "-" ? "standard input" : input_path);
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
    if (replace_unfinished(temporary_.c_str(), nullptr)) {
        unlink(temporary_.c_str());
    }
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno == EPIPE) {
            // The pipe's reader has gone. The OpenCL compiler may have caught SIGPIPE, so the signal is raised again.
            remove_unfinished_and_end(SIGPIPE);
        }
        if (count < 0 && errno != EINTR) {
            fail_with_errno("cannot write {}", name_);
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

void OutputFile::rewind() {
    if (lseek(descriptor_, 0, SEEK_SET) < 0) {
        fail("{} is a pipe, but this kind of file gets its header last; write raw samples there", name_);
    }
}

void OutputFile::commit_all(std::initializer_list<OutputFile*> files) {
    for (OutputFile* file : files) {
        if (close(std::exchange(file->descriptor_, -1)) != 0) {
            fail_with_errno("cannot write {}", file->name_);
        }
    }
    unfinished().committing = true;
    for (const OutputFile* file : files) {
        if (!file->temporary_.empty() && std::rename(file->temporary_.c_str(), file->target_.c_str()) != 0) {
            fail_with_errno("cannot write {}", file->name_);
        }
        replace_unfinished(file->temporary_.c_str(), nullptr);
    }
    unfinished().committing = false;
}

std::string read_whole(const std::string& path, std::size_t limit) {
    InputFile file(path);
    return read_whole([&](std::span<std::byte> buffer) { return file.read(buffer); }, file.name(), limit);
}

std::string read_whole(const std::function<std::size_t(std::span<std::byte>)>& read, const std::string& name,
                       std::size_t limit) {
    std::string contents;
    std::array<char, 1 << 16> piece{};
    while (const std::size_t count = read(std::as_writable_bytes(std::span(piece)))) {
        contents.append(piece.data(), count);
        if (contents.size() > limit) {
            fail("{} is longer than the limit of {} MiB", name, limit >> 20U);
        }
    }
    return contents;
}

}  // namespace tool
