// The strategies for cl/fir/partitions.cl.
#include <algorithm>
#include <cmath>

#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

constexpr std::size_t smallest_block = 32;
constexpr std::size_t most_partitions = 1 << 15;

Partitioning partitioning_for(const Problem& problem, std::size_t block, KernelFamily family, std::size_t lanes,
                              const runtime::DeviceFacts& facts) {
    const std::size_t streams = problem.output_signals();
    const std::size_t count = math::ceil_div(problem.taps, block);
    const std::size_t pitch = math::round_up(problem.out_parts() == 1 ? block + 1 : 2 * block, lanes);
    const std::size_t usual_blocks = math::ceil_div(problem.usual_frames(), block);
    // Slicing the sum over the partitions gives work to every core or work-item, and keeps each running sum short.
    const std::size_t jobs = usual_blocks * streams * (lanes == 1 ? pitch : math::ceil_div(pitch, 1024));
    const std::size_t wanted_jobs = facts.device.compute_units * (lanes == 1 ? 256 : 1);
    const std::size_t slices = std::max(std::min(count, math::ceil_div(count * problem.inputs, 2048)),
                                        std::min({math::ceil_div(wanted_jobs, jobs), count / 8, std::size_t{64}}));
    const std::size_t budget = lanes == 1 ? 1 << 23 : 1 << 18;
    const std::size_t spectra = std::max(streams * slices, problem.input_signals());
    return {family, block, count,
            slices, pitch, std::clamp<std::size_t>(budget / (pitch * spectra), 1, usual_blocks + 1)};
}

// The cost is in a core's cycles, or in a GPU's instructions.
// A launch costs about 15 microseconds on a CPU, and 5 on a GPU.
double partitioned_cost(const Problem& problem, const Partitioning& partitioning, std::size_t lanes,
                        const runtime::DeviceFacts& facts) {
    const std::size_t blocks = math::ceil_div(problem.usual_frames(), partitioning.block);
    const auto points = static_cast<double>(partitioning.pitch * problem.channels) / static_cast<double>(lanes);
    const auto filters = static_cast<double>(problem.filters);
    const auto inputs = static_cast<double>(problem.inputs);
    const double transform = 40 + 3 * std::log2(static_cast<double>(partitioning.block)) * (lanes == 1 ? 2 : 1);
    const double per_point =
        (lanes == 1 ? 30 : 6) * filters * inputs * static_cast<double>(partitioning.count) +
        (transform + 8.0 * static_cast<double>(lanes)) * (inputs + filters * static_cast<double>(partitioning.slices));
    const double launches = 4.0 * static_cast<double>(math::ceil_div(blocks, partitioning.batch));
    return points * per_point * static_cast<double>(blocks) / static_cast<double>(facts.device.compute_units) +
           launches * (lanes == 1 ? 5e5 : 4e4);
}

template <KernelFamily Family>
std::vector<dispatch::Candidate> partitioned_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lanes_of(Family, facts, problem.scalar_bytes());
    std::vector<dispatch::Candidate> found;
    for (std::size_t block = smallest_block; block <= std::max(smallest_block, problem.taps) && block <= 1 << 20;
         block *= 2) {
        const Partitioning partitioning = partitioning_for(problem, block, Family, lanes, facts);
        if (partitioning.count <= most_partitions) {
            found.push_back(
                {{{"partition", block}, {"lanes", lanes}}, partitioned_cost(problem, partitioning, lanes, facts)});
        }
    }
    return found;
}

template <KernelFamily Family>
Recipe partitioned_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                          const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const Partitioning partitioning = partitioning_for(problem, parameters.at("partition"), Family, lanes, facts);
    Recipe result{.stages = {},
                  .taps = {.fft_size = 2 * partitioning.block,
                           .split_length = lanes,
                           .pieces = {partitioning.count, partitioning.block, 1, partitioning.block}},
                  .frames_per_job = partitioning.block,
                  .partitioning = partitioning};
    for (std::size_t piece = partitioning.count; piece-- > 0;) {
        for (std::size_t bin = 0; bin < partitioning.pitch; ++bin) {
            result.taps.order.push_back(static_cast<std::uint32_t>(piece * 2 * partitioning.block + bin));
        }
    }
    runtime::Program program =
        stream_program(lanes == 1 ? "fir/group_partitions.cl" : "fir/lanes_partitions.cl", problem, facts, lanes);
    program.define("PARTITION", partitioning.block).define("PITCH", partitioning.pitch);
    const std::size_t streams = problem.output_signals();
    const auto add = [&](const char* kernel, std::size_t pieces, std::size_t pieces_per_core) {
        result.stages.push_back(
            {.program = program,
             .kernel = kernel,
             .geometry = dispatch::job_geometry(facts, lanes, pieces, pieces_per_core),
             .constants = {{"partitions", partitioning.count},
                           {"slices", partitioning.slices},
                           {"ring_blocks", partitioning.ring()}},
             .loop_steps = (problem.inputs * (partitioning.count / partitioning.slices + 2) + partitioning.slices) *
                           pieces_per_core});
    };
    add("gather", 2 * partitioning.block * problem.input_signals(), lanes == 1 ? 1 : 4096);
    add("multiply", streams * partitioning.slices * partitioning.pitch,
        lanes == 1 ? 1 : std::min<std::size_t>(partitioning.pitch, 1024));
    add("scatter", partitioning.block * streams, lanes == 1 ? 1 : 4096);
    result.stages[0].loop_steps = result.stages[2].loop_steps = 4096 * (partitioning.slices + 2);
    return result;
}

template <KernelFamily Family>
Strategy partitioned(std::string_view name) {
    return {name, partitioned_method, Family, partitioned_candidates<Family>, partitioned_recipe<Family>};
}

}  // namespace

Strategy lanes_partitioned() { return partitioned<KernelFamily::lanes>("partitioned/lanes"); }
Strategy group_partitioned() { return partitioned<KernelFamily::group>("partitioned/group"); }

}  // namespace clsignal::fir
