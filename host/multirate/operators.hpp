// The operators behind Resampler, DownConverter and Channelizer.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "dispatch/paths.hpp"
#include "fft/plan.hpp"
#include "multirate/native_plan.hpp"
#include "native/samples.hpp"
#include "stream/oscillators.hpp"
#include "stream/with_history.hpp"

namespace clsignal::multirate {

/// Refuses complex taps for a real output.
void require_output_for(const stream::Taps& taps, SampleType output);

/// The base of the multirate operators. It owns the chosen kernel, the native plan and their taps.
class Planned : public stream::WithHistory {
public:
    [[nodiscard]] StreamShape shape() const override { return problem_.shape(); }
    [[nodiscard]] stream::Timing timing() const final { return clock_.timing(tap_delay_); }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t crossover() const final { return paths_.crossover; }
    void set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) final;

protected:
    Planned(runtime::Engine& engine, const Problem& problem, double zero_point, Detect detect = Detect::none);

    /// Chooses and builds the kernel. A derived class calls this at the end of its constructor.
    /// `complete` is called for each recipe that is tried, and makes whatever else launch() needs.
    void plan(const stream::Taps& taps, const dispatch::Constraints& constraints,
              const std::function<void()>& complete = {});
    /// OSCILLATOR_ARGS, if the kernel takes them.
    [[nodiscard]] virtual dispatch::Arguments oscillator_arguments() const { return {}; }

    Problem problem_;
    Recipe recipe_;
    std::optional<dispatch::ReadyStage> stage_;  ///< Empty if there is no device path.
    native::SampleReader reader_;
    std::unique_ptr<NativePlan> native_;

private:
    [[nodiscard]] dispatch::ReadyStage ready_stage(const dispatch::Stage& stage, const runtime::MemoryPtr& taps) const;

    runtime::MemoryPtr taps_;
    double zero_point_;
    double tap_delay_ = 0;
    Detect detect_;
    dispatch::Paths paths_;
};

/// A resampler, or a down-converter with one oscillator for each of `steps`.
class Polyphase final : public Planned {
public:
    Polyphase(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
              std::span<const stream::PhaseStep> steps, const dispatch::Constraints& constraints, double zero_point);

    [[nodiscard]] bool can_retune() const override { return problem_.kind == Kind::down_converter; }
    void retune(std::span<const stream::PhaseStep> steps) override;
    void start_at(std::uint64_t position) override;

private:
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) override;
    void run(const stream::NativeTile& tile) override;
    [[nodiscard]] dispatch::Arguments oscillator_arguments() const override { return oscillators_.arguments(0); }

    stream::Oscillators oscillators_;
};

/// A channelizer: a polyphase filter bank, and then an FFT across the branches.
class FilterBank final : public Planned {
public:
    /// A detector needs the interleaved layout.
    FilterBank(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, Detect detect,
               const dispatch::Constraints& constraints, double zero_point);

    static dispatch::Stage spreading_stage(const Problem& problem, const runtime::DeviceFacts& facts,
                                           KernelFamily family);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override;

private:
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) override;
    void run(const stream::NativeTile& tile) override;

    SampleType output_;
    std::size_t chunk_ = 1;  ///< The output frames that each launch processes.
    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> transform_;
    runtime::MemoryPtr frames_;
    std::optional<dispatch::ReadyStage> spread_;
};

}  // namespace clsignal::multirate
