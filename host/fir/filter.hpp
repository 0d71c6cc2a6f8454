// The operator behind Fir and OverlapSave: a plan, the taps on the device, and the stream's history.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fir/problem.hpp"
#include "fir/taps.hpp"
#include "stream/operator.hpp"

namespace clsignal::fir {

class Filter final : public stream::Operator {
public:
    /// The bank completes `problem`.
    Filter(runtime::Engine& engine, const Problem& problem, const Bank& bank, const dispatch::Constraints& constraints,
           double zero_point);

    /// Plans again only if the taps' count or type changes. If it throws, nothing has changed.
    void set_taps(const Bank& bank);

    [[nodiscard]] const Problem& problem() const { return problem_; }

    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_frames() const override { return started_ ? problem_.taps - 1 : 0; }
    [[nodiscard]] std::string describe() const override { return plan_->description; }
    runtime::CompletionPtr submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                  runtime::WaitList after) override;
    void reset() override;

private:
    struct Plan {
        TapLayout layout;
        std::size_t frames_per_job;
        runtime::MemoryPtr taps;
        std::vector<dispatch::ReadyStage> stages{};
        dispatch::Scratch scratch{};
        std::size_t batch = 0;  ///< The jobs that `passed` has room for, if the stages pass any on.
        std::array<runtime::MemoryPtr, 2> passed{};
        std::string description{};
    };

    /// A kernel reads one buffer and leaves the next call's history in the other.
    struct History {
        std::array<runtime::MemoryPtr, 2> buffers{};
        std::size_t capacity = 0;  ///< In frames.
        std::size_t held = 0;
    };

    struct Call {
        stream::Port input{};
        std::size_t frames = 0;
        stream::Port output{};
        std::size_t outputs = 0;
        std::size_t next_held = 0;
    };

    [[nodiscard]] Plan make_ready(const Problem& problem, const Bank& bank, const Recipe& recipe) const;
    [[nodiscard]] Plan make_plan(const Problem& problem, const Bank& bank) const;
    [[nodiscard]] History history_for(std::size_t frames) const;
    runtime::CompletionPtr launch(Plan& plan, const Call& call, const History& history, runtime::WaitList after) const;

    runtime::Engine& engine_;
    Problem problem_;
    dispatch::Constraints constraints_;
    double zero_point_;
    std::optional<Plan> plan_;
    History history_;
    std::size_t until_kept_ = 0;  ///< Frames before the next one that decimation keeps.
    bool started_ = false;
};

}  // namespace clsignal::fir
