// A transform on a stream. It has no kernel of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "clsignal/spectrum.hpp"
#include "fft/transform.hpp"
#include "stream/operator.hpp"

namespace clsignal::spectrum {

/// How a stream is cut into frames. The options have been checked.
struct Framing {
    std::size_t size = 1;
    std::size_t hop = 1;
    std::size_t fft_size = 1;
    std::vector<double> window{};  ///< Empty if it is all ones.
    double scale = 1;              ///< Of each bin's amplitude.
    bool shift = false;
    std::size_t block_size = 0;
    double zero_point = 0;

    [[nodiscard]] std::size_t bins(SampleType input) const {
        return format_of(input).parts == 1 ? fft_size / 2 + 1 : fft_size;
    }
    /// The whole frames in the first `samples` of a stream.
    [[nodiscard]] std::uint64_t frames_in(std::uint64_t samples) const {
        return samples < size ? 0 : (samples - size) / hop + 1;
    }
    [[nodiscard]] std::size_t usual_samples() const { return block_size > 0 ? block_size : std::size_t{1} << 22; }
};

/// Refuses bad options by name.
Framing framing_for(SampleType input, const StftOptions& options);

/// Keeps the samples of unfinished frames, as they were stored, from call to call.
class Framer {
public:
    /// Is given the frames that start `hop` apart from a place.
    using Consumer = std::function<runtime::CompletionPtr(const fft::Place& first, std::size_t count)>;

    Framer(runtime::Engine& engine, SampleType input, const Framing& framing);

    [[nodiscard]] std::size_t frames_for(std::size_t samples) const;
    /// Frames that lie whole in the input are read from there, and only those across its start from a copy.
    runtime::CompletionPtr feed(const stream::Port& input, std::size_t samples, runtime::WaitList after,
                                const Consumer& consume);
    void reset() { position_ = 0; }

private:
    runtime::Engine& engine_;
    Framing framing_;
    std::size_t sample_bytes_;
    std::array<runtime::MemoryPtr, 2> seams_;  ///< The first starts with the samples that are kept.
    std::uint64_t position_ = 0;
};

/// The transform of overlapping frames into rows `pitch` bins apart.
fft::Setup frames_setup(SampleType input, const Framing& framing, Detect detect, std::size_t batch, std::size_t pitch);

class ShortTime final : public stream::Operator {
public:
    ShortTime(runtime::Engine& engine, SampleType input, const Framing& framing, Detect detect);

    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override { return framer_.frames_for(frames); }
    [[nodiscard]] std::size_t tail_after(std::size_t /*frames*/) const override { return 0; }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override { return frames / framing_.hop + 1; }
    [[nodiscard]] std::size_t longest_tail() const override { return 0; }
    [[nodiscard]] std::string describe() const override { return transform_.describe(); }
    runtime::CompletionPtr submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const stream::Port& /*output*/, runtime::WaitList /*after*/) override {
        return {};
    }
    void reset() override { framer_.reset(); }

private:
    Framing framing_;
    Framer framer_;
    fft::Transform transform_;
};

}  // namespace clsignal::spectrum
