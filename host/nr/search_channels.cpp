#include "nr/search_channels.hpp"

#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "nr/ssb_modem.hpp"

namespace clsignal::nr::core {
namespace {

// The outputs of all channels together in one call, which bound the memory.
constexpr std::size_t outputs_per_call = 1 << 18;

// The low-pass for a signal that is `subcarriers` wide.
// The filter falls from 110 to 146 subcarriers, so the block's outermost ten subcarriers take some aliasing.
// A steeper filter would cost more, and its impulse response would outlast the cyclic prefix.
std::vector<float> channel_filter(double subcarriers) {
    constexpr double transition = 36;
    if (subcarriers <= sync_symbol + transition) {
        return {1};
    }
    return kaiser_lowpass(0.5 * sync_symbol / subcarriers,
                          {.transition = transition / subcarriers, .attenuation_db = 70});
}

double group_delay(const std::vector<float>& taps) { return static_cast<double>(taps.size() - 1) / 2; }

DownConverterOptions converter_options(double sample_rate_hz, std::span<const double> channels_hz,
                                       std::size_t decimation) {
    DownConverterOptions options{.decimation = decimation, .layout = Layout::planar};
    for (const double channel_hz : channels_hz) {
        options.frequencies.push_back(channel_hz / sample_rate_hz);
    }
    return options;
}

std::span<const cf32> plane_of(std::span<const cf32> planes, std::size_t channel, std::size_t channels) {
    const std::size_t length = planes.size() / channels;
    return planes.subspan(channel * length, length);
}

// Runs a stream on `input`, and at the recording's end also takes the stream's tail. Both are planar.
template <class Stream>
void run_stage(Stream& stream, std::span<const cf32> input, bool last, std::size_t channels,
               AlignedVector<cf32>& output) {
    output.resize(stream.output_size(input.size()));
    stream.process(input, output);
    if (!last) {
        return;
    }
    AlignedVector<cf32> tail(stream.tail_size());
    stream.flush(tail);
    AlignedVector<cf32> joined;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        std::ranges::copy(plane_of(output, channel, channels), std::back_inserter(joined));
        std::ranges::copy(plane_of(tail, channel, channels), std::back_inserter(joined));
    }
    output = std::move(joined);
}

}  // namespace

DecimationChain::DecimationChain(double subcarriers)
    : taps(channel_filter(subcarriers)),
      decimation(std::max<std::size_t>(1, static_cast<std::size_t>(subcarriers / sync_symbol))) {
    constexpr std::size_t most_phases = 4096;
    const double ratio = subcarriers / static_cast<double>(decimation * sync_symbol);
    double least_error = 1;
    for (std::size_t phases = 1; phases <= most_phases && least_error > 1e-6; ++phases) {
        const double steps = std::round(ratio * static_cast<double>(phases));
        if (const double error = std::abs(steps / static_cast<double>(phases) - ratio); error < least_error) {
            least_error = error;
            up = phases;
            down = static_cast<std::size_t>(steps);
        }
    }
}

SearchChannels::SearchChannels(const Context& context, double sample_rate_hz, const std::vector<SearchPlan>& plans)
    : channels_hz_(plans.front().channels_hz),
      widest_khz_(plans.back().spacing_khz),
      chain_(sample_rate_hz / plans.back().spacing_hz()),
      converter_(context, chain_.taps, converter_options(sample_rate_hz, channels_hz_, chain_.decimation)) {
    if (chain_.up != chain_.down) {
        resampler_.emplace(context, ResamplerOptions{.up = chain_.up,
                                                     .down = chain_.down,
                                                     .channels = channels_hz_.size(),
                                                     .layout = Layout::planar,
                                                     .remove_delay = true});
    }
    if (plans.size() > 1) {
        // This filter is little work, and a program for it would add to the start of every search.
        halver_.emplace(Context("native"), channel_filter(2 * sync_symbol),
                        FirOptions{.decimation = 2,
                                   .method = FirMethod::direct,
                                   .channels = channels_hz_.size(),
                                   .layout = Layout::planar});
    }
}

Timebase SearchChannels::timebase(const SearchPlan& plan) const {
    const double step = static_cast<double>(chain_.down * chain_.decimation) / static_cast<double>(chain_.up);
    if (plan.spacing_khz == widest_khz_) {
        return {step, group_delay(chain_.taps)};
    }
    return {2 * step, group_delay(chain_.taps) + step * group_delay(channel_filter(2 * sync_symbol))};
}

std::size_t SearchChannels::input_for(std::size_t outputs) const {
    return std::min(outputs, outputs_per_call / channels_hz_.size()) * chain_.decimation;
}

std::vector<KernelChoice> SearchChannels::choices() const {
    std::vector<KernelChoice> all = converter_.choices();
    if (resampler_) {
        std::ranges::copy(resampler_->choices(), std::back_inserter(all));
    }
    if (halver_) {
        std::ranges::copy(halver_->choices(), std::back_inserter(all));
    }
    return all;
}

void SearchChannels::run(std::span<const cf32> samples, bool last) {
    const std::size_t channels = channels_hz_.size();
    run_stage(converter_, samples, last, channels, resampler_ ? converted_ : wide_);
    if (resampler_) {
        run_stage(*resampler_, converted_, last, channels, wide_);
    }
    if (halver_) {
        run_stage(*halver_, wide_, last, channels, narrow_);
    }
}

void SearchChannels::append_outputs(const SearchPlan& plan, ChannelSignals& signals) const {
    const std::span<const cf32> planes = plan.spacing_khz == widest_khz_ ? wide_ : narrow_;
    for (std::size_t n = 0; n < signals.size(); ++n) {
        const auto channel = std::ranges::lower_bound(channels_hz_, plan.channels_hz[n]) - channels_hz_.begin();
        const std::span<const cf32> plane = plane_of(planes, static_cast<std::size_t>(channel), channels_hz_.size());
        signals[n].insert(signals[n].end(), plane.begin(), plane.end());
    }
}

}  // namespace clsignal::nr::core
