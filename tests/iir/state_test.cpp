// Iir's state, its changes of sections, its timing and its refusals.
#include <cmath>
#include <limits>

#include "iir/recursion.hpp"
#include "runtime/access.hpp"
#include "runtime/engine.hpp"

namespace clsignal::test {
namespace {

// A first-order section and an identity have states that no input reaches, but that set_state() can set.
Sections mixed_sections() {
    return butterworth_highpass(3, 0.01) + Sections{{2, 1, 0.5, 2, 1, 0.5}} + butterworth_lowpass(2, 0.02);
}

Signal zi_of(const Recursion& recursion) {
    Signal zi;
    for (const auto& z : recursion.zi) {
        zi.insert(zi.end(), {cf64(std::complex(z[0], z[2])), cf64(std::complex(z[1], z[3]))});
    }
    return zi;
}

TEST_CASE("iir: the state is read and set as SciPy's zi") {
    const std::vector<float> input = noise<float>(3000, 1);
    const std::vector<double> zi{0.5, -0.25, 1, -0.75, 0.3, 0.2, -2, 1.5};
    Recursion recursion(mixed_sections());
    for (std::size_t i = 0; i < zi.size(); ++i) {
        recursion.zi[i / 2].at(i % 2) = zi[i];
    }
    const Signal expected = recursion(widen(input));
    on_every_path([&](const Context& context) {
        Iir<float> filter(context, mixed_sections());
        CHECK(filter.state() == std::vector<double>(zi.size()));
        filtered(filter, input);
        filter.set_state(zi);
        CHECK(relative_error(widen(filter.state()), widen(zi)) < 1e-12);
        CHECK(relative_error(filtered(filter, input), expected) < 2e-6);
        CHECK(relative_error(widen(filter.state()), zi_of(recursion)) < 1e-5);
        filter.any().start_at(77);
        CHECK(filter.state() == std::vector<double>(zi.size()));
    });
}

TEST_CASE("iir: the state of complex channels has the shape (sections, channels, 2)" * tag::asan) {
    constexpr std::size_t channels = 3;
    constexpr std::ptrdiff_t frames = 50;
    const Context context("native");
    const std::vector<cf64> input = noise<cf64>(channels * frames, 1);
    const IirOptions options{.channels = channels, .layout = Layout::planar};
    Iir<cf64> filter(context, mixed_sections(), options);
    filtered(filter, input);
    Signal expected(mixed_sections().size() * channels * 2);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        Recursion recursion(mixed_sections());
        const auto first = input.begin() + static_cast<std::ptrdiff_t>(channel) * frames;
        recursion({first, first + frames});
        const Signal zi = zi_of(recursion);
        for (std::size_t i = 0; i < zi.size(); ++i) {
            expected[(i / 2 * channels + channel) * 2 + i % 2] = zi[i];
        }
    }
    CHECK(relative_error(filter.state(), expected) < 1e-13);
    Iir<cf64> successor(context, mixed_sections(), options);
    successor.set_state(filter.state());
    CHECK(relative_error(filtered(successor, input), filtered(filter, input)) < 1e-13);
}

TEST_CASE("iir: new sections keep zi, and compile nothing") {
    const std::vector<float> input = noise<float>(2000, 1);
    const std::array changes{mixed_sections(), butterworth_lowpass(8, 0.05), butterworth_lowpass(8, 0.051),
                             notch(0.1, 5) + Sections{{0.01, 0, 0, 1, -1, 0}} + butterworth_highpass(4, 0.2)};
    on_every_path([&](const Context& context) {
        Iir<float> filter(context, changes.back());
        Recursion recursion(changes.back());
        const std::size_t programs = detail::Access::engine(context)->programs_built();
        for (const Sections& sections : changes) {
            filter.set_sections(sections);
            recursion.sections = sections;
            CHECK(relative_error(filtered(filter, input), recursion(widen(input))) < 1e-5);
        }
        CHECK(detail::Access::engine(context)->programs_built() == programs);
    });
}

TEST_CASE("iir: a sweep in small steps does not click") {
    constexpr std::size_t block = 64;
    Iir<float> filter(Context("native"), peaking(0.01, 6, 1));
    Signal output;
    for (std::size_t step = 0; step < 100; ++step) {
        std::vector<float> tone(block);
        for (std::size_t n = 0; n < block; ++n) {
            tone[n] = static_cast<float>(std::sin(0.05 * static_cast<double>(step * block + n)));
        }
        filter.set_sections(peaking(0.01 * std::pow(1.01, step), 6, 1));
        std::ranges::copy(filtered(filter, tone), std::back_inserter(output));
    }
    // The second difference of the undisturbed tone, at the full gain of 2, is at most 0.005.
    double largest = 0;
    for (std::size_t n = 10 * block; n < output.size(); ++n) {
        largest = std::max(largest, std::abs(output[n] - 2.0 * output[n - 1] + output[n - 2]));
    }
    CHECK(largest < 0.007);
}

TEST_CASE("iir: the delay is the centre of the response's energy, and the history covers the response") {
    const Context context("native");
    for (const Sections& sections : {butterworth_lowpass(8, 0.05), notch(0.1, 30), butterworth_bandpass(4, 0.01, 0.04),
                                     Sections(8, {1, 0, 0, 1, -1.8, 0.81})}) {
        const Iir<float> filter(context, sections);
        const std::size_t history = filter.any().history();
        Signal impulse(3 * history);
        impulse[0] = 1;
        const Signal response = Recursion(sections)(impulse);
        double energy = 0;
        double moment = 0;
        for (std::size_t n = 0; n < response.size(); ++n) {
            energy += std::norm(response[n]);
            moment += static_cast<double>(n) * std::norm(response[n]);
        }
        const auto sum_from = [&](std::size_t first) {
            double sum = 0;
            for (const cf64& value : std::span(response).subspan(first)) {
                sum += std::abs(value);
            }
            return sum;
        };
        CHECK(filter.delay() == doctest::Approx(moment / energy).epsilon(1e-6));
        CHECK(sum_from(history) < 1e-8 * sum_from(0));
        CHECK(sum_from(history / 4) > 1e-8 * sum_from(0));
        CHECK(filter.any().max_tail_size() == 0);
    }
    Iir<double> filter(context, {{1, 2, 1, 1, 0, 0}});
    CHECK(filter.delay() == doctest::Approx(1));
    CHECK(filter.any().history() == 2);
    filter.set_sections({{1, 0, 0, 1, -1, 0}});
    CHECK(filter.delay() == 0);
    CHECK(filter.any().history() == std::numeric_limits<std::size_t>::max());
}

TEST_CASE("iir: bad sections, options and states are refused, and change nothing" * tag::asan) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr Section good{1, 0, 0, 1, -0.5, 0};
    const Context context("native");
    const auto make = [&](const Sections& sections, const IirOptions& options = {}) {
        return [=] { make_iir(context, SampleType::f32, sections, options); };
    };
    check_refused({"number of sections is 0", "1 to 64"}, make({}));
    check_refused({"number of sections is 65"}, make(Sections(65, good)));
    check_refused({"a0 of section 1"}, make({good, {1, 0, 0, 0, 1, 0}}));
    check_refused({"b2 of section 0", "finite"}, make({{1, 0, std::nan(""), 1, 0, 0}}));
    check_refused({"section 0", "too large for single precision"}, make({{1e60, 0, 0, 1, 0, 0}}));
    check_refused({"channels is 0"}, make({good}, {.channels = 0}));
    check_refused({"zero_point"}, make({good}, {.zero_point = 3}));

    Iir<float> filter(context, {good});
    filter.set_state({1, 0});
    check_refused({"number of sections is 2", "has 1"}, [&] { filter.set_sections({good, good}); });
    check_refused({"a1 of section 0", "finite"}, [&] { filter.set_sections({{1, 0, 0, 1, infinity, 0}}); });
    check_refused({"state has 3 values", "(1, 1, 2)"}, [&] { filter.set_state({1, 2, 3}); });
    check_refused({"value 1 of state", "finite"}, [&] { filter.set_state({5, infinity}); });
    check_refused({"value 0 of state is complex"}, [&] { filter.any().set_state(Signal{{1, 1}, 0}); });
    CHECK(filtered(filter, {0, 0, 0}) == Signal{1, 0.5, 0.25});
}

}  // namespace
}  // namespace clsignal::test
