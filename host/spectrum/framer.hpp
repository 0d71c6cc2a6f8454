// Divides a stream into the frames of a short-time transform, including frames that span several calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "spectrum/backlog.hpp"
#include "stream/operator.hpp"

namespace clsignal::spectrum {

/// The backlog holds the samples from the start of the next frame on. All counts are for one channel.
class Framer {
public:
    /// Processes `count` frames that start `hop` samples apart. The view has the input's type and layout.
    using Consumer = std::function<runtime::CompletionPtr(const call::View& first, std::size_t count)>;

    /// Each output of the operator is made from `frames_per_output` consecutive frames.
    Framer(runtime::Engine& engine, SampleType input, const Framing& framing, std::size_t frames_per_output = 1);

    /// Must precede the first native call.
    void prepare_native_path() { backlog_.prepare_native_path(framing_.size); }
    /// Must precede the first device call, if the channels are planar.
    void prepare_device_path(std::shared_ptr<RowCopier> copier) { backlog_.prepare_device_path(std::move(copier)); }

    /// The number of frames that the next `samples` samples complete.
    [[nodiscard]] std::size_t frames_for(std::size_t samples) const;
    /// A bound on frames_for() at every position.
    [[nodiscard]] std::size_t most_frames(std::size_t samples) const;
    [[nodiscard]] stream::Timing timing() const;
    /// The index of the first output whose samples all lie at or after `position`.
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const;

    /// Passes each completed frame to `consume`.
    /// A frame that began in an earlier call is read from the backlog. The others are read directly from the input.
    /// `consume` must capture no more than two pointers, so that making a Consumer does not allocate.
    runtime::CompletionPtr feed(const call::View& input, std::size_t samples, runtime::WaitList after,
                                const Consumer& consume);
    void start_at(std::uint64_t position);

private:
    /// The samples from the start of one output's first frame to the start of the next output's.
    [[nodiscard]] std::size_t output_spacing() const;

    runtime::Engine& engine_;
    Framing framing_;
    std::size_t frames_per_output_;
    Backlog backlog_;
    std::uint64_t position_ = 0;
    std::uint64_t next_frame_ = 0;
};

}  // namespace clsignal::spectrum
