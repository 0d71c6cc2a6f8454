#include "multirate/lanes_periods.hpp"

#include <algorithm>

#include "math/integers.hpp"

namespace clsignal::multirate {

Recipe periods_recipe(const std::string& kernel, const Problem& problem, const Periods& periods,
                      const runtime::DeviceFacts& facts) {
    const std::size_t lanes = periods.lanes;
    const std::size_t parts = problem.out_parts();
    // Scratch holds the transposed input and the results. The filter's spare rows also serve to stage either of those.
    const std::size_t line = std::max({periods.stretch, periods.outputs, periods.outputs / problem.up * problem.down});
    const std::size_t scratch_vectors =
        math::round_up((periods.stretch + periods.outputs) * parts + std::max(line * parts, periods.spare_rows), 8);
    const bool across_channels = fills_lanes_with_channels(problem.shape(), lanes);

    Recipe result{.stage = stream_stage("multirate/lanes_" + kernel + ".cl", kernel, problem, facts, lanes),
                  .outputs_per_job = (across_channels ? 1 : lanes) * periods.outputs,
                  .period = periods.outputs};
    dispatch::Stage& stage = result.stage;
    stage.program.define("PERIOD", periods.outputs).flag("ACROSS_CHANNELS", across_channels);
    stage.constants = {{"first_phase", problem.advance() % problem.up},
                       {"reach", problem.taps_per_phase() - 1},
                       {"stretch", periods.stretch},
                       {"scratch_vectors", scratch_vectors}};
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.loop_steps =
        2 * (periods.loop_steps + 3 * lanes * line) * (across_channels ? math::ceil_div(problem.channels, lanes) : 1);
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_job = across_channels ? 1 : problem.channels;
    return result;
}

double periods_cost(const Problem& problem, const Periods& periods, double filter_cycles,
                    const runtime::DeviceFacts& facts) {
    constexpr double transposing_cycles = 2.5;
    const std::size_t rows = problem.out_parts() * (periods.outputs + periods.stretch);
    const double cache_misses = rows * periods.lanes * problem.scalar_bytes() > 32 << 10 ? 1.1 : 1;
    const double period_cycles = (filter_cycles + transposing_cycles * static_cast<double>(rows)) * cache_misses;
    if (!fills_lanes_with_channels(problem.shape(), periods.lanes)) {
        return call_cost(problem, periods.lanes * periods.outputs, period_cycles, facts);
    }
    const std::size_t jobs = math::ceil_div(problem.usual_outputs(), periods.outputs);
    const std::size_t groups = math::ceil_div(problem.channels, periods.lanes);
    return static_cast<double>(math::ceil_div(jobs, facts.device.compute_units) * groups) * period_cycles;
}

}  // namespace clsignal::multirate
