#include "tool/recordings/riff.hpp"

#include <algorithm>
#include <cmath>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::uint64_t chunk_header_bytes = 8;
constexpr std::size_t most_chunks = 4096;

bool is_chunk_header(const std::string& header) {
    return header.size() == chunk_header_bytes &&
           std::all_of(header.begin(), header.begin() + 4, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

std::uint64_t field_at(std::string_view bytes, std::size_t offset, std::size_t count) {
    return little_endian(bytes.substr(std::min(offset, bytes.size()), count));
}

// Not every writer pads a chunk of odd length.
std::uint64_t after_padding(const ReadAt& read_at, std::uint64_t end, std::uint64_t length) {
    const bool is_padded = length % 2 == 1 && (read_at(end, 1) == std::string(1, '\0') ||
                                               !is_chunk_header(read_at(end, chunk_header_bytes)));
    return is_padded ? end + 1 : end;
}

// Samples may look like a chunk's name, but rarely also like its length. Tags may have been appended or cut off.
bool only_chunks_follow(const ReadAt& read_at, std::uint64_t at) {
    constexpr std::size_t id3v1_bytes = 128;
    const std::string header = read_at(at, chunk_header_bytes);
    for (const char* name : {"LIST", "id3 ", "ID3", "kiwi", "data", "RIFF"}) {
        if (header.starts_with(name)) {
            return true;
        }
    }
    if (header.size() < chunk_header_bytes) {
        return header.find_first_not_of('\0') == none;
    }
    if (header.starts_with("TAG") && read_at(at, id3v1_bytes + 1).size() == id3v1_bytes) {
        return true;
    }
    const std::uint64_t length = field_at(header, 4, 4);
    const std::uint64_t end = at + chunk_header_bytes + length;
    if (!is_chunk_header(header) || length > InputFile::longest_look_ahead / 2 || read_at(end - 2, 1).empty()) {
        return false;
    }
    const std::string next = read_at(after_padding(read_at, end, length), chunk_header_bytes);
    return next.size() < chunk_header_bytes || is_chunk_header(next);
}

void read_format(std::string_view chunk, WavHeader& header) {
    constexpr std::uint64_t integers = 1;
    constexpr std::uint64_t floats = 3;
    constexpr std::uint64_t extensible = 0xFFFE;
    const std::uint64_t tag = field_at(chunk, field_at(chunk, 0, 2) == extensible ? 24 : 0, 2);
    header.channels = field_at(chunk, 2, 2);
    header.rate_hz = static_cast<double>(field_at(chunk, 4, 4));
    const std::size_t bytes = (field_at(chunk, 14, 2) + 7) / 8;
    const bool is_plain = tag == integers ? bytes >= 1 && bytes <= 4 : tag == floats && (bytes == 4 || bytes == 8);
    if (is_plain && header.channels > 0 && header.rate_hz > 0 && field_at(chunk, 12, 2) == header.channels * bytes) {
        header.encoding = {tag == floats ? 'f' : bytes == 1 ? 'u' : 'i', 8 * bytes};
    }
}

// SpectraVue, SDR# and SDR++ write two times of 16 bytes and then the frequency. SDR Console writes XML in UTF-16.
std::optional<double> centre_in_auxi(std::string chunk) {
    constexpr std::string_view attribute = "RadioCenterFreq=\"";
    auto hz = static_cast<double>(field_at(chunk, 32, 4));
    std::erase(chunk, '\0');
    if (chunk.find("<?xml") != none || chunk.find(attribute) != none) {
        const std::size_t at = chunk.find(attribute);
        std::string_view value = at == none ? "" : std::string_view(chunk).substr(at + attribute.size());
        hz = take_number(value).value_or(0);
    }
    return hz > 0 && std::isfinite(hz) ? std::optional(hz) : std::nullopt;
}

}  // namespace

std::optional<WavHeader> read_wav_header(const ReadAt& read_at) {
    constexpr std::size_t longest_chunk_read = 1 << 14;
    constexpr std::uint64_t longest_run = std::uint64_t{1} << 62U;
    const std::string form = read_at(0, 12);
    if (!form.ends_with("WAVE") ||
        !(form.starts_with("RIFF") || form.starts_with("RF64") || form.starts_with("BW64"))) {
        return std::nullopt;
    }
    WavHeader found;
    std::optional<std::uint64_t> long_length;
    std::uint64_t at = form.size();
    for (std::size_t chunk = 0; chunk < most_chunks; ++chunk) {
        const std::string header = read_at(at, chunk_header_bytes);
        if (!is_chunk_header(header)) {
            break;
        }
        const std::uint64_t length = field_at(header, 4, 4);
        at += chunk_header_bytes;
        const auto body = [&] { return read_at(at, std::min<std::uint64_t>(length, longest_chunk_read)); };
        if (header.starts_with("data")) {
            found.first_run = {at, std::min(long_length.value_or(length), longest_run)};
            return found;
        }
        if (header.starts_with("ds64")) {
            long_length = field_at(body(), 8, 8);
        } else if (header.starts_with("fmt ")) {
            read_format(body(), found);
        } else if (header.starts_with("auxi")) {
            found.centre_hz = centre_in_auxi(body());
        }
        found.is_from_kiwi = found.is_from_kiwi || header.starts_with("kiwi");
        at = after_padding(read_at, at + length, length);
    }
    return std::nullopt;
}

std::optional<SampleRun> run_after(const ReadAt& read_at, const SampleRun& run, const std::string& name) {
    // A length that has wrapped is short by a multiple of 4 GiB.
    constexpr std::uint64_t wrap = std::uint64_t{1} << 32U;
    std::uint64_t at = after_padding(read_at, run.end(), run.is_stated ? run.bytes : run.end());
    if (!only_chunks_follow(read_at, at)) {
        return SampleRun{run.end(), wrap, false};
    }
    for (std::size_t chunk = 0; chunk < most_chunks; ++chunk) {
        const std::string header = read_at(at, chunk_header_bytes);
        if (!is_chunk_header(header)) {
            break;
        }
        if (header.starts_with("RIFF")) {
            fail("{} holds a second WAV file from byte {} on; give one file at a time", name, at);
        }
        const std::uint64_t length = field_at(header, 4, 4);
        if (header.starts_with("data")) {
            return SampleRun{at + chunk_header_bytes, length};
        }
        at = after_padding(read_at, at + chunk_header_bytes + length, length);
    }
    return std::nullopt;
}

}  // namespace tool
