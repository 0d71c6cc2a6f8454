#include "tool/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "tool/failure.hpp"
#include "tool/scratch_file.hpp"
#include "tool/signals.hpp"

namespace tool {
namespace {

constexpr std::size_t pipe_bytes = 1 << 20;

bool readable_before(int descriptor, std::chrono::steady_clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    pollfd wanted{.fd = descriptor, .events = POLLIN, .revents = 0};
    return poll(&wanted, 1, static_cast<int>(std::max<long>(0, left.count()))) > 0;
}

std::span<std::byte> writable_bytes_of(std::string& text) { return std::as_writable_bytes(std::span(text)); }

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? standard_input_name : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
        fail_with_errno("cannot open {}", name_);
    }
    if (S_ISREG(status.st_mode)) {
        const off_t origin = std::clamp<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0, status.st_size);
        origin_ = static_cast<std::uint64_t>(origin);
        size_ = status.st_size - origin;
    } else {
        // A larger pipe lets a radio write on while the command is busy.
        fcntl(descriptor_, F_SETPIPE_SZ, pipe_bytes);
    }
}

InputFile::~InputFile() { close(descriptor_); }

int InputFile::rewound_descriptor() {
    lseek(descriptor_, static_cast<off_t>(origin_), SEEK_SET);
    return descriptor_;
}

bool InputFile::is_terminal() const { return isatty(descriptor_) == 1; }

// Waits for the next bytes of a pipe. The wait is in steps, since another thread may take the signal that stops it.
std::size_t InputFile::receive(std::span<std::byte> buffer) {
    while (!ended_ && !stop_is_due()) {
        if (!readable_before(descriptor_, std::chrono::steady_clock::now() + longest_wait_for_more)) {
            continue;
        }
        const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
        if (count > 0) {
            return static_cast<std::size_t>(count);
        }
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            fail_with_errno("cannot read {}", name_);
        }
        ended_ = count == 0;
    }
    return 0;
}

std::size_t InputFile::read(std::span<std::byte> buffer) {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_more;
    std::size_t filled = buffer.empty() ? 0 : read_some(buffer);
    for (std::size_t count = filled; !size_ && count > 0 && filled < buffer.size(); filled += count) {
        count = readable_before(descriptor_, deadline) ? read_some(buffer.subspan(filled)) : 0;
    }
    return filled;
}

std::size_t InputFile::read_some(std::span<std::byte> buffer) {
    const std::size_t count = size_ || !ahead_.empty() ? read_some_at(position_, buffer) : receive(buffer);
    ahead_.erase(0, count);
    position_ += count;
    return count;
}

bool InputFile::is_readable_within(std::chrono::milliseconds time) const {
    return size_ || !ahead_.empty() || ended_ || stop_is_due() ||
           readable_before(descriptor_, std::chrono::steady_clock::now() + time);
}

std::size_t InputFile::read_some_at(std::uint64_t offset, std::span<std::byte> buffer) {
    if (size_) {
        const auto at = static_cast<off_t>(std::min<std::uint64_t>(offset, INT64_MAX / 2) + origin_);
        const ssize_t count = pread(descriptor_, buffer.data(), buffer.size(), at);
        if (count < 0) {
            fail_with_errno("cannot read {}", name_);
        }
        return static_cast<std::size_t>(count);
    }
    if (offset < position_) {
        fail("{} is a pipe, but this kind of file is not read from start to end; save it as a file first", name_);
    }
    const std::uint64_t distance = offset - position_;
    while (ahead_.size() <= distance) {
        std::array<char, 1 << 14> piece{};
        const std::size_t count = distance < longest_look_ahead ? receive(std::as_writable_bytes(std::span(piece))) : 0;
        if (count == 0) {
            return 0;
        }
        ahead_.append(piece.data(), count);
    }
    return ahead_.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(), distance);
}

std::string InputFile::read_at(std::uint64_t offset, std::size_t count) {
    std::string bytes(count, '\0');
    std::size_t filled = 0;
    for (std::size_t more = 1; more > 0 && filled < count; filled += more) {
        more = read_some_at(offset + filled, writable_bytes_of(bytes).subspan(filled));
    }
    bytes.resize(filled);
    return bytes;
}

std::uint64_t InputFile::seek(std::uint64_t offset) {
    if (size_) {
        position_ = std::min(offset, *size_);
    }
    for (std::string skipped; !size_ && position_ < offset;) {
        skipped.resize(std::min<std::uint64_t>(offset - position_, pipe_bytes));
        if (read(writable_bytes_of(skipped)) == 0) {
            break;
        }
    }
    return position_;
}

void InputFile::make_regular() {
    if (size_) {
        return;
    }
    ScratchFile copy;
    std::vector<std::byte> piece(pipe_bytes);
    while (const std::size_t count = read(piece)) {
        copy.write_at(position_ - count, std::span(piece).first(count));
    }
    if (dup2(copy.descriptor(), descriptor_) < 0) {
        fail_with_errno("cannot read {}", name_);
    }
    size_ = std::exchange(position_, 0);
}

ReadBytes reading(std::string_view bytes) {
    return [bytes](std::span<std::byte> buffer) mutable {
        const std::size_t count = bytes.copy(reinterpret_cast<char*>(buffer.data()), buffer.size());
        bytes.remove_prefix(count);
        return count;
    };
}

ReadAt reading_at(std::string_view bytes) {
    return [bytes](std::uint64_t offset, std::size_t count) {
        return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count));
    };
}

ReadAt reading_at(InputFile& file) {
    return [&file](std::uint64_t offset, std::size_t count) { return file.read_at(offset, count); };
}

std::string read_whole(const std::string& path, std::size_t limit) {
    InputFile file(path);
    return read_whole([&](std::span<std::byte> buffer) { return file.read(buffer); }, file.name(), limit);
}

std::string read_whole(const ReadBytes& read, const std::string& name, std::size_t limit) {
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
