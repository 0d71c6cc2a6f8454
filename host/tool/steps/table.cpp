#include "tool/steps/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "clsignal/error.hpp"
#include "tool/failure.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

std::vector<std::string_view> keys_of(const StepEntry& entry) {
    std::vector<std::string_view> keys;
    split_cells(entry.keys, ' ', keys);
    return keys;
}

std::string usage_of(const StepEntry& entry) {
    const bool is_optional = entry.value.starts_with('[');
    return fmt::format("{}{}{}", entry.name,
                       entry.value.empty() ? ""
                       : is_optional       ? "[:"
                                           : ":",
                       entry.value.substr(is_optional ? 1 : 0));
}

const StepEntry& entry_named(const std::string& name) {
    std::vector<std::string_view> names;
    for (const StepEntry& entry : step_table()) {
        if (entry.name == name) {
            return entry;
        }
        names.push_back(entry.name);
    }
    wrong_usage("there is no step '{}'; the nearest is '{}', and clsignal run --help lists all", shown(name),
                nearest_name(name, names));
}

}  // namespace

const std::vector<StepEntry>& step_table() {
    static const std::vector<StepEntry> table = [] {
        std::vector<StepEntry> all;
        for (const auto family : {filter_steps, rate_steps, sample_steps, spectral_steps}) {
            std::ranges::copy(family(), std::back_inserter(all));
        }
        return all;
    }();
    return table;
}

Step checked_step(const std::string& text) {
    Step step = Step::parse(text);
    const StepEntry& entry = entry_named(step.name);
    const std::vector<std::string_view> keys = keys_of(entry);
    for (const auto& [key, value] : step.values) {
        if (!key.empty() && std::ranges::find(keys, key) == keys.end()) {
            wrong_usage("the step '{}' has no key '{}'{}", text, key,
                        keys.empty() ? "" : fmt::format("; the nearest is '{}'", nearest_name(key, keys)));
        }
    }
    if (!entry.value.starts_with('[') && step.has(main_value) == entry.value.empty()) {
        wrong_usage("the step '{}' must be written as {}", text, usage_of(entry));
    }
    return step;
}

void plan_step(const Step& step, Plan& plan) try {
    entry_named(step.name).plan(step, plan);
    plan.finish_step(step.text);
} catch (const clsignal::Error& error) {
    const std::optional<double> rate_hz = plan.output().rate_hz;
    wrong_usage("{}: {}{}", step.text, error.what(),
                rate_hz ? fmt::format(" (one cycle per sample is {} Hz)", *rate_hz) : "");
}

std::string step_help() {
    std::string help = "Steps, each written as NAME[:VALUE][,KEY=VALUE...]:\n";
    for (const StepEntry& entry : step_table()) {
        help += fmt::format("  {:<20}{}\n", usage_of(entry), entry.summary);
        if (!entry.keys.empty()) {
            help += fmt::format("  {:<20}  keys: {}\n", "", fmt::join(keys_of(entry), ", "));
        }
    }
    return help;
}

}  // namespace tool
