// The Problem that a FIR strategy is given, and the Recipe that the strategy returns.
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
inline constexpr std::size_t max_matrix_side = 1 << 10;

/// Each channel has `inputs` input signals, and gives an output signal for each of its `filters`.
///
///                     channels  inputs  filters
///     Fir             any       1       1
///     bank            any       1       any
///     matrix          1         any     any      filter f has taps for each input, and sums the inputs
///     diagonal matrix any       1       1        each channel has taps of its own
struct Problem {
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    std::size_t taps = 1;
    bool complex_taps = false;  ///< Always true for real input with complex output.
    std::size_t filters = 1;
    std::size_t channels = 1;
    std::size_t decimation = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;
    std::size_t inputs = 1;
    bool diagonal = false;

    [[nodiscard]] std::size_t input_signals() const { return channels * inputs; }
    [[nodiscard]] std::size_t output_signals() const { return channels * filters; }
    /// The number of impulse responses, which is the length of the list in stream::Taps.
    [[nodiscard]] std::size_t responses() const { return diagonal ? channels : filters * inputs; }
    [[nodiscard]] bool is_matrix() const { return inputs > 1 || diagonal; }
    [[nodiscard]] std::size_t in_parts() const { return format_of(input).parts; }
    [[nodiscard]] std::size_t out_parts() const { return format_of(output).parts; }
    [[nodiscard]] std::size_t tap_parts() const { return complex_taps ? 2 : 1; }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] SampleType tap_type() const { return computed_type(input, tap_parts()); }
    /// The same problem with the length and the type of these taps.
    [[nodiscard]] Problem with(const stream::Taps& given) const;
    [[nodiscard]] StreamShape shape() const;
    /// The number of frames in a typical call, for which costs are estimated.
    [[nodiscard]] std::size_t usual_frames() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const { return stream::frame_unit(shape(), 1, decimation); }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

/// The dimensions of a uniformly partitioned convolution (cl/fir/partitions.cl).
struct Partitioning {
    KernelFamily family;
    std::size_t block;   ///< Taps per partition, and frames per block. The FFT size is twice this.
    std::size_t count;   ///< The number of partitions.
    std::size_t slices;  ///< The partial sums into which the sum over the partitions is split.
    std::size_t pitch;   ///< The bins from one spectrum to the next.
    std::size_t batch;   ///< The most blocks in one launch.

    /// The number of blocks in the ring of spectra.
    [[nodiscard]] std::size_t ring() const { return count - 1 + batch; }
};

struct Recipe {
    std::vector<dispatch::Stage> stages{1};
    stream::TapLayout taps{};
    std::size_t frames_per_job = 1;  ///< In one channel, before decimation.
    /// If not 0, the stages take the jobs in batches, with two intermediate buffers between the stages.
    /// The first buffer has this size for each job and input, and the second for each job and filter.
    std::size_t intermediate_bytes = 0;
    std::size_t jobs_together = 1;  ///< Such stages are launched for a multiple of this many jobs.
    std::optional<Partitioning> partitioning{};
    /// If not 0, the table of taps is transposed: each value is followed by the same value of the other channels.
    /// Each channel's value is stored this many times.
    std::size_t copies_across_channels = 0;
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return std::move(recipe.stages); }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

/// Adds the defines that cl/fir/matrix.cl expects.
void define_matrix(runtime::Program& program, const Problem& problem);

/// A program with the defines that cl/stream/stream.cl and cl/fir/matrix.cl expect.
runtime::Program stream_program(std::string file, const Problem& problem, const runtime::DeviceFacts& facts,
                                std::size_t lanes);

/// The cost of a typical call, if `workers` share jobs of `frames_per_job` frames that each cost `job_cost`.
double call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost, std::size_t workers);

/// The costs of `group` kernels count the instructions of one compute unit, at about 100 instructions a nanosecond.
/// A launch takes about 5 microseconds. Moving a byte to or from global memory takes as long as 9 instructions.
inline constexpr double launch_instructions = 5e5;
inline constexpr double instructions_per_byte = 9;

/// call_cost() for a `group` kernel that takes a call in one launch.
double group_call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost,
                       const runtime::DeviceFacts& facts);

/// What one frame of one channel loses to partly used memory transactions, in instructions.
/// Neighbouring work-items take `neighbours` channels.
double uncoalesced_cost(const Problem& problem, std::size_t neighbours);

/// call_cost() in cycles, for a `lanes` kernel that gathers and scatters interleaved signals one sample at a time.
double gathering_call_cost(const Problem& problem, std::size_t frames_per_job, double job_cycles,
                           const runtime::DeviceFacts& facts);

/// Whether an FFT of this size is worth trying. A matrix avoids a long FFT if the responses would take much memory.
bool affords_fft_size(const Problem& problem, std::size_t fft_size);

}  // namespace clsignal::fir
