// The stages of the kernels in cl/spectrum/, from which the strategies of Stft, Welch and CrossSpectra are made.
// `lanes` is 1 for the `group` family.
#pragma once

#include "spectrum/problem.hpp"

namespace clsignal::spectrum {

/// The most frames whose products are summed without compensation.
inline constexpr std::size_t longest_row = 64;

/// A stage with the defines and the window of cl/spectrum/segments.cl.
dispatch::Stage segments_stage(std::string file, std::string kernel, const Problem& problem,
                               const runtime::DeviceFacts& facts, std::size_t lanes);

/// Sets the recipe's `segments` and `segments_per_job`.
void add_segments(Recipe& recipe, const Problem& problem, const runtime::DeviceFacts& facts, std::size_t lanes);

/// Adds the defines of cl/spectrum/pair_tiles.cl, and returns the side of a tile.
std::size_t define_pair_tiles(runtime::Program& program, const Problem& problem, std::size_t pitch, std::size_t lanes);

dispatch::Stage correlate_stage(const Problem& problem, const Recipe& recipe, const runtime::DeviceFacts& facts,
                                std::size_t lanes);

dispatch::Stage average_stage(const Problem& problem, const Recipe& recipe, const runtime::DeviceFacts& facts,
                              std::size_t lanes, std::size_t piece);

/// Whether cl/spectrum/lanes_fused.cl can take the problem.
bool can_fuse(const Problem& problem, const runtime::DeviceFacts& facts);

/// Sets the recipe's `fused` and `frames_per_row`.
/// A job takes about `block` channels, and as many frames as fit `job_bytes`.
void add_fused(Recipe& recipe, const Problem& problem, const runtime::DeviceFacts& facts, std::size_t block,
               std::size_t job_bytes);

/// Whether cl/spectrum/group_power_sums.cl can take a problem of powers, with these `points` and this `group`.
bool can_sum_powers(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts);

/// Sets the recipe's `fused` and `frames_per_row`, for about `groups_per_unit` work-groups on each compute unit.
void add_power_sums(Recipe& recipe, const Problem& problem, const dispatch::Parameters& parameters,
                    const runtime::DeviceFacts& facts);

}  // namespace clsignal::spectrum
