// The table that `clsignal run --describe` prints.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "tool/flow/job.hpp"

namespace tool {
namespace {

using Row = std::array<std::string, 5>;

Row row_for(const std::string& text, const Description& signal, const std::string& delay, const std::string& kernels) {
    return {text, signal.rate_hz ? hz_text(*signal.rate_hz) : "unknown",
            fmt::format("{} x {}", signal.channels, signal.encoding.name()), delay, kernels};
}

std::string delay_text(double frames, std::optional<double> rate_hz) {
    return rate_hz ? seconds_text(frames / *rate_hz) : fmt::format("{:.6g} samples", frames);
}

using Kernels = std::vector<std::string>;

Kernels kernels_of(const clsignal::AnyStream& stream) {
    const std::vector<clsignal::KernelChoice> choices = stream.choices();
    Kernels names(choices.size());
    std::ranges::transform(choices, names.begin(), &clsignal::KernelChoice::strategy);
    return names;
}

// The library fuses neighbouring links into one kernel, and reports only on whole pipelines.
// So a step's kernels follow from three pipelines: the one before the step, the one up to the step, and the whole.
std::string kernels_of_step(const Kernels& before, const Kernels& through, const Kernels& whole) {
    if (const auto [own, final] = std::ranges::mismatch(through, whole); own != through.end()) {
        return (final == whole.end() ? whole.back() : *final) + ", with the next step";
    }
    const auto first_new = std::ranges::mismatch(through, before).in1;
    return first_new == through.end() ? "with the step before"
                                      : fmt::format("{}", fmt::join(first_new, through.end(), " + "));
}

std::string aligned(const std::vector<Row>& rows) {
    std::array<std::size_t, std::tuple_size_v<Row>> widths{};
    for (const Row& row : rows) {
        std::ranges::transform(row, widths, widths.begin(),
                               [](const std::string& cell, std::size_t width) { return std::max(width, cell.size()); });
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += fmt::format("{:<{}}", row.at(column), widths.at(column) + 2);
        }
        text.resize(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

void add_rows(const Plan& plan, const SegmentInput& input, std::vector<Row>& rows, double& total_seconds) {
    const Segment& segment = input.segment;
    const Kernels whole =
        kernels_of(segment.zero_phase ? make_one_pass(input, false) : build_segment(plan, input, segment.links.size()));
    Kernels before;
    double delay_before = 0;
    for (const PlannedStep& step : plan.steps()) {
        if (&plan.segments()[step.segment] != &segment) {
            continue;
        }
        if (segment.zero_phase) {
            rows.push_back(row_for(step.text, step.output, delay_text(0, segment.rate_hz),
                                   kernels_of_step({}, whole, whole) + ", forwards and backwards"));
            continue;
        }
        const clsignal::AnyStream part = build_segment(plan, input, step.links);
        const double delay = segment.duration ? 0 : part.delay() - delay_before;
        rows.push_back(row_for(step.text, step.output, delay_text(delay, segment.rate_hz),
                               kernels_of_step(before, kernels_of(part), whole)));
        before = kernels_of(part);
        delay_before = part.delay();
        total_seconds += delay / segment.rate_hz.value_or(1);
    }
}

}  // namespace

std::string describe_plan(const Plan& plan, const clsignal::Context& context) {
    std::vector<Row> rows{{"step", "rate", "samples", "delay", "kernel"}, row_for("input", plan.input(), "", "")};
    double total_seconds = 0;
    for (const SegmentInput& input : segment_inputs(plan, context)) {
        add_rows(plan, input, rows, total_seconds);
    }
    rows.push_back(row_for("output", plan.output(), plan.input().rate_hz ? seconds_text(total_seconds) : "", ""));
    const std::optional<double> centre_hz = plan.output().centre_hz;
    return aligned(rows) + (centre_hz ? fmt::format("centre: {}\n", hz_text(*centre_hz)) : "") +
           fmt::format("device: {}\n", context.device().name);
}

}  // namespace tool
