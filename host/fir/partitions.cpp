#include "fir/partitions.hpp"

#include <algorithm>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {

std::vector<std::size_t> partition_sizes(const Problem& problem) {
    constexpr std::size_t largest_partition = 1 << 20;
    std::vector<std::size_t> sizes;
    const std::size_t largest = std::clamp(problem.taps, smallest_partition, largest_partition);
    for (std::size_t size = smallest_partition; size <= largest; size *= 2) {
        if (math::ceil_div(problem.taps, size) <= most_partitions) {
            sizes.push_back(size);
        }
    }
    return sizes;
}

Recipe partitioned_recipe(const Partitioning& partitioning, std::size_t lanes) {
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
    return result;
}

Partitions::Partitions(runtime::Engine& engine, const Problem& problem, const Partitioning& partitioning)
    : problem_(problem), partitioning_(partitioning) {
    const std::size_t bytes = partitioning.ring() * problem.input_signals() * spectrum_bytes();
    ring_ = engine.allocate(bytes, "the partitions' spectra");
    // The padding bins of a spectrum are multiplied like the others, so they must not hold slow denormals.
    engine.clear(*ring_, bytes);
}

// A call that begins within a block transforms that block again, with the new samples added.
// A plan that takes over in mid-stream first fills its ring from the history.
runtime::CompletionPtr Partitions::launch(const stream::KernelCall& call, const runtime::Memory* responses,
                                          runtime::WaitList after) {
    const std::uint64_t current = call.position / partitioning_.block;
    const std::uint64_t end = math::ceil_div(call.position + call.frames, partitioning_.block);
    std::uint64_t block = oldest_ ? current : current - std::min<std::uint64_t>(current, partitioning_.count - 1);
    const std::uint64_t oldest = oldest_.value_or(block);
    runtime::CompletionPtr done;
    bool has_output = false;
    while (block < end || !has_output) {
        has_output = block >= current;
        const std::size_t slot = block % partitioning_.ring();
        const std::size_t blocks = std::min<std::size_t>(most_blocks(slot), (has_output ? end : current) - block);
        const auto start = static_cast<std::int64_t>(block * partitioning_.block - call.position);
        stream::KernelCall part = call;
        part.next_held = has_output && block + blocks == end ? call.next_held : 0;
        const dispatch::Arguments arguments = part.arguments({{"start", start},
                                                              {"blocks", blocks},
                                                              {"newest", slot},
                                                              {"known", block - oldest},
                                                              {"ring", ring_},
                                                              {"responses", responses}});
        done = launch_batch({blocks, slot, part.next_held, has_output, arguments}, std::exchange(after, {}));
        block += blocks;
    }
    if (call.frames > 0) {
        oldest_ = oldest;
    }
    return done;
}

}  // namespace clsignal::fir
