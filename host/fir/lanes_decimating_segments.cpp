// The strategy for cl/fir/lanes_decimating_segments.cl.
#include <cmath>

#include "fft/lanes_passes.hpp"
#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

constexpr std::size_t most_scratch_bytes = 16 << 20;

std::size_t overlap_of(const Problem& problem) { return math::ceil_div(problem.taps, problem.decimation) - 1; }

std::vector<dispatch::Candidate> decimating_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    const std::size_t row_bytes = 2 * lanes * problem.scalar_bytes() * problem.decimation;
    if (problem.decimation == 1 || problem.filters > 1 || problem.inputs > 1) {
        return found;
    }
    for (std::size_t rows = 32;
         rows * row_bytes <= most_scratch_bytes && affords_fft_size(problem, rows * problem.decimation); rows *= 2) {
        for (const std::size_t radix : {0U, 8U}) {
            if (rows >= overlap_of(problem) + lanes) {
                // In cycles for each row: the transposition, the passes and the product.
                const double cache_misses =
                    1 + 0.2 * std::max(0.0, std::log2(static_cast<double>(rows * row_bytes) / (64 << 10)));
                const double per_row =
                    (12 + fft::column_cycles(fft::quickest_column(rows, radix, facts), facts)) * cache_misses;
                found.push_back(
                    {{{"points", rows}, {"lanes", lanes}, {"radix", radix}},
                     gathering_call_cost(problem, lanes * (rows - overlap_of(problem)) * problem.decimation,
                                         per_row * static_cast<double>(rows * (problem.decimation + 1)), facts)});
            }
        }
    }
    return found;
}

Recipe decimating_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                         const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t rows = parameters.at("points");
    const std::size_t phases = problem.decimation;
    const fft::LanesPasses passes(fft::quickest_column(rows, parameters.at("radix"), facts), lanes,
                                  problem.scalar_bytes());
    // Scratch holds a column for each phase, their sum, and a staging buffer for input that cannot be read directly.
    const std::size_t scratch_vectors =
        math::round_up(2 * (phases + 1) * (passes.work_rows() | 1U) + 2 * rows * phases, 8);

    Recipe result{.taps = {.fft_size = rows, .pieces = {phases, 1, phases, overlap_of(problem) + 1}},
                  .frames_per_job = lanes * (rows - overlap_of(problem)) * phases};
    for (std::size_t phase = phases; phase-- > 0;) {
        for (std::size_t row = 0; row < rows; ++row) {
            result.taps.order.push_back(static_cast<std::uint32_t>(phase * rows + passes.frequency_of(row)));
        }
    }
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "decimating_segments";
    stage.program = stream_program("fir/lanes_decimating_segments.cl", problem, facts, lanes);
    stage.program.define("SCRATCH_VECTORS", scratch_vectors).define("LAST_RADIX", passes.radices().back());
    passes.add_to(stage, 0);
    stage.constants["overlap"] = overlap_of(problem);
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    return result;
}

}  // namespace

Strategy lanes_decimating_segments() {
    return {"overlap-save-decimating/lanes", overlap_save_method, KernelFamily::lanes, decimating_candidates,
            decimating_recipe};
}

}  // namespace clsignal::fir
