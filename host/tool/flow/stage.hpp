// A segment of a plan while it runs. A stage takes blocks of frames, and passes its output on.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "clsignal/any/chain.hpp"
#include "tool/flow/plan.hpp"

namespace tool {

/// Takes whole frames. A stage may call it from a thread of its own, but from one thread at a time.
using Consume = std::function<void(std::span<const std::byte>)>;

class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage(Stage&&) = delete;
    Stage& operator=(const Stage&) = delete;
    Stage& operator=(Stage&&) = delete;
    virtual ~Stage() = default;

    /// Returns a block for the caller to fill with whole frames.
    virtual std::span<std::byte> acquire() = 0;
    virtual void commit(std::size_t bytes) = 0;
    /// Ends the input, and returns when all the output has been passed on.
    virtual void finish() = 0;
};

/// A segment, with what it needs to be built.
struct SegmentInput {
    const Segment& segment;
    const clsignal::Context& context;
    clsignal::SampleType type;
    std::optional<double> zero_point{};

    /// The frames in a block that stays in the cache, and that is long enough for a filter's overlap to cost little.
    [[nodiscard]] std::size_t block_frames() const;
    /// Returns the chain of the segment's first `links` links.
    [[nodiscard]] clsignal::AnyChain chain(std::size_t links) const;
    [[nodiscard]] clsignal::SampleType output_type() const;
};

/// Runs a pipeline on a ring.
std::unique_ptr<Stage> make_ring_stage(clsignal::AnyStream pipeline, const Segment& segment, Consume consume);

/// Filters successive blocks on several threads, with one copy of the segment's pipeline for each block in flight.
/// The pipeline's history must be shorter than a block. The pipeline's tail is dropped.
std::unique_ptr<Stage> make_pieces_stage(std::vector<clsignal::AnyStream> pipelines, Consume consume);

/// Returns the causal filter that a zero-phase stage runs in one direction.
clsignal::AnyStream make_one_pass(const SegmentInput& input, bool backwards);
/// Filters forwards and backwards as scipy.signal.filtfilt does, with the samples in a scratch file.
std::unique_ptr<Stage> make_zero_phase_stage(const SegmentInput& input, Consume consume);

}  // namespace tool
