// Runs a plan from a reader to a writer.
#pragma once

#include <string>

#include "clsignal/context.hpp"
#include "tool/flow/plan.hpp"
#include "tool/flow/stage.hpp"
#include "tool/recordings/reader.hpp"
#include "tool/recordings/writer.hpp"

namespace tool {

/// Opens the context that suits the plan, unless `selector` names one.
clsignal::Context context_for(const std::string& selector, const Plan& plan);

/// Opens the output. Refuses an output that would replace a file which a step has read.
Writer writer_for(const Plan& plan, const std::string& path, const std::string& format);

/// Each function, if set, sees all the samples at its end of the job.
struct Watchers {
    Consume input{};
    Consume output{};
};

/// Builds every segment, and then runs the whole recording through them. The caller then calls Writer::commit().
void run_plan(const Plan& plan, const clsignal::Context& context, Reader& reader, Writer& writer,
              const Watchers& watchers = {});

/// Returns a table of each step's rate, delay and kernels.
std::string describe_plan(const Plan& plan, const clsignal::Context& context);

/// Returns each segment with the type of its input.
std::vector<SegmentInput> segment_inputs(const Plan& plan, const clsignal::Context& context);

/// Builds the first `links` links of a segment. If the library refuses an argument, the error names the step.
clsignal::AnyStream build_segment(const Plan& plan, const SegmentInput& input, std::size_t links);

}  // namespace tool
