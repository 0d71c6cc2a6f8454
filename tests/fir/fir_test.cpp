// Fir and OverlapSave as a user meets them, with the faults that other libraries' users have reported.
#include <algorithm>
#include <cmath>
#include <limits>
#include <thread>

#include "fir/harness.hpp"
#include "runtime/access.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

template <class In, class Out>
Signal process(detail::Stream<In, Out>& stream, const std::vector<In>& input) {
    std::vector<Out> output(stream.output_size(input.size()));
    REQUIRE(stream.process(input, output) == output.size());
    return widen(output);
}

template <class In, class Out>
Signal flush(detail::Stream<In, Out>& stream) {
    std::vector<Out> output(stream.tail_size());
    REQUIRE(stream.flush(output) == output.size());
    return widen(output);
}

void check_near(const Signal& actual, const Signal& expected) { CHECK(relative_error(actual, expected) <= 2e-6); }

void for_each_method(const std::function<void(const Context&, FirMethod)>& body) {
    for (const KernelFamily family : every_family) {
        const Context context = open_device(family);
        for (const FirMethod method : {FirMethod::direct, FirMethod::overlap_save}) {
            CAPTURE(family);
            CAPTURE(method);
            body(context, method);
        }
    }
}

TEST_CASE("fir: input shorter than the filter") {
    for_each_method([](const Context& context, FirMethod method) {
        Fir<float> fir(context, {1, -1}, {.method = method});
        CHECK(fir.tail_size() == 0);
        check_near(process(fir, {1}), {1});
        check_near(flush(fir), {-1});
        CHECK(fir.tail_size() == 0);
        check_near(process(fir, {2, 5}), {2, 3});
        fir.reset();
        check_near(process(fir, {7}), {7});
    });
}

TEST_CASE("fir: new taps keep the history" * tag::asan) {
    for_each_method([](const Context& context, FirMethod method) {
        Fir<float> fir(context, {1, 0}, {.method = method});
        check_near(process(fir, {1, 2}), {1, 2});
        fir.set_taps({0, -1});
        check_near(process(fir, {3, 4}), {-2, -3});
        fir.set_taps({1, 10, 100});
        check_near(process(fir, {5, 6}), {45, 456});
        fir.set_taps({1, 0});
        check_near(process(fir, {7}), {7});
        fir.set_taps({0, 0, 1});
        check_near(process(fir, {8}), {6});
        check_near(flush(fir), {7, 8});
    });
}

TEST_CASE("fir: real taps give way to complex ones in mid-stream") {
    Fir<cf32> fir(open_device(), {0, 1}, {.channels = 2});
    process(fir, {1, 2});
    fir.set_taps(std::vector<cf32>{0, {0, 1}});
    check_near(process(fir, {3, 4}), {{0, 1}, {0, 2}});
}

TEST_CASE("fir: output counts for every small length, tap count and decimation") {
    const Context context = open_device(KernelFamily::lanes);
    const std::vector<float> values{3, -2, 5, 4, -6};
    for (std::size_t taps = 1; taps <= 5; ++taps) {
        for (std::size_t down = 1; down <= 5; ++down) {
            const std::vector<float> h(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(taps));
            OverlapSave<float> fir(context, h, {.fft_size = 32, .decimation = down});
            for (std::size_t length = 1; length <= 5; ++length) {
                const std::vector<float> x(values.rbegin(), values.rbegin() + static_cast<std::ptrdiff_t>(length));
                Signal all = process(fir, x);
                std::ranges::copy(flush(fir), std::back_inserter(all));
                CHECK(all.size() == (length - 1 + taps + down - 1) / down);
                check_near(all, direct_sum(widen(x), widen(h), down));
            }
        }
    }
}

TEST_CASE("fir: one NaN spoils a bounded stretch") {
    const std::vector<float> taps = noise<float>(200, 1);
    std::vector<float> input = noise<float>(100'000, 2);
    const Signal expected = direct_sum(widen(input), widen(taps));
    input[100] = std::numeric_limits<float>::quiet_NaN();
    const auto check_right_from = [&](const Signal& output, std::ptrdiff_t start) {
        CHECK(std::isnan(output[100].real()));
        check_near({output.begin() + start, output.end()}, {expected.begin() + start, expected.begin() + 100'000});
    };
    for (const KernelFamily family : every_family) {
        const Context context = open_device(family);
        Fir<float> direct(context, taps, {.method = FirMethod::direct});
        check_right_from(process(direct, input), 100 + 2 * 200 + 16);
        OverlapSave<float> segmented(context, taps, {.fft_size = 1024});
        check_right_from(process(segmented, input), 100 + 3 * 1024);
    }
}

TEST_CASE("fir: a NaN stays in its channel and leaves the stream, whichever path each call takes") {
    const std::vector<float> taps = noise<float>(200, 1);
    std::vector<float> input = noise<float>(2 * 8000, 2);
    std::array<Signal, 2> channels;
    for (std::size_t i = 0; i < input.size(); ++i) {
        channels.at(i % 2).emplace_back(input[i]);
    }
    input[2 * 1000] = std::numeric_limits<float>::quiet_NaN();
    for (const Context& context : {open_mixed(150), Context("native")}) {
        Fir<float> direct(context, taps, {.method = FirMethod::direct, .channels = 2});
        OverlapSave<float> segmented(context, taps, {.fft_size = 1024, .channels = 2});
        for (const auto& [stream, reach] : {std::pair(&direct.any(), 2 * 200 + 16), {&segmented.any(), 3 * 1024}}) {
            Random random = seeded(3);
            std::array<Signal, 2> outputs;
            for (std::span<const float> rest = input; !rest.empty();) {
                const std::size_t size = std::min(rest.size(), 2 * between(random, 1, 300));
                const Signal output = process_stored(*stream, std::as_bytes(rest.first(size)));
                for (std::size_t i = 0; i < size; ++i) {
                    outputs.at(i % 2).push_back(output[i]);
                }
                rest = rest.subspan(size);
            }
            CHECK(std::isnan(outputs[0][1000].real()));
            for (const auto& [channel, start] : {std::pair(0U, 1000 + reach), {1U, 0}}) {
                const Signal expected = direct_sum(channels.at(channel), widen(taps));
                check_near({outputs.at(channel).begin() + start, outputs.at(channel).end()},
                           {expected.begin() + start, expected.begin() + 8000});
            }
        }
    }
}

TEST_CASE("fir: a lone tap near the end of a long filter delays the input") {
    std::vector<float> taps(32'768);
    taps[31'744] = 1;
    const std::vector<float> input = noise<float>(40'000, 3);
    Signal expected(31'744);
    std::ranges::copy(widen(std::span(input).first(40'000 - 31'744)), std::back_inserter(expected));
    Fir<float> fir(open_device(), taps);
    check_near(process(fir, input), expected);
}

TEST_CASE("fir: integers are scaled, and the zero point can be set") {
    const Context context = open_device();
    Fir<std::int16_t> shorts(context, {32768});
    check_near(process(shorts, {0, 1, 2, 3, 2, 1, 0}), {0, 1, 2, 3, 2, 1, 0});
    Fir<cu8> bytes(context, {128}, {.zero_point = 127.39});
    check_near(process(bytes, {{0, 255}}), {{-127.39, 127.61}});
}

TEST_CASE("fir: it reads no further than its integers" * tag::simulated) {
    const std::vector<std::int16_t> input = noise<std::int16_t>(2048, 4);
    for_each_method([&](const Context& context, FirMethod method) {
        if (is_native(context)) {
            return;
        }
        Fir<std::int16_t> fir(context, {1}, {.method = method, .block_size = 2048});
        const Buffer<float> output = context.allocate<float>(2048);
        fir.enqueue(context.upload(input), output);
        check_near(widen(context.download(output)), widen(input));
    });
}

TEST_CASE("fir: a bank pads its shorter filters") {
    const std::vector<std::vector<float>> filters{{2}, {0, 0, 1}};
    OverlapSave<float> bank(open_device(), filters);
    check_near(process(bank, {1, 2, 3}), {2, 0, 4, 0, 6, 1});
    check_refused({"number of filters is 1", "has 2"}, [&] { bank.set_taps({1}); });
    bank.set_taps(std::vector<std::vector<double>>{{0, 1}, {0, 0, -1}});
    check_near(flush(bank), {3, -2, 0, -3});
}

TEST_CASE("fir: calls do not compile, and operators share programs") {
    const Context context = open_device();
    const runtime::Engine& engine = *detail::Access::engine(context);
    Fir<cf32> first(context, noise<float>(100, 1));
    Fir<cf32> second(context, noise<float>(100, 2));
    process(first, noise<cf32>(50'000, 3));
    second.set_taps(noise<float>(100, 4));
    process(second, noise<cf32>(3, 5));
    CHECK(engine.programs_built() == 1);
}

TEST_CASE("fir: five threads plan and run at once" * tag::tsan) {
    const Context context = open_device();
    std::vector<Signal> outputs(5);
    {
        std::vector<std::jthread> threads;
        threads.reserve(outputs.size());
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            threads.emplace_back([&, i] {
                OverlapSave<cf32> fir(context, noise<cf32>(20, i), {.fft_size = 64});
                for (int round = 0; round < 50; ++round) {
                    fir.reset();
                    outputs[i] = process(fir, noise<cf32>(500, 10 + i));
                }
            });
        }
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        Signal expected = direct_sum(widen(noise<cf32>(500, 10 + i)), widen(noise<cf32>(20, i)));
        expected.resize(500);
        check_near(outputs[i], expected);
    }
    CHECK(detail::Access::engine(context)->programs_built() == 1);
}

TEST_CASE("fir: a decimal-comma locale changes nothing") {
    const CommaLocale locale;
    OverlapSave<cu8> fir(open_device(), {64}, {.fft_size = 8192, .zero_point = 127.25});
    check_near(process(fir, {{128, 0}}), {{0.375, -63.625}});
    CHECK(contains(fir.describe(), "fft_size=8192"));
}

TEST_CASE("fir: bad taps and options are refused by name") {
    const Context context = open_device();
    const auto refused = [&](const std::vector<std::string>& parts, const std::vector<double>& taps,
                             const FirOptions& options) {
        check_refused(parts, [&] { Fir<float>(context, taps, options); });
    };
    refused({"taps is empty"}, {}, {});
    refused({"taps[1] is nan", "finite"}, {1, std::nan("")}, {});
    refused({"taps[0] is -inf"}, {-HUGE_VAL}, {});
    refused({"taps[0] is 1e+300", "single"}, {1e300}, {});
    refused({"taps has 4194305", "4194304"}, std::vector<double>((1 << 22) + 1), {});
    refused({"decimation is 0"}, {1}, {.decimation = 0});
    refused({"decimation is 1048577", "1048576"}, {1}, {.decimation = (1 << 20) + 1});
    refused({"channels is 0"}, {1}, {.channels = 0});
    refused({"channels is 65537", "65536"}, {1}, {.channels = 65537});
    refused({"block_size", "1073741824"}, {1}, {.block_size = std::numeric_limits<std::size_t>::max()});
    refused({"history", "2147483648"}, std::vector<double>(1 << 20), {.channels = 65536});
    refused({"zero_point", "f32"}, {1}, {.zero_point = 0});
    check_refused({"zero_point is 256"}, [&] { Fir<cu8>(context, {1}, {.zero_point = 256}); });
    check_refused({"fft_size is 100", "power of two"}, [&] { OverlapSave<float>(context, {1}, {.fft_size = 100}); });
    check_refused({"fft_size is 8", "32"}, [&] { OverlapSave<float>(context, {1}, {.fft_size = 8}); });
    check_refused({"fft_size is 32", "33"},
                  [&] { OverlapSave<float>(context, noise<float>(33, 1), {.fft_size = 32}); });
    using Bank = std::vector<std::vector<float>>;
    check_refused({"number of filters is 0"}, [&] { OverlapSave<float>(context, Bank{}); });
    check_refused({"filters[1] is empty"}, [&] { OverlapSave<float>(context, Bank{{1}, {}}); });
    const Context single = open_device(KernelFamily::automatic,
                                       [](runtime::DeviceFacts& facts) { facts.device.double_precision = false; });
    check_error(ErrorCode::unsupported, {"no double precision"}, [&] { Fir<double>(single, {1}); });
}

TEST_CASE("fir: a refused call leaves the stream as it was") {
    const Context context = open_device();
    const Context other = open_device();
    Fir<float> fir(context, {1, 10}, {.channels = 2});
    check_near(process(fir, {1, 2}), {1, 2});

    std::vector<float> memory(8, 5);
    const std::span all(memory);
    const Buffer<float> mine = context.upload(memory);
    const Buffer<float> foreign = other.upload(memory);
    const Event foreign_event = Fir<float>(other, {1, 10}, {.channels = 2}).enqueue_flush(foreign).done;
    check_refused({"output has room for 3", "makes 4"}, [&] { fir.process(all.first(4), all.last(3)); });
    check_refused({"output has room for 1", "makes 2"}, [&] { fir.flush(all.first(1)); });
    check_refused({"output has room for 0"}, [&] { fir.enqueue(mine, {}); });
    check_refused({"overlap"}, [&] { fir.process(all.first(4), all.last(5)); });
    check_refused({"overlap"}, [&] { fir.enqueue(mine.view(3, 4), mine.view(0, 4)); });
    check_refused({"input has 3", "2 channels"}, [&] { fir.process(all.first(3), all.last(4)); });
    check_refused({"input belongs to another context"}, [&] { fir.enqueue(foreign, mine); });
    check_refused({"output belongs to another context"}, [&] { fir.enqueue(mine, foreign); });
    check_refused({"wait list", "another context"}, [&] { fir.enqueue_flush(mine, {foreign_event}); });
    check_refused({"finite"}, [&] { fir.set_taps({1, 2, HUGE_VAL}); });
    CHECK(memory == std::vector<float>(8, 5));

    check_near(process(fir, {3, 4}), {13, 24});
    fir.enqueue(mine.view(0, 2), mine.view(2, 2));
    CHECK(context.download(mine.view(2, 2)) == std::vector<float>{35, 45});
}

}  // namespace
}  // namespace clsignal::test
