// Reads tar and zip archives, and writes tar archives, through libarchive.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tool/input_file.hpp"
#include "tool/output_file.hpp"

struct archive;
struct archive_entry;
struct gzFile_s;

namespace tool {

/// Every warning of libarchive is a failure, except that a member's name has no translation.
class ArchiveReader {
public:
    /// `file` is a regular file. A tar archive may be compressed with gzip or xz.
    /// With `verify`, a walk to the end checks every checksum, even of the members that were not read.
    ArchiveReader(std::shared_ptr<InputFile> file, bool verify);

    /// The name of the next regular file, or nothing at the end.
    std::optional<std::string> next();
    [[nodiscard]] std::optional<std::uint64_t> size() const;
    std::size_t read(std::span<std::byte> buffer);

private:
    using Handle = std::unique_ptr<archive, int (*)(archive*)>;

    void open_decompressor();
    void verify_member();
    /// Fills block_ with the next bytes of the tar archive. Returns their count, or -1 with the cause in archive_.
    std::ptrdiff_t decompress();
    std::ptrdiff_t check(std::ptrdiff_t status) const;

    std::shared_ptr<InputFile> file_;
    bool verify_;
    std::vector<std::byte> block_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzip_;
    Handle xz_;
    Handle archive_;
    archive_entry* entry_ = nullptr;
    std::size_t members_ = 0;
};

class ArchiveWriter {
public:
    explicit ArchiveWriter(OutputFile& file);

    void add_folder(const std::string& name);
    void add_file(const std::string& name, std::uint64_t bytes, const ReadBytes& read);
    void close();

private:
    void begin(const std::string& name, unsigned type, std::uint64_t bytes);
    void require(bool succeeded) const;

    OutputFile& file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace tool
