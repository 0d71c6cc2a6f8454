// A file with no name in the folder for temporary files, which holds what is too long for memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>

namespace tool {

/// The system frees the file's space however the process ends.
class ScratchFile {
public:
    ScratchFile();

    void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
    /// Fills all of `buffer`, from bytes that have been written.
    void read_at(std::uint64_t offset, std::span<std::byte> buffer) const;

    [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace tool
