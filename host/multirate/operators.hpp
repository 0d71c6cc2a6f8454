// The operators behind Resampler, DownConverter and Channelizer.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/multirate.hpp"
#include "fft/plan.hpp"
#include "multirate/oscillators.hpp"
#include "multirate/problem.hpp"
#include "stream/windowed.hpp"

namespace clsignal::multirate {

/// A chosen kernel and its taps.
class Planned : public stream::Windowed {
public:
    void set_taps(std::span<const double> taps);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::string describe() const override { return description_; }

protected:
    Planned(runtime::Engine& engine, const Problem& problem, double zero_point);

    /// For the end of a constructor. `complete` makes whatever else launch() needs for the recipe.
    void plan(std::span<const double> taps, const dispatch::Constraints& constraints,
              const std::function<void()>& complete = {});

    runtime::Engine& engine_;
    Problem problem_;
    runtime::Argument zero_point_;
    Recipe recipe_;
    std::optional<dispatch::ReadyStage> stage_;
    dispatch::Scratch scratch_;
    runtime::MemoryPtr taps_;
    std::string description_;
};

class Polyphase final : public Planned, public Tunable {
public:
    /// A resampler has no frequencies.
    Polyphase(runtime::Engine& engine, const Problem& problem, std::span<const double> taps,
              std::span<const double> frequencies, const dispatch::Constraints& constraints, double zero_point);

    void retune(std::span<const double> frequencies) override { oscillators_.retune(frequencies, clock_.position()); }
    void reset() override;

private:
    runtime::CompletionPtr launch(const stream::Call& call, runtime::WaitList after) override;

    Oscillators oscillators_;
};

class Bank final : public Planned {
public:
    /// A detector needs the interleaved layout.
    Bank(runtime::Engine& engine, const Problem& problem, std::span<const double> taps, Detect detect,
         const dispatch::Constraints& constraints, double zero_point);

    static dispatch::Stage spreading_stage(const Problem& problem, const runtime::DeviceFacts& facts,
                                           KernelFamily family);

    [[nodiscard]] stream::Shape shape() const override;

private:
    runtime::CompletionPtr launch(const stream::Call& call, runtime::WaitList after) override;

    SampleType output_;
    std::size_t chunk_ = 1;  ///< The frames that take each step together.
    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> transform_;
    runtime::MemoryPtr frames_;
    std::optional<dispatch::ReadyStage> spread_;
};

// These refuse bad options and taps by name. Without taps, a resampler's are designed.
std::vector<double> read_taps(const detail::RawValues& taps, SampleType input, std::size_t most);
std::vector<double> frequencies_of(const DownConverterOptions& options);
std::unique_ptr<Polyphase> make_resampler(runtime::Engine& engine, SampleType input,
                                          const std::optional<detail::RawValues>& taps, ResamplerOptions options);
std::unique_ptr<Polyphase> make_down_converter(runtime::Engine& engine, SampleType input, const detail::RawValues& taps,
                                               const DownConverterOptions& options);
std::unique_ptr<Bank> make_channelizer(runtime::Engine& engine, SampleType input, const detail::RawValues& taps,
                                       const ChannelizerOptions& options, Detect detect = Detect::none);

}  // namespace clsignal::multirate
