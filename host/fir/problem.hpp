// What a FIR strategy is told, and what it answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"
#include "stream/kernel_call.hpp"
#include "stream/tap_table.hpp"

namespace clsignal::fir {

inline constexpr std::size_t max_fade = 1 << 24;
inline constexpr std::size_t min_fft_size = 32;
inline constexpr std::size_t max_fft_size = 1 << 22;

struct Problem {
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    std::size_t taps = 1;
    bool complex_taps = false;  ///< Always true from real input to complex output.
    std::size_t filters = 1;
    std::size_t channels = 1;
    std::size_t decimation = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;

    [[nodiscard]] std::size_t in_parts() const { return format_of(input).parts; }
    [[nodiscard]] std::size_t out_parts() const { return format_of(output).parts; }
    [[nodiscard]] std::size_t tap_parts() const { return complex_taps ? 2 : 1; }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] SampleType tap_type() const { return computed_type(input, tap_parts()); }
    [[nodiscard]] StreamShape shape() const;
    /// The frames per call that costs are estimated for.
    [[nodiscard]] std::size_t usual_frames() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

/// The shape of cl/fir/partitions.cl.
struct Partitioning {
    KernelFamily family;
    std::size_t block;
    std::size_t count;
    std::size_t slices;
    std::size_t pitch;
    std::size_t batch;  ///< The most blocks in one launch.

    [[nodiscard]] std::size_t ring() const { return count - 1 + batch; }
};

struct Recipe {
    std::vector<dispatch::Stage> stages{1};
    stream::TapLayout taps{};
    std::size_t frames_per_job = 1;  ///< In one channel, before decimation.
    /// If not 0, the stages take jobs in batches, and pass them on through two buffers: one of this size for each
    /// job, and one of this size for each job and filter.
    std::size_t passed_bytes = 0;
    std::optional<Partitioning> partitioning{};
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return std::move(recipe.stages); }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

/// A program with the defines that cl/stream/stream.cl expects.
runtime::Program stream_program(std::string file, const Problem& problem, const runtime::DeviceFacts& facts,
                                std::size_t lanes);

/// The usual call's cost when `workers` take jobs of `frames_per_job` frames at `job_cost` each.
double call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost, std::size_t workers);

}  // namespace clsignal::fir
