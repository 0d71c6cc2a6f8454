#include "tool/taps/taps.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/input_file.hpp"
#include "tool/recordings/kinds.hpp"
#include "tool/recordings/reader.hpp"
#include "tool/taps/forms.hpp"

namespace tool {
namespace {

Filter from_recording(const std::string& path) {
    Reader reader(path, {});
    const Description& description = reader.description();
    const Encoding& encoding = description.encoding;
    const std::optional<Encoding> raw =
        container_of(path) == Container::raw ? encoding_by_extension(path) : std::nullopt;
    if (raw && raw->kind != 'f') {
        fail("{}: raw taps must be f32, cf32, f64 or cf64", path);
    }
    if (raw && description.frames && std::filesystem::file_size(path) % encoding.bytes() != 0) {
        fail("{} has {} bytes, which is not a whole number of {}-byte taps", path, std::filesystem::file_size(path),
             encoding.bytes());
    }
    const double scale = encoding.kind == 'f' ? 1 : std::ldexp(1, 1 - static_cast<int>(encoding.bits));
    const std::complex<double> zero = encoding.kind == 'u' ? std::complex(127.5, 127.5) : 0;
    Filter file{.responses = std::vector<Taps>(description.channels), .rate_hz = description.rate_hz};
    std::vector<double> buffer(description.frame_bytes() * (1 + 4096 / description.channels));
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(buffer));
    for (std::size_t values = 0; const std::size_t count = reader.read(bytes);) {
        for (std::size_t at = 0; at < count; at += encoding.bytes()) {
            file.responses[values++ % description.channels].push_back((encoding.codes_at(&bytes[at]) - zero) * scale);
        }
        if (values > most_values) {
            fail("{} holds more values than the limit of {}", path, most_values);
        }
    }
    return file;
}

void require_finite(const std::vector<Taps>& responses, const std::string& path) {
    for (const Taps& taps : responses) {
        const auto bad = std::ranges::find_if(
            taps, [](std::complex<double> tap) { return !std::isfinite(tap.real() + tap.imag()); });
        if (taps.empty()) {
            fail("{} holds no taps", path);
        }
        if (bad != taps.end()) {
            fail("{}: tap {} is not a finite number", path, bad - taps.begin());
        }
    }
}

// A binary format that is known by its first bytes is named, since "not text" would not say what to do.
std::string read_text_file(const std::string& path) {
    std::string bytes = read_whole(path, longest_filter_file);
    if (const Kind* kind = kind_by_signature(bytes); kind != nullptr && kind->container != Container::table) {
        fail("{} is {}; taps come from text, or from a file whose name ends in .npy, .wav, .f32 or the like", path,
             kind->description);
    }
    return bytes;
}

}  // namespace

Filter read_taps(const std::string& path) {
    const Container container = container_of(path);
    Filter filter;
    if (container == Container::udp) {
        wrong_usage("taps must come from a file");
    } else if (container == Container::npy) {
        filter.responses = {parse_npy_taps(read_whole(path, longest_filter_file), path)};
    } else if (container == Container::sound || container == Container::sigmf ||
               container == Container::sigmf_archive || encoding_by_extension(path)) {
        filter = from_recording(path);
    } else {
        filter = parse_tap_text(read_text_file(path), path);
    }
    require_finite(filter.responses, path);
    return filter;
}

std::vector<Taps> read_rows(const std::string& path) {
    std::vector<Taps> rows = container_of(path) == Container::npy
                                 ? parse_npy_rows(read_whole(path, longest_filter_file), path)
                                 : parse_row_text(read_text_file(path), path);
    if (rows.empty()) {
        fail("{} holds no values", path);
    }
    require_finite(rows, path);
    return rows;
}

Sections read_sections(const std::string& path) {
    return container_of(path) == Container::npy ? as_sections(read_rows(path), path)
                                                : parse_section_text(read_text_file(path), path);
}

}  // namespace tool
