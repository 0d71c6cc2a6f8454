// The public StepList, over the command's plan.
#include "clsignal/step_list.hpp"

#include <algorithm>
#include <cmath>

#include "clsignal/error.hpp"
#include "tool/failure.hpp"
#include "tool/steps/table.hpp"
#include "tool/text.hpp"

namespace clsignal {

// A link of the chain, and the index of the user's step that added the link.
struct StepLink {
    tool::ChainLink link;
    std::size_t step;
};

namespace {

std::string link_name(std::size_t index) { return fmt::format("link {}", index); }

tool::Description description_of(SampleType input, const StepListOptions& options) {
    if (!(options.rate_hz > 0 && std::isfinite(options.rate_hz))) {
        tool::wrong_usage("the sample rate is {} Hz, but must be above 0", options.rate_hz);
    }
    if (options.channels < 1 || options.channels > tool::max_channels) {
        tool::wrong_usage("channels is {}, but must be from 1 to {}", options.channels, tool::max_channels);
    }
    return {tool::Encoding::named(sample_name(input)).value(), options.channels, options.rate_hz};
}

// The command runs a plan's segments apart, to treat their tails differently. A stream has all of them in one chain.
std::vector<StepLink> links_of(const tool::Plan& plan) {
    std::vector<StepLink> links;
    std::vector<std::size_t> taken(plan.segments().size());
    for (std::size_t index = 0; index < plan.steps().size(); ++index) {
        const tool::PlannedStep& step = plan.steps()[index];
        const tool::Segment& segment = plan.segments()[step.segment];
        if (segment.zero_phase) {
            tool::wrong_usage("{}: a zero-phase filter needs the whole recording, so a stream cannot run it",
                              step.text);
        }
        for (std::size_t& next = taken[step.segment]; next < step.links; ++next) {
            links.push_back({segment.links[next], index});
        }
    }
    return links;
}

bool is_same_signal(const tool::Description& a, const tool::Description& b) {
    return a.encoding == b.encoding && a.channels == b.channels && a.rate_hz == b.rate_hz;
}

}  // namespace

struct StepList::Planned {
    SampleType input;
    tool::Plan plan;
    std::vector<StepLink> links{};
    std::vector<std::string> warnings{};

    [[nodiscard]] const tool::PlannedStep& step(std::size_t index) const { return plan.steps()[index]; }

    // The indices of a step's links. A decimation that has joined the filter before it has none.
    [[nodiscard]] std::vector<std::size_t> links_of_step(std::size_t index) const {
        std::vector<std::size_t> found;
        for (std::size_t link = 0; link < links.size(); ++link) {
            if (links[link].step == index) {
                found.push_back(link);
            }
        }
        return found;
    }

    // Returns the links that must be updated in a pipeline of `previous`. Refuses any other kind of difference.
    [[nodiscard]] std::vector<std::size_t> changed_links(const Planned& previous) const {
        if (!is_same_signal(plan.input(), previous.plan.input()) ||
            plan.steps().size() != previous.plan.steps().size()) {
            tool::wrong_usage("a running pipeline keeps its input and its {} steps", previous.plan.steps().size());
        }
        std::vector<std::size_t> changed;
        for (std::size_t index = 0; index < plan.steps().size(); ++index) {
            if (step(index).text == previous.step(index).text) {
                continue;
            }
            const std::vector<std::size_t> own = links_of_step(index);
            const auto can_change = [&](std::size_t link) {
                const tool::Control control = links[link].link.control;
                return control != tool::Control::fixed && control == previous.links[link].link.control;
            };
            if (own != previous.links_of_step(index) || !std::ranges::all_of(own, can_change) ||
                !is_same_signal(step(index).output, previous.step(index).output)) {
                tool::wrong_usage(
                    "'{}' cannot become '{}' in a running pipeline; only a shift's frequency, a filter's response and "
                    "a "
                    "gain's factor can change",
                    previous.step(index).text, step(index).text);
            }
            changed.insert(changed.end(), own.begin(), own.end());
        }
        return changed;
    }

    void apply(AnyStream& pipeline, std::span<const std::size_t> changed) const {
        for (const std::size_t link : changed) {
            links[link].link.update(pipeline.step(link_name(link)));
        }
    }
};

StepList::StepList(SampleType input, const std::vector<std::string>& steps, const StepListOptions& options) try {
    auto planned = std::make_shared<Planned>(Planned{input, tool::Plan(description_of(input, options), "the stream")});
    const tool::NoticeCollector notices(planned->warnings);
    planned->plan.is_live = true;
    for (const std::string& step : steps) {
        tool::plan_step(tool::checked_step(step), planned->plan);
    }
    planned->links = links_of(planned->plan);
    planned_ = std::move(planned);
} catch (const std::runtime_error& error) {
    throw Error(ErrorCode::invalid_argument, error.what());
}

AnyStream StepList::build(const Context& context, const PipelineOptions& options) const {
    AnyChain chain(context, planned_->input, {planned_->plan.input().channels});
    for (std::size_t index = 0; index < planned_->links.size(); ++index) {
        const tool::ChainLink& link = planned_->links[index].link;
        chain = link.append(chain);
        if (link.control != tool::Control::fixed) {
            chain = chain.named(link_name(index));
        }
    }
    return chain.build(options);
}

void StepList::update(AnyStream& pipeline, const StepList& previous) const try {
    const std::vector<std::size_t> changed = planned_->changed_links(*previous.planned_);
    try {
        planned_->apply(pipeline, changed);
    } catch (const Error&) {
        previous.planned_->apply(pipeline, changed);
        throw;
    }
} catch (const tool::UsageError& error) {
    throw Error(ErrorCode::invalid_argument, error.what());
}

double StepList::output_rate_hz() const { return planned_->plan.output().rate_hz.value_or(0); }

bool StepList::needs_opencl() const { return planned_->plan.needs_opencl; }

const std::vector<std::string>& StepList::warnings() const { return planned_->warnings; }

}  // namespace clsignal
