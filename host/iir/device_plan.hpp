// A recursive filter's device path: divides a call into spans, and launches the passes of cl/iir/spans.cl.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "call/view.hpp"
#include "dispatch/ready_stage.hpp"
#include "iir/cascade.hpp"
#include "iir/problem.hpp"

namespace clsignal::iir {

class DevicePlan {
public:
    DevicePlan(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point);

    /// Queues an upload of new coefficients, which are the native::Coefficients of `cascade`.
    void set_cascade(const Cascade& cascade, std::span<const std::byte> coefficients);

    /// Queues an upload of the stream's state.
    void write_state(std::span<const std::byte> state);
    /// Waits for the queued calls.
    void read_state(std::span<std::byte> state);

    runtime::CompletionPtr submit(call::View input, std::size_t frames, call::View output, runtime::WaitList after);

private:
    /// The frames of a call that one series of launches filters.
    struct Division {
        std::size_t frames;
        std::size_t span_frames;
        std::size_t spans;
        std::size_t carry_levels;
    };

    /// The carry table that is on the device.
    struct Carries {
        std::size_t span_frames = 0;
        std::size_t levels = 0;
        bool overflows = false;
    };

    [[nodiscard]] Division in_one_span(std::size_t frames) const;
    [[nodiscard]] Division in_parallel_spans(std::size_t frames) const;
    /// Uploads the carry table unless it is there. Returns false if the table would overflow.
    bool prepare_carries(const Division& division);
    /// Returns the memory that holds the true state at the end of every span but the last.
    const runtime::Memory* find_span_ends(const Division& division, runtime::WaitList after);
    runtime::CompletionPtr launch(const Division& division, runtime::WaitList after);

    runtime::Engine& engine_;
    Problem problem_;
    SpanRules rules_;
    dispatch::ReadyStage filter_;
    dispatch::ReadyStage carry_;
    dispatch::ReadyStage spread_faults_;
    Cascade cascade_;
    std::size_t history_ = 0;
    Carries carries_;
    runtime::Scratch coefficients_;
    runtime::Scratch carry_table_;
    /// A kernel reads the first buffer of a pair while it writes the second.
    std::array<runtime::MemoryPtr, 2> states_;
    std::array<runtime::Scratch, 2> ends_;
    runtime::MemoryPtr first_faults_;
};

}  // namespace clsignal::iir
