// Checks the public options and makes the multirate operators.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "common/values.hpp"
#include "families/multirate.hpp"
#include "multirate/any_ratio.hpp"
#include "multirate/design.hpp"
#include "multirate/operators.hpp"

namespace clsignal::multirate {
namespace {

template <class Options>
Problem problem_for(Kind kind, SampleType input, const stream::Taps& taps, const Options& options) {
    stream::validate_layout_and_block_size(options);
    return {.kind = kind,
            .input = input,
            .taps = taps.longest,
            .layout = options.layout,
            .block_size = options.block_size,
            .tap_parts = taps.is_complex ? 2U : 1U};
}

void require_consistent(const ResamplerOptions& options, bool has_taps) {
    if (has_taps && (options.ratio || options.quality)) {
        refuse("{} is set, but that option designs the filter, and so excludes taps",
               options.ratio ? "ratio" : "quality");
    }
    if (options.ratio && (options.up != 1 || options.down != 1)) {
        refuse("ratio is set, so up and down must stay 1, but they are {} and {}", options.up, options.down);
    }
    if (options.max_drift && !options.ratio) {
        refuse("max_drift is set, but only a resampler with a ratio can drift");
    }
}

}  // namespace

StreamPtr make_resampler(runtime::Engine& engine, SampleType input, SampleType output, stream::Taps taps,
                         const ResamplerOptions& options) {
    const SampleType same_parts = computed_type(input, format_of(input).parts);
    if (output != same_parts && output != computed_type(input, 2)) {
        refuse("output is {}, but a resampler of {} gives {}, or its complex type", format_of(output).name,
               format_of(input).name, format_of(same_parts).name);
    }
    require_output_for(taps, output);
    taps.is_complex = taps.is_complex || output != same_parts;
    return make_resampler(engine, input, taps, options);
}

StreamPtr make_resampler(runtime::Engine& engine, SampleType input, const std::optional<stream::Taps>& taps,
                         ResamplerOptions options) {
    require_consistent(options, taps.has_value());
    const std::size_t common = taps ? 1 : std::max<std::size_t>(1, std::gcd(options.up, options.down));
    options.up /= common;
    options.down /= common;
    require_within("up", options.up, 1, max_ratio_term);
    require_within("down", options.down, 1, max_ratio_term);
    require_within("channels", options.channels, 1, stream::max_channels);
    if (options.ratio) {
        stream::validate_layout_and_block_size(options);
        return make_any_ratio(engine, input, options);
    }
    if (const std::optional<ResamplerQuality> quality = std::exchange(options.quality, std::nullopt)) {
        return make_resampler(engine, input, rational_taps(options.up, options.down, level_of(*quality)), options);
    }
    if (!taps) {
        const std::vector<double> designed = resampling_taps<double>(options.up, options.down);
        return make_resampler(engine, input, stream::read_taps(std::array{AnyConstSpan(designed)}, input), options);
    }
    Problem problem = problem_for(Kind::resampler, input, *taps, options);
    problem.up = options.up;
    problem.down = options.down;
    problem.channels = options.channels;
    problem.remove_delay = options.remove_delay;
    return std::make_unique<Polyphase>(engine, problem, *taps, std::span<const stream::PhaseStep>(),
                                       dispatch::Constraints{}, checked_zero_point(options.zero_point, input));
}

std::vector<stream::PhaseStep> phase_steps_of(const DownConverterOptions& options) {
    if (options.frequencies.empty()) {
        return {stream::phase_step_for(options.frequency)};
    }
    if (options.frequency != 0) {
        refuse("frequency and frequencies are both set, but either one gives all the frequencies");
    }
    require_within("the number of frequencies", options.frequencies.size(), 1, max_frequencies);
    return stream::phase_steps_for(options.frequencies);
}

StreamPtr make_down_converter(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                              const DownConverterOptions& options, std::span<const stream::PhaseStep> steps) {
    require_within("decimation", options.decimation, 1, stream::max_decimation);
    require_within("channels", options.channels, 1, stream::max_channels);
    Problem problem = problem_for(Kind::down_converter, input, taps, options);
    problem.down = options.decimation;
    problem.branches = steps.size();
    problem.channels = options.channels;
    return std::make_unique<Polyphase>(engine, problem, taps, steps, dispatch::Constraints{},
                                       checked_zero_point(options.zero_point, input));
}

StreamPtr make_channelizer(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                           const ChannelizerOptions& options, Detect detect) {
    require_within("channels", options.channels, 1, max_channelizer_channels);
    require_within("decimation", options.decimation, 0, stream::max_decimation);
    require_within("input_channels", options.input_channels, 1, stream::max_channels);
    require_within("input_channels times channels", options.input_channels * options.channels, 1,
                   max_channelizer_outputs);
    Problem problem = problem_for(Kind::channelizer, input, taps, options);
    problem.down = options.decimation > 0 ? options.decimation : options.channels;
    problem.branches = options.channels;
    problem.channels = options.input_channels;
    return std::make_unique<FilterBank>(engine, problem, taps, detect, dispatch::Constraints{},
                                        checked_zero_point(options.zero_point, input));
}

}  // namespace clsignal::multirate
