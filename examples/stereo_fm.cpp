// A stereo FM receiver, from an RTL-SDR's 8-bit samples to audio at 48 kHz.
//
//   tuner -> discriminator -+-----------------+-> stereo matrix -> low-pass -> de-emphasis
//                           +-> pilot filter -+
#include <clsignal/clsignal.hpp>
#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>
#include <vector>

namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr double capture_hz = 1'920'000;
constexpr double multiplex_hz = 240'000;
constexpr double audio_hz = 48'000;
constexpr double station_hz = 300'000;  // from the capture's centre
constexpr double deviation_hz = 75'000;
constexpr double pilot_hz = 19'000;
constexpr double left_tone_hz = 400;
constexpr double right_tone_hz = 1000;

// Half a second of a station that sends one tone on the left, and another on the right.
std::vector<clsignal::cu8> make_capture() {
    std::vector<clsignal::cu8> capture;
    double phase = 0;
    for (int n = 0; n < capture_hz / 2; ++n) {
        const double time = n / capture_hz;
        const double left = std::sin(two_pi * left_tone_hz * time);
        const double right = std::sin(two_pi * right_tone_hz * time);
        const double pilot = two_pi * pilot_hz * time;
        const double multiplex = 0.45 * ((left + right) + (left - right) * std::sin(2 * pilot)) + 0.1 * std::sin(pilot);
        phase += two_pi * (station_hz + deviation_hz * multiplex) / capture_hz;
        capture.push_back({static_cast<std::uint8_t>(128 + 100 * std::cos(phase)),
                           static_cast<std::uint8_t>(128 + 100 * std::sin(phase))});
    }
    return capture;
}

// A band-pass filter for positive frequencies alone, which gives the pilot as a rotating phasor.
std::vector<clsignal::cf64> pilot_taps() {
    const auto lowpass = clsignal::kaiser_lowpass<double>(2000 / multiplex_hz, {.transition = 3000 / multiplex_hz});
    std::vector<clsignal::cf64> taps(lowpass.begin(), lowpass.end());
    double from_centre = (1 - static_cast<double>(lowpass.size())) / 2;
    for (clsignal::cf64& tap : taps) {
        tap *= std::polar(1.0, two_pi * pilot_hz / multiplex_hz * from_centre++);
    }
    return taps;
}

// The squared pilot is the 38 kHz subcarrier, which brings left minus right down to audio.
constexpr const char* stereo_matrix = R"(
    float2 map(const float2* values, const float2* previous, ulong frame, uint channel, global const float* data) {
        const float multiplex = values[0].x;
        const float2 pilot = values[1];
        const float subcarrier = -2 * pilot.x * pilot.y / (dot(pilot, pilot) + 1e-9f);
        const float difference = 2 * multiplex * subcarrier;
        return channel == 0 ? multiplex + difference : multiplex - difference;
    })";

// The amplitude of a tone in one channel, over the last fifth of a second.
double amplitude_of(const std::vector<float>& stereo, std::size_t channel, double tone_hz) {
    constexpr std::size_t frames = 9600;
    clsignal::cf64 sum;
    for (std::size_t n = 0; n < frames; ++n) {
        const double sample = stereo[stereo.size() - 2 * (frames - n) + channel];
        sum += sample * std::polar(1.0, two_pi * tone_hz / audio_hz * static_cast<double>(n));
    }
    return 2 * std::abs(sum) / frames;
}

}  // namespace

int main() {
    const clsignal::Context context;
    const auto multiplex =
        clsignal::chain<clsignal::cu8>(context)
            .down_convert(clsignal::kaiser_lowpass(130e3 / capture_hz, {.transition = 40e3 / capture_hz}),
                          {.frequency = station_hz / capture_hz, .decimation = 8})
            .fm_demodulate(deviation_hz / multiplex_hz);
    const auto pilot = multiplex.filter(pilot_taps());
    // The join delays the multiplex by as much as the pilot filter delays the pilot.
    auto receiver = clsignal::join(multiplex, pilot)
                        .map<float>(stereo_matrix, {.channels = 2})
                        .filter(clsignal::kaiser_lowpass(17e3 / multiplex_hz, {.transition = 4e3 / multiplex_hz}),
                                {.decimation = 5})
                        .iir(clsignal::deemphasis(75e-6 * audio_hz))
                        .build();

    const std::vector<clsignal::cu8> capture = make_capture();
    std::vector<float> stereo(receiver.output_size(capture.size()));
    receiver.process(capture, stereo);

    const double left = amplitude_of(stereo, 0, left_tone_hz);
    const double right = amplitude_of(stereo, 1, right_tone_hz);
    const double separation_db = 20 * std::log10(left / amplitude_of(stereo, 1, left_tone_hz));
    std::cout << "left " << left << ", right " << right << ", separation " << separation_db << " dB\n";
    // The station sends 0.9 without pre-emphasis, so de-emphasis leaves 0.88 at 400 Hz and 0.81 at 1 kHz.
    return std::abs(left - 0.88) < 0.03 && std::abs(right - 0.81) < 0.03 && separation_db > 28 ? 0 : 1;
}
