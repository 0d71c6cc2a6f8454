// The operator that reads an oversampled signal at evenly spaced real positions.
#pragma once

#include <optional>
#include <vector>

#include "dispatch/paths.hpp"
#include "multirate/interpolation.hpp"
#include "native/ratio_loops.hpp"
#include "native/samples.hpp"
#include "stream/fractional_clock.hpp"
#include "stream/with_history.hpp"

namespace clsignal::multirate {

class Interpolator final : public stream::ClockedHistory<stream::FractionalClock> {
public:
    Interpolator(runtime::Engine& engine, const Interpolation& problem, const stream::FractionalClock& clock,
                 const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const override { return clock_.timing(problem_.kernel.delay()); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }

    /// `step` is at least the clock's least step, and below max_interpolation_step.
    void set_step(stream::FixedPoint step) { clock_.set_step(step); }

private:
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) override;
    void run(const stream::NativeTile& tile) override;
    void plan_natively(const stream::Taps& coefficients);
    template <class T>
    void interpolate_row(const stream::NativeTile& tile, std::size_t row) const;

    Interpolation problem_;
    dispatch::Paths paths_;
    std::optional<dispatch::ReadyStage> stage_;  ///< Empty if there is no device path.
    runtime::MemoryPtr device_table_;
    std::size_t outputs_per_job_ = 1;
    native::SampleReader reader_;
    native::Array<std::byte> native_table_;
    std::size_t native_window_ = 0;    ///< The scalars under each output's weights, in whole vectors.
    native::Array<std::byte> staged_;  ///< A piece of one channel's output.
};

}  // namespace clsignal::multirate
