// Operators in series, as one operator.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "multirate/oscillators.hpp"
#include "stream/operator.hpp"

namespace clsignal::pipeline {

class Series final : public stream::Operator, public multirate::Tunable {
public:
    using Retune = std::function<void(double frequency)>;

    /// Each operator takes at most its own block_size at a time, so the buffers between them never grow.
    Series(runtime::Engine& engine, std::vector<std::unique_ptr<stream::Operator>> operators, Retune retune);

    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t longest_tail() const override;
    [[nodiscard]] std::string describe() const override;
    runtime::CompletionPtr submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const stream::Port& output, runtime::WaitList after) override;
    void reset() override;
    void retune(std::span<const double> frequencies) override;

private:
    struct Run {
        stream::Port output;
        runtime::WaitList after;
        runtime::CompletionPtr done{};
    };

    void feed(std::size_t step, stream::Port input, std::size_t frames, Run& run);
    /// With no frames, its tail.
    void pass(std::size_t step, const stream::Port& input, std::size_t frames, Run& run);

    std::vector<std::unique_ptr<stream::Operator>> operators_;
    std::vector<runtime::MemoryPtr> buffers_;  ///< After each but the last.
    Retune retune_;
};

}  // namespace clsignal::pipeline
