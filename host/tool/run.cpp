// `clsignal run`.
#include <algorithm>
#include <memory>

#include "tool/commands.hpp"
#include "tool/job_command.hpp"

namespace tool {
namespace {

struct RunRequest {
    Endpoints endpoints;
    PlanOptions options;
    std::vector<std::string> steps;
    bool describe = false;
};

void run_steps(const RunRequest& request) {
    const std::string& output = request.endpoints.output;
    if (std::ranges::count(step_table(), output.substr(0, output.find(':')), &StepEntry::name) > 0) {
        wrong_usage("OUT is missing, since '{}' is a step. For a file of that name, write ./{}", output, output);
    }
    // Opening a pipe may wait for its source, so the steps' names are checked first.
    std::vector<Step> steps(request.steps.size());
    std::ranges::transform(request.steps, steps.begin(), checked_step);
    Reader reader = request.endpoints.open_input();
    Plan plan = request.options.plan_for(reader);
    for (const Step& step : steps) {
        plan_step(step, plan);
    }
    if (steps.empty()) {
        plan_step({"gain", {{main_value, "1"}}, "copy"}, plan);
    }
    if (request.describe) {
        fmt::print("{}", describe_plan(plan, context_for(request.endpoints.device, plan)));
    } else {
        run_job(plan, reader, request.endpoints);
    }
}

}  // namespace

void add_run_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("run", "Pass a recording through a chain of steps, in constant memory");
    command->footer(step_help() +
                    "\nExample: clsignal run fm.cu8 audio.wav --rate 2.4M shift:300k lowpass:100k decimate:10 fm:75k "
                    "deemphasis:75us resample:48k");
    const auto request = std::make_shared<RunRequest>();
    request->endpoints.add_both_to(*command);
    request->options.add_to(*command);
    command->add_option("STEP", request->steps, "The steps in order. With none, IN is only converted");
    command->add_flag("--describe", request->describe, "Print each step's rate, delay and kernel, and write nothing");
    command->callback([request] { run_steps(*request); });
}

}  // namespace tool
