// The named steps of a built pipeline.
#include <fmt/format.h>

#include <utility>

#include "api/handles.hpp"
#include "clsignal/any/chain.hpp"
#include "stream/oscillators.hpp"

namespace clsignal {

PipelineStep AnyStream::step(std::string_view name) {
    std::vector<std::string> names;
    for (const std::shared_ptr<stream::NamedStep>& step : front_end_->op()->named_steps()) {
        if (step->name == name) {
            return {detail::Access::context(front_end_->engine().shared_from_this()), step};
        }
        names.push_back(step->name);
    }
    if (names.empty()) {
        refuse("no step is named '{}', since this stream has no named steps", name);
    }
    refuse("no step is named '{}'; the names are '{}'", name, fmt::join(names, "', '"));
}

PipelineStep::PipelineStep(Context context, std::shared_ptr<stream::NamedStep> step)
    : context_(std::move(context)), step_(std::move(step)) {}

const stream::NamedStep& PipelineStep::step() const {
    if (!step_) {
        refuse("this step has been moved from");
    }
    return *step_;
}

void PipelineStep::set_taps(AnyConstSpan taps, const TapChange& change) { step().op->set_taps({&taps, 1}, change); }

void PipelineStep::set_taps(const std::vector<AnyConstSpan>& filters, const TapChange& change) {
    step().op->set_taps(filters, change);
}

void PipelineStep::set_sections(std::span<const Section> sections) { step().op->set_sections(sections); }

void PipelineStep::set_frequencies(std::span<const double> frequencies) {
    step().op->retune(stream::phase_steps_for(frequencies));
}

void PipelineStep::set_ratio(double ratio) {
    if (step().is_in_branch) {
        refuse("a ratio cannot change within a branch, since the branches must keep one rate");
    }
    step().op->set_ratio(ratio);
}

void PipelineStep::set_gain(double gain) { step().op->set_gain(gain); }

}  // namespace clsignal
