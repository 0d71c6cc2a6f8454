// The base of the FIR and multirate operators. It keeps the clock and the history, and prepares each KernelCall.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "stream/clock.hpp"
#include "stream/history.hpp"
#include "stream/kernel_call.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

class WithHistory : public Operator {
public:
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const final { return clock_.output_frames(frames); }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const final { return clock_.most_outputs(frames); }
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const final { return clock_.tail_after(frames); }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const final {
        return clock_.first_output_at(position);
    }

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) final;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) final;
    void start_at(std::uint64_t position) override;

protected:
    WithHistory(const Clock& clock, History history) : clock_(clock), history_(std::move(history)) {}

    virtual runtime::CompletionPtr launch(const KernelCall& call, runtime::WaitList after) = 0;

    Clock clock_;
    History history_;

private:
    [[nodiscard]] KernelCall call_for(const call::View& input, std::size_t frames, const call::View& output,
                                      std::size_t outputs) const;
};

}  // namespace clsignal::stream
