#include "tool/taps/taps.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_file = 256 << 20;

TapFile from_recording(const std::string& path) {
    Reader reader(path, {});
    const Description& description = reader.description();
    const Encoding& encoding = description.encoding;
    const std::optional<Encoding> raw = Encoding::named(std::filesystem::path(path).extension().string().substr(1));
    if (raw && raw->kind != 'f') {
        fail("{}: raw taps must be f32, cf32, f64 or cf64", path);
    }
    if (raw && description.frames && std::filesystem::file_size(path) % encoding.bytes() != 0) {
        fail("{} has {} bytes, which is not a whole number of {}-byte taps", path, std::filesystem::file_size(path),
             encoding.bytes());
    }
    const double scale = encoding.kind == 'f' ? 1 : std::ldexp(1, 1 - static_cast<int>(encoding.bits));
    const std::complex<double> zero = encoding.kind == 'u' ? std::complex(127.5, 127.5) : 0;
    TapFile file{std::vector<Taps>(description.channels), description.rate_hz};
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

}  // namespace

TapFile read_taps(const std::string& path) {
    const Container container = container_of(path);
    const std::string extension = std::filesystem::path(path).extension().string();
    TapFile file;
    if (container == Container::udp) {
        wrong_usage("--taps must be a file");
    } else if (container == Container::npy) {
        file.responses = {parse_npy_taps(read_whole(path, longest_file), path)};
    } else if (container != Container::raw || (!extension.empty() && Encoding::named(extension.substr(1)))) {
        file = from_recording(path);
    } else {
        file.responses = {parse_tap_list(read_whole(path, longest_file), path)};
    }
    for (const Taps& taps : file.responses) {
        const auto bad = std::ranges::find_if(
            taps, [](std::complex<double> tap) { return !std::isfinite(tap.real() + tap.imag()); });
        if (taps.empty()) {
            fail("{} holds no taps", path);
        }
        if (bad != taps.end()) {
            fail("{}: tap {} is not a finite number", path, bad - taps.begin());
        }
    }
    return file;
}

}  // namespace tool
