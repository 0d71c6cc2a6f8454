// Kaiser designs against their specification.
#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "support/testing.hpp"

namespace clsignal::test {
namespace {

double gain(const std::vector<double>& taps, double frequency) {
    const cf64 step = std::polar(1.0, -2 * std::numbers::pi * frequency);
    cf64 sum;
    for (const double tap : taps) {
        sum = sum * step + tap;
    }
    return std::abs(sum);
}

// The largest distance from a gain of one between `low` and `high` and of zero elsewhere, transitions aside.
double worst_error(const std::vector<double>& taps, double low, double high, double transition) {
    const std::size_t points = 16 * taps.size();
    double worst = 0;
    for (std::size_t i = 0; i <= points; ++i) {
        const double frequency = 0.5 * static_cast<double>(i) / static_cast<double>(points);
        if (std::min(std::abs(frequency - low), std::abs(frequency - high)) >= transition / 2) {
            worst = std::max(worst, std::abs(gain(taps, frequency) - (frequency > low && frequency < high ? 1 : 0)));
        }
    }
    return worst;
}

TEST_CASE("design: every band meets its attenuation") {
    const ScopedVariable settings("RC_PARAMS", "seed=1 max_success=100");
    CHECK(rc::check([] {
        const auto draw = [](int lowest, int highest) {
            return static_cast<double>(*rc::gen::resize(100, rc::gen::inRange(lowest, highest + 1)));
        };
        const double low = draw(50, 200) / 1000;
        const double high = draw(300, 450) / 1000;
        const KaiserOptions options{.transition = draw(20, 100) / 1000, .attenuation_db = draw(20, 200)};
        const double allowed = std::pow(10, -options.attenuation_db / 20);
        RC_ASSERT(worst_error(kaiser_lowpass<double>(low, options), -1, low, options.transition) <= allowed);
        RC_ASSERT(worst_error(kaiser_highpass<double>(high, options), high, 1, options.transition) <= allowed);
        RC_ASSERT(worst_error(kaiser_bandpass<double>(low, high, options), low, high, options.transition) <= allowed);
    }));
}

TEST_CASE("design: the defaults are 80 dB and a fifth of the cut-off") {
    const std::vector<double> taps = kaiser_lowpass<double>(0.15);
    CHECK(worst_error(taps, -1, 0.15, 0.03) <= 1e-4);
    CHECK(gain(taps, 0.15) == doctest::Approx(0.5).epsilon(1e-3));
    CHECK(taps.size() % 2 == 1);
    CHECK(taps.size() <= 176);  // Kaiser's estimate is 168.
    CHECK(std::equal(taps.begin(), taps.end(), taps.rbegin()));
    CHECK(worst_error(kaiser_lowpass<double>(0.49), -1, 0.49, 0.01) <= 1e-4);
    CHECK(worst_error(kaiser_bandpass<double>(0.2, 0.21), 0.2, 0.21, 0.005) <= 1e-4);
}

TEST_CASE("design: impossible requests are refused by name") {
    check_refused({"cut-off is 0.5"}, [] { kaiser_lowpass(0.5); });
    check_refused({"cut-off is 0 "}, [] { kaiser_highpass(0); });
    check_refused({"cut-off is nan"}, [] { kaiser_lowpass(std::nan("")); });
    check_refused({"low cut-off is 0.3", "0.2"}, [] { kaiser_bandpass(0.3, 0.2); });
    check_refused({"transition is 0.3", "0.2"}, [] { kaiser_lowpass(0.1, {.transition = 0.3}); });
    check_refused({"attenuation_db is 5"}, [] { kaiser_lowpass(0.1, {.attenuation_db = 5}); });
    check_refused({"taps", "4194303"}, [] { kaiser_lowpass(1e-9); });
}

}  // namespace
}  // namespace clsignal::test
