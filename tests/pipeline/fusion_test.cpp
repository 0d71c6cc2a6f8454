// Fusion changes no result: generated chains, built with and without it.
#include <rapidcheck.h>

#include "support/streams.hpp"

namespace clsignal::test {
namespace {

// Sizes are fixed, so that chains share their kernels. Shifts are common, since most rules of fusion involve one.
constexpr std::array<std::string_view, 15> step_names{
    "shift",  "shift",  "shift", "shift",      "down_convert", "down_convert", "filter", "complex filter",
    "window", "window", "fft",   "channelize", "map",          "magnitude",    "power"};

struct GrowingChain {
    AnyChain chain;
    bool one_channel = true;
    bool can_retune = false;

    // Leaves out a step that needs one channel where the chain has several.
    void add(const std::string& name, std::size_t seed) {
        const double frequency = noise<double>(1, seed).front();
        can_retune = can_retune || name == "shift" || name == "down_convert";
        if (name == "shift") {
            chain = chain.shift(frequency);
        } else if (name == "down_convert") {
            chain = chain.down_convert(noise<float>(5, seed), {.frequency = frequency});
        } else if (name == "filter") {
            chain = chain.filter(noise<float>(5, seed));
        } else if (name == "complex filter") {
            chain = chain.filter(noise<cf32>(5, seed));
        } else if (name == "map") {
            chain = chain.map("float2 map(float2 x, ulong n, global const float* d) { return x.yx + (float)(n % 3); }",
                              SampleType::cf32);
        } else if (name == "magnitude" || name == "power") {
            chain = chain.detect(name == "power" ? Detect::power : Detect::magnitude);
        } else if (one_channel && name == "window") {
            chain = chain.window(noise<float>(4, seed));
        } else if (one_channel) {
            chain = name == "fft" ? chain.fft(4) : chain.channelize(noise<float>(8, seed), {.channels = 4});
            one_channel = false;
        }
    }
};

// Two calls with a retune between them, and the tail.
Signal run_retuned(const GrowingChain& steps, bool fuse) {
    const std::vector<cf32> input = noise<cf32>(301, 1);
    AnyStream stream = steps.chain.build({.block_size = 128, .fuse = fuse});
    Signal output = process_stored(stream, std::as_bytes(std::span(input).first(150)));
    if (steps.can_retune) {
        stream.set_frequencies(std::array{-0.123});
    }
    std::ranges::copy(process_stored(stream, std::as_bytes(std::span(input).subspan(150))), std::back_inserter(output));
    std::ranges::copy(tail_of(stream), std::back_inserter(output));
    return output;
}

TEST_CASE("pipeline: generated chains give the same output fused and unfused") {
    const Context context = open_device();
    // Each case is a batch of chains, with a seed of its own.
    for_sample({8, 0, 8}, [&](std::size_t batch) {
        const ScopedVariable settings("RC_PARAMS",
                                      "max_success=16 seed=" + std::to_string(sample_seed() / 8 * 8 + batch));
        CHECK(rc::check([&] {
            const std::size_t length = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(2, 6));
            const auto names = *rc::gen::container<std::vector<std::string>>(
                length, rc::gen::elementOf(std::vector<std::string>(step_names.begin(), step_names.end())));
            GrowingChain steps{AnyChain(context, SampleType::cf32)};
            for (std::size_t i = 0; i < names.size(); ++i) {
                steps.add(names[i], i);
            }
            RC_ASSERT(relative_error(run_retuned(steps, true), run_retuned(steps, false)) <= 1e-5);
        }));
    });
}

TEST_CASE("pipeline: every shift before a down-converter counts, and the first is the one that is retuned" *
          tag::asan) {
    const std::vector<cf32> input = noise<cf32>(400, 1);
    const std::vector<float> taps = noise<float>(5, 2);
    const auto shifts = chain<cf32>(open_device()).shift(0.1).shift(0.01).shift(0.04);
    const auto steps = shifts.down_convert(taps, {.frequency = 0.02});
    for (const bool fuse : {true, false}) {
        auto pipeline = steps.build({.block_size = 128, .fuse = fuse});
        CHECK(pipeline.choices().size() == (fuse ? 1 : 4));
        CHECK(relative_error(run_whole(pipeline, input), upfirdn(mixed_down(widen(input), 0.17), widen(taps), 1, 1)) <=
              2e-6);
        pipeline.set_frequency(0.3);
        CHECK(relative_error(run_whole(pipeline, input), upfirdn(mixed_down(widen(input), 0.37), widen(taps), 1, 1)) <=
              2e-6);
    }
}

TEST_CASE("pipeline: fused shifts keep their phase far into a stream") {
    const std::vector<cf32> input = noise<cf32>(400, 1);
    const auto steps = chain<cf32>(open_device()).shift(0.1).down_convert(noise<float>(5, 2), {.frequency = 0.7});
    const auto run_far = [&](bool fuse) {
        auto pipeline = steps.build({.block_size = 128, .fuse = fuse});
        pipeline.any().start_at(std::uint64_t{1} << 50);
        return run_whole(pipeline, input);
    };
    CHECK(relative_error(run_far(true), run_far(false)) <= 2e-6);
}

}  // namespace
}  // namespace clsignal::test
