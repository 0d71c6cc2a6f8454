// Long host calls on a device that cannot work in the host's memory, whose pieces overlap.
#include "common/parallel_copier.hpp"
#include "fft/harness.hpp"

namespace clsignal::test {
namespace {

Context open_discrete() {
    return open_device(KernelFamily::lanes,
                       [](runtime::DeviceFacts& facts) { facts.device.shares_host_memory = false; });
}

// An integrated GPU whose driver is not known to borrow memory gets the driver's own rectangular copies.
Context open_integrated() {
    return open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.device.kind = DeviceKind::gpu; });
}

std::vector<float> ramp(std::size_t size) {
    std::vector<float> values(size);
    for (std::size_t i = 0; i < size; ++i) {
        values[i] = static_cast<float>(i % 1'000'003);
    }
    return values;
}

TEST_CASE("staging: a stream's pieces arrive in order, in rows that have room to spare" * tag::asan) {
    constexpr std::size_t channels = 3;
    constexpr std::size_t frames = 700'001;
    const std::vector<float> input = ramp(channels * frames);
    for (const Context& context : {open_discrete(), open_integrated()}) {
        Fir<float> delay(context, {0, 1}, {.channels = channels, .layout = Layout::planar});
        std::vector<float> output(channels * (frames + 5), -1);
        delay.process(input, output);
        std::vector<float> expected(output.size(), -1);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            expected[channel * (frames + 5)] = 0;
            std::copy_n(&input[channel * frames], frames - 1, &expected[channel * (frames + 5) + 1]);
        }
        CHECK((output == expected));
    }
}

// A transform of two points gives their sum and their difference.
TEST_CASE("staging: the gaps of an output keep their values, also where the pieces interleave" * tag::asan) {
    constexpr std::size_t batch = 300'000;
    const std::vector<float> parts = ramp(4 * batch);
    const std::vector<cf32> input(parts.begin(), parts.begin() + 2 * batch);
    // Pairs with a gap after each, and pairs whose bins lie in two rows, so that each piece's gap holds other pieces.
    for (const auto& [stride, distance] : {std::pair<std::size_t, std::size_t>{1, 3}, {batch + 1, 1}}) {
        CAPTURE(stride);
        std::vector<cf32> expected((batch - 1) * distance + stride + 1, -1);
        std::vector<cf32> output = expected;
        for (std::size_t i = 0; i < batch; ++i) {
            expected[i * distance] = input[2 * i] + input[2 * i + 1];
            expected[i * distance + stride] = input[2 * i] - input[2 * i + 1];
        }
        Fft<cf32> fft(open_discrete(),
                      {.shape = {2}, .batch = batch, .bins = {.strides = {stride}, .distance = distance}});
        fft.forward(input, output);
        CHECK((output == expected));
    }
}

TEST_CASE("staging: an array that is too large for pinned memory goes through the driver" * tag::wide) {
    std::vector<cf32> samples(std::size_t{2} << 22);
    samples[0] = 1;
    samples[samples.size() / 2] = 2;
    Fft<cf32>(open_discrete(), {.shape = {samples.size() / 2}}).forward(samples, samples);
    CHECK(std::ranges::count(samples, cf32(1)) == std::ssize(samples) / 2);
    CHECK(std::ranges::count(samples, cf32(2)) == std::ssize(samples) / 2);
}

TEST_CASE("staging: a host call follows the device calls that were queued before it" * tag::asan) {
    for (const Context& context : {open_discrete(), open_device(KernelFamily::lanes)}) {
        Fir<float> delay(context, {0, 1});
        const Buffer<float> samples = context.upload(ramp(1 << 22));
        const Buffer<float> delayed = context.allocate<float>(samples.size());
        std::vector<float> last(1);
        delay.enqueue(samples, delayed);
        delay.process(std::vector<float>{0}, last);
        CHECK(last.front() == ramp(1 << 22).back());
    }
}

TEST_CASE("staging: helper threads copy every byte of every row, and nothing between the rows" * tag::tsan) {
    ParallelCopier copier(3);
    Random random = seeded(1);
    for (int copy = 0; copy < 20; ++copy) {
        const std::size_t rows = between(random, 1, 9);
        const std::size_t row_bytes = between(random, 1, 300'000);
        const std::size_t pitch = row_bytes + between(random, 0, 100);
        const Bytes from = white_noise(SampleType::ci8, rows * row_bytes / 2 + 1, random).stored;
        Bytes expected(rows * pitch);
        Bytes to(expected.size());
        for (std::size_t row = 0; row < rows; ++row) {
            std::copy_n(&from[row * row_bytes], row_bytes, &expected[row * pitch]);
        }
        copier.copy({to.data(), pitch, from.data(), row_bytes, rows, row_bytes});
        CHECK((to == expected));
    }
}

}  // namespace
}  // namespace clsignal::test
