#include "tool/recordings/riff.hpp"

#include <algorithm>

namespace tool {
namespace {

constexpr std::uint64_t header_bytes = 8;
constexpr std::size_t most_chunks = 4096;

std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        value = value << 8U | static_cast<unsigned char>(*byte);
    }
    return value;
}

bool is_chunk_header(const std::string& header) {
    return header.size() == header_bytes &&
           std::all_of(header.begin(), header.begin() + 4, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

// Not every writer pads a chunk of odd length.
std::uint64_t after_padding(const ReadAt& read_at, std::uint64_t end, std::uint64_t length) {
    return length % 2 == 1 && (read_at(end, 1) == std::string(1, '\0') || !is_chunk_header(read_at(end, header_bytes)))
               ? end + 1
               : end;
}

// Samples may look like a chunk's name, but rarely also like its length. Tags may have been appended or cut off.
bool only_chunks_follow(const ReadAt& read_at, std::uint64_t at, std::uint64_t file_bytes) {
    if (at + header_bytes > file_bytes) {
        return at >= file_bytes || read_at(at, header_bytes).find_first_not_of('\0') == std::string::npos;
    }
    const std::string header = read_at(at, header_bytes);
    if (header.starts_with("LIST") || header.starts_with("id3 ") || header.starts_with("ID3") ||
        (header.starts_with("TAG") && file_bytes - at == 128)) {
        return true;
    }
    const std::uint64_t length = little_endian(header.substr(std::min<std::size_t>(4, header.size())));
    const std::uint64_t next = after_padding(read_at, at + header_bytes + length, length);
    return is_chunk_header(header) && next <= file_bytes + 1 &&
           (next + header_bytes > file_bytes || is_chunk_header(read_at(next, header_bytes)));
}

}  // namespace

std::optional<DataChunk> find_data_chunk(const ReadAt& read_at, std::uint64_t file_bytes) {
    const std::string form = read_at(0, 12);
    if (!form.ends_with("WAVE") ||
        !(form.starts_with("RIFF") || form.starts_with("RF64") || form.starts_with("BW64"))) {
        return std::nullopt;
    }
    std::optional<std::uint64_t> long_length;
    std::uint64_t at = form.size();
    for (std::size_t chunk = 0; chunk < most_chunks; ++chunk) {
        const std::string header = read_at(at, header_bytes);
        if (!is_chunk_header(header)) {
            break;
        }
        const std::uint64_t length = little_endian(header.substr(4));
        at += header_bytes;
        if (header.starts_with("ds64")) {
            long_length = little_endian(read_at(at + 8, 8));
        }
        if (header.starts_with("data")) {
            DataChunk data{at, long_length.value_or(length), file_bytes - at};
            for (std::uint64_t bytes = data.declared_bytes; bytes <= data.bytes; bytes += std::uint64_t{1} << 32U) {
                if (only_chunks_follow(read_at, after_padding(read_at, at + bytes, bytes), file_bytes)) {
                    data.bytes = bytes;
                }
            }
            return data;
        }
        at = after_padding(read_at, at + length, length);
    }
    return std::nullopt;
}

}  // namespace tool
