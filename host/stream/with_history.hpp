// The base of the FIR and multirate operators. It keeps the clock and the history, and prepares each KernelCall.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "stream/clock.hpp"
#include "stream/history.hpp"
#include "stream/kernel_call.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// How an operator's native calls are divided into tiles.
struct Tiling {
    std::size_t frames = 0;   ///< The most input frames in a tile.
    std::size_t overrun = 0;  ///< The frames after a tile's last frame that the operator may overwrite.

    bool operator==(const Tiling&) const = default;
};

/// The frames in a native tile of `rows` rows. A tile's input and output stay in the cache.
/// A tile that is decimated is longer, so that its dot products are enough to share their loads.
inline std::size_t tile_frames_for(std::size_t rows, std::size_t decimation = 1) {
    return std::clamp<std::size_t>(32768 / rows, 16, std::clamp<std::size_t>(256 * decimation, 1024, 4096));
}

/// `ClockType` is Clock or FractionalClock.
template <class ClockType>
class ClockedHistory : public Operator {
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
    ClockedHistory(runtime::Engine& engine, const StreamShape& shape, const ClockType& clock, History history);

    virtual runtime::CompletionPtr launch(const KernelCall& call, runtime::WaitList after) = 0;
    /// Writes the tile's input to its rows, and computes the tile's output.
    virtual void run(const NativeTile& tile) = 0;
    /// The first sample of one channel of the tile's input, or null if the input is zeros.
    [[nodiscard]] static const std::byte* input_of(const NativeTile& tile, std::size_t channel,
                                                   const SampleFormat& format) {
        return tile.input.address(format.bytes(), channel * tile.input.pitch);
    }

    runtime::Engine& engine_;
    ClockType clock_;
    History history_;
    Tiling tiling_;
    std::size_t input_step_;  ///< The samples from one frame to the next.
    std::size_t output_step_;

private:
    [[nodiscard]] KernelCall call_for(const call::View& input, std::size_t frames, const call::View& output,
                                      std::size_t outputs) const;
    /// Runs one tile with at most `most_outputs` outputs, and advances the stream and both views. Returns the outputs.
    std::size_t run_tile(call::View& input, std::size_t frames, call::View& output, std::size_t most_outputs);
};

/// An operator whose ratio is rational.
class WithHistory : public ClockedHistory<Clock> {
protected:
    WithHistory(runtime::Engine& engine, const StreamShape& shape, const Clock& clock, History history)
        : ClockedHistory(engine, shape, clock, std::move(history)) {}
};

}  // namespace clsignal::stream
