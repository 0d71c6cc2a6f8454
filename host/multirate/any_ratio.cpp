#include "multirate/any_ratio.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "common/fail.hpp"
#include "multirate/interpolator.hpp"
#include "stream/series.hpp"

namespace clsignal::multirate {
namespace {

RatioRange checked_range(const ResamplerOptions& options) {
    constexpr auto largest = static_cast<double>(max_ratio_term);
    constexpr double default_drift = 0.01;
    constexpr double largest_drift = 0.5;
    // The caller's own product of the ratio and the drift may round differently.
    constexpr double slack = 1e-14;
    const double ratio = options.ratio.value_or(1);
    const double drift = options.max_drift.value_or(default_drift);
    if (!(ratio >= 1 / largest && ratio <= largest)) {
        refuse("ratio is {}, but must be from 1/{} to {}", ratio, largest, largest);
    }
    if (!(drift >= 0 && drift <= largest_drift)) {
        refuse("max_drift is {}, but must be from 0 to {}", drift, largest_drift);
    }
    return {ratio * (1 - drift - slack), ratio * (1 + drift + slack)};
}

// The interpolator's input rate over the resampler's input rate.
struct InnerRate {
    std::size_t up = 1;
    std::size_t down = 1;

    [[nodiscard]] double value() const { return static_cast<double>(up) / static_cast<double>(down); }
    [[nodiscard]] stream::FixedPoint step_for(double ratio) const {
        return stream::fixed_point_quotient(up, down, ratio);
    }
};

class AnyRatio final : public stream::Series {
public:
    /// The last member is `interpolator`.
    AnyRatio(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> stages, Interpolator& interpolator,
             InnerRate inner_rate, RatioRange range, double ratio, bool remove_delay)
        : Series(engine, shape, std::move(stages)),
          interpolator_(&interpolator),
          inner_rate_(inner_rate),
          range_(range),
          ratio_(ratio),
          remove_delay_(remove_delay) {}

    // The stages' rates and delays would combine with rounding errors.
    [[nodiscard]] stream::Timing timing() const override {
        stream::Timing whole = Series::timing();
        whole.rate_ratio = ratio_;
        whole.delay = remove_delay_ ? 0 : whole.delay;
        return whole;
    }

    [[nodiscard]] std::string describe() const override {
        std::string text = dispatch::describe(choices(), "; then ");
        if (crossover() > 0 && crossover() != call::always_native) {
            text += fmt::format("; in all, host calls of up to {} frames run natively", crossover());
        }
        return text;
    }

    void retune(std::span<const stream::PhaseStep> /*steps*/) override {
        refuse("a resampler has no frequency to set");
    }

    void set_ratio(double ratio) override {
        if (!(ratio >= range_.lowest && ratio <= range_.highest)) {
            refuse("ratio is {}, but max_drift allows only {:.12g} to {:.12g}", ratio, range_.lowest, range_.highest);
        }
        interpolator_->set_step(inner_rate_.step_for(ratio));
        ratio_ = ratio;
    }

private:
    Interpolator* interpolator_;
    InnerRate inner_rate_;
    RatioRange range_;
    double ratio_;
    bool remove_delay_;
};

// The most input frames that pass through the stages at a time. The first stage's output is then about one chunk.
// A resampler for short calls gets smaller buffers, but still takes a long call in pieces that are worth a launch.
std::size_t frames_at_a_time(const runtime::DeviceFacts& facts, SampleType computed, const RationalStage& first,
                             const ResamplerOptions& options) {
    constexpr std::size_t fewest_samples = 1 << 17;
    constexpr std::size_t fewest_frames = 16;
    const std::size_t chunk_frames = dispatch::chunk_bytes(facts) / (options.channels * format_of(computed).bytes());
    std::size_t frames = chunk_frames * first.down / first.up;
    if (options.block_size > 0) {
        frames = std::min(frames, std::max(options.block_size, fewest_samples / options.channels));
    }
    return std::clamp(frames, fewest_frames, stream::max_block_size);
}

}  // namespace

StreamPtr make_any_ratio(runtime::Engine& engine, SampleType input, const ResamplerOptions& options) {
    const RatioRange range = checked_range(options);
    const double ratio = options.ratio.value_or(1);
    const QualityLevel level = level_of(options.quality.value_or(ResamplerQuality::high));
    const std::vector<RationalStage> stages = rational_stages(range, level);
    const SampleType computed = computed_type(input, format_of(input).parts);

    std::vector<stream::Series::Member> members;
    std::size_t block = frames_at_a_time(engine.facts(), computed, stages.front(), options);
    std::size_t usual_frames =
        std::min(block, Problem{.channels = options.channels, .block_size = options.block_size}.usual_frames());
    InnerRate inner_rate;
    double delay = 0;  // in input frames
    for (const RationalStage& stage : stages) {
        const bool is_first = members.empty();
        const std::shared_ptr<stream::Operator> op =
            make_resampler(engine, is_first ? input : computed, stage.taps,
                           {.up = stage.up,
                            .down = stage.down,
                            .channels = options.channels,
                            .layout = options.layout,
                            .block_size = usual_frames,
                            .zero_point = is_first ? options.zero_point : std::nullopt});
        members.push_back({op, block});
        delay += op->timing().delay / inner_rate.value();
        inner_rate = {inner_rate.up * stage.up, inner_rate.down * stage.down};
        block = op->most_outputs(block);
        usual_frames = op->most_outputs(usual_frames);
    }

    const Interpolation problem{.input = computed,
                                .kernel = interpolation_kernel(level),
                                .step = inner_rate.value() / ratio,
                                .channels = options.channels,
                                .layout = options.layout,
                                .usual_frames = usual_frames};
    const double offset = options.remove_delay ? delay * inner_rate.value() + problem.kernel.delay() : 0;
    const stream::FractionalClock clock(inner_rate.step_for(ratio), inner_rate.step_for(range.highest),
                                        static_cast<stream::FixedPoint>(std::ldexp(offset, 64)), problem.kernel.taps);
    const auto interpolator = std::make_shared<Interpolator>(engine, problem, clock, dispatch::Constraints{});
    members.push_back({interpolator, block});

    StreamShape shape = problem.shape();
    shape.input_type = input;
    shape.block_size = options.block_size;
    return std::make_unique<AnyRatio>(engine, shape, std::move(members), *interpolator, inner_rate, range, ratio,
                                      options.remove_delay);
}

}  // namespace clsignal::multirate
