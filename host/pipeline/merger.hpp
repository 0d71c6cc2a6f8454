// The host's side of cl/pipeline/merge.cl: the delay line of one branch, and its way into the merged frames.
#pragma once

#include <optional>
#include <string>

#include "dispatch/ready_stage.hpp"
#include "pipeline/step_strategies.hpp"
#include "stream/history.hpp"

namespace clsignal::pipeline {

struct MergeProblem {
    SampleType input = SampleType::f32;   ///< Floating point.
    SampleType output = SampleType::f32;  ///< The same type, or its complex type.
    std::size_t channels = 1;
    std::size_t merged_channels = 1;

    static constexpr std::array<std::string_view, 3> strategy_names{"merge/lanes", "merge/group", "merge/native"};

    [[nodiscard]] Recipe recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const;
    [[nodiscard]] double native_cycles(std::size_t /*lanes*/) const { return static_cast<double>(channels); }
    [[nodiscard]] dispatch::CallUnit call_unit() const {
        return {"frames", channels * (format_of(input).bytes() + format_of(output).bytes())};
    }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const { return step_key("merge", input); }
};

/// Defined in branches.cpp, since the trial runs a whole Branches.
dispatch::Trial trial_for(runtime::Engine& engine, const MergeProblem& problem);

/// One call of a Merger. The counts are frames.
struct MergeCall {
    call::View input;  ///< What the branch has just produced.
    std::size_t frames;
    std::size_t waiting;  ///< The first output lies this far before the input.
    call::View output;    ///< The branch's first channel in the first merged frame.
    std::size_t outputs;  ///< Outputs beyond the input are zeros.
};

class Merger {
public:
    /// The delay line keeps `capacity` frames. Earlier frames are taken as zeros.
    Merger(runtime::Engine& engine, const MergeProblem& problem, std::size_t capacity,
           const dispatch::Constraints& constraints);

    [[nodiscard]] const dispatch::Paths& paths() const { return paths_; }
    runtime::CompletionPtr merge(const MergeCall& call, runtime::WaitList after);
    void clear() { delay_line_.clear(); }

private:
    void merge_natively(const MergeCall& call);
    /// Copies frames to their channels in merged frames. If `from` is null, the frames are zeros.
    void place(const std::byte* from, std::size_t frames, std::byte* to) const;

    runtime::Engine* engine_;
    MergeProblem problem_;
    std::size_t capacity_;
    stream::History delay_line_;  ///< One row, which holds the samples of all the channels.
    std::optional<dispatch::ReadyStage> stage_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::pipeline
