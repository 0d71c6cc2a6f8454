// Where a WAV or RF64 file's samples really lie. A recorder that was interrupted, or that went past 4 GiB, leaves a
// length of zero, an old one, or one that has wrapped.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace tool {

struct DataChunk {
    std::uint64_t start = 0;
    std::uint64_t declared_bytes = 0;
    std::uint64_t bytes = 0;
};

/// Gives the bytes at an offset, fewer at the end of the file.
using ReadAt = std::function<std::string(std::uint64_t offset, std::size_t count)>;

/// A length is believed if only chunks follow it. Nothing if the file is of another kind, or has no data chunk.
std::optional<DataChunk> find_data_chunk(const ReadAt& read_at, std::uint64_t file_bytes);

}  // namespace tool
