// The operator behind Stft: a transform of a stream's frames. It has no kernel of its own.
#pragma once

#include "spectrum/framer.hpp"

namespace clsignal::spectrum {

class ShortTime final : public stream::Operator {
public:
    ShortTime(runtime::Engine& engine, SampleType input, const Framing& framing, Detect detect);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] stream::Timing timing() const override { return framer_.timing(); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return transform_.choices(); }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override { return framer_.frames_for(frames); }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override { return framer_.most_frames(frames); }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override {
        return framer_.first_output_at(position);
    }
    [[nodiscard]] std::size_t crossover() const override;

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    void start_at(std::uint64_t position) override { framer_.start_at(position); }

private:
    std::size_t block_size_;
    Framer framer_;
    fft::Transform transform_;
};

}  // namespace clsignal::spectrum
