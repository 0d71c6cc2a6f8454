// The operator behind Fir and OverlapSave: a plan, and what it takes to change the taps in mid-stream.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "fir/fade.hpp"

namespace clsignal::fir {

class Filter final : public stream::Windowed {
public:
    /// The bank completes `problem`.
    Filter(runtime::Engine& engine, const Problem& problem, const Bank& bank, const dispatch::Constraints& constraints,
           double zero_point);

    /// Without a fade, it plans again only if the taps' count or type changes. If it throws, nothing has changed.
    void set_taps(const Bank& bank, std::size_t fade_frames = 0);

    [[nodiscard]] const Problem& problem() const { return problem_; }

    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::string describe() const override { return plan_->description(); }
    void reset() override;

private:
    runtime::CompletionPtr launch(const stream::Call& call, runtime::WaitList after) override;
    [[nodiscard]] Problem problem_with(const Bank& bank) const;
    [[nodiscard]] std::unique_ptr<Plan> plan_for(const Bank& bank) const;
    void end_fade();

    runtime::Engine& engine_;
    Problem problem_;
    dispatch::Constraints constraints_;
    double zero_point_;
    Bank bank_;
    std::unique_ptr<Plan> plan_;
    std::unique_ptr<Fade> fade_;
};

/// Refuses bad options by name.
std::unique_ptr<Filter> make_filter(runtime::Engine& engine, SampleType input, SampleType output, const Bank& bank,
                                    const FirOptions& options);

}  // namespace clsignal::fir
