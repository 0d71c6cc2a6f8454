// Fft and RealFft as a user meets them: properties, layouts, fused options and mistakes.
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <thread>

#include "fft/harness.hpp"
#include "runtime/access.hpp"

namespace clsignal::test {
namespace {

template <class In, class Out>
Signal forward(detail::Fourier<In, Out>& fft, const std::vector<In>& samples) {
    std::vector<Out> bins(fft.output_size(samples.size()));
    REQUIRE(fft.forward(samples, bins) == bins.size());
    return widen(bins);
}

void check_near(const Signal& actual, const Signal& expected) { CHECK(relative_error(actual, expected) <= 7e-7); }

Signal mapped(Signal values, const std::function<cf64(cf64)>& function) {
    std::ranges::transform(values, values.begin(), function);
    return values;
}

double energy_of(const Signal& values) {
    double energy = 0;
    for (const cf64 value : values) {
        energy += std::norm(value);
    }
    return energy;
}

TEST_CASE("fft: impulse, shift, linearity and Parseval") {
    const ScopedVariable settings("RC_PARAMS", "seed=2 max_success=15");
    for_each_path([](const Context& context) {
        for (const std::size_t n : {90U, 134U, 1024U}) {
            Fft<cf32> fft(context, {.shape = {n}});
            CHECK(rc::check([&] {
                const auto delay = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, n));
                const std::vector<cf32> x = noise<cf32>(n, *rc::gen::arbitrary<std::size_t>());
                std::vector<cf32> impulse(n);
                std::vector<cf32> delayed(n);
                std::vector<cf32> mixed(n);
                impulse[delay] = 1;
                const Signal bins = forward(fft, x);
                Signal ramp(n);
                Signal turned(n);
                Signal sum(n);
                for (std::size_t k = 0; k < n; ++k) {
                    delayed[(k + delay) % n] = x[k];
                    mixed[k] = cf32(0, 2) * x[k] + impulse[k];
                    ramp[k] = std::polar(
                        1.0, -2 * std::numbers::pi * static_cast<double>(k * delay) / static_cast<double>(n));
                    turned[k] = bins[k] * ramp[k];
                    sum[k] = cf64(0, 2) * bins[k] + ramp[k];
                }
                RC_ASSERT(relative_error(forward(fft, impulse), ramp) < 1e-6);
                RC_ASSERT(relative_error(forward(fft, delayed), turned) < 1e-6);
                RC_ASSERT(relative_error(forward(fft, mixed), sum) < 1e-6);
                RC_ASSERT(std::abs(energy_of(bins) / static_cast<double>(n) / energy_of(widen(x)) - 1) < 1e-6);
            }));
        }
    });
}

TEST_CASE("fft: the four normalisations") {
    for (const Context& context : {open_device(), Context("native")}) {
        for (const auto& [norm, there, back] : {std::tuple(Norm::backward, 16.0F, 1.0F),
                                                {Norm::ortho, 4.0F, 1.0F},
                                                {Norm::forward, 1.0F, 1.0F},
                                                {Norm::none, 16.0F, 16.0F}}) {
            Fft<cf32> fft(context, {.shape = {16}, .norm = norm});
            std::vector<cf32> data(16, cf32(0, 1));
            fft.forward(data, data);
            CHECK(data[0] == cf32(0, there));
            fft.inverse(data, data);
            CHECK(data[5] == cf32(0, back));
        }
    }
}

TEST_CASE("fft: in place" * tag::simulated) {
    for_each_family([](const Context& context) {
        const std::vector<cf32> samples = noise<cf32>(3 * 90, 1);
        Fft<cf32> fft(context, {.shape = {90}});
        const Buffer<cf32> data = context.upload(samples);
        fft.enqueue_forward(data, data).wait();
        check_near(widen(context.download(data)), reference_transform(widen(samples), {90}));

        // 34 real samples need the room of 36.
        std::vector<float> padded = noise<float>(2 * 36, 2);
        Signal rows = widen(padded);
        rows.erase(rows.begin() + 34, rows.begin() + 36);
        rows.resize(2 * 34);
        RealFft<float> real(context, {.shape = {34}, .samples = {.distance = 36}});
        const Buffer<float> memory = context.upload(padded);
        real.enqueue_forward(memory, memory.as<cf32>());
        check_near(widen(context.download(memory.as<cf32>())), half_rows(reference_transform(rows, {34}), 34));
        real.enqueue_inverse(memory.as<cf32>(), memory);
        check_near(widen(context.download(memory.view(36, 34))), {rows.begin() + 34, rows.end()});
    });
}

TEST_CASE("fft: real arrays in place, natively" * tag::asan) {
    for_each_instruction_set([](const Context& context) {
        for (const Shape& shape : {Shape{34}, Shape{35}, Shape{3, 34}}) {
            const std::size_t points = shape.size() == 1 ? shape[0] : 3 * 34;
            const std::size_t room = shape.size() == 1 ? 36 : 3 * 36;
            std::vector<float> memory = noise<float>(2 * room, 2);
            const auto arrays = [&] {
                Signal both = widen(std::span(memory).first(points));
                std::ranges::copy(widen(std::span(memory).subspan(room, points)), std::back_inserter(both));
                return both;
            };
            const Signal samples = arrays();
            const std::span bins(reinterpret_cast<cf32*>(memory.data()), room);
            RealFft<float> fft(context, {.shape = shape, .samples = {.distance = room}});
            fft.forward(memory, bins);
            check_near(widen(bins), half_rows(reference_transform(samples, shape), shape.back()));
            fft.inverse(bins, memory);
            check_near(arrays(), samples);
        }
    });
}

TEST_CASE("fft: a batch in place through several steps, in chunks") {
    const Context context =
        open_device(KernelFamily::automatic, [](runtime::DeviceFacts& facts) { facts.cache_bytes = 0; });
    std::vector<cf32> data = noise<cf32>(100 * 32 * 100, 3);
    const Signal expected = reference_transform(widen(data), {32, 100});
    Fft<cf32>(context, {.shape = {32, 100}}).forward(data, data);
    check_near(widen(data), expected);
}

TEST_CASE("fft: a prime length in place and from integers") {
    const Context context = open_device();
    std::vector<cf32> data = noise<cf32>(3 * 257, 8);
    const Signal expected = reference_transform(widen(data), {257});
    Fft<cf32>(context, {.shape = {257}}).forward(data, data);
    check_near(widen(data), expected);
    Fft<cu8> bytes(context, {.shape = {257}});
    const std::vector<cu8> codes = noise<cu8>(2 * 257, 9);
    check_near(forward(bytes, codes), reference_transform(widen(codes), {257}));
}

TEST_CASE("fft: a real inverse ignores what a real signal cannot have") {
    for_each_path([](const Context& context) {
        RealFft<float> fft(context, {.shape = {2}});
        std::vector<float> samples(fft.inverse_size(2));
        fft.inverse(std::vector<cf32>{{4, 9}, {2, 7}}, samples);
        CHECK(samples == std::vector<float>{3, 1});
    });
}

TEST_CASE("fft: strides and distances leave the gaps alone" * tag::wide * tag::asan) {
    for_each_path([](const Context& context) {
        // Three interleaved channels in; padded, transposed planes out.
        const std::vector<cf32> samples = noise<cf32>(3 * 10 * 24, 4);
        Fft<cf32> fft(context, {.shape = {10, 24}, .samples = {{72, 3}, 1}, .bins = {{1, 11}, 300}});
        REQUIRE(fft.output_size(samples.size()) == 600 + 23 * 11 + 10);
        std::vector<cf32> bins(900, 7);
        fft.forward(samples, bins);
        Signal planes(samples.size());
        for (std::size_t i = 0; i < samples.size(); ++i) {
            planes[i % 3 * 240 + i / 3] = samples[i];
        }
        const Signal packed = reference_transform(planes, {10, 24});
        Signal expected(900, 7);
        for (std::size_t i = 0; i < packed.size(); ++i) {
            expected[i / 240 * 300 + i % 24 * 11 + i % 240 / 24] = packed[i];
        }
        check_near(widen(bins), expected);
        std::vector<cf32> back(samples.size());
        fft.inverse(bins, back);
        check_near(widen(back), widen(samples));
    });
}

template <class In, class Out>
void check_spectrogram(const Context& context, std::size_t size, std::size_t frame, std::size_t hop, Detect detect) {
    constexpr bool real = detail::RealSample<In>;
    const std::vector<In> samples = noise<In>(frame + 4 * hop, size);
    const std::vector<float> window = noise<float>(frame, 5);
    detail::Fourier<In, Out> fft(
        context, {.shape = {size}, .frame = {frame}, .hop = hop, .window = window, .shift = !real, .detect = detect});
    const Signal values = widen(samples);
    Signal frames(5 * size);
    for (std::size_t i = 0; i < 5 * frame; ++i) {
        frames[i / frame * size + i % frame] =
            values[i / frame * hop + i % frame] * static_cast<double>(window[i % frame]);
    }
    const Signal bins = reference_transform(frames, {size});
    Signal expected = real ? half_rows(bins, size) : bins;
    for (std::size_t i = 0; !real && i < bins.size(); ++i) {
        expected[i / size * size + (i + size / 2) % size] = bins[i];
    }
    Signal actual = forward(fft, samples);
    if (detect == Detect::power_db) {
        actual = mapped(actual, [](cf64 level) { return std::pow(10, level.real() / 10); });
    }
    if (detect != Detect::none) {
        expected =
            mapped(expected, [&](cf64 bin) { return detect == Detect::magnitude ? std::abs(bin) : std::norm(bin); });
    }
    CHECK_MESSAGE(relative_error(actual, expected) <= 1.5e-6, fft.describe());
    CHECK((is_native(context) || contains(fft.describe(), "1 step")));
}

TEST_CASE("fft: integer frames with a window, padding, a shift and a detector, in one step") {
    on_every_path(
        {[](const Context& context) { check_spectrogram<ci16, float>(context, 1024, 1000, 301, Detect::power_db); },
         [](const Context& context) { check_spectrogram<cu8, cf32>(context, 45, 21, 30, Detect::none); },
         [](const Context& context) { check_spectrogram<ci8, float>(context, 101, 101, 7, Detect::magnitude); },
         [](const Context& context) { check_spectrogram<std::int16_t, float>(context, 512, 401, 160, Detect::power); },
         [](const Context& context) { check_spectrogram<double, double>(context, 30, 30, 15, Detect::power_db); }});
}

TEST_CASE("fft: a host call larger than one allocation is split, and its transforms keep their numbers" * tag::asan) {
    const std::vector<cf32> samples = noise<cf32>(40'000 * 16, 8);
    Signal expected = reference_transform(widen(samples), {16});
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::size_t transform = i / 16;
        expected[i] *= static_cast<double>(transform);
    }
    for (const bool shared : {true, false}) {
        const Context context = open_device(KernelFamily::lanes, [shared](runtime::DeviceFacts& facts) {
            facts.device.shares_host_memory = shared;
            facts.device.max_allocation_bytes = 1 << 20;
        });
        Fft<cf32> fft(context, {.shape = {16},
                                .batch = 40'000,
                                .store = "float2 store(float2 x, uint k, ulong t, global const float* d) "
                                         "{ return x * (float)t; }"});
        check_near(forward(fft, samples), expected);
        std::vector<cf32> in_place = samples;
        fft.forward(in_place, in_place);
        check_near(widen(in_place), expected);
    }
}

TEST_CASE("fft: it reads no further than its integers" * tag::simulated) {
    const std::vector<std::int16_t> samples = noise<std::int16_t>(2048, 6);
    for_each_family([&](const Context& context) {
        const Buffer<cf32> bins = context.allocate<cf32>(1025);
        RealFft<std::int16_t>(context, {.shape = {2048}}).enqueue_forward(context.upload(samples), bins);
        check_near(widen(context.download(bins)), half_rows(reference_transform(widen(samples), {2048}), 2048));
    });
}

TEST_CASE("fft: decibels over the whole range of single precision") {
    for_each_path([](const Context& context) {
        std::vector<cf32> samples{0, std::nanf(""), HUGE_VALF};
        for (int step = 0; step < 6720; ++step) {
            samples.emplace_back(2e-19 * std::pow(1.013, step));
        }
        Fft<cf32, float> fft(context, {.shape = {1}, .detect = Detect::power_db});
        const Signal levels = forward(fft, samples);
        CHECK(levels[0].real() == doctest::Approx(-379.3).epsilon(1e-4));
        CHECK(std::isnan(levels[1].real()));
        CHECK(levels[2].real() == HUGE_VAL);
        double worst = 0;
        for (std::size_t i = 3; i < samples.size(); ++i) {
            worst = std::max(worst, std::abs(levels[i].real() - 20 * std::log10(std::abs(cf64(samples[i])))));
        }
        CHECK(worst < 1e-4);
    });
}

TEST_CASE("fft: the inverse undoes a shift in two dimensions" * tag::wide) {
    for_each_path([](const Context& context) {
        const std::vector<cf32> samples = noise<cf32>(5 * 22, 7);
        const Signal plain = reference_transform(widen(samples), {5, 22});
        Signal expected(plain.size());
        for (std::size_t i = 0; i < plain.size(); ++i) {
            expected[(i / 22 + 2) % 5 * 22 + (i + 11) % 22] = plain[i];
        }
        Fft<cf32> fft(context, {.shape = {5, 22}, .shift = true});
        std::vector<cf32> data = samples;
        fft.forward(data, data);
        check_near(widen(data), expected);
        fft.inverse(data, data);
        check_near(widen(data), widen(samples));
    });
}

TEST_CASE("fft: five threads plan and run at once" * tag::tsan) {
    const Context context = open_device();
    std::vector<Signal> bins(5);
    {
        std::vector<std::jthread> threads;
        threads.reserve(bins.size());
        for (std::size_t i = 0; i < bins.size(); ++i) {
            threads.emplace_back([&, i] {
                Fft<cf32> fft(context, {.shape = {64}});
                for (int round = 0; round < 50; ++round) {
                    bins[i] = forward(fft, noise<cf32>(64, i));
                }
            });
        }
    }
    for (std::size_t i = 0; i < bins.size(); ++i) {
        check_near(bins[i], reference_transform(widen(noise<cf32>(64, i)), {64}));
    }
    CHECK(detail::Access::engine(context)->programs_built() == 1);
}

TEST_CASE("fft: a decimal-comma locale changes nothing") {
    const CommaLocale locale;
    check_fft(open_device(), {SampleType::cf32, {8192}});
}

TEST_CASE("fft: bad options are refused by name, before anything is built") {
    const Context context = open_device(KernelFamily::automatic, [](runtime::DeviceFacts& facts) {
        facts.device.double_precision = false;
        facts.device.max_allocation_bytes = 1 << 30;
    });
    const auto refused = [&](const std::vector<std::string>& parts, const FftOptions& options) {
        check_refused(parts, [&] { Fft<cf32>(context, options); });
    };
    constexpr std::size_t huge = std::size_t{1} << 62;
    refused({"shape has 0 axes"}, {});
    refused({"shape has 4 axes"}, {.shape = {2, 2, 2, 2}});
    refused({"shape is 4 x 0", "zero"}, {.shape = {4, 0}});
    refused({"shape is", "1073741824"}, {.shape = {huge, 4}});
    refused({"batch is"}, {.shape = {4}, .batch = huge});
    refused({"samples.strides has 1", "2 axes"}, {.shape = {4, 4}, .samples = {{1}}});
    refused({"samples overlap"}, {.shape = {4, 4}, .samples = {{3, 1}}});
    refused({"bins overlap"}, {.shape = {4}, .bins = {{0}}});
    refused({"bins overlap"}, {.shape = {4}, .bins = {.distance = 3}});
    refused({"overlap in a batch of 3"}, {.shape = {4}, .batch = 3, .bins = {{2}, 1}});
    refused({"bins overflow"}, {.shape = {8}, .bins = {{huge}}});
    refused({"frame is 5"}, {.shape = {4}, .frame = {5}});
    refused({"hop is for one dimension"}, {.shape = {4, 4}, .hop = 1});
    refused({"hop and samples.distance"}, {.shape = {4}, .samples = {.distance = 8}, .hop = 1});
    refused({"window has 2", "4 samples"}, {.shape = {4}, .window = {1, 1}});
    refused({"window[1] is nan"}, {.shape = {2}, .window = {1, std::nan("")}});
    refused({"detect gives real output"}, {.shape = {4}, .detect = Detect::power});
    check_refused({"detect must name"}, [&] { Fft<cf32, float>(context, {.shape = {4}}); });
    check_refused({"shift", "real"}, [&] { RealFft<float>(context, {.shape = {4}, .shift = true}); });
    check_error(ErrorCode::unsupported, {"no double precision"}, [&] { Fft<cf64>(context, {.shape = {4}}); });
    check_error(ErrorCode::out_of_memory, {"shape 268435456", "one allocation"},
                [&] { Fft<cf32>(context, {.shape = {1 << 28}}); });
    check_error(ErrorCode::out_of_memory, {"100000007", "scratch", "one allocation"},
                [&] { Fft<cf32>(context, {.shape = {100'000'007}}); });
    CHECK(detail::Access::engine(context)->programs_built() == 0);
}

TEST_CASE("fft: bad calls are refused by name") {
    const Context context = open_device();
    Fft<cf32> fft(context, {.shape = {16}});
    std::vector<cf32> memory(64, 5);
    const std::span all(memory);
    CHECK(fft.forward({}, {}) == 0);
    check_refused({"input has 17", "whole number", "16"}, [&] { fft.forward(all.first(17), all.last(32)); });
    check_refused({"output has room for 15", "makes 16"}, [&] { fft.forward(all.first(16), all.last(15)); });
    check_refused({"overlap", "same place"}, [&] { fft.forward(all.first(16), all.subspan(1)); });
    check_refused({"another context"},
                  [&] { fft.enqueue_forward(open_device().upload(memory), context.upload(memory)); });
    Fft<cf32> framed(context, {.shape = {16}, .hop = 8});
    check_refused({"in place", "64 bytes apart"}, [&] { framed.forward(all.first(24), all); });
    check_refused({"no inverse"}, [&] { framed.inverse(all.first(16), all.last(16)); });
    check_refused({"not whole elements"}, [&] { static_cast<void>(context.allocate<float>(3).as<cf32>()); });
    CHECK(memory == std::vector<cf32>(64, 5));
}

}  // namespace
}  // namespace clsignal::test
