// A true-stereo reverb with an equaliser, in blocks of 256 frames and with no added latency.
//
//   input -+------------------------------------------+-> mixer
//          +-> 2 by 2 room responses -> equaliser ----+
//
// Blocks this short run on the calling thread, with no allocation, lock or system call, as an audio callback needs.
#include <clsignal/clsignal.hpp>
#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

namespace {

constexpr double rate_hz = 48'000;
constexpr std::size_t block_frames = 256;
constexpr double wet_gain = 0.3;
constexpr double tone = 1000 / rate_hz;

// Two seconds of noise that decays by 60 dB, for left to left, right to left, left to right and right to right.
std::vector<std::vector<float>> make_room() {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 0.01);
    std::vector<std::vector<float>> responses(4);
    for (std::vector<float>& response : responses) {
        for (int n = 0; n < 2 * rate_hz; ++n) {
            response.push_back(static_cast<float>(noise(random) * std::pow(1e-3, n / (2 * rate_hz))));
        }
    }
    return responses;
}

std::vector<clsignal::Section> equaliser(double presence_db) {
    return {clsignal::butterworth_highpass(2, 80 / rate_hz).front(),
            clsignal::peaking(1000 / rate_hz, presence_db, 1).front(),
            clsignal::high_shelf(6000 / rate_hz, -6).front()};
}

// Plays a tone on the left for three seconds, and returns the amplitude on the right at the end.
double play_tone(clsignal::Pipeline<float, float>& reverb) {
    std::vector<float> input(2 * block_frames);
    std::vector<float> output(2 * block_frames);
    for (std::size_t start = 0; start < 564 * block_frames; start += block_frames) {
        for (std::size_t n = 0; n < block_frames; ++n) {
            input[2 * n] = static_cast<float>(std::sin(2 * std::numbers::pi * tone * static_cast<double>(start + n)));
        }
        reverb.process(input, output);
    }
    // Samples a quarter of a period apart are the tone's sine and cosine.
    constexpr std::size_t quarter_period = 12;
    return std::hypot(output[1], output[2 * quarter_period + 1]);
}

}  // namespace

int main() {
    const clsignal::Context context;
    const std::vector<std::vector<float>> room = make_room();
    const auto dry = clsignal::chain<float>(context, {.channels = 2});
    const auto wet = dry.matrix(room).iir(equaliser(0)).named("equaliser");
    // The room's delay is the effect, so the branches are not aligned. The mixer takes dry L, dry R, wet L and wet R.
    auto reverb = clsignal::join(dry, wet)
                      .merge({.align = false})
                      .matrix({1, 0, wet_gain, 0, /* and for the right: */ 0, 1, 0, wet_gain})
                      .build({.block_size = block_frames});
    clsignal::PipelineStep tone_control = reverb.step("equaliser");
    const std::vector<clsignal::Section> boosted = equaliser(6);

    const double flat = play_tone(reverb);
    tone_control.set_sections(boosted);  // while the audio plays
    const double boost_db = 20 * std::log10(play_tone(reverb) / flat);

    const double expected = wet_gain * std::abs(clsignal::frequency_response(room[2], {tone}).front() *
                                                clsignal::frequency_response(equaliser(0), {tone}).front());
    std::cout << "left reaches right at " << flat << ", and the equaliser adds " << boost_db << " dB\n";
    return std::abs(flat / expected - 1) < 1e-3 && std::abs(boost_db - 6) < 0.01 ? 0 : 1;
}
