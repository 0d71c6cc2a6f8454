#include "fir/partitions.hpp"

#include <algorithm>
#include <utility>

#include "fft/options.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {

Partitions::Partitions(runtime::Engine& engine, const Problem& problem, const Partitioning& partitioning,
                       std::span<const dispatch::Stage> stages, double zero_point)
    : problem_(problem),
      partitioning_(partitioning),
      gather_(engine, stages[0], {{"zero_point", zero_point}}),
      multiply_(engine, stages[1]),
      scatter_(engine, stages[2], {{"zero_point", zero_point}}) {
    const SampleType bins = computed_type(problem.input, 2);
    const std::size_t spectrum_bytes = partitioning.pitch * format_of(bins).bytes();
    const std::size_t rows =
        partitioning.batch * std::max(problem.output_signals() * partitioning.slices, problem.input_signals());
    windows_ =
        engine.allocate(rows * 2 * partitioning.block * format_of(problem.output).bytes(), "the partitions' blocks");
    ring_ = engine.allocate(partitioning.ring() * problem.input_signals() * spectrum_bytes, "the partitions' spectra");
    sums_ = engine.allocate(rows * spectrum_bytes, "the partitions' sums");
    // The padding bins of a spectrum are multiplied like the others, so they must not hold slow denormals.
    engine.clear(*ring_, partitioning.ring() * problem.input_signals() * spectrum_bytes);
    const fft::Setup setup =
        fft::fft_setup(problem.output, bins,
                       {.shape = {2 * partitioning.block}, .batch = rows, .bins = {.distance = partitioning.pitch}});
    const dispatch::Constraints inner{.family = partitioning.family, .may_search = false};
    forward_ = std::make_unique<fft::Plan>(engine, workspace_, setup.forward, inner);
    inverse_ = std::make_unique<fft::Plan>(engine, workspace_, setup.inverse.value(), inner);
}

// A call that begins within a block transforms that block again, with the new samples added.
// A plan that takes over in mid-stream first fills its ring from the history.
runtime::CompletionPtr Partitions::launch(const stream::KernelCall& call, const runtime::Memory* responses,
                                          runtime::WaitList after) {
    const std::size_t streams = problem_.output_signals();
    const std::uint64_t current = call.position / partitioning_.block;
    const std::uint64_t end = math::ceil_div(call.position + call.frames, partitioning_.block);
    std::uint64_t block = oldest_ ? current : current - std::min<std::uint64_t>(current, partitioning_.count - 1);
    const std::uint64_t oldest = oldest_.value_or(block);
    runtime::CompletionPtr done;
    do {
        const std::size_t place = block % partitioning_.ring();
        const std::size_t blocks =
            std::min({partitioning_.batch, partitioning_.ring() - place, (block < current ? current : end) - block});
        const auto start = static_cast<std::int64_t>(block * partitioning_.block - call.position);
        stream::KernelCall part = call;
        part.next_held = block + blocks == end ? call.next_held : 0;
        const dispatch::Arguments arguments =
            part.arguments({{"start", start}, {"blocks", blocks}, {"windows", windows_}, {"filtered", windows_}});

        gather_.launch(arguments, blocks, std::exchange(after, {}));
        forward_->enqueue({.input = {windows_.get()},
                           .output = {ring_.get(), place * problem_.input_signals() * partitioning_.pitch},
                           .batch = blocks * problem_.input_signals()},
                          {});
        if (block >= current) {
            multiply_.launch({{"blocks", blocks},
                              {"newest", place},
                              {"known", block - oldest},
                              {"ring", ring_},
                              {"responses", responses},
                              {"sums", sums_}},
                             blocks);
            inverse_->enqueue({.input = {sums_.get()},
                               .output = {windows_.get()},
                               .batch = blocks * streams * partitioning_.slices,
                               .inverse = true},
                              {});
            done = scatter_.launch(arguments, std::max(blocks, part.next_held / partitioning_.block));
        }
        block += blocks;
    } while (block < end || !done);
    if (call.frames > 0) {
        oldest_ = oldest;
    }
    return done;
}

}  // namespace clsignal::fir
