// What all streams share: host memory, lifetimes and failure.
#include "stream/front_end.hpp"

#include <array>
#include <utility>

#include "api/handles.hpp"
#include "common/fail.hpp"
#include "fir/harness.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("stream: host calls are staged in pieces on a device with memory of its own" * tag::asan) {
    const Context context = open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) {
        facts.device.shares_host_memory = false;
        facts.device.max_allocation_bytes = 1 << 16;
    });
    const std::vector<cf32> taps = noise<cf32>(5, 1);
    const std::vector<cf32> input = noise<cf32>(2 * 30'000, 2);
    const auto channel = [](const Signal& all, std::size_t index, Layout layout) {
        Signal one;
        for (std::size_t i = 0; i < all.size() / 2; ++i) {
            one.push_back(all[layout == Layout::planar ? index * (all.size() / 2) + i : 2 * i + index]);
        }
        return one;
    };
    for (const Layout layout : {Layout::planar, Layout::interleaved}) {
        Fir<cf32> fir(context, taps, {.decimation = 7, .channels = 2, .layout = layout});
        std::vector<cf32> output(fir.output_size(input.size()));
        fir.process(input, output);
        for (const std::size_t index : {0U, 1U}) {
            Signal expected = direct_sum(channel(widen(input), index, layout), widen(taps), 7);
            expected.resize(output.size() / 2);
            CHECK(relative_error(channel(widen(output), index, layout), expected) <= 2e-6);
        }
    }
}

TEST_CASE("stream: complex samples that are only aligned for their parts" * tag::asan) {
    struct Shifted {
        alignas(8) float padding = 0;
        std::array<cf32, 3> samples{};
    };
    const Shifted input{.samples = {cf32(1, 2), cf32(3, 4), cf32(5, 6)}};
    Shifted output;
    Fir<cf32>(open_device(), {1, 1}).process(input.samples, output.samples);
    CHECK(output.samples == std::array{cf32(1, 2), cf32(4, 6), cf32(8, 10)});
}

TEST_CASE("stream: everything may be destroyed with work in flight" * tag::asan) {
    const std::vector<float> ones(1 << 20, 1);
    Event last;
    Buffer<float> output;
    Context reader = open_device();
    {
        Fir<float> fir(reader, {1, 2});
        output = reader.allocate<float>(ones.size());
        for (int call = 0; call < 20; ++call) {
            last = fir.enqueue(reader.upload(ones), output, {last}).done;
        }
    }
    CHECK(reader.download(output) == std::vector<float>(ones.size(), 3));
    last = Fir<float>(reader, {1, 2}).enqueue(reader.upload(ones), output).done;
    output = {};
    reader = open_device();
    last.wait();
    CHECK(last.ready());
    Fir<float>(reader, {1, 2}).enqueue(reader.upload(ones), reader.allocate<float>(ones.size()));
}

TEST_CASE("stream: an operator that was moved from says so" * tag::asan) {
    std::vector<Fir<float>> firs;
    firs.emplace_back(open_device(), std::vector<float>{1, 2});
    const Fir<float> moved = std::move(firs[0]);
    CHECK(moved.output_size(3) == 3);
    check_refused({"moved from"}, [&] { firs[0].reset(); });
}

// Fails at its first call.
class Failing final : public stream::Operator {
public:
    [[nodiscard]] StreamShape shape() const override { return {SampleType::f32, SampleType::f32}; }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {}; }
    [[nodiscard]] std::size_t output_frames(std::size_t /*frames*/) const override { return 0; }
    void start_at(std::uint64_t /*position*/) override {}
    runtime::CompletionPtr submit(const call::View& /*input*/, std::size_t /*frames*/, const call::View& /*output*/,
                                  runtime::WaitList /*after*/) override {
        if (!std::exchange(has_failed_, true)) {
            fail(ErrorCode::device_failure, "lost");
        }
        return nullptr;
    }

private:
    bool has_failed_ = false;
};

TEST_CASE("stream: after a failure on the device, input is refused until reset" * tag::asan) {
    const Context context = open_device();
    AnyStream stream = api::as_stream(api::engine_of(context), std::make_unique<Failing>());
    const auto call = [&] { return stream.process(std::array{1.0F}, std::span<float>()); };
    check_error(ErrorCode::device_failure, {"lost"}, call);
    check_error(ErrorCode::device_failure, {"reset()"}, call);
    stream.reset();
    CHECK(call() == 0);
}

}  // namespace
}  // namespace clsignal::test
