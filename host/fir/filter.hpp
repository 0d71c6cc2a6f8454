// The operator behind Fir and OverlapSave. It owns a plan, and handles changes of taps in mid-stream.
#pragma once

#include <cstddef>
#include <memory>

#include "fir/fade.hpp"
#include "stream/with_history.hpp"

namespace clsignal::fir {

class Filter final : public stream::WithHistory {
public:
    /// `taps` sets the problem's `taps`, `complex_taps` and `filters`.
    Filter(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, dispatch::Constraints constraints,
           double zero_point);

    [[nodiscard]] const Problem& problem() const { return problem_; }

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const override { return clock_.timing(tap_delay_); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return plan_->choices(); }
    void start_at(std::uint64_t position) override;
    void set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) override;

private:
    /// Without a fade, a new plan is made only if the number or the type of the taps changes.
    /// If this throws, the filter is unchanged.
    void change_taps(const stream::Taps& taps, std::size_t fade_frames);
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) override;
    [[nodiscard]] Problem problem_with(const stream::Taps& taps) const;
    [[nodiscard]] std::unique_ptr<Plan> plan_for(const stream::Taps& taps) const;
    void end_fade();

    runtime::Engine& engine_;
    Problem problem_;
    dispatch::Constraints constraints_;
    double zero_point_;
    stream::Taps taps_;
    double tap_delay_ = 0;
    std::unique_ptr<Plan> plan_;
    std::unique_ptr<Fade> fade_;
};

}  // namespace clsignal::fir
