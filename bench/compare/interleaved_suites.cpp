// The rows of filters with many channels: 64 interleaved channels beside one channel, and a beamformer beside a copy.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <memory>
#include <numbers>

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

// What a filter, a resampler, a down-converter and a channelizer all do to each channel.
// Branch k is shifted down by `frequency` + k / `branches`, upsampled, filtered and decimated.
struct BankDefinition {
    clsignal::AlignedVector<float> taps;
    std::size_t up = 1;
    std::size_t down = 1;
    std::size_t branches = 1;
    double frequency = 0;

    template <class T>
    [[nodiscard]] std::complex<double> output_at(std::span<const T> input, std::size_t channels,
                                                 std::size_t index) const {
        const std::size_t place = index / branches / channels * down;
        const double shift = frequency + static_cast<double>(index % branches) / static_cast<double>(branches);
        std::complex<double> sum;
        for (std::size_t tap = place % up; tap < taps.size() && tap <= place; tap += up) {
            const std::size_t frame = (place - tap) / up;
            const double cycles = std::fmod(shift * static_cast<double>(frame), 1);
            sum += std::complex<double>(input[frame * channels + index / branches % channels]) *
                   std::polar(1.0, -2 * std::numbers::pi * cycles) * static_cast<double>(taps[tap]);
        }
        return sum;
    }
};

// Both rivals process the same memory, as 64 channels and as one channel. So each has a reference of its own.
// `make` takes the channels and the frames of a call.
template <class T, class Make>
void interleaved_row(const Arena& arena, const std::string& label, const BankDefinition& bank, const Make& make) {
    constexpr std::size_t many = 64;
    const std::size_t samples = std::max<std::size_t>(1, arena.samples / (many * bank.down)) * many * bank.down;
    HostCalls<T> calls{bench::noise<T>(samples, 2),
                       clsignal::AlignedVector<T>(samples / bank.down * bank.up * bank.branches)};
    std::size_t latest_channels = many;
    const auto entry_for = [&](std::size_t channels) {
        Entry entry = calls.entry_for(std::make_shared<decltype(make(1, 1))>(make(channels, samples / channels)));
        entry.first_run = [&latest_channels, channels, first_run = entry.first_run] {
            latest_channels = channels;
            return first_run();
        };
        return entry;
    };
    const auto expected = [&](std::size_t index) { return bank.output_at<T>(calls.input, latest_channels, index); };
    arena.hold(
        {.group = "64 interleaved channels",
         .label = fmt::format("{}, {}, {} taps", label, sizeof(T) == sizeof(float) ? "f32" : "cf32", bank.taps.size()),
         .samples = samples,
         .error = [&](std::span<const std::byte> result) { return sampled_error<T>(result, expected); },
         .rivals = {{"clsignal", {[&] { return entry_for(many); }}},
                    {"clsignal, one channel", {[&] { return entry_for(1); }}}}});
}

template <class T>
void interleaved_fir_row(const Arena& arena, std::size_t taps) {
    const BankDefinition fir{bench::noise<float>(taps, 1)};
    interleaved_row<T>(arena, "Fir", fir, [&](std::size_t channels, std::size_t frames) {
        return clsignal::Fir<T>(arena.context, fir.taps, {.channels = channels, .block_size = frames});
    });
}

void interleaved_rows(const Arena& arena, std::size_t taps) {
    interleaved_fir_row<float>(arena, taps);
    interleaved_fir_row<cf32>(arena, taps);
}

void interleaved_multirate_rows(const Arena& arena, std::size_t down) {
    const BankDefinition resampler{.taps = bench::noise<float>(20 * (down + 1), 1), .up = down + 1, .down = down};
    interleaved_row<cf32>(arena, fmt::format("Resampler by {}/{}", down + 1, down), resampler,
                          [&](std::size_t channels, std::size_t frames) {
                              return clsignal::Resampler<cf32>(
                                  arena.context, resampler.taps,
                                  {.up = down + 1, .down = down, .channels = channels, .block_size = frames});
                          });
    const BankDefinition tuner{.taps = bench::noise<float>(8 * down, 1), .down = down, .frequency = 0.12};
    interleaved_row<cf32>(
        arena, fmt::format("DownConverter by {}", down), tuner, [&](std::size_t channels, std::size_t frames) {
            return clsignal::DownConverter<cf32>(
                arena.context, tuner.taps,
                {.frequency = tuner.frequency, .decimation = down, .channels = channels, .block_size = frames});
        });
    const BankDefinition bank{.taps = bench::noise<float>(12 * down, 1), .down = down, .branches = down};
    interleaved_row<cf32>(
        arena, fmt::format("Channelizer into {}", down), bank, [&](std::size_t channels, std::size_t frames) {
            return clsignal::Channelizer<cf32>(arena.context, bank.taps,
                                               {.channels = down, .block_size = frames, .input_channels = channels});
        });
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
    return {{"interleaved", {33, 257}, interleaved_rows},
            {"interleaved-multirate", {16, 64}, interleaved_multirate_rows},
            {"beamformer", {4, 8, 16}, beamformer_rows}};
}

}  // namespace compare
