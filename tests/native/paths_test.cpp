// One stream on an ordinary context, whose calls change between the native path and the device.
// The other streams that change path at random are with their operators' tests, and use open_mixed().
#include <atomic>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "dispatch/paths.hpp"
#include "fir/harness.hpp"
#include "runtime/access.hpp"
#include "support/device_facts.hpp"
#include "support/streams.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

// The crossover that an operator's description gives.
std::size_t crossover_in(const std::string& description) {
    const std::string before = "host calls of up to ";
    REQUIRE_MESSAGE(contains(description, before), description);
    return std::stoul(description.substr(description.find(before) + before.size()));
}

TEST_CASE("paths: a host call goes to the device only above the crossover") {
    const Context context;
    const runtime::Engine& engine = *detail::Access::engine(context);
    Fir<cf32> fir(context, noise<float>(33, 1));
    const std::size_t crossover = crossover_in(fir.describe());
    CHECK(crossover >= 4096);
    const std::size_t buffers = engine.buffers_made();
    run_whole(fir, noise<cf32>(crossover, 2));
    CHECK(engine.buffers_made() == buffers);
    run_whole(fir, noise<cf32>(crossover + 1, 2));
    CHECK(engine.buffers_made() > buffers);
    CHECK_FALSE(
        contains(Fir<cf32>(Context("", {.kernels = KernelFamily::lanes}), noise<float>(33, 1)).describe(), "native"));
}

TEST_CASE("paths: the estimate gives short calls to the host on every device, and more of them for less work") {
    for (const runtime::DeviceFacts& facts : foreign_devices()) {
        CAPTURE(facts.device.name);
        const dispatch::CallUnit frame{"frames", 16};
        const std::size_t light = dispatch::estimated_crossover(2, frame, facts);
        CHECK(light >= 16384);
        CHECK(light <= 1 << 20);
        CHECK(dispatch::estimated_crossover(200, frame, facts) < light);
        CHECK(dispatch::estimated_crossover(1e8, {"transforms", 1 << 26}, facts) == 0);
    }
}

TEST_CASE("paths: the measured crossover is where the two times cross") {
    const auto timed = [](double fixed, double per_unit) {
        return dispatch::TimedCandidate{
            .time_host_call = [=](std::size_t units) { return fixed + per_unit * static_cast<double>(units); }};
    };
    CHECK(dispatch::measured_crossover(timed(6001, 1), timed(0, 3), {"frames", 16}) == 3000);
    CHECK(dispatch::measured_crossover(timed(1, 1), timed(0, 3), {"frames", 16}) == 0);
    CHECK(dispatch::measured_crossover(timed(6001, 3), timed(0, 3), {"frames", 16}) == 1 << 20);
}

TEST_CASE("paths: the tuner stores the crossover, and a record without one leaves the estimate") {
    const Workspace workspace;
    const ScopedVariable folder("CLSIGNAL_TUNING_DIR", workspace.path("records").string());
    const auto describe = [](Tuning mode) {
        return Fir<cf32>(Context("", {.tuning = {mode, 0.01}}), noise<float>(33, 1), {.block_size = 4096}).describe();
    };
    const std::size_t estimate = crossover_in(describe(Tuning::off));
    const std::size_t tuned = crossover_in(describe(Tuning::missing));
    const std::string file = tuning_records(Context()).at(0).file;
    nlohmann::json record = nlohmann::json::parse(std::ifstream(file));
    CHECK(record.at("format") == 1);
    CHECK(record.at("crossover") == tuned);

    record["crossover"] = 1234;
    std::ofstream(file) << record;
    CHECK(contains(describe(Tuning::stored), "up to 1234 frames"));
    record.erase("crossover");
    std::ofstream(file) << record;
    const std::string without = describe(Tuning::stored);
    CHECK(crossover_in(without) == estimate);
    CHECK_MESSAGE(contains(without, "tun"), without);
}

TEST_CASE("paths: a short call does not wait for a build on another thread" * tag::tsan) {
    std::promise<void> building;
    std::promise<void> called;
    std::atomic<bool> is_armed = false;
    // The log's callback holds the other thread just after its build, within the constructor.
    const Context context("", {.log = [&](std::string_view /*text*/) {
                              if (is_armed.exchange(false)) {
                                  building.set_value();
                                  called.get_future().wait();
                              }
                          }});
    Fir<float> fir(context, {1, 10});
    is_armed = true;
    const std::jthread other([&] { Fft<cf32>(context, {.shape = {64}}); });
    building.get_future().wait();
    CHECK(run_whole(fir, {1, 2}) == Signal{1, 12, 20});
    called.set_value();
}

TEST_CASE("paths: new taps, fades and retuning hold across changes of path" * tag::asan) {
    const std::vector<float> taps = noise<float>(300, 1);
    const auto run = [&](const Context& context) {
        Fir<float> fir(context, taps, {.method = FirMethod::partitioned, .channels = 2, .block_size = 64});
        DownConverter<float> tuner(context, std::span(taps).first(20), {.frequency = 0.1, .decimation = 3});
        Random random = seeded(2);
        Signal output;
        for (std::size_t call = 0; call < 60; ++call) {
            const Bytes input = white_noise(SampleType::f32, 2 * between(random, 0, 120), random).stored;
            for (AnyStream* stream : {&fir.any(), &tuner.any()}) {
                std::ranges::copy(process_stored(*stream, input), std::back_inserter(output));
            }
            if (call % 7 == 3) {
                fir.set_taps(noise<float>(call < 30 ? 300 : 310, call), {.fade = call % 2 * 500});
                tuner.set_frequency(0.01 * static_cast<double>(call));
            }
        }
        std::ranges::copy(tail_of(fir.any()), std::back_inserter(output));
        return output;
    };
    const Signal on_device = run(open_device());
    const Signal mixed = run(open_mixed(100));
    CHECK(relative_error(mixed, on_device) <= 2e-6);
    CHECK(relative_error(run(Context("native")), on_device) <= 2e-6);
    CHECK((run(open_mixed(100)) == mixed));
}

TEST_CASE("paths: a long tail goes to the device, and a filter too large for the host has only the device path") {
    const Context context = open_mixed(100);
    const runtime::Engine& engine = *detail::Access::engine(context);
    Fir<float> fir(context, noise<float>(200, 1), {.method = FirMethod::direct});
    const std::size_t buffers = engine.buffers_made();
    CHECK(relative_error(run_whole(fir, {1}), widen(noise<float>(200, 1))) <= 2e-6);
    CHECK(engine.buffers_made() > buffers);
    OverlapSave<float> wide(context, {1, 1}, {.fft_size = 65536, .channels = 1024});
    CHECK_FALSE(contains(wide.describe(), "native"));
}

TEST_CASE("paths: a ring keeps the order on either path" * tag::asan * tag::tsan) {
    const std::vector<float> input = noise<float>(20'000, 1);
    for (const Context& context :
         {open_mixed(500), open_mixed(1024), open_mixed(1024, as_small_gpu), Context("native")}) {
        Fir<float> fir(context, {1, -1, 2}, {.block_size = 1024});
        std::vector<float> output;
        Ring ring(fir,
                  [&](std::span<const float> samples) { output.insert(output.end(), samples.begin(), samples.end()); });
        Random random = seeded(2);
        for (std::span<const float> rest = input; !rest.empty();) {
            const std::span<float> block = ring.acquire();
            const std::size_t count = std::min(rest.size(), between(random, 0, block.size()));
            std::ranges::copy(rest.first(count), block.begin());
            ring.commit(count);
            rest = rest.subspan(count);
        }
        ring.flush();
        CHECK(relative_error(widen(output), direct_sum(widen(input), {1, -1, 2})) <= 2e-6);
    }
}

}  // namespace
}  // namespace clsignal::test
