// The problem that a strategy of Istft is given, and the recipe that the strategy returns.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "clsignal/any/stream.hpp"
#include "clsignal/istft.hpp"
#include "math/integers.hpp"
#include "spectrum/framing.hpp"

namespace clsignal::spectrum {

struct SynthesisProblem {
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    /// The window's peak is 1, and `scale` is the factor on the unscaled inverse FFT. `block_size` counts spectra.
    Framing framing{};

    [[nodiscard]] std::size_t bins() const { return framing.bins(output); }
    /// The most segments that cover one sample.
    [[nodiscard]] std::size_t overlap() const { return math::ceil_div(framing.size, framing.hop); }
    /// The samples in a row of cl/spectrum/overlap_add.cl.
    [[nodiscard]] std::size_t pitch() const { return math::round_up(overlap() * framing.hop, 16) + 16; }
    [[nodiscard]] std::size_t usual_frames() const {
        return framing.block_size > 0 ? framing.block_size : framing.usual_samples() / framing.fft_size + 1;
    }
    /// The sum of the squared weights of sample `n` of a segment, over that segment and the `earlier` ones before it.
    [[nodiscard]] double total_weight(std::size_t n, std::uint64_t earlier) const;
    /// The inverse FFT of spectra `distance` bins apart, into segments of `size` samples that are pitch() apart.
    [[nodiscard]] fft::Problem inverse_fft(std::size_t distance, std::size_t batch) const;

    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct SynthesisRecipe {
    dispatch::Stage overlap_add{};
    std::optional<dispatch::Stage> copy_rows{};
    KernelFamily family = KernelFamily::automatic;
    std::size_t chunk = 1;  ///< The frames that each launch processes.
};

std::vector<dispatch::Stage> stages_of(SynthesisRecipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const SynthesisProblem& full);
std::array<dispatch::Strategy<SynthesisProblem, SynthesisRecipe>, 3> synthesis_strategies();

/// Refuses a bad option, and names it in the error.
SynthesisProblem istft_problem(SampleType output, const IstftOptions& options);

}  // namespace clsignal::spectrum
