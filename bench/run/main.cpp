// `clsignal-bench`: the library's own speed on one device, and its tuning.
#include "run/commands.hpp"

namespace bench {
namespace {

void define(CLI::App& app) {
    app.description("Measures and tunes clsignal on one device.");
    app.footer("Example: clsignal-bench run");
    app.require_subcommand(1);
    add_run_command(app);
    add_tuning_commands(app);
}

}  // namespace

void Request::add_to(CLI::App& command, const std::string& example) {
    std::string footer = "A problem is OPERATOR:KEY=VALUE,KEY=VALUE. The keys are\n";
    for (const clsignal::catalogue::Entry& entry : clsignal::catalogue::entries()) {
        footer += fmt::format("  {}: {}\n", entry.name, entry.keys);
    }
    command.footer(footer + "Example: clsignal-bench " + example);
    command.add_option("PROBLEM", problems, "Problems, such as fir:taps=257");
    command.add_flag("--json", json, "Print JSON");
    tool::add_device_option(command, device);
}

std::vector<std::string> Request::problems_or_standard() const {
    std::vector<std::string> standard;
    for (const clsignal::catalogue::Entry& entry : clsignal::catalogue::entries()) {
        standard.insert(standard.end(), entry.standard_problems.begin(), entry.standard_problems.end());
    }
    return problems.empty() ? standard : problems;
}

Workload prepare(const clsignal::Context& context, const std::string& text) {
    Problem problem(text);
    for (const clsignal::catalogue::Entry& entry : clsignal::catalogue::entries()) {
        if (entry.name == problem.operator_name()) {
            return entry.prepare(context, problem);
        }
    }
    tool::wrong_usage("'{}' names no operator; see clsignal-bench run --help", text);
}

tool::Json begin_report(const Request& request, const clsignal::Device& device) {
    if (!request.json) {
        fmt::print("{} ({} {})\n", device.name, device.platform, device.driver);
    }
    return {{"device", device.name},
            {"platform", device.platform},
            {"driver", device.driver},
            {"results", tool::Json::array()}};
}

}  // namespace bench

int main(int argc, char** argv) { return tool::run_command("clsignal-bench", bench::define, argc, argv); }
