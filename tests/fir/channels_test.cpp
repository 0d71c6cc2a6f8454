// The strategies whose lanes run across many interleaved channels.
#include "fir/harness.hpp"
#include "fir/strategies.hpp"
#include "support/device_facts.hpp"

namespace clsignal::test {
namespace {

fir::Problem interleaved(fir::Problem problem, std::size_t channels, bool diagonal = false) {
    problem.channels = channels;
    problem.diagonal = diagonal;
    problem.block_size = 300;
    return problem;
}

TEST_CASE("fir channels: whole and overlapping columns, with shared taps and with taps for each channel") {
    using enum SampleType;
    const std::array problems{
        interleaved(fir_problem(f32, 23, false), 32),       interleaved(fir_problem(cf32, 15, true), 19, true),
        interleaved(fir_problem(i16, 9, true), 21),         interleaved(fir_problem(cu8, 40, false), 16),
        interleaved(fir_problem(f64, 33, false), 11, true), interleaved(fir_problem(ci16, 1, false), 5, true)};
    const Context context = open_device();
    for_sample({problems.size(), 0, 3}, [&](std::size_t i) {
        check_stream(context, {problems.at(i), "direct-channels/lanes", {}, 1500});
    });
    for_sample({problems.size(), 1, 3}, [&](std::size_t i) {
        check_stream(context, {problems.at(i), "overlap-save-channels/lanes", {}, 1500});
    });
}

TEST_CASE("fir channels: decimation, and segments beyond the first-level cache" * tag::wide) {
    const Context context = open_device();
    check_stream(
        context,
        {interleaved(fir_problem(SampleType::f32, 50, false, 3), 18), "overlap-save-channels/lanes", {}, 1000});
    check_stream(context, {interleaved(fir_problem(SampleType::cf32, 9, false), 16),
                           "overlap-save-channels/lanes",
                           {{"fft_size", 4096}},
                           20000});
}

TEST_CASE("fir channels: a CPU's first guess for 64 interleaved channels has the lanes across them") {
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        for (const SampleType type : {SampleType::f32, SampleType::cf32}) {
            for (const std::size_t taps : {33U, 257U}) {
                const fir::Problem problem{.input = type, .output = type, .taps = taps, .channels = 64};
                const std::string name(candidates_for(fir::strategies(), problem, facts, {}).front().name);
                CHECK_MESSAGE(contains(name, "-channels/") == facts.suits_lanes(), name, " on ", facts.device.name);
            }
        }
    }
}

}  // namespace
}  // namespace clsignal::test
