// Bytes from a file or a pipe. "-" is standard input.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tool {

/// Fills part of the buffer with the next bytes. Returns the byte count, which is 0 only at the end.
using ReadBytes = std::function<std::size_t(std::span<std::byte>)>;
/// Gives the bytes at an offset, fewer at the end of the file.
using ReadAt = std::function<std::string(std::uint64_t offset, std::size_t count)>;

inline constexpr std::string_view standard_input_name = "standard input";

/// The longest wait for a live source to fill a block that is partly filled.
inline constexpr std::chrono::milliseconds longest_wait_for_more{50};

/// Every method works on a pipe as on a regular file, so one reader serves both.
/// On a pipe, an offset must not lie before position(). A pipe ends early if a signal has requested a stop.
class InputFile {
public:
    /// How far beyond position() a pipe can be seen. Further on, the pipe seems to have ended.
    static constexpr std::size_t longest_look_ahead = 64 << 20;

    explicit InputFile(const std::string& path);
    InputFile(const InputFile&) = delete;
    InputFile(InputFile&&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    InputFile& operator=(InputFile&&) = delete;
    ~InputFile();

    /// Fills `buffer`, or only part of it if a live source is slow. Returns the byte count, which is 0 only at the end.
    std::size_t read(std::span<std::byte> buffer);

    /// Like read(), but never waits for more than the first bytes.
    std::size_t read_some(std::span<std::byte> buffer);
    /// Waits until a read would return at once, and returns whether that came about in time.
    [[nodiscard]] bool is_readable_within(std::chrono::milliseconds time) const;

    /// Like read(), but at any offset. The position stays.
    std::size_t read_some_at(std::uint64_t offset, std::span<std::byte> buffer);
    /// Returns `count` bytes from `offset` on, or as many as there are. The position stays.
    std::string read_at(std::uint64_t offset, std::size_t count);

    /// Returns the position that was reached, which is less than `offset` if the input ends before.
    std::uint64_t seek(std::uint64_t offset);
    [[nodiscard]] std::uint64_t position() const { return position_; }

    /// Turns a pipe into a regular file, by copying all of the pipe to a scratch file. Call this before any read().
    void make_regular();

    /// Returns a regular file's descriptor, at the first byte, for a library that reads by itself.
    int rewound_descriptor();

    /// Returns nothing for a pipe.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_terminal() const;

private:
    std::size_t receive(std::span<std::byte> buffer);

    std::string name_;
    int descriptor_;
    std::optional<std::uint64_t> size_;
    std::uint64_t origin_ = 0;  ///< The file offset at which the shell handed over standard input.
    std::uint64_t position_ = 0;
    std::string ahead_;  ///< The bytes of a pipe, from position() on, that have been received but not read.
    bool ended_ = false;
};

/// Return functions that read `bytes` or `file`, which must outlive the functions.
ReadBytes reading(std::string_view bytes);
ReadAt reading_at(std::string_view bytes);
ReadAt reading_at(InputFile& file);

/// Reads a whole file. Refuses a file that is longer than `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit);
std::string read_whole(const ReadBytes& read, const std::string& name, std::size_t limit);

}  // namespace tool
