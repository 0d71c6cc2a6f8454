// An FX correlator for two antennas with two polarisations each, from 8-bit samples to visibilities.
//
//   polyphase filter bank (F) -> products of every pair of inputs (X) -> integration
//
// The inputs are the two polarisations of antenna A, and then the two of antenna B.
// A visibility is the mean product of two inputs. The slope of its phase gives the delay between the antennas.
#include <array>
#include <clsignal/clsignal.hpp>
#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace {

using clsignal::cf32;
using clsignal::cf64;

constexpr std::size_t inputs = 4;
constexpr std::size_t bins = 256;
constexpr std::size_t frames = 1 << 19;
constexpr std::size_t delay = 7;  // of antenna B, in samples

// An unpolarised source, with a quarter of the power of each receiver's own noise.
std::vector<clsignal::ci8> make_voltages() {
    std::mt19937 random(1);
    std::normal_distribution<double> gaussian;
    const auto noise = [&](double deviation) { return deviation * cf64{gaussian(random), gaussian(random)}; };
    std::vector<std::array<cf64, 2>> source(frames + delay);
    for (std::array<cf64, 2>& polarisations : source) {
        polarisations = {noise(8), noise(8)};
    }
    std::vector<clsignal::ci8> voltages(frames * inputs);
    for (std::size_t i = 0; i < voltages.size(); ++i) {
        const bool is_antenna_a = i % inputs < 2;
        const cf64 sample = source[i / inputs + (is_antenna_a ? delay : 0)][i % 2] + noise(16);
        voltages[i] = {static_cast<std::int8_t>(std::lround(sample.real())),
                       static_cast<std::int8_t>(std::lround(sample.imag()))};
    }
    return voltages;
}

double delay_from(std::span<const cf32> visibility) {
    cf32 turn_per_bin;
    for (std::size_t bin = 1; bin < bins; ++bin) {
        turn_per_bin += visibility[bin] * std::conj(visibility[bin - 1]);
    }
    return -static_cast<double>(std::arg(turn_per_bin)) * bins / (2 * std::numbers::pi);
}

double mean_magnitude(std::span<const cf32> visibility) {
    double sum = 0;
    for (const cf32 value : visibility) {
        sum += static_cast<double>(std::abs(value));
    }
    return sum / bins;
}

}  // namespace

int main() {
    const clsignal::Context context;
    const auto prototype = clsignal::kaiser_lowpass(0.5 / bins, {.transition = 0.5 / bins, .attenuation_db = 60});
    clsignal::CrossSpectra<clsignal::ci8> correlator(
        context, {.size = bins, .shift = true, .averages = 2000, .channels = inputs, .taps = prototype});

    const std::vector<clsignal::ci8> voltages = make_voltages();
    std::vector<cf32> visibilities(correlator.output_size(voltages.size()));
    correlator.process(voltages, visibilities);

    const auto pair = [&](std::size_t first, std::size_t second) {
        return std::span<const cf32>(visibilities).subspan(clsignal::pair_index(inputs, first, second) * bins, bins);
    };
    const double delay_xx = delay_from(pair(0, 2));
    const double delay_yy = delay_from(pair(1, 3));
    const double parallel_hand = mean_magnitude(pair(0, 2)) / mean_magnitude(pair(0, 0));
    const double cross_hand = mean_magnitude(pair(0, 3)) / mean_magnitude(pair(0, 0));
    std::cout << "delay " << delay_xx << " in XX and " << delay_yy << " in YY; correlation " << parallel_hand
              << " in XX and " << cross_hand << " in XY\n";
    const bool has_delay = std::abs(delay_xx - delay) < 0.2 && std::abs(delay_yy - delay) < 0.2;
    return has_delay && std::abs(parallel_hand - 0.2) < 0.01 && cross_hand < 0.03 ? 0 : 1;
}
