// The operator behind Welch and CrossSpectra: the frames' powers or products, followed by cl/spectrum/average.cl.
#pragma once

#include <optional>

#include "dispatch/paths.hpp"
#include "spectrum/device_analysis.hpp"
#include "spectrum/framer.hpp"
#include "spectrum/native_average.hpp"

namespace clsignal::spectrum {

class Periodogram final : public stream::Operator {
public:
    Periodogram(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override {
        return summed_after(frames) / averages_;
    }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override {
        return summed_after(frames) % averages_ > 0 ? 1 : 0;
    }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;
    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;

private:
    [[nodiscard]] call::View frame_at(const call::View& first, std::size_t frame) const {
        return first.advanced(frame * problem_.framing.hop * problem_.framing.sample_step());
    }
    [[nodiscard]] std::size_t summed_after(std::size_t frames) const { return summed_ + framer_.frames_for(frames); }
    void prepare(const Recipe& recipe);
    runtime::CompletionPtr average(std::size_t frames, std::size_t averages, const call::View& output,
                                   runtime::WaitList after);

    /// Moves the sums to the host or to the device, if the path has changed.
    void move_to_path(bool is_native);
    /// Each of these two adds `count` frames, and advances `output` past the spectra that it writes.
    void average_natively(const call::View& first, std::size_t count, call::View& output);
    runtime::CompletionPtr average_on_device(const call::View& first, std::size_t count, call::View& output);

    runtime::Engine& engine_;
    Problem problem_;
    std::size_t averages_;
    Framer framer_;
    std::unique_ptr<DeviceAnalysis> analysis_;
    std::optional<dispatch::ReadyStage> stage_;
    runtime::MemoryPtr rows_;
    runtime::MemoryPtr sums_;
    std::size_t pitch_ = 0;  ///< The scalars from one output channel to the next, in a row of `sums_`.
    std::size_t sums_bytes_ = 0;
    std::unique_ptr<NativeAverage> native_;
    bool is_on_host_ = false;  ///< Whether `native_` has the sums.
    std::size_t summed_ = 0;
    dispatch::Paths paths_;
};

}  // namespace clsignal::spectrum
