// `clsignal selftest`.
#include <sys/utsname.h>

#include <map>
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/command.hpp"
#include "tool/commands.hpp"

namespace tool {
namespace {

void print_setting(const clsignal::Device& device) {
    utsname system{};
    uname(&system);
    fmt::print("clsignal {} on {} {} {}\n{}\n   {}\n", CLSIGNAL_VERSION, system.sysname, system.release, system.machine,
               device.name, details_of(device));
    for (const char* name : {"CLSIGNAL_DEVICE", "CLSIGNAL_KERNELS", "CLSIGNAL_BINARY_CACHE"}) {
        if (const char* value = std::getenv(name)) {
            fmt::print("{}={}\n", name, value);
        }
    }
}

void run_selftest(const std::string& selector, const std::string& only) {
    using clsignal::Verdict;
    const clsignal::Context context(selector);
    print_setting(context.device());
    std::string problem;
    std::map<Verdict, std::size_t> counts;
    double seconds = 0;
    // Each check is named before it runs, so that the report shows where a driver crashed.
    const auto starting = [&](const clsignal::SelfTestResult& check) {
        if (check.problem != std::exchange(problem, check.problem)) {
            fmt::print("\n{}\n", problem);
        }
        fmt::print("  {:<84}", check.strategy);
        static_cast<void>(std::fflush(stdout));
    };
    const auto finished = [&](const clsignal::SelfTestResult& check) {
        ++counts[check.verdict];
        seconds += check.seconds;
        if (check.verdict == Verdict::skipped) {
            fmt::print(" skipped\n");
        } else {
            fmt::print(" {:<7}{:>8.1e}{:>6.1f} s\n", check.verdict == Verdict::passed ? "ok" : "FAILED", check.error,
                       check.seconds);
        }
        if (!check.detail.empty()) {
            fmt::print("    {}\n", check.detail);
        }
    };
    clsignal::self_test(context, {only, starting, finished});
    fmt::print("\n{} passed, {} failed and {} skipped in {:.0f} s\n", counts[Verdict::passed], counts[Verdict::failed],
               counts[Verdict::skipped], seconds);
    if (counts[Verdict::failed] > 0 || counts[Verdict::passed] == 0) {
        fail("the self-test {} on {}", counts[Verdict::failed] > 0 ? "failed" : "found nothing to run",
             context.device().name);
    }
}

}  // namespace

void add_selftest_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("selftest", "Check every kernel on a device against known answers");
    command->footer("Example: clsignal selftest --device gpu > report.txt");
    const auto selector = std::make_shared<std::string>();
    add_device_option(*command, *selector);
    const auto only = std::make_shared<std::string>();
    command->add_option("--only", *only, "Only the problems that hold this text, such as fir")->type_name("TEXT");
    command->callback([selector, only] { run_selftest(*selector, *only); });
}

}  // namespace tool
