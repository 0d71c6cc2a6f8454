// `clsignal-bench tune` and `show`.
#include <algorithm>
#include <memory>
#include <set>

#include "run/commands.hpp"
#include "tool/progress.hpp"

namespace bench {
namespace {

struct TuneRequest : Request {
    std::optional<double> budget_seconds;
    bool again = false;
};

struct OutOfTime {};

void add_record(const Request& request, const clsignal::TuningRecord& record, tool::Json& report) {
    if (record.fault.empty()) {
        report["results"].push_back({{"problem", record.problem},
                                     {"choice", record.choice},
                                     {"gain", record.gain},
                                     {"verified", record.verified},
                                     {"file", record.file}});
    } else {
        report["skipped"].push_back({{"file", record.file}, {"fault", record.fault}});
    }
    if (!request.json && record.fault.empty()) {
        fmt::print("{:5.2f}x  {}{}\n        {}\n", record.gain, record.problem,
                   record.verified ? "" : " (from another driver; to be verified on first use)", record.choice);
    } else if (!request.json) {
        fmt::print("skipped {}: {}\n", record.file, record.fault);
    }
    static_cast<void>(std::fflush(stdout));
}

// Each problem has an equal share of the time that is left.
void tune(const TuneRequest& request) {
    const std::vector<std::string> problems = request.problems_or_standard();
    const auto count = static_cast<double>(problems.size());
    const double budget = request.budget_seconds.value_or(clsignal::TuningOptions{}.seconds * count);
    const clsignal::Device device = clsignal::Context(request.device).device();
    tool::Json report = begin_report(request, device);
    tool::ProgressBar bar;
    std::size_t done = 0;
    bool searched = false;
    const auto progress = [&](const clsignal::TuningProgress& now) {
        searched = true;
        bar.clear();
        if (now.result && !now.result->fault.empty()) {
            tool::fail("{}: {}", problems[done], now.result->fault);
        }
        if (now.result) {
            add_record(request, *now.result, report);
        } else if (now.tried == 0 && done > 0 && bar.seconds() > budget) {
            throw OutOfTime{};
        } else {
            bar.show((static_cast<double>(done) + now.fraction) / count, problems[done] + "  " + now.candidate);
        }
    };
    try {
        for (; done < problems.size(); ++done) {
            const double share = std::max(1e-3, budget - bar.seconds()) / (count - static_cast<double>(done));
            const clsignal::Tuning mode = request.again ? clsignal::Tuning::again : clsignal::Tuning::missing;
            searched = false;
            prepare(clsignal::Context(device, {.tuning = {mode, share, progress}}), problems[done]);
            if (!searched) {
                fmt::print(
                    stderr,
                    "{} is left as it is: it has a record or nothing to tune, or another search holds the device\n",
                    problems[done]);
            }
        }
    } catch (const OutOfTime&) {
        fmt::print(stderr, "the budget is spent with {} of {} problems left; run this again to go on\n",
                   problems.size() - done, problems.size());
    }
    if (request.json) {
        tool::print_json(report);
    }
}

void show(const Request& request) {
    const clsignal::Context context(request.device, {.tuning = {.mode = clsignal::Tuning::stored}});
    tool::Json report = begin_report(request, context.device());
    std::set<std::string> records_in_use;
    for (const std::string& text : request.problems) {
        for (const clsignal::KernelChoice& choice : prepare(context, text).choices) {
            records_in_use.insert({choice.problem, choice.tuned_for});
        }
    }
    for (const clsignal::TuningRecord& record : clsignal::tuning_records(context)) {
        if (request.problems.empty() || (record.fault.empty() && records_in_use.contains(record.problem))) {
            add_record(request, record, report);
        }
    }
    if (request.json) {
        tool::print_json(report);
    } else if (report["results"].empty()) {
        fmt::print("nothing is stored; clsignal-bench tune makes records\n");
    }
}

}  // namespace

void add_tuning_commands(CLI::App& app) {
    CLI::App* command =
        app.add_subcommand("tune", "Find and store the fastest kernels for problems, or a standard set");
    const auto request = std::make_shared<TuneRequest>();
    request->add_to(*command, "tune fft:size=4096 fir:taps=257,block=65536 --budget 60");
    command->add_option("--budget", request->budget_seconds, "Seconds in all; 20 for each problem by default")
        ->check(CLI::Range(0.001, 1e7));
    command->add_flag("--again", request->again, "Also search problems that have a record");
    command->callback([request] { tune(*request); });

    command = app.add_subcommand("show", "Print the stored records, or those that serve the problems, and their gains");
    const auto shown = std::make_shared<Request>();
    shown->add_to(*command, "show --json");
    command->callback([shown] { show(*shown); });
}

}  // namespace bench
