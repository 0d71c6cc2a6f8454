// The kernels that turn frames into rows on the device: an Stft's output, or the sums that an average takes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "spectrum/problem.hpp"
#include "spectrum/row_copier.hpp"

namespace clsignal::spectrum {

class DeviceAnalysis {
public:
    /// `problem` must outlive the analysis.
    DeviceAnalysis(runtime::Engine& engine, const Problem& problem, const Recipe& recipe);

    /// The FFT's choice, if the FFT is a kernel of its own, and then `own`.
    [[nodiscard]] std::vector<KernelChoice> choices(const KernelChoice& own) const;
    /// Null unless the channels are planar.
    [[nodiscard]] const std::shared_ptr<RowCopier>& copier() const { return copier_; }
    [[nodiscard]] std::size_t frames_per_row() const { return frames_per_row_; }
    /// The most frames for one submit(), if the present average has `summed` frames.
    [[nodiscard]] std::size_t most_frames(std::size_t summed) const;

    /// Writes the rows of `frames` frames. A row of sums has the recipe's pitch.
    runtime::CompletionPtr submit(const call::View& first, std::size_t frames, std::size_t summed,
                                  const call::View& output);

private:
    [[nodiscard]] RowMap map_for(std::size_t summed) const {
        return {frames_per_row_, summed, problem_.average_length()};
    }
    /// Whether the FFT reads the frames and writes the rows itself.
    [[nodiscard]] bool is_fft_alone() const { return problem_.is_direct() && !fused_; }
    void prepare_direct(runtime::Engine& engine, const Recipe& recipe);
    void prepare_separate(runtime::Engine& engine, const Recipe& recipe, const dispatch::Stage& segments);
    runtime::CompletionPtr transform_segments(const call::View& first, std::size_t frames, const call::View& output);

    const Problem& problem_;
    std::size_t chunk_;
    std::size_t frames_per_row_;
    std::size_t segments_per_job_;
    std::optional<dispatch::ReadyStage> fused_;
    std::optional<dispatch::ReadyStage> prepare_;
    std::optional<fft::Transform> transform_;
    std::optional<dispatch::ReadyStage> correlate_;
    std::shared_ptr<RowCopier> copier_;
    runtime::MemoryPtr segments_;
    runtime::MemoryPtr spectra_;
};

}  // namespace clsignal::spectrum
