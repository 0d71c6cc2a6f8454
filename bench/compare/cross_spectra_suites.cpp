// The spectra of many channels beside the library's own spectra of one channel, on the same number of samples.
#include <cmath>
#include <memory>
#include <numbers>

#include "common/measure.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

using clsignal::AlignedVector;
using clsignal::AnyStream;
using clsignal::cf32;
using clsignal::cf64;
using clsignal::Layout;
using clsignal::SampleType;
using clsignal::Scaling;

// One channel of the input, in half-overlapping segments under a Hann window.
struct SegmentedChannel {
    std::span<const cf32> samples;
    std::size_t step;
    std::size_t size;

    [[nodiscard]] std::size_t segments() const { return (samples.size() + step - 1) / step / (size / 2) - 1; }

    // The one bin that the rows check, in each segment.
    [[nodiscard]] std::vector<cf64> checked_bins() const {
        std::vector<cf64> weights(size);
        for (std::size_t n = 0; n < size; ++n) {
            const double angle = std::numbers::pi * static_cast<double>(n) / static_cast<double>(size);
            weights[n] = std::polar(std::pow(std::sin(angle), 2), -2 * angle * static_cast<double>(checked_bin()));
        }
        std::vector<cf64> bins(segments());
        for (std::size_t segment = 0; segment < bins.size(); ++segment) {
            for (std::size_t n = 0; n < size; ++n) {
                bins[segment] += weights[n] * cf64(samples[(segment * (size / 2) + n) * step]);
            }
        }
        return bins;
    }

    [[nodiscard]] std::size_t checked_bin() const { return size / 3; }
};

SegmentedChannel channel_of(std::span<const cf32> input, std::size_t channel, std::size_t channels, Layout layout,
                            std::size_t size) {
    const std::size_t frames = input.size() / channels;
    return layout == Layout::planar ? SegmentedChannel{input.subspan(channel * frames, frames), 1, size}
                                    : SegmentedChannel{input.subspan(channel), channels, size};
}

cf64 mean_product(const SegmentedChannel& first, const SegmentedChannel& second) {
    const std::vector<cf64> x = first.checked_bins();
    const std::vector<cf64> y = second.checked_bins();
    cf64 sum;
    for (std::size_t i = 0; i < x.size(); ++i) {
        sum += std::conj(x[i]) * y[i];
    }
    return sum / static_cast<double>(x.size());
}

// Runs a fresh stream on each of `parts` equal parts of the input. The output's element `index` should be `expected`.
// The rivals' outputs differ, so a first run returns that element's own relative error.
template <class Out>
Entry spectra_entry(AnyStream made, std::span<const cf32> input, std::size_t parts, std::size_t index, cf64 expected) {
    const std::size_t length = input.size() / parts;
    const auto stream = std::make_shared<AnyStream>(std::move(made));
    const auto output = std::make_shared<AlignedVector<Out>>(stream->output_size(length));
    const auto run = [=] {
        for (std::size_t part = 0; part < parts; ++part) {
            stream->reset();
            stream->process(input.subspan(part * length, length), *output);
        }
    };
    const auto first_run = [=, error = std::make_shared<double>()] {
        poison(std::as_writable_bytes(std::span(*output)));
        run();
        *error = std::abs(cf64(output->at(index)) / expected - 1.0);
        return std::as_bytes(std::span(error.get(), 1));
    };
    return {bench::plan_of({stream->choices().back()}), run, first_run};
}

Contest spectra_contest(std::string group, std::string label, std::size_t samples, std::vector<Rival> rivals) {
    const auto error = [](std::span<const std::byte> result) {
        return *reinterpret_cast<const double*>(result.data());
    };
    return {std::move(group), std::move(label), samples, error, 1e-4, std::move(rivals)};
}

// With `parts` 2, the entry is the two Welch spectra of two planar inputs.
Entry welch_entry(const Arena& arena, std::span<const cf32> input, std::size_t size, std::size_t channels,
                  std::size_t parts) {
    const std::size_t length = input.size() / parts;
    const SegmentedChannel last = channel_of(input.last(length), channels - 1, channels, Layout::interleaved, size);
    const clsignal::WelchOptions options{.size = size,
                                         .scaling = Scaling::none,
                                         .averages = last.segments(),
                                         .block_size = length / channels,
                                         .channels = channels};
    return spectra_entry<float>(make_welch(arena.context, SampleType::cf32, options), input, parts,
                                (channels - 1) * size + last.checked_bin(), mean_product(last, last));
}

Entry stft_entry(const Arena& arena, std::span<const cf32> input, std::size_t size, std::size_t channels) {
    const SegmentedChannel last = channel_of(input, channels - 1, channels, Layout::interleaved, size);
    const clsignal::StftOptions options{
        .size = size, .scaling = Scaling::none, .block_size = input.size() / channels, .channels = channels};
    return spectra_entry<cf32>(make_stft(arena.context, SampleType::cf32, SampleType::cf32, options), input, 1,
                               (last.segments() * channels - 1) * size + last.checked_bin(),
                               last.checked_bins().back());
}

Entry cross_entry(const Arena& arena, std::span<const cf32> input, std::size_t size, Layout layout) {
    const SegmentedChannel first = channel_of(input, 0, 2, layout, size);
    const clsignal::CrossSpectraOptions options{.size = size,
                                                .scaling = Scaling::none,
                                                .averages = first.segments(),
                                                .block_size = input.size() / 2,
                                                .layout = layout};
    return spectra_entry<cf32>(make_cross_spectra(arena.context, SampleType::cf32, options), input, 1,
                               clsignal::pair_index(2, 0, 1) * size + first.checked_bin(),
                               mean_product(first, channel_of(input, 1, 2, layout, size)));
}

// At least one segment of each channel, and whole hops.
AlignedVector<cf32> input_for(const Arena& arena, std::size_t size, std::size_t channels) {
    return bench::noise<cf32>(std::max<std::size_t>(1, arena.samples / (size * channels)) * size * channels, 2);
}

void cross_spectra_row(const Arena& arena, std::size_t size) {
    const AlignedVector<cf32> input = input_for(arena, size, 2);
    for (const Layout layout : {Layout::interleaved, Layout::planar}) {
        const char* name = layout == Layout::planar ? "planar" : "interleaved";
        arena.hold(spectra_contest("CrossSpectra", fmt::format("{} points of two {} inputs of cf32", size, name),
                                   input.size(),
                                   {{"clsignal, host spans", {[&] { return cross_entry(arena, input, size, layout); }}},
                                    {"two Welch spectra", {[&] { return welch_entry(arena, input, size, 1, 2); }}}}));
    }
}

void spectra_channels_row(const Arena& arena, std::size_t size) {
    constexpr std::size_t channels = 64;
    const AlignedVector<cf32> input = input_for(arena, size, channels);
    const std::string label = fmt::format("{} points of {} interleaved channels of cf32", size, channels);
    arena.hold(
        spectra_contest("Welch of many channels", label, input.size(),
                        {{"clsignal, host spans", {[&] { return welch_entry(arena, input, size, channels, 1); }}},
                         {"one channel", {[&] { return welch_entry(arena, input, size, 1, 1); }}}}));
    arena.hold(spectra_contest("Stft of many channels", label, input.size(),
                               {{"clsignal, host spans", {[&] { return stft_entry(arena, input, size, channels); }}},
                                {"one channel", {[&] { return stft_entry(arena, input, size, 1); }}}}));
}

}  // namespace

std::vector<Suite> cross_spectra_suites() {
    return {{"cross-spectra", {256, 1024, 4096}, cross_spectra_row},
            {"spectra-channels", {64, 256, 1024}, spectra_channels_row}};
}

}  // namespace compare
