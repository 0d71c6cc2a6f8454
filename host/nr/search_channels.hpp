// The front end of cell search: a bank of down-converters and a resampler, which give 256 samples a symbol.
// Two spacings share the bank. The narrower spacing takes the bank's outputs at half their rate.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clsignal/aligned.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/multirate.hpp"
#include "nr/search_plan.hpp"

namespace clsignal::nr::core {

/// A decimating low-pass and a rational resampler. The resampler's ratio is approximate.
struct DecimationChain {
    std::vector<float> taps;
    std::size_t decimation = 1;
    std::size_t up = 1;
    std::size_t down = 1;

    /// `subcarriers` is the sample rate over the subcarrier spacing.
    explicit DecimationChain(double subcarriers);
};

/// Relates a channel's samples to the recording's samples.
struct Timebase {
    double step;   ///< The recording's samples for each sample of the channel.
    double delay;  ///< The filters' group delay, in the recording's samples.

    [[nodiscard]] double input_position(double position) const { return position * step - delay; }
};

/// The samples of each channel.
using ChannelSignals = std::vector<std::vector<cf32>>;

class SearchChannels {
public:
    /// `plans` is a result of search_plans(). The functions below take one of those plans.
    SearchChannels(const Context& context, double sample_rate_hz, const std::vector<SearchPlan>& plans);

    [[nodiscard]] Timebase timebase(const SearchPlan& plan) const;
    /// Returns a length of input that gives each channel at most about this many outputs, and fits a CPU's cache.
    [[nodiscard]] std::size_t input_for(std::size_t outputs) const;
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    void process(std::span<const cf32> samples) { run(samples, false); }
    void flush() { run({}, true); }
    /// Appends the outputs of the latest process() or flush() to a signal for each of the plan's channels.
    void append_outputs(const SearchPlan& plan, ChannelSignals& signals) const;

private:
    void run(std::span<const cf32> samples, bool last);

    std::vector<double> channels_hz_;
    std::size_t widest_khz_;
    DecimationChain chain_;
    DownConverter<cf32> converter_;
    std::optional<Resampler<cf32>> resampler_;
    std::optional<Fir<cf32>> halver_;
    AlignedVector<cf32> converted_;
    AlignedVector<cf32> wide_;
    AlignedVector<cf32> narrow_;
};

}  // namespace clsignal::nr::core
