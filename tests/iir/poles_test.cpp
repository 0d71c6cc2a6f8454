// Iir in single precision, with poles anywhere. Every filter has four sections, so that all share one program.
#include <cmath>
#include <numbers>

#include "iir/recursion.hpp"

namespace clsignal::test {
namespace {

constexpr Section pass_through{1, 0, 0, 1, 0, 0};
constexpr Section integrator{1, 0, 0, 1, -1, 0};

struct PoleCase {
    std::string name;
    Sections sections;
    std::vector<float> input;
    /// The error counts from this frame on, so that a large transient does not hide it.
    std::size_t settled = 0;
};

void check_poles(const std::vector<PoleCase>& cases) {
    std::vector<Signal> expected;
    expected.reserve(cases.size());
    for (const PoleCase& test : cases) {
        expected.push_back(Recursion(test.sections)(widen(test.input)));
    }
    on_every_path([&](const Context& context) {
        for (std::size_t i = 0; i < cases.size(); ++i) {
            const PoleCase& test = cases[i];
            Sections sections = test.sections;
            sections.resize(std::max<std::size_t>(4, sections.size()), pass_through);
            Iir<float> filter(context, sections);
            const auto settled = [&](const Signal& signal) {
                return Signal(signal.begin() + static_cast<std::ptrdiff_t>(test.settled), signal.end());
            };
            for (const std::size_t call_frames : {test.input.size(), is_native(context) ? std::size_t{7} : 2500}) {
                INFO(test.name, " in calls of ", call_frames, ": ", filter.describe());
                filter.reset();
                CHECK(relative_error(settled(filtered(filter, test.input, call_frames)), settled(expected[i])) < 1e-5);
            }
        }
    });
}

std::vector<float> noise_around(float offset, std::size_t frames) {
    std::vector<float> samples = noise<float>(frames, 1);
    for (float& sample : samples) {
        sample += offset;
    }
    return samples;
}

std::vector<float> impulse_at(std::size_t frame, float height, std::size_t frames) {
    std::vector<float> samples(frames);
    samples.at(frame) = height;
    return samples;
}

TEST_CASE("iir: single precision is within 1e-5 with poles near one") {
    constexpr std::size_t frames = 40'000;
    std::vector<float> hum = noise<float>(frames, 2);
    for (std::size_t n = 0; n < frames; ++n) {
        hum[n] += static_cast<float>(std::sin(2 * std::numbers::pi * 50 / 48000 * static_cast<double>(n)));
    }
    const Sections highpass = butterworth_highpass(4, 0.5 / 1000);
    const Sections bandpass = butterworth_bandpass(4, 1.0 / 1000, 40.0 / 1000);
    const Sections mains_notch = notch(50.0 / 48000, 30);
    check_poles(
        {{"0.5 Hz high-pass", highpass, noise_around(0, frames)},
         {"0.5 Hz high-pass on an offset", highpass, noise_around(1000, frames)},
         {"0.5 Hz high-pass, settled on an offset", highpass, noise_around(30, frames), frames / 2},
         {"1 to 40 Hz band-pass", bandpass, noise_around(0, frames)},
         {"1 to 40 Hz band-pass on an offset", bandpass, noise_around(1000, frames)},
         {"1 to 40 Hz band-pass, settled on an offset", bandpass, noise_around(10, frames), frames / 2},
         {"50 Hz notch", mains_notch, hum},
         {"50 Hz notch on an offset", mains_notch, noise_around(1000, frames)},
         {"the end of a slow step response", butterworth_lowpass(3, 1e-4), std::vector(frames, 1.3F), frames / 2},
         {"poles near minus one", butterworth_lowpass(4, 0.4995), noise_around(0, frames)},
         {"real poles far apart", butterworth_bandpass(1, 1e-4, 0.3), noise_around(3, frames)}});
}

TEST_CASE("iir: sections of every kind work") {
    const std::vector<float> input = noise_around(0, 6000);
    const Section growing{1, 0.5, 0, 1, -1.5, 0};
    check_poles(
        {{"FIR sections", {{1, 2, 3, 1, 0, 0}, {0, 0, 1, 1, 0, 0}}, input},
         {"a first-order section, with a0 other than 1", {{1, -0.5, 0, -4, 3, 0}}, input},
         {"real poles of both signs", {{1, 0, -1, 1, 0, -0.998}}, input},
         {"a repeated pole", {{1, 0, 0, 1, -1.96875, 0.968994140625}}, input},
         {"an integrator", {integrator}, input},
         {"a double integrator", {{1, 0, 0, 1, -2, 1}}, noise_around(0.1F, 6000)},
         {"a pole at minus one", {{1, 0, 0, 1, 1, 0}}, input},
         {"an oscillator", {{1, 0, 0, 1, -2 * std::cos(0.01), 1}}, input},
         {"slow growth", {{1, 0, 0, 1, -2.001, 1.0011}}, input},
         {"fast growth after a long silence", {growing}, impulse_at(5900, 1, 6000)},
         {"growth by 1e52 from a faint start", {growing}, impulse_at(5700, 1e-30F, 6000)},
         {"an unstable pole that a zero cancels", {{1, -2, 0, 1, -2, 0}}, input},
         {"a gain that underflows in one section", {{1e-50, 0, 0, 1, -0.5, 0}, {1e50, 0, 0, 1, 0.5, 0}}, input}});
}

TEST_CASE("iir: high orders stay accurate" * tag::wide) {
    const std::vector<float> input = noise_around(0, 30'000);
    check_poles({{"narrow Butterworth", butterworth_lowpass(16, 0.001), input},
                 {"Chebyshev band-pass", chebyshev1_bandpass(8, 1, 0.05, 0.1), input},
                 {"eight integrators", Sections(8, {1e-3, 0, 0, 1, -1, 0}), noise_around(1, 30'000)}});
}

}  // namespace
}  // namespace clsignal::test
