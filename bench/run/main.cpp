// `clsignal-bench`: the library's own speed on one device.
#include <memory>

#include "common/measure.hpp"
#include "run/problem.hpp"
#include "tool/command.hpp"
#include "tool/json.hpp"

namespace bench {
namespace {

struct Request {
    std::vector<std::string> problems;
    std::string device;
    std::size_t rounds = 11;
    bool json = false;
};

std::vector<Operator> operators() { return {fir_operator(), fft_operator()}; }

Workload prepare(const clsignal::Context& context, const std::string& text) {
    Problem problem(text);
    for (const Operator& op : operators()) {
        if (op.name == problem.operator_name()) {
            return op.prepare(context, problem);
        }
    }
    tool::wrong_usage("'{}' names no operator; see clsignal-bench run --help", text);
}

void run(Request request) {
    if (request.problems.empty()) {
        for (const Operator& op : operators()) {
            request.problems.insert(request.problems.end(), op.standard_problems.begin(), op.standard_problems.end());
        }
    }
    const clsignal::Context context(request.device);
    const clsignal::Device& device = context.device();
    tool::Json report{{"device", device.name}, {"platform", device.platform}, {"driver", device.driver}};
    if (!request.json) {
        fmt::print("{} ({} {}), input samples in MS/s\n{:<40}{:>8}{:>8}  runs\n", device.name, device.platform,
                   device.driver, "problem", "device", "host");
    }
    for (const std::string& text : request.problems) {
        const Workload workload = prepare(context, text);
        const std::vector<double> seconds = median_seconds({workload.on_device, workload.on_host}, request.rounds);
        const auto samples = static_cast<double>(workload.samples);
        report["results"].push_back({{"problem", text},
                                     {"description", workload.description},
                                     {"samples", workload.samples},
                                     {"device_seconds", seconds[0]},
                                     {"host_seconds", seconds[1]}});
        if (!request.json) {
            fmt::print("{:<40}{:>8.1f}{:>8.1f}  {}\n", text, samples / seconds[0] / 1e6, samples / seconds[1] / 1e6,
                       plan_of(workload.description));
        }
    }
    if (request.json) {
        tool::print_json(report);
    }
}

void define(CLI::App& app) {
    app.description("Measures clsignal on one device.");
    app.footer("Example: clsignal-bench run");
    app.require_subcommand(1);
    CLI::App* command = app.add_subcommand("run", "Time problems on device buffers and on host memory");
    std::string footer = "A problem is OPERATOR:KEY=VALUE,KEY=VALUE. The keys are\n";
    for (const Operator& op : operators()) {
        footer += fmt::format("  {}: {}\n", op.name, op.keys);
    }
    command->footer(footer + "Example: clsignal-bench run fir:taps=1024,type=ci16,tap-type=complex");
    const auto request = std::make_shared<Request>();
    command->add_option("PROBLEM", request->problems, "A standard set by default");
    command->add_option("--rounds", request->rounds, "Timed rounds per problem")->check(CLI::Range(1, 1000));
    command->add_flag("--json", request->json, "Print JSON");
    tool::add_device_option(*command, request->device);
    command->callback([request] { run(*request); });
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return tool::run_command("clsignal-bench", bench::define, argc, argv); }
