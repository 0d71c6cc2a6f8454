// The Problem that a strategy for Welch's averaging is given, and the Recipe that the strategy returns.
#pragma once

#include <array>

#include "spectrum/framing.hpp"

namespace clsignal::spectrum {

struct Problem {
    SampleType input = SampleType::cf32;
    Framing framing{};
    std::size_t averages = 0;
    bool decibels = false;
    bool one_sided = true;  ///< For real samples: adds the power of each bin's negative frequency.

    [[nodiscard]] std::size_t bins() const { return framing.bins(input); }
    /// The factor on each bin's mean power, padded to `pitch` bins.
    [[nodiscard]] dispatch::Table weights(std::size_t pitch) const;
    [[nodiscard]] dispatch::CallUnit call_unit() const { return {"frames", format_of(input).bytes()}; }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct Recipe {
    dispatch::Stage stage{};
    KernelFamily family = KernelFamily::automatic;
    std::size_t pitch = 0;
    std::size_t slices = 1;
    std::size_t chunk = 1;  ///< The rows of powers that each launch processes.
};

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::array<dispatch::Strategy<Problem, Recipe>, 3> strategies();

/// Refuses a bad option, and names it in the error.
Problem problem_for(SampleType input, const WelchOptions& options);

}  // namespace clsignal::spectrum
