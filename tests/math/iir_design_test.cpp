// The designs of recursive filters, against their closed-form magnitudes. The literal values are SciPy's.
#include <numbers>

#include "support/testing.hpp"

namespace clsignal::test {
namespace {

using Sections = std::vector<Section>;

double warped(double frequency) { return std::tan(std::numbers::pi * frequency); }

double gain_db_at(const Sections& sections, double frequency) {
    return 20 * std::log10(std::abs(frequency_response(sections, {frequency})[0]));
}

double chebyshev_polynomial(std::size_t order, double x) {
    const auto n = static_cast<double>(order);
    return std::abs(x) <= 1 ? std::cos(n * std::acos(x)) : std::cosh(n * std::acosh(std::abs(x)));
}

// Checks that the power gain is 1 / (1 + loss(w)^2), where w is the prewarped frequency.
void check_magnitude(const Sections& sections, double low, double high, const std::function<double(double)>& loss) {
    const std::vector<double> frequencies{low / 2, low, (3 * low + high) / 4, high, (high + 0.5) / 2};
    const Signal gains = frequency_response(sections, frequencies);
    for (std::size_t i = 0; i < gains.size(); ++i) {
        CHECK(std::abs(gains[i]) * std::hypot(1, loss(warped(frequencies[i]))) == doctest::Approx(1).epsilon(1e-6));
    }
}

TEST_CASE("iir design: Butterworth and Chebyshev magnitudes" * tag::asan) {
    const double ripple_db = 0.5;
    const double epsilon = std::sqrt(std::pow(10, ripple_db / 10) - 1);
    for (const std::size_t order : {1U, 2U, 5U, 8U, 17U}) {
        for (const auto& edges : {std::pair{0.001, 0.04}, {0.2, 0.21}, {0.05, 0.49}}) {
            const double low = edges.first;
            const double high = edges.second;
            CAPTURE(order);
            CAPTURE(low);
            const auto check = [&](const Sections& butterworth, const Sections& chebyshev, const auto& mapped) {
                check_magnitude(butterworth, low, high, [&](double w) { return std::pow(mapped(w), order); });
                check_magnitude(chebyshev, low, high,
                                [&](double w) { return epsilon * chebyshev_polynomial(order, mapped(w)); });
            };
            const auto band = [&](double w) {
                return (w * w - warped(low) * warped(high)) / (w * (warped(high) - warped(low)));
            };
            check(butterworth_lowpass(order, low), chebyshev1_lowpass(order, ripple_db, low),
                  [&](double w) { return w / warped(low); });
            check(butterworth_highpass(order, high), chebyshev1_highpass(order, ripple_db, high),
                  [&](double w) { return warped(high) / w; });
            check(butterworth_bandpass(order, low, high), chebyshev1_bandpass(order, ripple_db, low, high), band);
            check(butterworth_bandstop(order, low, high), chebyshev1_bandstop(order, ripple_db, low, high),
                  [&](double w) { return 1 / band(w); });
        }
        CHECK(butterworth_lowpass(order, 0.1).size() == (order + 1) / 2);
        CHECK(chebyshev1_bandstop(order, 1, 0.1, 0.2).size() == order);
    }
}

TEST_CASE("iir design: complex gains equal SciPy's") {
    const std::vector<std::pair<Sections, cf64>> rows{
        {butterworth_lowpass(5, 0.1), {-0.692396687477, 0.392305505697}},
        {butterworth_highpass(4, 0.1), {-0.613814978941, -0.125079111895}},
        {butterworth_bandpass(3, 0.1, 0.2), {-0.498722166439, 0.243020834325}},
        {butterworth_bandstop(3, 0.1, 0.2), {-0.364453730473, -0.747924162687}},
        {chebyshev1_lowpass(4, 1, 0.1), {-0.896925755533, 0.422667200275}},
        {chebyshev1_highpass(5, 1, 0.1), {0.556117258529, -0.171907574743}},
        {chebyshev1_bandpass(4, 1, 0.1, 0.2), {0.0625737781535, -0.41491824262}},
        {chebyshev1_bandstop(4, 1, 0.1, 0.2), {-0.973856025434, -0.0520402218442}}};
    for (const auto& [sections, gain] : rows) {
        CHECK(relative_error(frequency_response(sections, {0.095, -1.095}), {gain, std::conj(gain)}) < 1e-10);
    }
    const Section scipy{0.9947912376593769,  -1.8922053778585426, 0.9947912376593769, 1,
                        -1.8922053778585426, 0.9895824753187539};
    CHECK(relative_error(widen(notch(0.05, 30).at(0)), widen(scipy)) < 1e-15);
    const std::vector<double> frequencies{-0.4, 0, 0.2, 0.3, 0.5};
    CHECK(relative_error(frequency_response(Sections{{2, 4, 6, 2, 0, 0}}, frequencies),
                         frequency_response({1, 2, 3}, frequencies)) < 1e-15);
}

TEST_CASE("iir design: no point of a cascade is much louder or quieter than its ends") {
    std::vector<double> frequencies(1500);
    std::ranges::generate(frequencies, [f = 0.5]() mutable { return f *= 0.995; });
    const auto peak_of = [&](std::span<const Section> sections) {
        return std::abs(
            std::ranges::max(frequency_response(sections, frequencies), {}, [](cf64 z) { return norm(z); }));
    };
    for (const Sections& sections :
         {butterworth_lowpass(32, 0.001), chebyshev1_highpass(24, 1, 0.01), butterworth_bandpass(16, 0.001, 0.04),
          chebyshev1_bandpass(12, 1, 0.1, 0.15), chebyshev1_bandstop(12, 1, 0.1, 0.2)}) {
        for (std::size_t cut = 1; cut < sections.size(); ++cut) {
            CHECK(peak_of(std::span(sections).first(cut)) < 3);
            CHECK(peak_of(std::span(sections).subspan(cut)) < 100);
        }
    }
}

TEST_CASE("iir design: equalisers") {
    for (const double gain_db : {-12.0, 6.0}) {
        const auto check = [&](const Sections& sections, double at_dc, double at_centre, double at_nyquist) {
            CHECK(gain_db_at(sections, 0) == doctest::Approx(at_dc * gain_db).epsilon(1e-9));
            CHECK(gain_db_at(sections, 0.02) == doctest::Approx(at_centre * gain_db).epsilon(1e-9));
            CHECK(gain_db_at(sections, 0.5) == doctest::Approx(at_nyquist * gain_db).epsilon(1e-9));
        };
        check(peaking(0.02, gain_db, 2), 0, 1, 0);
        check(low_shelf(0.02, gain_db), 1, 0.5, 0);
        check(high_shelf(0.02, gain_db, 1.5), 0, 0.5, 1);

        // At twice the prewarped centre, 2 - 1 / 2 is the bandwidth of a q of 2 / 3.
        const double octave = std::atan(2 * warped(0.02)) / std::numbers::pi;
        CHECK(gain_db_at(peaking(0.02, gain_db, 2.0 / 3), octave) == doctest::Approx(gain_db / 2));
        const double gain = std::pow(10, gain_db / 20);
        const double shelf_db = 10 * std::log10(gain * (gain + 16) / (1 + 16 * gain));
        CHECK(gain_db_at(low_shelf(0.02, gain_db), octave) == doctest::Approx(shelf_db));
        CHECK(gain_db_at(high_shelf(0.02, gain_db), octave) == doctest::Approx(gain_db - shelf_db));
    }
}

TEST_CASE("iir design: de-emphasis follows the analogue curve") {
    for (const double time_constant : {1e-3, 0.3, 0.8, 1.6, 3.6, 18.0, 1e5}) {
        CHECK(std::abs(gain_db_at(deemphasis(time_constant), 0)) < 1e-9);
        for (int percent = 1; percent <= 42; ++percent) {
            const double frequency = percent / 100.0;
            const double analogue_db =
                -20 * std::log10(std::hypot(1, 2 * std::numbers::pi * frequency * time_constant));
            CHECK(std::abs(gain_db_at(deemphasis(time_constant), frequency) - analogue_db) < 0.1);
        }
    }
}

TEST_CASE("iir design: refusals" * tag::asan) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    check_refused({"order is 0"}, [] { chebyshev1_lowpass(0, 1, 0.1); });
    check_refused({"order is 33", "32"}, [] { butterworth_bandpass(33, 0.1, 0.2); });
    check_refused({"the cut-off is 0.5"}, [] { butterworth_highpass(2, 0.5); });
    check_refused({"the high cut-off is nan"}, [&] { butterworth_bandstop(2, 0.1, nan); });
    check_refused({"must be below the high one"}, [] { butterworth_bandpass(2, 0.2, 0.2); });
    check_refused({"ripple_db is 0"}, [] { chebyshev1_highpass(2, 0, 0.1); });
    check_refused({"unit circle"}, [] { butterworth_lowpass(4, 1e-12); });
    check_refused({"bandwidth"}, [] { notch(0.3, 0.5); });
    check_refused({"q is -1"}, [] { peaking(0.1, 3, -1); });
    check_refused({"gain_db is nan"}, [&] { low_shelf(0.1, nan); });
    check_refused({"time_constant is 0"}, [] { deemphasis(0); });
    check_refused({"unit circle"}, [] { deemphasis(1e20); });
    check_refused({"sections[0]", "a0"}, [] { frequency_response(Sections{{1, 0, 0, 0, 0, 0}}, {0.1}); });
    check_refused({"sections[0]", "finite"}, [&] { frequency_response(Sections{{nan, 0, 0, 1, 0, 0}}, {0.1}); });
}

}  // namespace
}  // namespace clsignal::test
