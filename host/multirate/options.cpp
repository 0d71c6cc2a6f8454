// From the public options to the operators.
#include <algorithm>
#include <numeric>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "common/values.hpp"
#include "fir/problem.hpp"
#include "multirate/operators.hpp"
#include "stream/make.hpp"

namespace clsignal::multirate {
namespace {

template <class Options>
Problem problem_for(Kind kind, SampleType input, std::size_t taps, const Options& options) {
    require_within("block_size", options.block_size, 0, fir::max_block_size);
    return {.kind = kind, .input = input, .taps = taps, .layout = options.layout, .block_size = options.block_size};
}

}  // namespace

std::vector<double> read_taps(const detail::RawValues& taps, SampleType input, std::size_t most) {
    require_within("the number of taps", taps.size, 1, most);
    std::vector<double> values;
    values.reserve(taps.size);
    for (const std::complex<double>& tap : read_finite(taps, "taps", input)) {
        values.push_back(tap.real());
    }
    return values;
}

std::unique_ptr<Polyphase> make_resampler(runtime::Engine& engine, SampleType input,
                                          const std::optional<detail::RawValues>& taps, ResamplerOptions options) {
    const std::size_t common = taps ? 1 : std::max<std::size_t>(1, std::gcd(options.up, options.down));
    require_within("up", options.up /= common, 1, max_ratio_term);
    require_within("down", options.down /= common, 1, max_ratio_term);
    require_within("channels", options.channels, 1, fir::max_channels);
    const std::vector<double> values =
        taps ? read_taps(*taps, input, fir::max_taps) : resampling_taps<double>(options.up, options.down);
    Problem problem = problem_for(Kind::resampler, input, values.size(), options);
    problem.up = options.up;
    problem.down = options.down;
    problem.channels = options.channels;
    problem.advance = options.remove_delay ? (values.size() - 1) / 2 : 0;
    return std::make_unique<Polyphase>(engine, problem, values, std::span<const double>(), dispatch::Constraints{},
                                       checked_zero_point(options.zero_point, input));
}

std::vector<double> frequencies_of(const DownConverterOptions& options) {
    if (options.frequency != 0 && !options.frequencies.empty()) {
        refuse("frequency and frequencies are both set, but either one gives all the frequencies");
    }
    std::vector<double> frequencies =
        options.frequencies.empty() ? std::vector{options.frequency} : options.frequencies;
    require_within("the number of frequencies", frequencies.size(), 1, max_frequencies);
    std::ranges::for_each(frequencies, step_for);
    return frequencies;
}

std::unique_ptr<Polyphase> make_down_converter(runtime::Engine& engine, SampleType input, const detail::RawValues& taps,
                                               const DownConverterOptions& options) {
    const std::vector<double> frequencies = frequencies_of(options);
    require_within("decimation", options.decimation, 1, fir::max_decimation);
    require_within("channels", options.channels, 1, fir::max_channels);
    const std::vector<double> values = read_taps(taps, input, fir::max_taps);
    Problem problem = problem_for(Kind::down_converter, input, values.size(), options);
    problem.down = options.decimation;
    problem.branches = frequencies.size();
    problem.channels = options.channels;
    return std::make_unique<Polyphase>(engine, problem, values, frequencies, dispatch::Constraints{},
                                       checked_zero_point(options.zero_point, input));
}

std::unique_ptr<Bank> make_channelizer(runtime::Engine& engine, SampleType input, const detail::RawValues& taps,
                                       const ChannelizerOptions& options, Detect detect) {
    require_within("channels", options.channels, 1, max_bank);
    require_within("decimation", options.decimation, 0, fir::max_decimation);
    const std::vector<double> values = read_taps(taps, input, max_bank_taps);
    Problem problem = problem_for(Kind::channelizer, input, values.size(), options);
    problem.down = options.decimation > 0 ? options.decimation : options.channels;
    problem.branches = options.channels;
    return std::make_unique<Bank>(engine, problem, values, detect, dispatch::Constraints{},
                                  checked_zero_point(options.zero_point, input));
}

}  // namespace clsignal::multirate

namespace clsignal::detail {

RawStream make_resampler(const Context& context, SampleType input, const std::optional<RawValues>& taps,
                         const ResamplerOptions& options) {
    return stream::as_stream(context, multirate::make_resampler(*Access::engine(context), input, taps, options));
}

RawStream make_down_converter(const Context& context, SampleType input, const RawValues& taps,
                              const DownConverterOptions& options) {
    return stream::as_stream(context, multirate::make_down_converter(*Access::engine(context), input, taps, options));
}

RawStream make_channelizer(const Context& context, SampleType input, const RawValues& taps,
                           const ChannelizerOptions& options) {
    return stream::as_stream(context, multirate::make_channelizer(*Access::engine(context), input, taps, options));
}

void set_multirate_taps(RawStream& stream, const RawValues& taps) {
    auto& op = stream::operator_of<multirate::Planned>(stream);
    op.set_taps(multirate::read_taps(taps, op.problem().input, multirate::max_bank_taps));
}

void retune(RawStream& stream, std::span<const double> frequencies) {
    stream::operator_of<multirate::Tunable>(stream).retune(frequencies);
}

}  // namespace clsignal::detail
