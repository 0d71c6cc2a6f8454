// Operators side by side, as one operator. All take the same input, and their outputs merge into one frame.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/merger.hpp"
#include "stream/block_buffer.hpp"
#include "stream/operator.hpp"

namespace clsignal::pipeline {

struct Branch {
    std::shared_ptr<stream::Operator> op;  ///< Null passes the input on unchanged.
    std::size_t extra_delay = 0;           ///< In output frames.

    [[nodiscard]] stream::Timing timing() const { return op ? op->timing() : stream::Timing(); }
};

/// Gives each branch the extra delay that brings it, to the nearest frame, level with the latest branch.
void align(std::vector<Branch>& branches);

std::vector<dispatch::Task> merge_tasks();

/// A merged frame is written as soon as every branch has produced that frame.
/// The output is complex if any branch's output is.
class Branches final : public stream::Operator {
public:
    /// `input` gives the type and the frame of the input, as its output, and the block size.
    /// The input is floating point. Refuses branches of different rates.
    Branches(runtime::Engine& engine, const StreamShape& input, const std::vector<Branch>& branches,
             const dispatch::Constraints& constraints = {});

    [[nodiscard]] StreamShape shape() const override { return shape_; }
    [[nodiscard]] stream::Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::string describe() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override;
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;
    [[nodiscard]] std::size_t crossover() const override;

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;

private:
    struct RunningBranch : Branch {
        std::size_t first_channel;  ///< In the merged frame.
        std::size_t capacity;       ///< The most frames that can be waiting.
        Merger merger;
        std::optional<stream::BlockBuffer> output{};
        std::size_t waiting = 0;  ///< The frames that the branch has produced, and that have not been merged.
    };

    runtime::CompletionPtr submit_block(const call::View& input, std::size_t frames, const call::View& output,
                                        std::size_t outputs, runtime::WaitList after);

    StreamShape shape_;
    std::vector<RunningBranch> branches_;
    std::size_t native_block_size_;
    std::size_t crossover_ = 0;
    bool has_input_ = false;
};

}  // namespace clsignal::pipeline
