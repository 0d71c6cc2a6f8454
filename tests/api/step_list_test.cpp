// The command's steps as a stream. The GNU Radio module's tests compare such streams with the command itself.
#include "clsignal/step_list.hpp"

#include <numbers>

#include "support/testing.hpp"

namespace clsignal::test {
namespace {

StepList steps_at_1k(const std::vector<std::string>& steps) { return {SampleType::cf32, steps, {.rate_hz = 1000}}; }

// The magnitude at the end of the output, for a tone at 100 Hz.
float settled_gain(AnyStream& stream) {
    std::vector<cf32> tone(4000);
    for (std::size_t n = 0; n < tone.size(); ++n) {
        tone[n] = cf32(std::polar(1.0, 0.2 * std::numbers::pi * static_cast<double>(n)));
    }
    std::vector<cf32> output(stream.output_size(tone.size()));
    stream.process(tone, output);
    return std::abs(output.back());
}

TEST_CASE("step list: shifts, filters and gains change in a running stream" * tag::asan) {
    const StepList first = steps_at_1k({"shift:0", "lowpass:20", "decimate:4", "notch:50", "gain:2"});
    AnyStream stream = first.build(Context("native"));
    CHECK(first.output_rate_hz() == 250);
    CHECK(settled_gain(stream) < 1e-3);

    const StepList on_the_notch = steps_at_1k({"shift:50", "lowpass:80", "decimate:4", "notch:50", "gain:2"});
    on_the_notch.update(stream, first);
    CHECK(settled_gain(stream) < 1e-3);

    const StepList passing = steps_at_1k({"shift:50", "lowpass:80", "decimate:4", "notch:100", "gain:3"});
    passing.update(stream, on_the_notch);
    CHECK(settled_gain(stream) == doctest::Approx(3).epsilon(1e-2));
}

TEST_CASE("step list: a refused update changes nothing" * tag::asan) {
    const StepList present = steps_at_1k({"gain:2", "lowpass:300,order=4"});
    AnyStream stream = present.build(Context("native"));
    // The library itself refuses the first list, after the gain has changed.
    for (const std::vector<std::string>& steps : {std::vector<std::string>{"gain:5", "lowpass:300,order=8"},
                                                  {"gain:5", "lowpass:300"},
                                                  {"gain:5", "agc"},
                                                  {"gain:5"}}) {
        CHECK_THROWS_AS(steps_at_1k(steps).update(stream, present), Error);
        CHECK(settled_gain(stream) == doctest::Approx(2).epsilon(1e-3));
    }
}

TEST_CASE("step list: mistakes are errors, and notices are data" * tag::asan) {
    CHECK_THROWS_WITH_AS(steps_at_1k({"lopass:1"}), doctest::Contains("the nearest is 'lowpass'"), Error);
    CHECK_THROWS_WITH_AS(steps_at_1k({"lowpass:50,zero-phase=yes"}), doctest::Contains("whole recording"), Error);
    CHECK_THROWS_WITH_AS(StepList(SampleType::f32, {}, {}), doctest::Contains("sample rate is 0"), Error);
    CHECK(steps_at_1k({"lowpass:50,transition=50", "decimate:4"}).warnings().empty());
    CHECK(steps_at_1k({"decimate:4"}).warnings().at(0).find("will alias") != std::string::npos);
}

}  // namespace
}  // namespace clsignal::test
