// The operator behind Istft: an inverse FFT of each spectrum, followed by cl/spectrum/overlap_add.cl.
#pragma once

#include <array>
#include <memory>

#include "dispatch/paths.hpp"
#include "spectrum/native_synthesis.hpp"
#include "spectrum/row_copier.hpp"
#include "stream/operator.hpp"

namespace clsignal::spectrum {

class Synthesis final : public stream::Operator {
public:
    Synthesis(runtime::Engine& engine, const SynthesisProblem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] stream::Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override {
        return math::saturating_product(frames, problem_.framing.hop);
    }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override { return output_frames(frames); }
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override {
        return frames_ > 0 || frames > 0 ? unfinished() : 0;
    }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override;
    void start_at(std::uint64_t /*position*/) override { frames_ = 0; }

private:
    /// The samples of the latest segment that later segments overlap.
    [[nodiscard]] std::size_t unfinished() const { return problem_.framing.size - problem_.framing.hop; }
    [[nodiscard]] std::size_t row_bytes() const { return problem_.pitch() * format_of(problem_.output).bytes(); }
    void prepare(const SynthesisRecipe& recipe);
    /// Moves the unfinished sums to the host or to the device, if the path has changed.
    void move_to_path(bool is_native);
    void invert(call::View input, std::size_t frames);
    runtime::CompletionPtr overlap_add(std::size_t frames, const call::View& output, std::size_t outputs,
                                       runtime::WaitList after);

    runtime::Engine& engine_;
    SynthesisProblem problem_;
    std::size_t chunk_ = 1;
    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> transform_;
    std::unique_ptr<dispatch::ReadyStage> stage_;
    std::unique_ptr<RowCopier> copier_;
    runtime::MemoryPtr spectra_;  ///< Planar spectra, without the gaps between the channels.
    runtime::MemoryPtr segments_;
    std::array<runtime::MemoryPtr, 2> carries_{};  ///< The present unfinished sums, and the next.
    std::unique_ptr<NativeSynthesis> native_;
    bool is_on_host_ = false;   ///< Whether `native_` has the unfinished sums.
    std::uint64_t frames_ = 0;  ///< The frames since the stream's start.
    dispatch::Paths paths_;
};

}  // namespace clsignal::spectrum
