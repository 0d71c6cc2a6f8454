// The strategy for cl/fir/lanes_partitions.cl, and its launches.
#include <algorithm>
#include <cmath>

#include "fft/options.hpp"
#include "fft/plan.hpp"
#include "fir/partitions.hpp"
#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

Partitioning lanes_partitioning(const Problem& problem, std::size_t block, std::size_t lanes,
                                const runtime::DeviceFacts& facts) {
    constexpr std::size_t most_batch_points = 1 << 18;
    const std::size_t streams = problem.output_signals();
    const std::size_t count = math::ceil_div(problem.taps, block);
    const std::size_t pitch = math::round_up(problem.out_parts() == 1 ? block + 1 : 2 * block, lanes);
    const std::size_t usual_blocks = math::ceil_div(problem.usual_frames(), block);
    // Slicing the sum over the partitions gives work to every core, and keeps each running sum short.
    const std::size_t jobs = usual_blocks * streams * math::ceil_div(pitch, 1024);
    const std::size_t slices =
        std::max(std::min(count, math::ceil_div(count * problem.inputs, 2048)),
                 std::min({math::ceil_div(facts.device.compute_units, jobs), count / 8, std::size_t{64}}));
    const std::size_t spectra = std::max(streams * slices, problem.input_signals());
    const std::size_t batch = std::clamp<std::size_t>(most_batch_points / (pitch * spectra), 1, usual_blocks + 1);
    return {KernelFamily::lanes, block, count, slices, pitch, batch};
}

// The cost is in a core's cycles. A launch costs about 15 microseconds.
double lanes_partitions_cost(const Problem& problem, const Partitioning& partitioning, std::size_t lanes,
                             const runtime::DeviceFacts& facts) {
    constexpr double launch_cycles = 4e4;
    const std::size_t blocks = math::ceil_div(problem.usual_frames(), partitioning.block);
    const auto points = static_cast<double>(partitioning.pitch * problem.channels) / static_cast<double>(lanes);
    const auto filters = static_cast<double>(problem.filters);
    const auto inputs = static_cast<double>(problem.inputs);
    const double transform = 40 + 3 * std::log2(static_cast<double>(partitioning.block));
    const double per_point =
        6 * filters * inputs * static_cast<double>(partitioning.count) +
        (transform + 8.0 * static_cast<double>(lanes)) * (inputs + filters * static_cast<double>(partitioning.slices));
    const double launches = 4.0 * static_cast<double>(math::ceil_div(blocks, partitioning.batch));
    return points * per_point * static_cast<double>(blocks) / static_cast<double>(facts.device.compute_units) +
           launches * launch_cycles;
}

std::vector<dispatch::Candidate> lanes_partitions_candidates(const Problem& problem,
                                                             const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, problem.scalar_bytes());
    std::vector<dispatch::Candidate> found;
    for (const std::size_t block : partition_sizes(problem)) {
        const Partitioning partitioning = lanes_partitioning(problem, block, lanes, facts);
        found.push_back(
            {{{"partition", block}, {"lanes", lanes}}, lanes_partitions_cost(problem, partitioning, lanes, facts)});
    }
    return found;
}

Recipe lanes_partitions_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                               const runtime::DeviceFacts& facts) {
    constexpr std::size_t samples_per_core = 4096;
    const std::size_t lanes = parameters.at("lanes");
    const Partitioning partitioning = lanes_partitioning(problem, parameters.at("partition"), lanes, facts);
    Recipe result = partitioned_recipe(partitioning, lanes);
    runtime::Program program = stream_program("fir/lanes_partitions.cl", problem, facts, lanes);
    program.define("PARTITION", partitioning.block).define("PITCH", partitioning.pitch);
    const std::size_t streams = problem.output_signals();
    const auto add = [&](const char* kernel, std::size_t pieces, std::size_t pieces_per_core, std::size_t steps) {
        result.stages.push_back({.program = program,
                                 .kernel = kernel,
                                 .geometry = dispatch::job_geometry(facts, lanes, pieces, pieces_per_core),
                                 .constants = {{"partitions", partitioning.count},
                                               {"slices", partitioning.slices},
                                               {"ring_blocks", partitioning.ring()}},
                                 .loop_steps = steps * pieces_per_core});
    };
    add("gather", 2 * partitioning.block * problem.input_signals(), samples_per_core, partitioning.slices + 2);
    add("multiply", streams * partitioning.slices * partitioning.pitch, std::min<std::size_t>(partitioning.pitch, 1024),
        problem.inputs * (partitioning.count / partitioning.slices + 2) + partitioning.slices);
    add("scatter", partitioning.block * streams, samples_per_core, partitioning.slices + 2);
    return result;
}

class LanesPartitions final : public Partitions {
public:
    LanesPartitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point)
        : Partitions(engine, problem, recipe.partitioning.value()),
          gather_(engine, recipe.stages[0], {{"zero_point", zero_point}}),
          multiply_(engine, recipe.stages[1]),
          scatter_(engine, recipe.stages[2], {{"zero_point", zero_point}}) {
        const std::size_t window = 2 * partitioning_.block;
        const std::size_t rows =
            partitioning_.batch * std::max(problem.output_signals() * partitioning_.slices, problem.input_signals());
        windows_ = engine.allocate(rows * window * format_of(problem.output).bytes(), "the partitions' blocks");
        sums_ = engine.allocate(rows * spectrum_bytes(), "the partitions' sums");
        gather_.fix({{"windows", windows_}});
        multiply_.fix({{"sums", sums_}});
        scatter_.fix({{"filtered", windows_}});
        const fft::Setup setup =
            fft::fft_setup(problem.output, computed_type(problem.input, 2),
                           {.shape = {window}, .batch = rows, .bins = {.distance = partitioning_.pitch}});
        const dispatch::Constraints inner{.family = KernelFamily::lanes, .may_search = false};
        forward_ = std::make_unique<fft::Plan>(engine, workspace_, setup.forward, inner);
        inverse_ = std::make_unique<fft::Plan>(engine, workspace_, setup.inverse.value(), inner);
    }

    [[nodiscard]] std::vector<KernelChoice> choices() const override {
        return {forward_->choice(), inverse_->choice()};
    }

private:
    // The FFT writes consecutive slots, so a batch ends where the ring wraps.
    [[nodiscard]] std::size_t most_blocks(std::size_t ring_slot) const override {
        return std::min(partitioning_.batch, partitioning_.ring() - ring_slot);
    }

    runtime::CompletionPtr launch_batch(const Batch& batch, runtime::WaitList after) override {
        gather_.launch(batch.arguments, batch.blocks, after);
        runtime::CompletionPtr transformed = forward_->enqueue(
            {.input = {windows_.get()},
             .output = {ring_.get(), batch.ring_slot * problem_.input_signals() * partitioning_.pitch},
             .batch = batch.blocks * problem_.input_signals()},
            {});
        if (!batch.has_output) {
            return transformed;
        }
        multiply_.launch(batch.arguments, batch.blocks);
        inverse_->enqueue({.input = {sums_.get()},
                           .output = {windows_.get()},
                           .batch = batch.blocks * problem_.output_signals() * partitioning_.slices,
                           .inverse = true},
                          {});
        return scatter_.launch(batch.arguments, std::max(batch.blocks, batch.next_held / partitioning_.block));
    }

    dispatch::ReadyStage gather_;
    dispatch::ReadyStage multiply_;
    dispatch::ReadyStage scatter_;
    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> forward_;
    std::unique_ptr<fft::Plan> inverse_;
    runtime::MemoryPtr windows_;
    runtime::MemoryPtr sums_;
};

}  // namespace

Strategy lanes_partitioned() {
    return {"partitioned/lanes", partitioned_method, KernelFamily::lanes, lanes_partitions_candidates,
            lanes_partitions_recipe};
}

std::unique_ptr<Partitions> make_lanes_partitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe,
                                                  double zero_point) {
    return std::make_unique<LanesPartitions>(engine, problem, recipe, zero_point);
}

}  // namespace clsignal::fir
