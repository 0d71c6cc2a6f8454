#include "nr/search_channels.hpp"

#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "nr/ssb_modem.hpp"

namespace clsignal::nr::core {
namespace {

// The outputs of all channels together in one call.
constexpr std::size_t outputs_per_call = 1 << 19;

DownConverterOptions converter_options(double sample_rate_hz, const SearchPlan& plan, std::size_t decimation) {
    DownConverterOptions options{.decimation = decimation, .layout = Layout::planar};
    for (const double channel_hz : plan.channels_hz) {
        options.frequencies.push_back(channel_hz / sample_rate_hz);
    }
    return options;
}

void append_planes(std::span<const cf32> planes, ChannelSignals& signals) {
    const std::size_t length = planes.size() / signals.size();
    for (std::size_t channel = 0; channel < signals.size(); ++channel) {
        const std::span<const cf32> plane = planes.subspan(channel * length, length);
        signals[channel].insert(signals[channel].end(), plane.begin(), plane.end());
    }
}

}  // namespace

DecimationChain::DecimationChain(double subcarriers)
    : decimation(std::max<std::size_t>(1, static_cast<std::size_t>(subcarriers / sync_symbol))) {
    // The filter falls from 110 to 146 subcarriers, so the block's outermost ten subcarriers take some aliasing.
    // A steeper filter would cost more, and its impulse response would outlast the cyclic prefix.
    constexpr double transition = 36;
    if (subcarriers > sync_symbol + transition) {
        taps = kaiser_lowpass(0.5 * sync_symbol / subcarriers,
                              {.transition = transition / subcarriers, .attenuation_db = 70});
    }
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

double DecimationChain::input_position(double position) const {
    return position * static_cast<double>(down * decimation) / static_cast<double>(up) -
           static_cast<double>(taps.size() - 1) / 2;
}

SearchChannels::SearchChannels(const Context& context, double sample_rate_hz, const SearchPlan& plan)
    : chain_(sample_rate_hz / plan.spacing_hz()),
      longest_call_(outputs_per_call / plan.channels_hz.size() * chain_.decimation),
      converter_(context, chain_.taps, converter_options(sample_rate_hz, plan, chain_.decimation)) {
    if (chain_.up != chain_.down) {
        resampler_.emplace(context, ResamplerOptions{.up = chain_.up,
                                                     .down = chain_.down,
                                                     .channels = plan.channels_hz.size(),
                                                     .layout = Layout::planar,
                                                     .remove_delay = true});
    }
}

std::vector<KernelChoice> SearchChannels::choices() const {
    std::vector<KernelChoice> all = converter_.choices();
    if (resampler_) {
        std::ranges::copy(resampler_->choices(), std::back_inserter(all));
    }
    return all;
}

void SearchChannels::process(std::span<const cf32> samples, ChannelSignals& signals) {
    converted_.resize(converter_.output_size(samples.size()));
    converter_.process(samples, converted_);
    resample(signals);
}

void SearchChannels::flush(ChannelSignals& signals) {
    converted_.resize(converter_.tail_size());
    converter_.flush(converted_);
    resample(signals);
    if (resampler_) {
        resampled_.resize(resampler_->tail_size());
        resampler_->flush(resampled_);
        append_planes(resampled_, signals);
    }
}

void SearchChannels::resample(ChannelSignals& signals) {
    if (resampler_) {
        resampled_.resize(resampler_->output_size(converted_.size()));
        resampler_->process(converted_, resampled_);
    }
    append_planes(resampler_ ? resampled_ : converted_, signals);
}

}  // namespace clsignal::nr::core
