#include "tool/flow/job.hpp"

#include <algorithm>
#include <thread>

#include "clsignal/error.hpp"
#include "tool/context_choice.hpp"
#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/pump.hpp"

namespace tool {
namespace {

void copy_into(Stage& stage, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::span<std::byte> block = stage.acquire();
        const std::size_t count = std::min(block.size(), bytes.size());
        std::ranges::copy(bytes.first(count), block.begin());
        stage.commit(count);
        bytes = bytes.subspan(count);
    }
}

template <class Real>
Parts parts_in(std::span<const std::byte> bytes) {
    return std::span(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
}

bool blames_an_argument(const clsignal::Error& error) { return error.code() == clsignal::ErrorCode::invalid_argument; }

// Builds ever longer parts of the segment, and refuses the first step that the library refuses.
void refuse_wrong_step(const Plan& plan, const SegmentInput& input) {
    for (const PlannedStep& step : plan.steps()) {
        try {
            if (&plan.segments()[step.segment] == &input.segment) {
                static_cast<void>(input.chain(step.links).build({input.block_frames()}));
            }
        } catch (const clsignal::Error& error) {
            wrong_usage("{}: {}", step.text, error.what());
        }
    }
}

// The first segment has the highest rate. Its blocks can be computed apart if it has no feedback and needs no flush.
std::size_t threads_for(const Plan& plan, const Segment& segment) {
    constexpr std::size_t most_threads = 4;
    constexpr std::uint64_t fewest_samples = 1 << 22;
    const Description& input = plan.input();
    const bool is_long_file = input.likely_frames() >= fewest_samples / input.channels;
    const bool has_pieces = &segment == &plan.segments().front() && segment.tail == Tail::dropped &&
                            std::ranges::none_of(segment.links, &ChainLink::is_recursive);
    return is_long_file && has_pieces ? std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads)
                                      : 1;
}

std::unique_ptr<Stage> make_stage(const Plan& plan, const SegmentInput& input, const Consume& consume) {
    const Segment& segment = input.segment;
    if (segment.zero_phase) {
        return make_zero_phase_stage(input, consume);
    }
    std::vector<clsignal::AnyStream> pipelines;
    pipelines.push_back(build_segment(plan, input, segment.links.size()));
    const std::size_t threads = is_native(input.context) ? threads_for(plan, segment) : 1;
    if (threads == 1 || pipelines[0].history() > input.block_frames() / 8) {
        return make_ring_stage(std::move(pipelines[0]), segment, consume);
    }
    // One more block is being read, and one waits for its turn to be passed on.
    while (pipelines.size() < threads + 2) {
        pipelines.push_back(build_segment(plan, input, segment.links.size()));
    }
    return make_pieces_stage(std::move(pipelines), consume);
}

}  // namespace

// OpenCL would compile about one kernel for each link, and the native loops may use several cores.
clsignal::Context context_for(const std::string& selector, const Plan& plan) {
    if (plan.needs_opencl) {
        return clsignal::Context(selector);
    }
    std::size_t kernels = 0;
    for (const Segment& segment : plan.segments()) {
        kernels += std::max<std::size_t>(1, segment.links.size());
    }
    const std::size_t seconds = plan.input().likely_frames() ? kernels * threads_for(plan, plan.segments().front()) : 1;
    return context_for(selector, plan.input(), plan.effort(), static_cast<double>(seconds));
}

Writer writer_for(const Plan& plan, const std::string& path, const std::string& format) {
    for (const std::string& file : plan.files) {
        require_distinct(file, path);
    }
    return {path, format, plan.output(), plan.signal.mapping};
}

std::vector<SegmentInput> segment_inputs(const Plan& plan, const clsignal::Context& context) {
    std::vector<SegmentInput> inputs;
    for (const Segment& segment : plan.segments()) {
        if (inputs.empty()) {
            inputs.push_back({segment, context, sample_type_of(plan.input().encoding.format()), plan.zero_point});
        } else {
            inputs.push_back({segment, context, inputs.back().output_type()});
        }
    }
    return inputs;
}

clsignal::AnyStream build_segment(const Plan& plan, const SegmentInput& input, std::size_t links) try {
    return input.chain(links).build({input.block_frames()});
} catch (const clsignal::Error& error) {
    if (blames_an_argument(error)) {
        refuse_wrong_step(plan, input);
    }
    throw;
}

void run_plan(const Plan& plan, const clsignal::Context& context, Reader& reader, Writer& writer,
              const Watchers& watchers) {
    bool has_output = false;
    Consume consume = [&, is_double = plan.output().encoding.bits == 64](std::span<const std::byte> bytes) {
        has_output = has_output || !bytes.empty();
        writer.write(is_double ? parts_in<double>(bytes) : parts_in<float>(bytes));
        if (watchers.output) {
            watchers.output(bytes);
        }
    };
    // Each stage owns the next, so that no stage ends while the thread of an earlier stage can still call it.
    const std::vector<SegmentInput> inputs = segment_inputs(plan, context);
    std::shared_ptr<Stage> first;
    std::vector<Stage*> stages;
    for (auto input = inputs.rbegin(); input != inputs.rend(); ++input) {
        first = make_stage(plan, *input, consume);
        consume = [stage = first](std::span<const std::byte> bytes) { copy_into(*stage, bytes); };
        stages.insert(stages.begin(), first.get());
    }
    const auto commit = [&](std::span<const std::byte> block) {
        if (watchers.input) {
            watchers.input(block);
        }
        first->commit(block.size());
    };
    read_all(
        reader, [&] { return first->acquire(); }, commit);
    for (Stage* stage : stages) {
        stage->finish();
    }
    if (!has_output && reader.frames_read() > 0) {
        fail("{} has {} samples, which are too few for one spectrum", reader.name(), reader.frames_read());
    }
}

}  // namespace tool
