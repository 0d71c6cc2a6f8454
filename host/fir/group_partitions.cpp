// The strategy for cl/fir/group_partitions.cl, and its launches.
#include <algorithm>
#include <optional>

#include "fft/group_plan.hpp"
#include "fir/partitions.hpp"
#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

// A call has few transforms, so each takes as many work-items as a group allows.
// A device with tiny groups can still take the smallest partition, in one work-item.
std::optional<fft::GroupPlan> partition_transform(const Problem& problem, std::size_t block,
                                                  const runtime::DeviceFacts& facts) {
    constexpr std::size_t wanted_items = 64;
    runtime::DeviceFacts limited = facts;
    limited.max_group_size = std::min<std::size_t>(facts.max_group_size, 256);
    const std::size_t points = std::max<std::size_t>(4, 2 * block / limited.max_group_size);
    // Each point needs a partial sum beside it, in registers.
    const std::size_t most_points = 64 / problem.scalar_bytes();
    if (points > most_points && block > smallest_partition) {
        return std::nullopt;
    }
    return fft::GroupPlan::fit(2 * block, points, problem.scalar_bytes(), limited, false, wanted_items);
}

Partitioning group_partitioning(const Problem& problem, std::size_t block, const runtime::DeviceFacts& facts) {
    // One work-group adds up all the slices of a block.
    constexpr std::size_t most_slices = 32;
    const std::size_t most_batch_points = std::min<std::size_t>(1 << 24, facts.device.max_allocation_bytes / 32);
    const std::size_t streams = problem.output_signals();
    const std::size_t count = math::ceil_div(problem.taps, block);
    const std::size_t pitch = problem.out_parts() == 1 ? block + 1 : 2 * block;
    const std::size_t usual_blocks = math::ceil_div(problem.usual_frames(), block);
    const std::size_t busy_items = facts.device.compute_units * 256;
    const std::size_t wanted_slices = math::ceil_div(busy_items, std::min(usual_blocks, count) * streams * pitch);
    const std::size_t slices = std::clamp<std::size_t>(std::min(wanted_slices, count / 8), 1, most_slices);
    const std::size_t spectra = std::max(streams * slices, problem.input_signals());
    const std::size_t batch = std::clamp<std::size_t>(most_batch_points / (pitch * spectra), 1, usual_blocks + 1);
    return {KernelFamily::group, block, count, slices, pitch, batch};
}

// The old spectra's products are spread over all compute units. The rest of a block's work is one work-group's.
double group_partitions_cost(const Problem& problem, const Partitioning& partitioning, const fft::GroupPlan& transform,
                             const runtime::DeviceFacts& facts) {
    constexpr double product_instructions = 30;
    const std::size_t blocks = math::ceil_div(problem.usual_frames(), partitioning.block);
    const std::size_t batch = std::min(blocks, partitioning.batch);
    const std::size_t units = facts.device.compute_units;
    const std::size_t old_products = std::min(batch, partitioning.count) * partitioning.count * partitioning.pitch *
                                     problem.output_signals() * problem.inputs;
    const std::size_t terms = std::min(batch, partitioning.count) * problem.inputs + partitioning.slices;
    // Each spectrum is written to the ring and read back.
    const double ring_traffic =
        2 * instructions_per_byte * static_cast<double>(partitioning.pitch * 2 * problem.scalar_bytes());
    const double forward =
        (transform.cost() + ring_traffic) * static_cast<double>(math::ceil_div(batch * problem.input_signals(), units));
    const double inverse = (transform.cost() + product_instructions * static_cast<double>(terms * transform.size)) *
                           static_cast<double>(math::ceil_div(batch * problem.output_signals(), units));
    const double summing = product_instructions * static_cast<double>(old_products) / static_cast<double>(units);
    return static_cast<double>(math::ceil_div(blocks, batch)) * (2 * launch_instructions + forward + summing + inverse);
}

std::vector<dispatch::Candidate> group_partitions_candidates(const Problem& problem,
                                                             const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t block : partition_sizes(problem)) {
        if (const std::optional<fft::GroupPlan> transform = partition_transform(problem, block, facts)) {
            const Partitioning partitioning = group_partitioning(problem, block, facts);
            found.push_back({{{"partition", block}, {"lanes", 1}},
                             group_partitions_cost(problem, partitioning, *transform, facts)});
        }
    }
    return found;
}

Recipe group_partitions_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                               const runtime::DeviceFacts& facts) {
    const std::size_t block = parameters.at("partition");
    const Partitioning partitioning = group_partitioning(problem, block, facts);
    const fft::GroupPlan transform = partition_transform(problem, block, facts).value();
    dispatch::Stage inverting{
        .program = stream_program("fir/group_partitions.cl", problem, facts, 1),
        .kernel = "sum_and_invert",
        .constants = {
            {"partitions", partitioning.count}, {"slices", partitioning.slices}, {"ring_blocks", partitioning.ring()}}};
    inverting.program.define("PARTITION", block).define("PITCH", partitioning.pitch);
    transform.add_to(inverting);
    inverting.loop_steps =
        2 * problem.inputs * (std::min(partitioning.batch, partitioning.count) + 2) + partitioning.slices;
    dispatch::Stage transforming = inverting;
    transforming.kernel = "transform_and_sum";
    transforming.loop_steps = 2 * problem.inputs * (partitioning.count / partitioning.slices + 2);

    Recipe result = partitioned_recipe(partitioning, 1);
    result.stages = {transforming, inverting};
    return result;
}

// A job of either kernel is one slot of a work-group.
class GroupPartitions final : public Partitions {
public:
    GroupPartitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe, double zero_point)
        : Partitions(engine, problem, recipe.partitioning.value()),
          geometry_(recipe.stages[0].geometry),
          sums_(engine.allocate(slices_of(partitioning_.batch) * spectrum_bytes(), "the partitions' sums")),
          transforming_(engine, recipe.stages[0], {{"zero_point", zero_point}, {"sums", sums_}}),
          inverting_(engine, recipe.stages[1], {{"zero_point", zero_point}, {"sums", sums_}}) {}

private:
    [[nodiscard]] std::size_t slices_of(std::size_t blocks) const {
        return std::min(blocks, partitioning_.count - 1) * problem_.output_signals() * partitioning_.slices;
    }

    [[nodiscard]] std::size_t most_blocks(std::size_t /*ring_slot*/) const override { return partitioning_.batch; }

    runtime::CompletionPtr launch_batch(const Batch& batch, runtime::WaitList after) override {
        constexpr std::size_t saved_samples_per_item = 8;
        const std::size_t transforms = batch.blocks * problem_.input_signals();
        if (!batch.has_output) {
            return transforming_.launch(batch.arguments, transforms, after);
        }
        const std::size_t slots = geometry_.pieces_per_group;
        const std::size_t summing_items = slices_of(batch.blocks) * partitioning_.pitch;
        const std::size_t saving_items = batch.next_held * problem_.input_signals() / saved_samples_per_item;
        const std::size_t groups = math::ceil_div(transforms, slots) +
                                   math::ceil_div(std::max(summing_items, saving_items), geometry_.group_size);
        transforming_.launch(batch.arguments, groups * slots, after);
        return inverting_.launch(batch.arguments, batch.blocks * problem_.output_signals());
    }

    dispatch::Geometry geometry_;
    runtime::MemoryPtr sums_;
    dispatch::ReadyStage transforming_;
    dispatch::ReadyStage inverting_;
};

}  // namespace

Strategy group_partitioned() {
    return {"partitioned/group", partitioned_method, KernelFamily::group, group_partitions_candidates,
            group_partitions_recipe};
}

std::unique_ptr<Partitions> make_group_partitions(runtime::Engine& engine, const Problem& problem, const Recipe& recipe,
                                                  double zero_point) {
    return std::make_unique<GroupPartitions>(engine, problem, recipe, zero_point);
}

}  // namespace clsignal::fir
