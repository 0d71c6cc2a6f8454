// The operator behind Fir and OverlapSave: a plan, and what it takes to change the taps in mid-stream.
#pragma once

#include <cstddef>
#include <memory>

#include "fir/fade.hpp"
#include "stream/with_history.hpp"

namespace clsignal::fir {

class Filter final : public stream::WithHistory {
public:
    /// The taps complete `problem`.
    Filter(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, dispatch::Constraints constraints,
           double zero_point);

    [[nodiscard]] const Problem& problem() const { return problem_; }

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const override { return clock_.timing(tap_delay_); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return plan_->choices(); }
    void start_at(std::uint64_t position) override;
    void set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) override;

private:
    /// Without a fade, it plans again only if the taps' count or type changes. If it throws, nothing has changed.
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
