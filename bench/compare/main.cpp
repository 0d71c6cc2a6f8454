// clsignal-compare: the library beside its peers, by the method in docs/performance.md.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <optional>
#include <thread>

#include "compare/latency.hpp"
#include "compare/report.hpp"
#include "compare/suites.hpp"
#include "tool/command.hpp"
#include "tool/plot/canvas.hpp"

namespace {

struct Request {
    std::vector<std::string> suites;
    std::vector<std::size_t> sizes;
    std::vector<std::string> rows;
    std::vector<std::string> peers;
    std::string device;
    std::string plot;
    std::string call_plot;
    std::optional<double> planning_seconds;
    std::string cufft_file;
    std::optional<std::size_t> samples;
    std::size_t rounds = 11;
    bool json = false;
};

// Keeps the library, which is the first rival, and the rivals that `peers` names in any letter case.
// A name also keeps that peer's variants, such as "cuFFT, unfused". The library's call on host spans always stays.
void keep_only(const std::vector<std::string>& peers, std::vector<compare::Rival>& rivals) {
    const auto is_named = [&peers](const compare::Rival& rival) {
        const std::string peer = CLI::ignore_case(rival.name.substr(0, rival.name.find(',')));
        return std::ranges::any_of(peers, [&peer](const std::string& name) { return CLI::ignore_case(name) == peer; });
    };
    const auto is_unwanted = [&](const compare::Rival& rival) {
        return !is_named(rival) && rival.name != "clsignal, host spans";
    };
    if (!peers.empty()) {
        rivals.erase(std::remove_if(rivals.begin() + 1, rivals.end(), is_unwanted), rivals.end());
    }
}

// A GPU's last-level cache would hold 2^22 samples, so a GPU gets as many as its memory has room for, up to 2^25.
// All the rivals of a row hold their buffers at once.
std::size_t usual_samples(const clsignal::Device& device) {
    constexpr std::size_t on_cpu = 1 << 22;
    constexpr std::size_t bytes_per_sample = 384;
    const std::size_t affordable = std::bit_floor(device.memory_bytes / bytes_per_sample);
    return device.kind == clsignal::DeviceKind::gpu ? std::clamp<std::size_t>(affordable, on_cpu, 1 << 25) : on_cpu;
}

// Returns cuFFT's version, or the reason why the rows will lack cuFFT.
std::string open_cuda(std::optional<compare::Cuda>& cuda, const clsignal::Device& device,
                      const std::string& cufft_file) {
    try {
        return cuda.emplace(device.name, cufft_file).version();
    } catch (const std::runtime_error& error) {
        cuda.reset();
        return fmt::format("No cuFFT: {}", error.what());
    }
}

void run(const Request& request, const std::vector<compare::Suite>& suites) {
    for (const std::string& path : {request.plot, request.call_plot}) {
        if (!path.empty()) {
            const tool::Canvas refuses_a_bad_path_now(path, 1, 1);
        }
    }
    const clsignal::Context context(request.device);
    const clsignal::Device& device = context.device();
    std::optional<compare::RawDevice> raw;
    const auto open_raw = [&]() -> const compare::RawDevice& { return raw ? *raw : raw.emplace(device); };
    const bool is_opencl_cpu = device.kind == clsignal::DeviceKind::cpu && device.name != "native";
    const std::size_t threads =
        is_opencl_cpu ? device.compute_units : std::max(1U, std::thread::hardware_concurrency());
    std::FILE* progress = request.json ? stderr : stdout;
    std::optional<compare::Cuda> cuda;
    const std::string cufft = open_cuda(cuda, device, request.cufft_file);
    const std::size_t samples = request.samples.value_or(usual_samples(device));
    fmt::print(progress, "{} ({}, {} {}), {} samples in a long call, up to {} threads for the peers.\n{}.\n",
               device.name, compare::kind_of(device), device.platform, device.driver, samples, threads, cufft);
    fmt::print(progress, "Ratios are clsignal's speed over the rival's{}.\n",
               device.shares_host_memory ? "" : ", with both on the device or both on host spans");
    static_cast<void>(std::fflush(progress));
    std::vector<compare::Row> rows;
    const auto hold = [&](compare::Contest contest) {
        keep_only(request.peers, contest.rivals);
        rows.push_back(compare::hold(contest, request.rounds));
        rows.back().has_transfers = !device.shares_host_memory;
        fmt::print(progress, "{}", compare::row_text(rows.back()));
        static_cast<void>(std::fflush(progress));
    };
    const compare::Arena arena{
        context, open_raw, samples, threads, hold, request.rows, request.planning_seconds, cuda ? &*cuda : nullptr};
    for (const compare::Suite& suite : suites) {
        if (request.suites.empty() || std::ranges::count(request.suites, suite.name) > 0) {
            for (const std::size_t size : request.sizes.empty() ? suite.sizes : request.sizes) {
                suite.row(arena, size);
            }
        }
    }
    if (rows.empty()) {
        tool::fail("--rows names no row of these suites at these sizes");
    }
    if (request.json) {
        compare::print_json(device, cufft, rows);
    } else {
        fmt::print("\n{}", compare::means_text(rows));
    }
    if (!request.plot.empty()) {
        compare::draw_chart(request.plot, device, rows);
    }
    if (!request.call_plot.empty()) {
        compare::draw_call_chart(request.call_plot, device, rows);
    }
    if (std::ranges::any_of(rows, [](const compare::Row& row) { return row.scores.front().seconds == 0; })) {
        tool::fail("clsignal itself failed or was wrong in a row");
    }
}

void define(CLI::App& app) {
    app.description("Times clsignal beside other libraries, after checking every result.");
    app.footer("Example: clsignal-compare fir-long --sizes 256,1024");
    std::vector<compare::Suite> suites = compare::fir_suites();
    for (const auto subject :
         {compare::iir_suites, compare::fft_suites, compare::cosine_suites, compare::multirate_suites,
          compare::any_ratio_suites, compare::cross_spectra_suites, compare::interleaved_suites}) {
        std::ranges::copy(subject(), std::back_inserter(suites));
    }
    suites.insert(suites.end(), {compare::welch_suite(), compare::ldpc_suite()});
    std::ranges::copy(compare::call_suites(), std::back_inserter(suites));
    std::vector<std::string> names(suites.size());
    std::ranges::transform(suites, names.begin(), &compare::Suite::name);

    const auto request = std::make_shared<Request>();
    app.add_option("SUITE", request->suites, "The suites to run; all by default")->check(CLI::IsMember(names));
    app.add_option("--sizes", request->sizes,
                   "Sizes in place of each suite's own; call lengths for calls and calls-other")
        ->delimiter(',')
        ->check(CLI::Range(2, 1 << 24));
    app.add_option("--rows", request->rows,
                   "Rows of calls, such as fft,batch,fir-33, or of calls-other, such as cf64,f32-fft,f64-batch-64")
        ->delimiter(',');
    app.add_option("--peers", request->peers, "The only rivals to run, such as IPP,FFTW")->delimiter(',');
    app.add_option("--planning", request->planning_seconds,
                   "FFTW's seconds to plan a transform row; by default 1 in calls and calls-other, and else unlimited")
        ->check(CLI::Range(0.0, 3600.0));
    app.add_option("--samples", request->samples,
                   "Samples per call, except in calls and calls-other; 2^22, or up to 2^25 on a GPU")
        ->check(CLI::Range(1 << 12, 1 << 28));
    app.add_option("--rounds", request->rounds, "Timed rounds per row")->check(CLI::Range(1, 1000));
    app.add_option("--cufft", request->cufft_file, "cuFFT's shared library, if the system does not find it")
        ->type_name("FILE");
    app.add_flag("--json", request->json, "Print JSON");
    app.add_option("--plot", request->plot, "Draw the ratios as PNG or SVG")->type_name("FILE");
    app.add_option("--plot-calls", request->call_plot, "Draw speed against call length as PNG or SVG")
        ->type_name("FILE");
    tool::add_device_option(app, request->device);
    compare::add_latency_command(app);
    app.callback([&app, request, suites] {
        if (app.get_subcommands().empty()) {
            run(*request, suites);
        }
    });
}

}  // namespace

int main(int argc, char** argv) {
    // Idle OpenMP threads would spin and take the cores from OpenCL. OpenMP reads its policy before main() begins.
    if (std::getenv("OMP_WAIT_POLICY") == nullptr && setenv("OMP_WAIT_POLICY", "passive", 1) == 0) {
        execvp(argv[0], argv);
        std::perror("clsignal-compare: cannot restart itself with OMP_WAIT_POLICY=passive");
        return 1;
    }
    return tool::run_command("clsignal-compare", define, argc, argv);
}
