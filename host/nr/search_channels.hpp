// The front end of cell search: a bank of down-converters and a resampler, which give 256 samples a symbol.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clsignal/aligned.hpp"
#include "clsignal/multirate.hpp"
#include "nr/search_plan.hpp"

namespace clsignal::nr::core {

/// A decimating low-pass and a rational resampler. The resampler's ratio is approximate.
struct DecimationChain {
    std::vector<float> taps{1};
    std::size_t decimation = 1;
    std::size_t up = 1;
    std::size_t down = 1;

    /// `subcarriers` is the sample rate over the subcarrier spacing.
    explicit DecimationChain(double subcarriers);

    /// Converts a position in the output to a position in the input, by the actual ratio.
    [[nodiscard]] double input_position(double position) const;
};

/// The samples of each channel.
using ChannelSignals = std::vector<std::vector<cf32>>;

class SearchChannels {
public:
    SearchChannels(const Context& context, double sample_rate_hz, const SearchPlan& plan);

    [[nodiscard]] const DecimationChain& chain() const { return chain_; }
    /// The most input for one call, which bounds the memory of the channels' outputs.
    [[nodiscard]] std::size_t longest_call() const { return longest_call_; }
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Each of these appends its outputs to `signals`.
    void process(std::span<const cf32> samples, ChannelSignals& signals);
    void flush(ChannelSignals& signals);

private:
    void resample(ChannelSignals& signals);

    DecimationChain chain_;
    std::size_t longest_call_;
    DownConverter<cf32> converter_;
    std::optional<Resampler<cf32>> resampler_;
    AlignedVector<cf32> converted_;
    AlignedVector<cf32> resampled_;
};

}  // namespace clsignal::nr::core
