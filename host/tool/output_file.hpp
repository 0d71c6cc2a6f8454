// Bytes to a file or a pipe. "-" is standard output.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tool {

/// A regular file is written without a name, and replaces the old file only at commit().
/// So not even SIGKILL leaves a partial file. Pipes and devices are written directly.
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
    /// Reads on from rewind(), in a regular file. Returns the byte count.
    std::size_t read_back(std::span<std::byte> buffer);
    void commit() { commit_all({this}); }
    /// Commits several files. A termination signal cannot interrupt the renaming.
    static void commit_all(std::initializer_list<OutputFile*> files);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] bool is_regular() const { return !target_.empty(); }

private:
    void open_hidden();
    void close_under_hidden_name();

    std::string name_;
    std::string target_;
    std::string hidden_path_;  ///< Empty while the file has no name.
    int descriptor_ = -1;
};

/// Refuses an output path that leads to the same regular file as the input's.
void require_distinct(const std::string& input_path, const std::string& output_path);

}  // namespace tool
