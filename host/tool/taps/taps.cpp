#include "tool/taps/taps.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/npy.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_file = 256 << 20;
constexpr std::size_t most_values = 1 << 24;

std::complex<double> value_at(const Encoding& encoding, const std::byte* sample) {
    return {encoding.code_at(sample), encoding.complex ? encoding.code_at(sample + encoding.bits / 8) : 0};
}

TapFile from_recording(const std::string& path) {
    Reader reader(path, {});
    const Description& description = reader.description();
    const Encoding& encoding = description.encoding;
    if (container_of(path) == Container::raw &&
        !(encoding.kind == 'f' &&
          encoding.name() == Encoding::named(std::filesystem::path(path).extension().string().substr(1))->name())) {
        fail("{}: raw taps must be f32, cf32, f64 or cf64", path);
    }
    if (container_of(path) == Container::raw && description.frames &&
        std::filesystem::file_size(path) % encoding.bytes() != 0) {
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
            file.responses[values++ % description.channels].push_back((value_at(encoding, &bytes[at]) - zero) * scale);
        }
        if (values > most_values) {
            fail("{} holds more values than the limit of {}", path, most_values);
        }
    }
    return file;
}

}  // namespace

Taps parse_npy_taps(std::string_view bytes, const std::string& name) {
    const auto take = [&bytes](std::size_t count) {
        std::string taken(bytes.substr(0, count));
        bytes.remove_prefix(taken.size());
        return taken;
    };
    const NpyHeader header = read_npy_header(take, name);
    const std::vector<std::uint64_t> shape = header.squeezed();
    if (shape.size() > 1) {
        fail("{} has {} axes, but taps must have one", name, shape.size());
    }
    const std::uint64_t count = shape.empty() ? 1 : shape[0];
    if (count > std::min(bytes.size() / header.encoding.bytes(), most_values)) {
        fail("{} ends before its {} taps do, or they are more than {}", name, count, most_values);
    }
    Taps taps(count);
    for (std::size_t i = 0; i < count; ++i) {
        taps[i] = value_at(header.encoding, std::as_bytes(std::span(bytes)).data() + i * header.encoding.bytes());
    }
    return taps;
}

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
