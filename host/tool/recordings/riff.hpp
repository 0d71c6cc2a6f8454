// Finds the true extent of the samples in a WAV or RF64 file.
// A recorder that was interrupted, or that went past 4 GiB, leaves a length that is zero, stale or wrapped.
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

/// The header's length is trusted if only valid chunks follow the data.
/// Returns nothing if the file has another format, or has no data chunk.
std::optional<DataChunk> find_data_chunk(const ReadAt& read_at, std::uint64_t file_bytes);

}  // namespace tool
