#include "spectrum/problem.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/fail.hpp"

namespace clsignal {
namespace {

constexpr std::size_t max_correlated_channels = 1 << 10;

}  // namespace

std::size_t pair_index(std::size_t channels, std::size_t first, std::size_t second) {
    require_within("channels", channels, 1, max_correlated_channels);
    require_within("first", first, 0, channels - 1);
    require_within("second", second, first, channels - 1);
    return first * (2 * channels - first - 1) / 2 + second;
}

namespace spectrum {
namespace {

constexpr std::size_t max_averages = std::size_t{1} << 48;

// A polyphase bank is a transform whose window is the reversed filter, and whose frames are folded to `size` samples.
Framing bank_framing(SampleType input, const CrossSpectraOptions& options) {
    const std::vector<double>& taps = options.taps.weights;
    if (!options.window.weights.empty() || options.fft_size != 0) {
        refuse("taps replace window and fft_size, but one of those is set too");
    }
    require_within("size", options.size, 1, max_frame_samples);
    require_within("the number of taps", taps.size(), options.size, max_frame_samples);
    require_within("channels times the number of taps", options.channels * taps.size(), 1, max_frame_samples);
    read_finite(taps, "taps", input);
    StftOptions frames = stft_options_of(options);
    frames.size = taps.size();
    frames.hop = options.hop > 0 ? options.hop : options.size;
    frames.window.weights.assign(taps.rbegin(), taps.rend());
    Framing framing = framing_for(input, frames, "the filter in taps");
    framing.fft_size = options.size;
    return framing;
}

}  // namespace

Problem stft_problem(SampleType input, const StftOptions& options) {
    return {.input = input, .framing = framing_for(input, options), .product = Product::bins, .detect = options.detect};
}

Problem welch_problem(SampleType input, const WelchOptions& options) {
    require_within("averages", options.averages, 0, max_averages);
    return {.input = input,
            .framing = framing_for(input, stft_options_of(options)),
            .averages = options.averages,
            .decibels = options.decibels,
            .one_sided = options.scaling != Scaling::none};
}

Problem cross_spectra_problem(SampleType input, const CrossSpectraOptions& options) {
    require_within("averages", options.averages, 0, max_averages);
    require_within("channels", options.channels, 1, max_correlated_channels);
    Problem problem{.input = input,
                    .framing = options.taps.weights.empty() ? framing_for(input, stft_options_of(options))
                                                            : bank_framing(input, options),
                    .product = Product::pairs,
                    .detect = Detect::none,
                    .averages = options.averages,
                    .one_sided = options.scaling != Scaling::none};
    require_within("the number of pairs times the number of bins", problem.output_channels() * problem.bins(), 1,
                   max_frame_samples);
    return problem;
}

std::size_t Problem::output_channels() const {
    return product == Product::pairs ? framing.channels * (framing.channels + 1) / 2 : framing.channels;
}

StreamShape Problem::shape() const {
    return {.input_type = input,
            .output_type = computed_type(input, output_parts()),
            .input_channels = framing.channels,
            .output_channels = output_channels(),
            .bins = bins(),
            .layout = framing.layout,
            .block_size = framing.block_size};
}

dispatch::Table Problem::weights(std::size_t pitch) const {
    dispatch::Table table(format_of(input).is_double());
    const bool doubled = one_sided && format_of(input).parts == 1;
    for (std::size_t column = 0; column < pitch; ++column) {
        const std::size_t bin = column / output_parts();
        table.add(doubled && bin > 0 && 2 * bin < framing.fft_size ? 2 : 1);
    }
    return table;
}

dispatch::CallUnit Problem::call_unit() const {
    const SampleFormat& format = format_of(input);
    const std::size_t output_bytes = product == Product::bins ? columns() * format.scalar_bytes() / framing.hop : 0;
    return {"frames", framing.channels * (format.bytes() + output_bytes)};
}

std::string Problem::describe() const {
    constexpr std::array names{"spectra", "mean powers", "cross spectra"};
    const std::string text =
        fmt::format("{} of {} points {} apart, {}{}", names.at(static_cast<std::size_t>(product)), framing.fft_size,
                    framing.hop, format_of(input).name, framing.describe_extras());
    return framing.block_size > 0 ? fmt::format("{}, in calls of {}", text, framing.block_size) : text;
}

dispatch::Key Problem::key() const {
    constexpr std::array names{"stft", "welch", "cross-spectra"};
    dispatch::Key key{
        .op = names.at(static_cast<std::size_t>(product)),
        .traits = {{"input", std::string(format_of(input).name)}, {"points", std::to_string(framing.fft_size)}},
        .sizes = {{"hop", framing.hop}, {"frames", framing.usual_samples()}},
        .reach = {{"hop", 4}, {"frames", 4}}};
    framing.add_traits(key);
    return key;
}

std::vector<dispatch::Stage> stages_of(Recipe recipe) {
    std::vector<dispatch::Stage> stages;
    for (auto* stage : {&recipe.segments, &recipe.correlate, &recipe.fused, &recipe.average, &recipe.copy_rows}) {
        if (stage->has_value()) {
            stages.push_back(std::move(**stage));
        }
    }
    return stages;
}

}  // namespace spectrum
}  // namespace clsignal
