// The strategies for many interleaved channels: cl/fir/lanes_channels_direct.cl and lanes_channels_segments.cl.
#include <algorithm>

#include "fft/lanes_passes.hpp"
#include "fir/segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

// The vector widths that a frame of `width` values fills.
std::vector<std::size_t> filled_lane_counts(const Problem& problem, std::size_t width,
                                            const runtime::DeviceFacts& facts) {
    std::vector<std::size_t> counts = dispatch::lane_counts(facts, problem.scalar_bytes());
    const bool applies = problem.layout == Layout::interleaved && problem.filters == 1;
    std::erase_if(counts, [&](std::size_t lanes) { return !applies || lanes > width; });
    return counts;
}

// The cost of a typical call, whose jobs each take `frames_per_job` frames of one of so many columns.
double columns_cost(Problem problem, std::size_t columns, std::size_t frames_per_job, double job_cost,
                    const runtime::DeviceFacts& facts) {
    problem.block_size = problem.usual_frames();
    problem.channels = columns;
    return call_cost(problem, frames_per_job, job_cost, facts.device.compute_units);
}

std::vector<dispatch::Candidate> channels_direct_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    // The kernel has one running sum, and a window of whole frames must stay in the cache.
    constexpr std::size_t most_taps = 256;
    constexpr std::size_t most_window_bytes = 8 << 20;
    const std::size_t width = problem.channels * problem.in_parts();
    const std::vector<std::size_t> lane_counts = filled_lane_counts(problem, width, facts);
    if (lane_counts.empty() || problem.decimation > 1 || problem.taps > most_taps ||
        (problem.taps + 64) * width * problem.scalar_bytes() > most_window_bytes) {
        return {};
    }
    const std::size_t lanes = lane_counts.front();
    // In cycles, at nearly two multiply-adds per cycle.
    const double per_frame =
        0.55 * static_cast<double>((problem.taps + 4) * problem.tap_parts() * math::ceil_div(width, lanes));
    // Vectors of 64 bytes come with 32 registers.
    const std::size_t registers = facts.vector_bytes == 64 ? 16 : 8;
    const std::size_t sums = registers / problem.tap_parts();
    const std::size_t tile = sums * std::clamp<std::size_t>(8192 / (sums * width), 2, 16);
    const double cost = columns_cost(problem, 1, sums, per_frame * static_cast<double>(sums), facts);
    return {{{{"lanes", lanes}, {"sums", sums}, {"depth", sums / 2}, {"tile", tile}}, cost},
            {{{"lanes", lanes}, {"sums", sums / 2}, {"depth", sums / 2}, {"tile", tile}}, cost}};
}

Recipe channels_direct_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                              const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t tile = parameters.at("tile");
    const std::size_t scratch_scalars =
        math::round_up((tile + problem.taps) * problem.channels * problem.in_parts(), 8 * lanes);

    Recipe result{.frames_per_job = tile, .copies_across_channels = problem.diagonal ? problem.in_parts() : 0};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "channels_direct";
    stage.program = stream_program("fir/lanes_channels_direct.cl", problem, facts, lanes);
    stage.program.define("TAP_PARTS", problem.tap_parts())
        .define("SUMS", parameters.at("sums"))
        .define("DEPTH", parameters.at("depth"))
        .define("TILE", tile);
    stage.constants = {{"tap_count", problem.taps}, {"scratch_scalars", scratch_scalars}};
    stage.scratch_bytes_per_group = scratch_scalars * problem.scalar_bytes();
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_group = problem.channels;
    for (std::size_t tap = problem.taps; tap-- > 0;) {
        result.taps.add(tap);
    }
    return result;
}

std::vector<dispatch::Candidate> channels_segments_candidates(const Problem& problem,
                                                              const runtime::DeviceFacts& facts) {
    constexpr std::size_t most_column_bytes = 4 << 20;
    std::vector<dispatch::Candidate> found;
    for (const std::size_t lanes : filled_lane_counts(problem, problem.channels, facts)) {
        for (const Segments& segments : possible_segments(problem, min_fft_size, 1)) {
            const std::size_t bytes = segments.size * 2 * lanes * problem.scalar_bytes();
            if (bytes > most_column_bytes) {
                break;
            }
            for (const std::size_t radix : {8U, 4U, 16U}) {
                const auto passes =
                    fft::LanesPasses::for_convolution(segments.size, radix, lanes, problem.scalar_bytes());
                found.push_back({{{"fft_size", segments.size}, {"lanes", lanes}, {"radix", radix}},
                                 columns_cost(problem, math::ceil_div(problem.channels, lanes),
                                              segments.frames_per_transform, passes.convolution_cycles(facts), facts)});
            }
        }
    }
    return found;
}

Recipe channels_segments_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                                const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const Segments segments(problem, parameters.at("fft_size"), 1);
    const auto passes =
        fft::LanesPasses::for_convolution(segments.size, parameters.at("radix"), lanes, problem.scalar_bytes());

    Recipe result{.taps = {.fft_size = segments.size},
                  .frames_per_job = segments.frames_per_transform,
                  .copies_across_channels = problem.diagonal ? 1U : 0U};
    for (std::size_t row = 0; row < segments.size; ++row) {
        result.taps.add(passes.frequency_of(row));
    }
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "channels_segments";
    stage.program = stream_program("fir/lanes_channels_segments.cl", problem, facts, lanes);
    stage.program.define("SEGMENT_SIZE", segments.size);
    passes.add_convolution_to(stage);
    stage.constants["overlap"] = segments.overlap;
    stage.scratch_bytes_per_group = passes.work_rows() * 2 * lanes * problem.scalar_bytes();
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_group = lanes;
    return result;
}

}  // namespace

Strategy lanes_channels_direct() {
    return {"direct-channels/lanes", direct_method, KernelFamily::lanes, channels_direct_candidates,
            channels_direct_recipe};
}

Strategy lanes_channels_segments() {
    return {"overlap-save-channels/lanes", overlap_save_method, KernelFamily::lanes, channels_segments_candidates,
            channels_segments_recipe};
}

}  // namespace clsignal::fir
