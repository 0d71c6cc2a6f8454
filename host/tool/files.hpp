// Byte streams from and to files and pipes. "-" is standard input or output.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace tool {

class InputFile {
public:
    explicit InputFile(const std::string& path);
    InputFile(const InputFile&) = delete;
    InputFile(InputFile&&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    InputFile& operator=(InputFile&&) = delete;
    ~InputFile();

    /// Fills `buffer`, but returns what it has if a live source is slow. Returns 0 only at the end.
    std::size_t read(std::span<std::byte> buffer);

    /// Refuses an output path that leads to this same file.
    void require_distinct_from(const std::string& output_path) const;

    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::string name_;
    int descriptor_;
};

/// A regular file is written under a temporary name, and replaces the old one only at commit(). Pipes and devices
/// are written directly. One is open at a time.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile(OutputFile&&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void commit();

private:
    std::string name_;
    std::string target_;
    std::string temporary_;
    int descriptor_ = -1;
};

/// A whole file, which is refused if it is longer than `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit);

}  // namespace tool
