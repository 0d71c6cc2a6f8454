// A pulse-Doppler radar with four antennas, from a cube of 16-bit samples to a list of detections.
//
//   pulse compression -> Doppler FFT -> beamformer -> CFAR detector
//
// The cube is [pulse][range][antenna]. The FFT makes it [Doppler][range][antenna], and the beamformer
// [Doppler][range][beam]. The filter runs across pulses, so a pulse's first 63 range cells also see the pulse before.
#include <algorithm>
#include <array>
#include <clsignal/clsignal.hpp>
#include <complex>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

namespace {

using clsignal::cf32;
using clsignal::cf64;

constexpr std::size_t pulses = 64;
constexpr std::size_t ranges = 1024;
constexpr std::size_t antennas = 4;
constexpr std::size_t beams = 4;
constexpr std::size_t chirp_length = 64;

struct Target {
    std::size_t beam, doppler, range;

    bool operator==(const Target&) const = default;
};

constexpr std::array<Target, 3> targets{{{0, 63, 700}, {1, 5, 200}, {3, 40, 450}}};

// exp(2 pi i steps / period)
cf64 phasor(std::size_t steps, std::size_t period) {
    return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(steps) / static_cast<double>(period));
}

// A linear sweep over the whole band.
cf64 chirp(std::size_t n) { return phasor(n * (n + chirp_length), 2 * chirp_length); }

// Each echo is 17 dB below the noise.
std::vector<clsignal::ci16> make_cube() {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 500);
    std::vector<clsignal::ci16> cube(pulses * ranges * antennas);
    for (std::size_t i = 0; i < cube.size(); ++i) {
        const std::size_t pulse = i / (ranges * antennas);
        const std::size_t range = i / antennas % ranges;
        cf64 sample{noise(random), noise(random)};
        for (const Target& target : targets) {
            if (range >= target.range && range < target.range + chirp_length) {
                sample += 100.0 * chirp(range - target.range) * phasor(pulse * target.doppler, pulses) *
                          phasor(i % antennas * target.beam, beams);
            }
        }
        cube[i] = {static_cast<std::int16_t>(sample.real()), static_cast<std::int16_t>(sample.imag())};
    }
    return cube;
}

std::vector<cf64> matched_filter() {
    std::vector<cf64> taps;
    for (const double weight : clsignal::make_window<double>(clsignal::WindowKind::hamming, chirp_length)) {
        taps.push_back(weight * std::conj(chirp(chirp_length - 1 - taps.size())));
    }
    return taps;
}

std::vector<cf64> steering_weights() {
    std::vector<cf64> weights(beams * antennas);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] = std::conj(phasor(i / antennas * (i % antennas), beams));
    }
    return weights;
}

}  // namespace

int main() {
    const clsignal::Context context;
    const clsignal::Spacing across_pulses{.strides = {ranges * antennas}, .distance = 1};
    clsignal::Fir<clsignal::ci16> compress(context, matched_filter(), {.channels = antennas});
    clsignal::Fft<cf32> doppler(context, {.shape = {pulses},
                                          .batch = ranges * antennas,
                                          .samples = across_pulses,
                                          .bins = across_pulses,
                                          .window = clsignal::make_window(clsignal::WindowKind::hann, pulses)});
    clsignal::MatrixFir<cf32> beamform(context, steering_weights(), {.inputs = antennas});
    clsignal::Peaks<cf32> detect(context, {.shape = {pulses, ranges},
                                           .guard = {2, 3},
                                           .training = {4, 12},
                                           .factor = 30,
                                           .wrap = {true, false},
                                           .channels = beams});

    const clsignal::Buffer<clsignal::ci16> cube = context.upload(make_cube());
    const auto compressed = context.allocate<cf32>(cube.size());
    const auto spectra = context.allocate<cf32>(cube.size());
    const auto maps = context.allocate<cf32>(pulses * ranges * beams);
    compress.enqueue(cube, compressed);
    doppler.enqueue_forward(compressed, spectra);
    beamform.enqueue(spectra, maps);
    detect.enqueue(maps);

    // Only the list comes back from the device. A matched filter peaks at the end of an echo.
    std::vector<Target> detections;
    for (const clsignal::Peak& peak : detect.result().peaks) {
        detections.push_back({peak.array, peak.row, peak.column - (chirp_length - 1)});
        std::cout << "beam " << peak.array << ", Doppler bin " << peak.row << ", range " << detections.back().range
                  << '\n';
    }
    return std::ranges::equal(detections, targets) && !detect.result().overflowed() ? 0 : 1;
}
