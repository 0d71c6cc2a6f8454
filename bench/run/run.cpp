// `clsignal-bench run`.
#include <cmath>
#include <memory>
#include <numeric>

#include "common/measure.hpp"
#include "run/commands.hpp"

namespace bench {
namespace {

struct RunRequest : Request {
    std::size_t rounds = 11;
    bool beside_untuned = false;
    std::size_t latency_calls = 0;
};

// Of host calls one after another, in microseconds.
tool::Json latencies(const Workload& workload, std::size_t calls) {
    std::vector<double> times(calls);
    std::ranges::generate(times, [&] { return 1e6 * seconds_for(workload.on_host); });
    std::ranges::sort(times);
    return {{"mean", std::lround(std::reduce(times.begin(), times.end()) / static_cast<double>(calls))},
            {"median", std::lround(times[calls / 2])},
            {"99th percentile", std::lround(times[calls * 99 / 100])},
            {"longest", std::lround(times.back())}};
}

void run(const RunRequest& request) {
    const clsignal::Context context(request.device);
    tool::Json report = begin_report(request, context.device());
    const std::vector<std::string> problems = request.problems_or_standard();
    if (!request.json) {
        fmt::print("{:<48}{:>8}{:>8}{}  runs\n", "problem, and its input in MS/s", "device", "host",
                   request.beside_untuned ? " untuned" : "");
    }
    double log_gains = 0;
    for (const std::string& text : problems) {
        const Workload workload = prepare(context, text);
        std::vector<std::function<void()>> rivals{workload.on_device, workload.on_host};
        if (request.beside_untuned) {
            const clsignal::Context untuned(context.device(), {.tuning = {.mode = clsignal::Tuning::off}});
            rivals.push_back(prepare(untuned, text).on_device);
        }
        const std::vector<double> seconds = median_seconds(rivals, request.rounds);
        tool::Json result{{"problem", text},
                          {"description", workload.description},
                          {"samples", workload.samples},
                          {"device_seconds", seconds[0]},
                          {"host_seconds", seconds[1]}};
        if (request.beside_untuned) {
            result["untuned_seconds"] = seconds[2];
            log_gains += std::log(seconds[2] / seconds[0]);
        }
        if (request.latency_calls > 0) {
            result["host_call_microseconds"] = latencies(workload, request.latency_calls);
        }
        report["results"].push_back(result);
        std::string rates;
        for (const double each : seconds) {
            rates += fmt::format("{:>8.1f}", static_cast<double>(workload.samples) / each / 1e6);
        }
        if (!request.json) {
            fmt::print("{:<48}{}  {}\n", text, rates, plan_of(workload.choices));
        }
        if (!request.json && request.latency_calls > 0) {
            fmt::print("  microseconds a host call: {}\n", result["host_call_microseconds"].dump());
        }
        static_cast<void>(std::fflush(stdout));
    }
    if (request.json) {
        tool::print_json(report);
    } else if (request.beside_untuned) {
        fmt::print("tuned over untuned, as a geometric mean: {:.2f}\n",
                   std::exp(log_gains / static_cast<double>(problems.size())));
    }
}

}  // namespace

void add_run_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("run", "Time problems, or a standard set, on the device and from the host");
    const auto request = std::make_shared<RunRequest>();
    request->add_to(*command, "run fir:taps=1024,type=ci16,tap-type=complex");
    command->add_option("--rounds", request->rounds, "Timed rounds per problem")->check(CLI::Range(1, 1000));
    command->add_flag("--beside-untuned", request->beside_untuned, "Also time the choice by estimate");
    command->add_option("--latency", request->latency_calls, "Also give the spread of this many host calls")
        ->check(CLI::Range(1, 10'000'000));
    command->callback([request] { run(*request); });
}

}  // namespace bench
