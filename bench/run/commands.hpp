// The subcommands of `clsignal-bench`, and what they share.
#pragma once

#include <string>
#include <vector>

#include "run/problem.hpp"
#include "tool/command.hpp"
#include "tool/json.hpp"

namespace bench {

using clsignal::catalogue::Workload;

struct Request {
    std::vector<std::string> problems;
    std::string device;
    bool json = false;

    /// Adds the options, and the keys of a problem to the help.
    void add_to(CLI::App& command, const std::string& example);
    /// Those that were named, or else the standard set.
    [[nodiscard]] std::vector<std::string> problems_or_standard() const;
};

Workload prepare(const clsignal::Context& context, const std::string& text);

/// The start of a JSON report. Unless the request is for JSON, it prints the device.
tool::Json begin_report(const Request& request, const clsignal::Device& device);

void add_run_command(CLI::App& app);
void add_tuning_commands(CLI::App& app);

}  // namespace bench
