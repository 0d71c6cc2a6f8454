// The launches and the work-groups that a discrete card gets, counted by the test driver.
#include <map>

#include "card/log.hpp"
#include "fft/harness.hpp"
#include "fir/harness.hpp"
#include "run/problem.hpp"
#include "support/workspace.hpp"

namespace clsignal::test::card {
namespace {

catalogue::Workload workload_for(const Context& context, const std::string& text) {
    bench::Problem problem(text);
    const std::vector<catalogue::Entry> entries = catalogue::entries();
    return std::ranges::find(entries, problem.operator_name(), &catalogue::Entry::name)->prepare(context, problem);
}

// The groups of each kernel's largest launch. A smaller launch takes a few frames that an earlier call began.
std::map<std::string, std::size_t> groups_of_kernels(const Log& log) {
    std::map<std::string, std::size_t> groups;
    for (const Call& launch : log.of(Action::launch)) {
        CHECK_MESSAGE(launch.items >= 32, launch.kernel);
        groups[launch.kernel] = std::max(groups[launch.kernel], launch.groups);
    }
    return groups;
}

TEST_CASE("card: the standard set has no fallback, fills the card, and borrows no host memory" * tag::on_card) {
    const Context context = open_card();
    for (const catalogue::Entry& entry : catalogue::entries()) {
        // The PDSCH's workload checks that its slot is received.
        const DryRun dry(entry.name != "pdsch");
        for (const std::string& problem : entry.standard_problems) {
            CAPTURE(problem);
            const catalogue::Workload workload = workload_for(context, problem);
            check_no_fallback(workload.choices);
            CHECK(std::ranges::count(workload.choices, KernelFamily::group, &KernelChoice::family) ==
                  std::ssize(workload.choices));
            CHECK(Log(workload.on_host).count(Action::borrow) == 0);

            const bool is_long = workload.samples >= (1 << 22) - (1 << 16);
            for (const auto& kernel : groups_of_kernels(Log(workload.on_device))) {
                CHECK_MESSAGE(kernel.second >= (is_long ? context.device().compute_units : 1), kernel.first);
            }
        }
    }
}

TEST_CASE("card: fused operators take few launches, and a call is flushed once" * tag::on_card) {
    const DryRun dry;
    const Context context = open_card();
    const std::vector<std::pair<std::string, std::size_t>> expected{{"fft:size=3000", 1},
                                                                    {"fft:size=8192", 1},
                                                                    {"fft:size=16384,type=f32", 1},
                                                                    {"fft:size=2097152", 2},
                                                                    {"fir:taps=3000", 1},
                                                                    {"fir:taps=480000,block=256", 2},
                                                                    {"fir:taps=20000,method=partitioned", 2},
                                                                    {"channelize:channels=64,decimate=32", 1},
                                                                    {"channelize:channels=1024,layout=planar", 1},
                                                                    {"welch:size=1024,hop=1024,detrend=constant", 2}};
    for (const auto& problem : expected) {
        CAPTURE(problem.first);
        const catalogue::Workload workload = workload_for(context, problem.first);
        check_no_fallback(workload.choices);
        for (int call = 0; call < 3; ++call) {
            const Log log(workload.on_device);
            CHECK(log.count(Action::launch) == problem.second);
            CHECK(log.count(Action::flush) == 1);
        }
    }
}

TEST_CASE("card: short averages are made side by side, and NR's receiver fills the card" * tag::on_card) {
    const DryRun dry;
    const Context context = open_card();
    Welch<cf32> welch(context, {.size = 64, .hop = 64, .averages = 4});
    const Buffer<cf32> samples = context.allocate<cf32>(1 << 20);
    const Buffer<float> spectra = context.allocate<float>(welch.output_size(samples.size()));
    CHECK(groups_of_kernels(Log([&] { welch.enqueue(samples, spectra); })).at("average") >= 4096);

    const nr::Carrier carrier{.spacing_khz = 30, .resource_blocks = 273, .fft_size = 4096};
    nr::PdschReceiver receiver(context, carrier, {.mcs = nr::mcs(20)});
    const std::vector<cf32> slot(carrier.samples_in(14));
    std::vector<std::uint8_t> payload(receiver.format().payload_bits / 8);
    const Log received([&] { receiver.receive(slot, payload, {}); });
    CHECK(groups_of_kernels(received).at("estimate_channel") == 273);
    CHECK(groups_of_kernels(received).at("equalise") >= 273);
    CHECK(received.count(Action::borrow) == 0);
}

TEST_CASE("card: cell search takes a recording in few transfers, and has a group for each stretch" * tag::on_card) {
    const Context context = open_card();
    nr::CellSearch search(context, {.sample_rate_hz = 7.68e6, .spacing_khz = 30});
    const std::vector<cf32> samples = noise<cf32>(250'000, 1);
    const Log log([&] {
        search.process(samples);
        search.finish();
    });
    CHECK(log.transfers() <= 8);
    CHECK(log.of(Action::launch).back().kernel == "find_peaks");
    CHECK(log.of(Action::launch).back().groups >= 768);
}

TEST_CASE("card: a kernel with a lower limit costs one refused build, and the result is right" * tag::on_card) {
    const Workspace workspace;
    const ScopedVariable folder("CLSIGNAL_TUNING_DIR", workspace.path("tuning").string());
    state().heavy_kernel_limit = 64;
    std::size_t refusals = 0;
    const auto count = [&](std::string_view message) {
        refusals += message.starts_with("tuning: dropping overlap-save/group") ? 1U : 0U;
    };
    const Context context("gpu", {.tuning = {.mode = Tuning::again, .seconds = 1e-3}, .log = count});
    Fir<float> fir(context, std::vector<float>(300, 1), {.method = FirMethod::overlap_save, .block_size = 1 << 16});
    std::vector<float> output(1 << 16);
    fir.process(std::vector<float>(output.size(), 1), output);
    state().heavy_kernel_limit = 0;
    CHECK(refusals == 1);
    CHECK(fir.choices().front().strategy == "overlap-save/group");
    CHECK(output.back() == doctest::Approx(300));
}

TEST_CASE("card: the largest partitions build, and are right" * tag::on_card) {
    check_stream(open_device(),
                 {fir_problem(SampleType::cf32, 4200, false), "partitioned/group", {{"partition", 2048}}, 5000});
}

TEST_CASE("card: the largest transforms of one kernel, and two passes of long columns, are right" * tag::on_card) {
    const std::vector<FftCase> cases{{SampleType::cf32, {8192}},
                                     {SampleType::cf32, {3000}},
                                     {SampleType::f32, {16384}},
                                     {SampleType::cf64, {4096}},
                                     {SampleType::cf32, {2048, 5}}};
    const Context context = open_device();
    for_sample({cases.size()}, [&](std::size_t i) { check_fft(context, cases[i]); });
}

}  // namespace
}  // namespace clsignal::test::card
