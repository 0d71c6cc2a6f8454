// The Problem that a multirate strategy is given, and the Recipe that the strategy returns.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"
#include "stream/clock.hpp"
#include "stream/tap_table.hpp"

namespace clsignal::multirate {

inline constexpr std::size_t max_ratio_term = 1 << 16;
inline constexpr std::size_t max_frequencies = 1 << 12;
inline constexpr std::size_t max_channelizer_channels = 1 << 20;
inline constexpr std::size_t max_channelizer_outputs = 1 << 24;

enum class Kind { resampler, down_converter, channelizer };

struct Problem {
    Kind kind = Kind::resampler;
    SampleType input = SampleType::cf32;
    std::size_t taps = 1;
    std::size_t up = 1;
    std::size_t down = 1;
    std::size_t branches = 1;  ///< A down-converter's frequencies, or a channelizer's channels for each input.
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;
    bool remove_delay = false;
    std::size_t tap_parts = 1;  ///< 2 for complex taps.

    [[nodiscard]] stream::Clock clock() const { return {up, down, taps, remove_delay}; }
    /// The position of output 0 at the upsampled rate. It compensates the group delay if `remove_delay` is set.
    [[nodiscard]] std::size_t advance() const { return stream::Clock::advance_for(taps, remove_delay); }
    [[nodiscard]] StreamShape shape() const;
    [[nodiscard]] SampleType output() const {
        return computed_type(input, kind == Kind::resampler ? std::max(in_parts(), tap_parts) : 2);
    }
    [[nodiscard]] std::size_t in_parts() const { return format_of(input).parts; }
    /// The parts of the samples that meet the taps. A down-converter mixes first.
    [[nodiscard]] std::size_t branch_parts() const { return kind == Kind::down_converter ? 2 : in_parts(); }
    [[nodiscard]] std::size_t out_parts() const { return format_of(output()).parts; }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] std::size_t taps_per_phase() const;
    /// A channelizer's oversampling factor, if that is an integer of at most 4, and otherwise 0.
    /// Output frames that are this far apart can share their loads of input.
    [[nodiscard]] std::size_t hops() const {
        return branches % down == 0 && branches / down <= 4 ? branches / down : 0;
    }
    [[nodiscard]] std::size_t usual_frames() const;
    [[nodiscard]] std::size_t usual_outputs() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct Recipe {
    dispatch::Stage stage{};
    stream::TapLayout taps{};
    std::size_t outputs_per_job = 1;
    /// The kernel's period, in outputs. Each launch gets the index of its first output modulo this period.
    std::size_t period = 1;
    KernelFamily family = KernelFamily::automatic;
    /// Whether a channelizer's kernel also does the FFT and the detector, and writes the final layout.
    bool includes_transform = false;
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

/// A stage with the defines that cl/multirate/stream.cl expects.
dispatch::Stage stream_stage(std::string file, std::string kernel, const Problem& problem,
                             const runtime::DeviceFacts& facts, std::size_t lanes);

/// Whether a `lanes` kernel puts one channel in each lane, as cl/multirate/lanes_channels.cl does.
inline bool fills_lanes_with_channels(const StreamShape& shape, std::size_t lanes) {
    return shape.layout == Layout::interleaved && shape.input_channels >= lanes;
}

/// The cost of a typical call, if the compute units share jobs of `outputs` outputs that each cost `job_cost`.
double call_cost(const Problem& problem, std::size_t outputs, double job_cost, const runtime::DeviceFacts& facts);

// Each strategy has a kernel file of its name in cl/multirate.
Strategy lanes_dots();
Strategy lanes_bands();
Strategy lanes_segments();
Strategy lanes_transposed();
Strategy group_polyphase();
Strategy lanes_bank();
Strategy group_bank();
Strategy group_bank_fused();
// The native strategies are in native_plan.cpp.
Strategy native_dots();
Strategy native_bank();

inline auto strategies() {
    return std::array{lanes_dots(), lanes_bands(), lanes_segments(), lanes_transposed(), group_polyphase(),
                      lanes_bank(), group_bank(),  native_dots(),    native_bank(),      group_bank_fused()};
}

}  // namespace clsignal::multirate
