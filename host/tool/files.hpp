// Byte streams from and to files and pipes. "-" is standard input or output.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace tool {

/// The longest wait for a live source to fill a block that is partly filled.
inline constexpr std::chrono::milliseconds longest_wait_for_more{50};

class InputFile {
public:
    explicit InputFile(const std::string& path);
    InputFile(const InputFile&) = delete;
    InputFile(InputFile&&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    InputFile& operator=(InputFile&&) = delete;
    ~InputFile();

    /// Fills `buffer`, or only part of it if a live source is slow. Returns the byte count, which is 0 only at the end.
    std::size_t read(std::span<std::byte> buffer);

    /// The next `count` bytes, or as many as there are.
    std::string take(std::size_t count);

    /// These three methods need a regular file. size() returns nothing for other kinds of file.
    [[nodiscard]] std::optional<std::uint64_t> size() const;
    [[nodiscard]] std::string read_at(std::uint64_t offset, std::size_t count) const;
    void seek(std::uint64_t offset);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    std::string name_;
    int descriptor_;
};

/// A regular file is written under a temporary name, and replaces the old one only at commit(). Pipes and devices
/// are written directly.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile(OutputFile&&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// Goes back to the start. Refuses a pipe.
    void rewind();
    void commit() { commit_all({this}); }
    /// Commits several files. A termination signal cannot interrupt the renaming.
    static void commit_all(std::initializer_list<OutputFile*> files);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    /// Empty if the file is written directly.
    [[nodiscard]] const std::string& temporary_path() const { return temporary_; }

private:
    std::string name_;
    std::string target_;
    std::string temporary_;
    int descriptor_ = -1;
};

/// Refuses an output path that leads to the same regular file as the input's.
void require_distinct(const std::string& input_path, const std::string& output_path);

/// Reads a whole file. Refuses a file that is longer than `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit);
std::string read_whole(const std::function<std::size_t(std::span<std::byte>)>& read, const std::string& name,
                       std::size_t limit);

}  // namespace tool
