// The one table of steps, from which `clsignal run`, its help and the single-purpose commands learn of a step.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/flow/plan.hpp"
#include "tool/steps/step.hpp"

namespace tool {

struct StepEntry {
    std::string_view name;
    std::string_view value;  ///< Such as "HZ". Empty if the step takes none, and in brackets if it is optional.
    std::string_view keys;   ///< With a space between one and the next.
    std::string_view summary;
    std::string_view operators;  ///< The library's operators that the step runs, by their names in clsignal-bench.
    void (*plan)(const Step& step, Plan& plan);
};

/// Each family of steps has a file of entries.
std::vector<StepEntry> filter_steps();
std::vector<StepEntry> rate_steps();
std::vector<StepEntry> sample_steps();
std::vector<StepEntry> spectral_steps();

const std::vector<StepEntry>& step_table();

/// Parses a step. Refuses an unknown name or key, with the nearest known one, and a value that is missing or unwanted.
Step checked_step(const std::string& text);

/// Adds the step to the plan. Refuses a step that does not suit the signal at that point.
void plan_step(const Step& step, Plan& plan);

/// Lists the steps, for --help.
std::string step_help();

// What the families share.

/// Reads a positive frequency below half the rate, and returns cycles per sample.
double cycles_in(std::string_view text, const std::string& label, const Plan& plan);
/// Reads a filter whose taps run at `up` times the signal's rate. Refuses a response that was measured at another rate.
Filter read_filter_for(const std::string& path, Plan& plan, double up = 1);
/// Like read_filter_for(), but refuses all except one set of real taps.
std::vector<double> read_real_taps_for(const std::string& path, Plan& plan, double up = 1);

}  // namespace tool
