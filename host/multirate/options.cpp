// Checks the public options and makes the multirate operators.
#include <algorithm>
#include <numeric>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "common/values.hpp"
#include "families/multirate.hpp"
#include "multirate/operators.hpp"

namespace clsignal::multirate {
namespace {

template <class Options>
Problem problem_for(Kind kind, SampleType input, const stream::Taps& taps, const Options& options) {
    stream::validate_layout_and_block_size(options);
    return {
        .kind = kind, .input = input, .taps = taps.longest, .layout = options.layout, .block_size = options.block_size};
}

}  // namespace

StreamPtr make_resampler(runtime::Engine& engine, SampleType input, const std::optional<stream::Taps>& taps,
                         ResamplerOptions options) {
    const std::size_t common = taps ? 1 : std::max<std::size_t>(1, std::gcd(options.up, options.down));
    options.up /= common;
    options.down /= common;
    require_within("up", options.up, 1, max_ratio_term);
    require_within("down", options.down, 1, max_ratio_term);
    require_within("channels", options.channels, 1, stream::max_channels);
    if (!taps) {
        const std::vector<double> designed = resampling_taps<double>(options.up, options.down);
        return make_resampler(engine, input, read_real_taps(designed, input), options);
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
    Problem problem = problem_for(Kind::channelizer, input, taps, options);
    problem.down = options.decimation > 0 ? options.decimation : options.channels;
    problem.branches = options.channels;
    return std::make_unique<FilterBank>(engine, problem, taps, detect, dispatch::Constraints{},
                                        checked_zero_point(options.zero_point, input));
}

}  // namespace clsignal::multirate
