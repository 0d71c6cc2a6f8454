// The Problem that a strategy of Stft, Welch or CrossSpectra is given, and the Recipe that the strategy returns.
#pragma once

#include <optional>
#include <vector>

#include "clsignal/cross_spectra.hpp"
#include "spectrum/framing.hpp"
#include "spectrum/rows.hpp"

namespace clsignal::spectrum {

/// What becomes of the frames' bins. cl/spectrum/lanes_fused.cl has the same values.
enum class Product {
    bins,    ///< Stft writes the bins.
    powers,  ///< Welch averages their powers.
    pairs    ///< CrossSpectra averages the products of every pair of channels.
};

struct Problem {
    SampleType input = SampleType::cf32;
    Framing framing{};
    Product product = Product::powers;
    Detect detect = Detect::power;  ///< The FFT's detector.
    std::size_t averages = 0;
    bool decibels = false;
    bool one_sided = false;  ///< For real samples: adds the power of each bin's negative frequency.

    /// Whether the FFT reads the frames straight from the input, with no kernel before it.
    [[nodiscard]] bool is_direct() const {
        return framing.channels == 1 && framing.only_windows() && product != Product::pairs;
    }
    [[nodiscard]] std::size_t bins() const { return framing.bins(input); }
    [[nodiscard]] std::size_t average_length() const { return averages > 0 ? averages : endless; }
    [[nodiscard]] std::size_t usual_frames() const { return framing.usual_samples() / framing.hop + 1; }
    [[nodiscard]] std::size_t output_channels() const;
    [[nodiscard]] std::size_t output_parts() const { return detect == Detect::none ? 2 : 1; }
    /// The scalars in one output spectrum.
    [[nodiscard]] std::size_t columns() const { return bins() * output_parts(); }
    [[nodiscard]] StreamShape shape() const;
    /// The samples from one output spectrum to the next spectrum of the same channel.
    [[nodiscard]] std::size_t output_step() const { return framing.is_planar() ? bins() : bins() * output_channels(); }
    /// The samples from one output channel to the next, in this view.
    [[nodiscard]] std::size_t output_pitch(const call::View& output) const {
        return framing.is_planar() ? output.pitch : bins();
    }

    /// The factor on each column's mean, padded to `pitch` columns.
    [[nodiscard]] dispatch::Table weights(std::size_t pitch) const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

/// A recipe has `fused`, or `segments`, which an FFT follows. A direct problem needs neither.
struct Recipe {
    std::optional<dispatch::Stage> segments{};
    std::optional<dispatch::Stage> correlate{};
    std::optional<dispatch::Stage> fused{};
    std::optional<dispatch::Stage> average{};
    std::optional<dispatch::Stage> copy_rows{};
    KernelFamily family = KernelFamily::automatic;
    std::size_t segments_per_job = 1;
    std::size_t pitch = 0;   ///< The scalars from one output channel to the next, in a row.
    std::size_t slices = 1;  ///< The work-items that share each column of an average.
    std::size_t frames_per_row = 1;
    std::size_t chunk = 1;  ///< The rows that each launch processes.
};

/// The length of a row of scratch memory that holds so many samples, and that kernels fill in whole vectors.
inline std::size_t whole_vectors(std::size_t samples) { return math::round_up(samples, 16); }

std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::vector<dispatch::Strategy<Problem, Recipe>> strategies(Product product);

/// Each refuses a bad option, and names it in the error.
Problem stft_problem(SampleType input, const StftOptions& options);
Problem welch_problem(SampleType input, const WelchOptions& options);
Problem cross_spectra_problem(SampleType input, const CrossSpectraOptions& options);

}  // namespace clsignal::spectrum
