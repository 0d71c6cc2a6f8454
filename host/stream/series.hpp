// Operators in series, as one operator.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "native/array.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// Every member has the layout of the whole.
class Series : public Operator {
public:
    struct Member {
        std::shared_ptr<Operator> op;
        /// The most frames that the operator is given at a time, so that the buffer after it never grows.
        std::size_t block_size;
    };
    using Retune = std::function<void(std::span<const PhaseStep> steps)>;

    /// `retune` is empty if no member has an oscillator.
    Series(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> members, Retune retune = {});

    [[nodiscard]] StreamShape shape() const override { return shape_; }
    [[nodiscard]] Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::string describe() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override;
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;
    [[nodiscard]] std::size_t crossover() const override { return crossover_; }

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;
    [[nodiscard]] bool can_retune() const override { return retune_ != nullptr; }
    void retune(std::span<const PhaseStep> steps) override;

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
    [[nodiscard]] std::size_t combined_crossover() const;
    /// Feeds any number of frames to a member, at most one block at a time.
    void feed(std::size_t member, const call::View& input, std::size_t frames, Progress& progress);
    /// Where a member writes its next output.
    [[nodiscard]] call::View output_of(std::size_t member, const Progress& progress) const;
    /// Passes the frames that a member has just written to the next member.
    void pass_on(std::size_t member, std::size_t frames, Progress& progress);

    StreamShape shape_;
    std::vector<Member> members_;
    std::vector<runtime::MemoryPtr> buffers_;  ///< One after each member but the last.
    Retune retune_;
    std::size_t crossover_;
    /// The native path has shorter blocks, whose buffers stay in the cache.
    std::vector<std::size_t> native_blocks_;
    std::vector<native::Array<std::byte>> native_buffers_;
    std::vector<std::size_t> input_steps_;  ///< The samples from one input frame of each member to the next.
    /// The pitch of each buffer.
    std::vector<std::size_t> pitches_;
    std::vector<std::size_t> native_pitches_;
};

}  // namespace clsignal::stream
