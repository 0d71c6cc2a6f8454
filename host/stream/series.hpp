// Operators in series, as one operator.
#pragma once

#include <memory>
#include <vector>

#include "stream/block_buffer.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// One of several operators that a call passes through.
struct CrossoverAtRate {
    std::size_t crossover;
    double rate;  ///< The operator's input frames for each frame of the call.
};

/// The crossover of a call that takes one path through all the operators.
std::size_t combined_crossover(const std::vector<CrossoverAtRate>& operators);

/// Every member has the layout of the whole.
class Series : public Operator {
public:
    struct Member {
        std::shared_ptr<Operator> op;
        /// The most frames that the operator is given at a time, so that the buffer after it never grows.
        std::size_t block_size;
    };

    Series(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> members);

    [[nodiscard]] StreamShape shape() const override { return shape_; }
    [[nodiscard]] Timing timing() const override;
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

protected:
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }

private:
    /// The state of one call as it passes through the members.
    struct Progress {
        call::View output;
        runtime::WaitList after;
        runtime::CompletionPtr done{};
    };

    [[nodiscard]] std::size_t history() const;
    /// Feeds any number of frames to a member, at most one block at a time.
    void feed(std::size_t member, const call::View& input, std::size_t frames, Progress& progress);
    /// Where a member writes its next `frames` output frames.
    [[nodiscard]] call::View output_of(std::size_t member, std::size_t frames, const Progress& progress);
    /// Passes the frames that a member has just written to the next member.
    void pass_on(std::size_t member, std::size_t frames, Progress& progress);

    StreamShape shape_;
    std::vector<Member> members_;
    std::size_t crossover_ = 0;
    std::vector<BlockBuffer> buffers_;  ///< One after each member but the last.
    std::vector<std::size_t> native_blocks_;
    std::vector<std::size_t> input_steps_;  ///< The samples from one input frame of each member to the next.
};

}  // namespace clsignal::stream
