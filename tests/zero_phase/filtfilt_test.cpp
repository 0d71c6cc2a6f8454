// FiltFilt, against difference equations in long double that start from a steady state. The literal values are SciPy's.
#include <numeric>

#include "support/edges.hpp"
#include "support/guarded.hpp"

namespace clsignal::test {
namespace {

using Sections = std::vector<Section>;
using Wide = std::vector<std::complex<long double>>;

// Before the first sample, the input and the output have always been constant.
Wide filtered_from_steady(const Wide& x, std::span<const double> b, std::span<const double> a) {
    const auto gain = std::accumulate(b.begin(), b.end(), 0.0L) / std::accumulate(a.begin(), a.end(), 0.0L);
    Wide y(x.size());
    for (std::size_t n = 0; n < x.size(); ++n) {
        for (std::size_t k = 0; k < b.size(); ++k) {
            y[n] += static_cast<long double>(b[k]) * x[k <= n ? n - k : 0];
        }
        for (std::size_t k = 1; k < a.size(); ++k) {
            y[n] -= static_cast<long double>(a[k]) * (k <= n ? y[n - k] : gain * x[0]);
        }
        y[n] /= a[0];
    }
    return y;
}

struct ZeroPhaseCase {
    SampleType type;
    std::vector<double> taps;
    Sections sections;
    FiltFiltOptions options;  // With a pad.
};

Signal zero_phase_by_definition(const Signal& input, const ZeroPhaseCase& test) {
    const FiltFiltOptions& options = test.options;
    const auto length = static_cast<long>(options.length);
    const auto pad = static_cast<long>(options.pad.value());
    const std::size_t step = options.layout == Layout::planar ? 1 : options.channels;
    Signal output(input.size());
    for (std::size_t row = 0; row < input.size() / options.length; ++row) {
        const auto index = [&](long n) {
            return (row / step * options.length + static_cast<std::size_t>(n)) * step + row % step;
        };
        Wide x;
        for (long n = -pad; n < length + pad; ++n) {
            x.emplace_back(extended([&](long i) { return input[index(i)]; }, length, n, options.edges));
        }
        for (int pass = 0; pass < 2; ++pass) {
            x = test.taps.empty() ? x : filtered_from_steady(x, test.taps, std::array{1.0});
            for (const Section& section : test.sections) {
                x = filtered_from_steady(x, std::span(section).first(3), std::span(section).last(3));
            }
            std::ranges::reverse(x);
        }
        for (long n = 0; n < length; ++n) {
            output[index(n)] = cf64(x[static_cast<std::size_t>(n + pad)]);
        }
    }
    return output;
}

// Two arrays in a host call, and in a device call if there is a device, at odd offsets between canaries.
void check_zero_phase(const Context& context, const ZeroPhaseCase& test) {
    AnyTransform filter = test.taps.empty() ? make_filtfilt(context, test.type, test.sections, test.options)
                                            : make_filtfilt(context, test.type, test.taps, test.options);
    INFO(filter.describe());
    check_no_fallback(filter.choices());
    const std::size_t size = 2 * test.options.length * test.options.channels;
    Random random = seeded(size);
    const Samples input = white_noise(test.type, size, random);
    const Signal expected = zero_phase_by_definition(input.values, test);
    for (const bool on_device : {false, !is_native(context)}) {
        Guarded from(size, test.type, random);
        Guarded to(size, computed_type_of(test.type), random);
        std::ranges::copy(input.stored, from.data());
        if (on_device) {
            filter.enqueue_forward(from.to_device(context), to.to_device(context));
            to.from_device();
        } else {
            CHECK(filter.forward(from.span(), to.span()) == size);
        }
        Signal output(size);
        std::ranges::generate(output, [&, i = std::size_t{0}]() mutable { return to.take(i++); });
        CHECK(relative_error(output, expected) < (format_of(test.type).is_double() ? 1e-13 : 3e-6));
        CHECK(to.only_canaries());
    }
}

std::vector<ZeroPhaseCase> zero_phase_cases() {
    using enum SampleType;
    const std::vector<double> taps = noise<double>(12, 1);
    return {
        {f32, taps, {}, {.length = 2500, .pad = 36}},
        {ci16, {}, butterworth_lowpass(3, 0.2), {.length = 300, .channels = 3, .edges = Edges::even, .pad = 12}},
        {f32, {}, peaking(0.1, 6, 2), {.length = 150, .channels = 21, .edges = Edges::wrap, .pad = 149}},
        {cf64, taps, {}, {.length = 99, .channels = 2, .layout = Layout::planar, .edges = Edges::zeros, .pad = 5}},
        {f64, {}, low_shelf(0.05, 9), {.length = 70, .channels = 3, .layout = Layout::planar, .pad = 0}},
        {cu8, taps, {}, {.length = 7, .edges = Edges::constant, .pad = 3}},
    };
}

TEST_CASE("filtfilt: the native family, on each instruction set" * tag::asan) {
    for_each_instruction_set([](const Context& context) {
        for (const ZeroPhaseCase& test : zero_phase_cases()) {
            check_zero_phase(context, test);
        }
    });
}

TEST_CASE("filtfilt: both kernel families") {
    const std::vector<ZeroPhaseCase> cases = zero_phase_cases();
    for_sample({cases.size(), 0, 6},
               [&](std::size_t i) { check_zero_phase(open_device(KernelFamily::lanes), cases[i]); });
    for_sample({cases.size(), 1, 6},
               [&](std::size_t i) { check_zero_phase(open_device(KernelFamily::group, as_small_gpu), cases[i]); });
}

TEST_CASE("filtfilt: host calls run natively between device calls" * tag::simulated) {
    check_zero_phase(open_mixed(1000), {SampleType::f32, {0.5, 1, -0.25}, {}, {.length = 40, .pad = 9}});
}

TEST_CASE("filtfilt: SciPy's values, with its default padding and with none") {
    const Context context("native");
    const std::vector<double> x{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
    const auto check_ends = [](const std::vector<double>& y, double first, double last) {
        CHECK(relative_error({y.front(), y.back()}, {first, last}) < 1e-11);
    };
    const Sections sections = butterworth_lowpass(3, 0.05);
    check_ends(filtfilt(context, sections, x), 3.245384845038, 3.136584304013);
    check_ends(filtfilt(context, sections, x, {.pad = 0}), 3.157325110801, 5.453356619294);
    check_ends(filtfilt(context, sections, x, {.edges = Edges::even}), 2.972864587682, 7.000652119694);
    check_ends(filtfilt(context, sections, x, {.edges = Edges::constant, .pad = 4}), 3.09792024566, 6.1594705652);
    check_ends(filtfilt(context, {1, 0.5, -0.25}, x), 4.6875, 4.6875);
    check_ends(filtfilt(context, {1, 0.5, -0.25}, x, {.pad = 0}), 3.6875, 7.1875);
    std::vector<double> in_place = x;
    FiltFilt<double>(context, sections, {.length = x.size()}).process(in_place, in_place);
    CHECK(in_place == filtfilt(context, sections, x));
}

void check_eeg(const Context& context) {
    const ZeroPhaseCase test{
        SampleType::f32, {}, butterworth_bandpass(4, 0.001, 0.04), {.length = 3000, .channels = 16, .pad = 27}};
    std::vector<float> input = noise<float>(3000 * 16, 5);
    for (std::size_t i = 0; i < input.size(); ++i) {
        input[i] += 500 * static_cast<float>(i % 16) - 2048;
    }
    CHECK(relative_error(widen(filtfilt(context, test.sections, input, {.channels = 16})),
                         zero_phase_by_definition(widen(input), test)) < 1e-5);
}

TEST_CASE("filtfilt: a band of 1 to 40 Hz at 1 kHz in f32, under offsets of thousands") {
    check_eeg(Context("native"));
}

TEST_CASE("filtfilt: the same band on the device" * tag::wide) {
    for_sample({families.size()}, [](std::size_t i) { check_eeg(open_device(families.at(i))); });
}

TEST_CASE("filtfilt: mistakes are refused by name") {
    const Context context("native");
    const auto refused = [&](const std::vector<std::string>& parts, const auto& filter,
                             const FiltFiltOptions& options) {
        check_refused(parts, [&] { make_filtfilt(context, SampleType::cf32, filter, options); });
    };
    const std::vector<double> taps{1, 2, 1};
    refused({"length is 9", "padding, 9"}, taps, {.length = 9});
    refused({"length is 12", "padding, 12"}, butterworth_lowpass(3, 0.1), {.length = 12});
    refused({"length is 0"}, taps, {.pad = 0});
    refused({"padded array", "1073741824"}, taps, {.length = 1 << 20, .channels = 1024});
    refused({"channels is 0"}, taps, {.length = 99, .channels = 0});
    refused({"edges is 9"}, taps, {.length = 99, .edges = static_cast<Edges>(9)});
    refused({"complex"}, std::vector<cf32>(2), {.length = 99});
    refused({"sections[1]", "pole at DC"}, Sections{{1, 0, 0, 1, 0, 0}, {1, 0, 0, 1, -1.1, 0.1}}, {.length = 99});
    refused({"sections[0]", "a0"}, Sections{{1, 0, 0, 0, 1, 0}}, {.length = 99});
    refused({"sections"}, Sections{}, {.length = 99});
    check_refused({"not a whole number"}, [&] { filtfilt(context, taps, std::vector<float>(99), {.channels = 2}); });
}

}  // namespace
}  // namespace clsignal::test
