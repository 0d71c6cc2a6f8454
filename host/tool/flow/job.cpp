#include "tool/flow/job.hpp"

#include <algorithm>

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

}  // namespace

clsignal::Context context_for(const std::string& selector, const Plan& plan) {
    return plan.needs_opencl ? clsignal::Context(selector) : context_for(selector, plan.input(), plan.effort());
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
    Consume consume = [&, is_double = plan.output().encoding.bits == 64](std::span<const std::byte> bytes) {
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
        const Segment& segment = input->segment;
        first = segment.zero_phase
                    ? make_zero_phase_stage(*input, consume)
                    : make_ring_stage(build_segment(plan, *input, segment.links.size()), segment, consume);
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
}

}  // namespace tool
