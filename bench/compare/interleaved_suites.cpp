// The rows of filters with many channels: 64 interleaved channels beside one channel, and a beamformer beside a copy.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <memory>

#include "common/measure.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

using clsignal::cf32;

// Calls one stream from host memory to host memory.
template <class T>
struct HostCalls {
    clsignal::AlignedVector<T> input;
    clsignal::AlignedVector<T> output;

    template <class Stream>
    Entry entry_for(const std::shared_ptr<Stream>& stream) {
        return host_entry(
            bench::plan_of(stream->choices()), [this, stream] { stream->process(input, output); },
            std::as_writable_bytes(std::span(output)));
    }
};

// The relative error of scattered samples of `result`, against the values that `expected` gives for their indices.
template <class T, class Expected>
double sampled_error(std::span<const std::byte> result, const Expected& expected) {
    constexpr std::size_t spacing = 1021;
    double difference = 0;
    double energy = 0;
    for (std::size_t index = 0; index < result.size() / sizeof(T); index += spacing) {
        T value{};
        std::memcpy(static_cast<void*>(&value), &result[index * sizeof(T)], sizeof(T));
        const std::complex<double> reference = expected(index);
        difference += std::norm(reference - std::complex<double>(value));
        energy += std::norm(reference);
    }
    return std::sqrt(difference / energy);
}

// Both rivals filter the same memory, as 64 channels and as one channel. So each has a reference of its own.
template <class T>
void interleaved_row(const Arena& arena, std::size_t tap_count) {
    constexpr std::size_t many = 64;
    const std::size_t samples = arena.samples / many * many;
    const auto taps = bench::noise<float>(tap_count, 1);
    HostCalls<T> calls{bench::noise<T>(samples, 2), clsignal::AlignedVector<T>(samples)};
    std::size_t latest_channels = many;
    const auto entry_for = [&](std::size_t channels) {
        const clsignal::FirOptions options{.channels = channels, .block_size = samples / channels};
        Entry entry = calls.entry_for(std::make_shared<clsignal::Fir<T>>(arena.context, taps, options));
        entry.first_run = [&latest_channels, channels, first_run = entry.first_run] {
            latest_channels = channels;
            return first_run();
        };
        return entry;
    };
    const auto direct_sum = [&](std::size_t index) {
        std::complex<double> sum;
        for (std::size_t k = 0; k < taps.size() && k * latest_channels <= index; ++k) {
            sum += static_cast<double>(taps[k]) * std::complex<double>(calls.input[index - k * latest_channels]);
        }
        return sum;
    };
    arena.hold({.group = "64 interleaved channels",
                .label = fmt::format("{}, {} taps", sizeof(T) == sizeof(float) ? "f32" : "cf32", tap_count),
                .samples = samples,
                .error = [&](std::span<const std::byte> result) { return sampled_error<T>(result, direct_sum); },
                .rivals = {{"clsignal", {[&] { return entry_for(many); }}},
                           {"clsignal, one channel", {[&] { return entry_for(1); }}}}});
}

void interleaved_rows(const Arena& arena, std::size_t tap_count) {
    interleaved_row<float>(arena, tap_count);
    interleaved_row<cf32>(arena, tap_count);
}

// There are as many beams as elements, so that a copy moves the same bytes.
void beamformer_row(const Arena& arena, std::size_t elements, clsignal::Layout layout) {
    const bool planar = layout == clsignal::Layout::planar;
    const std::size_t frames = arena.samples / elements;
    const auto weights = bench::noise<cf32>(elements * elements, 1);
    HostCalls<cf32> calls{bench::noise<cf32>(frames * elements, 2), clsignal::AlignedVector<cf32>(frames * elements)};
    const auto weighted_sum = [&](std::size_t index) {
        const std::size_t beam = planar ? index / frames : index % elements;
        const std::size_t frame = planar ? index % frames : index / elements;
        std::complex<double> sum;
        for (std::size_t i = 0; i < elements; ++i) {
            const cf32 sample = calls.input[planar ? i * frames + frame : frame * elements + i];
            sum += std::complex<double>(weights[beam * elements + i]) * std::complex<double>(sample);
        }
        return sum;
    };
    const auto beamformer = [&] {
        const clsignal::MatrixFirOptions options{.inputs = elements, .layout = layout, .block_size = frames};
        return calls.entry_for(std::make_shared<clsignal::MatrixFir<cf32>>(arena.context, weights, options));
    };
    arena.hold({.group = "beamformer, cf32",
                .label = fmt::format("{0} by {0}, {1}", elements, planar ? "planar" : "interleaved"),
                .samples = frames * elements,
                .error = [&](std::span<const std::byte> result) { return sampled_error<cf32>(result, weighted_sum); },
                .rivals = {{"clsignal", {beamformer}}, copy_limit(arena.raw(), frames * elements * sizeof(cf32))}});
}

void beamformer_rows(const Arena& arena, std::size_t elements) {
    beamformer_row(arena, elements, clsignal::Layout::interleaved);
    beamformer_row(arena, elements, clsignal::Layout::planar);
}

}  // namespace

std::vector<Suite> interleaved_suites() {
    return {{"interleaved", {33, 257}, interleaved_rows}, {"beamformer", {4, 8, 16}, beamformer_rows}};
}

}  // namespace compare
