// What the commands that run a plan of steps share.
#pragma once

#include <string>

#include "tool/endpoints.hpp"
#include "tool/flow/job.hpp"
#include "tool/steps/table.hpp"

namespace tool {

/// Adds the option --KEY, which sets that key of the step. `step` must outlive the command.
inline CLI::Option* add_key_option(CLI::App& command, Step& step, const std::string& key, const std::string& help) {
    return command.add_option_function<std::string>(
        "--" + key, [&step, key](const std::string& value) { step.values[key] = value; }, help);
}

/// Like add_key_option(), for a whole number. `option` is the name, if that is not the key.
inline CLI::Option* add_count_option(CLI::App& command, Step& step, const std::string& key, const std::string& help,
                                     const std::string& option = "") {
    const auto set = [&step, key](std::int64_t count) { step.values[key] = std::to_string(count); };
    return command.add_option_function<std::int64_t>(option.empty() ? "--" + key : option, set, help);
}

/// Adds the flag --KEY, which turns that key of the step on.
inline CLI::Option* add_key_flag(CLI::App& command, Step& step, const std::string& key, const std::string& help) {
    return command.add_flag_callback(
        "--" + key, [&step, key] { step.values[key] = "yes"; }, help);
}

/// The options of a plan that `run` and `filter` both have.
struct PlanOptions {
    std::optional<double> zero_point;
    bool full = false;

    void add_to(CLI::App& command) {
        command.add_option("--zero-point", zero_point, "Of cu8 input, if not 127.5")->check(CLI::Range(0.0, 255.0));
        command.add_flag("--full", full, "Write the tails of FIR filters after the input ends");
    }

    [[nodiscard]] Plan plan_for(const Reader& reader) const {
        if (zero_point && name_of(reader.format()) != "cu8") {
            wrong_usage("--zero-point is for cu8 input, but this is {}", name_of(reader.format()));
        }
        Plan plan(reader.description(), reader.name(), full);
        plan.zero_point = zero_point;
        return plan;
    }
};

inline void run_job(const Plan& plan, Reader& reader, const Endpoints& endpoints) {
    Writer writer = writer_for(plan, endpoints.output, endpoints.output_format);
    run_plan(plan, context_for(endpoints.device, plan), reader, writer);
    writer.commit();
}

}  // namespace tool
