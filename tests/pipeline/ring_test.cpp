// The ring: order, back-pressure, stopping and errors.
#include <future>

#include "runtime/access.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("ring: the stream comes out whole, and nothing is built or allocated on the way" * tag::asan * tag::tsan) {
    const std::vector<float> input = noise<float>(50'000, 1);
    for (const bool shared : {true, false}) {
        const Context context = open_device(
            KernelFamily::lanes, [=](runtime::DeviceFacts& facts) { facts.device.shares_host_memory = shared; });
        const runtime::Engine& engine = *detail::Access::engine(context);
        auto pipeline = chain<float>(context).filter({1, -1}).resample({1, 2, 1}, {.up = 2}).build({1024});
        std::vector<float> output;
        Ring ring(pipeline,
                  [&](std::span<const float> samples) { output.insert(output.end(), samples.begin(), samples.end()); });
        const std::pair made(engine.buffers_made(), engine.programs_built());
        Random random = seeded(2);
        for (std::span<const float> rest = input; !rest.empty();) {
            const std::span<float> block = ring.acquire();
            REQUIRE(std::bit_cast<std::uintptr_t>(block.data()) % (shared ? 4096 : 64) == 0);
            const std::size_t count = std::min(rest.size(), between(random, 0, block.size()));
            std::ranges::copy(rest.first(count), block.begin());
            ring.commit(count);
            rest = rest.subspan(count);
        }
        ring.flush();
        CHECK(relative_error(widen(output), upfirdn(upfirdn(widen(input), {1, -1}, 1, 1), {1, 2, 1}, 2, 1)) <= 2e-6);
        CHECK(made == std::pair(engine.buffers_made(), engine.programs_built()));
    }
}

TEST_CASE("ring: a block of an Istft holds whole spectra") {
    Istft<cf32> istft(open_device(), {.size = 4, .hop = 4, .window = {1, 1, 1, 1}, .block_size = 3});
    std::vector<cf32> output;
    Ring ring(istft,
              [&](std::span<const cf32> samples) { output.insert(output.end(), samples.begin(), samples.end()); });
    const std::span<cf32> block = ring.acquire();
    REQUIRE(block.size() == 12);
    std::ranges::fill(block, cf32());
    block[4] = 2;
    ring.commit(block.size());
    ring.flush();
    CHECK(relative_error(widen(output), {0, 0, 0, 0, 2, 2, 2, 2, 0, 0, 0, 0}) <= 2e-6);
}

TEST_CASE("ring: a slow sink holds the source back, and its exception reaches the source" * tag::asan * tag::tsan) {
    Fir<float> fir(open_device(), {1, -1}, {.block_size = 16});
    std::promise<void> release;
    Ring ring(fir,
              [gate = release.get_future().share()](std::span<const float>) {
                  gate.wait();
                  throw std::overflow_error("the disk is full");
              },
              {.blocks = 3});
    check_refused({"no block has been acquired"}, [&] { ring.commit(1); });
    for (int block = 0; block < 3; ++block) {
        REQUIRE(ring.try_acquire().size() == 16);
        check_refused({"count is 17"}, [&] { ring.commit(17); });
        ring.commit(16);
    }
    CHECK(ring.try_acquire().empty());
    release.set_value();
    CHECK_THROWS_AS(static_cast<void>(ring.acquire()), std::overflow_error);
    CHECK_THROWS_AS(ring.flush(), std::overflow_error);
}

TEST_CASE("ring: a tail may be longer than a block, and it may be destroyed with blocks in flight" * tag::asan *
          tag::tsan) {
    const std::vector<float> taps = noise<float>(100, 1);
    Fir<float> fir(open_device(), taps, {.block_size = 16});
    std::vector<float> output;
    Ring ring(fir,
              [&](std::span<const float> samples) { output.insert(output.end(), samples.begin(), samples.end()); });
    ring.acquire()[0] = 1;
    ring.commit(1);
    ring.flush();
    CHECK(output == taps);
    ring.commit(ring.acquire().size());
}

TEST_CASE("ring: a long tail reaches the sink on the ring's thread, and the sink's exception stays" * tag::asan *
          tag::tsan) {
    Fir<float> fir(open_device(), noise<float>(500, 1), {.block_size = 64});
    std::thread::id tail_thread;
    Ring ring(fir, [&](std::span<const float> samples) {
        if (samples.size() == 499) {
            tail_thread = std::this_thread::get_id();
            throw std::overflow_error("the disk is full");
        }
    });
    ring.commit(ring.acquire().size());
    CHECK_THROWS_AS(ring.flush(), std::overflow_error);
    CHECK((tail_thread != std::thread::id()));
    CHECK((tail_thread != std::this_thread::get_id()));
    CHECK_THROWS_AS(static_cast<void>(ring.acquire()), std::overflow_error);
}

}  // namespace
}  // namespace clsignal::test
