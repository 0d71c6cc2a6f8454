// Host calls on a device that shares the host's memory: reused buffer objects, and the wait for the results.
#include <array>

#include "runtime/access.hpp"
#include "runtime/quirks.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

void as_unknown_runtime(runtime::DeviceFacts& facts) { facts.device.platform = "Unknown"; }

// Doubles a constant input, and checks every output as soon as the call returns.
void check_doubling(Fir<float>& doubler, std::span<float> input, std::span<float> output, float value) {
    std::ranges::fill(input, value);
    std::ranges::fill(output, -1.0F);
    doubler.process(input, output);
    CHECK(std::ranges::count(output, 2 * value) == std::ssize(output));
}

TEST_CASE("host call: only CPU runtimes that are known to make no copy are trusted") {
    CHECK(runtime::zero_copy_alignment({.platform = "Portable Computing Language", .kind = DeviceKind::cpu}) == 1);
    CHECK(runtime::zero_copy_alignment({.platform = "Portable Computing Language", .kind = DeviceKind::gpu}) == 0);
    CHECK(runtime::zero_copy_alignment({.platform = "Intel(R) OpenCL", .kind = DeviceKind::cpu}) == 128);
    CHECK(runtime::zero_copy_alignment({.platform = "Intel(R) OpenCL Graphics", .kind = DeviceKind::gpu}) == 0);
    CHECK(runtime::zero_copy_alignment({.platform = "rusticl", .kind = DeviceKind::cpu}) == 0);
}

TEST_CASE("host call: spans that come again need no new buffer objects, unless the runtime may copy" * tag::asan) {
    for (const Alteration& alter : {Alteration(), Alteration(as_unknown_runtime)}) {
        const Context context = open_device(KernelFamily::lanes, alter);
        const runtime::Engine& engine = *detail::Access::engine(context);
        Fir<float> doubler(context, {2});
        std::vector<AlignedVector<float>> spans(4, AlignedVector<float>(1000));
        const auto alternate = [&](float value) {
            check_doubling(doubler, spans[0], spans[1], value);
            check_doubling(doubler, spans[2], spans[3], value + 1);
        };
        alternate(1);
        const std::size_t before = engine.buffers_made();
        alternate(3);
        const bool may_copy =
            context.device().shares_host_memory && runtime::zero_copy_alignment(context.device()) == 0;
        CHECK(engine.buffers_made() - before == (may_copy ? spans.size() : 0));
    }
}

TEST_CASE("host call: memory may change its contents, length, role and owner between calls" * tag::asan) {
    constexpr std::array<std::size_t, 3> lengths{7, 1000, 100'000};
    Fir<float> doubler(open_device(KernelFamily::lanes), {2});
    Random random = seeded(1);
    std::vector<AlignedVector<float>> blocks(2, AlignedVector<float>(lengths.back() + 1));
    for (int call = 0; call < 200; ++call) {
        if (call % 50 == 49) {
            blocks[0] = AlignedVector<float>(lengths.back() + 1);
        }
        const std::size_t length = lengths.at(between(random, 0, 2));
        const std::size_t from = between(random, 0, 1);
        const std::span<float> input = std::span(blocks[from]).subspan(between(random, 0, 1), length);
        const std::span<float> output = std::span(blocks[1 - from]).subspan(between(random, 0, 1), length);
        check_doubling(doubler, input, output, static_cast<float>(call));
    }
}

TEST_CASE("host call: a span that was an input can then be transformed in place") {
    Fft<cf32> fft(open_device(KernelFamily::lanes), {.shape = {2, 2}});
    AlignedVector<cf32> samples{1, 2, 3, 4};
    AlignedVector<cf32> bins(samples.size());
    fft.forward(samples, bins);
    fft.forward(samples, samples);
    CHECK(samples == AlignedVector<cf32>{10, -2, -4, 0});
    CHECK(samples == bins);
}

TEST_CASE("host call: results are complete whether polling ends in time, times out or is skipped") {
    constexpr std::size_t length = 1 << 14;
    const Context context = open_device(KernelFamily::lanes);
    // The second filter takes milliseconds over a call that is small enough to poll.
    for (const std::size_t tap_count : {1U, 4096U}) {
        std::vector<float> taps(tap_count);
        taps.front() = 2;
        Fir<float> doubler(context, taps, {.method = FirMethod::direct});
        AlignedVector<float> input(length);
        AlignedVector<float> output(length);
        for (int call = 0; call < 20; ++call) {
            check_doubling(doubler, input, output, static_cast<float>(call));
        }
    }
}

}  // namespace
}  // namespace clsignal::test
