// How fast the alpha rhythm waxes and wanes on each of 64 EEG channels.
//
//   zero-phase band-pass -> zero-phase notch -> envelope -> Welch spectrum
#include <algorithm>
#include <clsignal/clsignal.hpp>
#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace {

constexpr double rate_hz = 1000;
constexpr std::size_t channels = 64;
constexpr std::size_t frames = 20'000;
constexpr std::size_t segment = 4000;  // gives bins of 0.25 Hz
constexpr clsignal::Layout planar = clsignal::Layout::planar;

double modulation_hz(std::size_t channel) { return 0.5 + 0.25 * static_cast<double>(channel % 5); }

// In microvolts: a modulated 10 Hz rhythm under an electrode's offset, mains hum and noise.
std::vector<float> make_recording() {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 10);
    std::vector<float> recording(channels * frames);
    for (std::size_t i = 0; i < recording.size(); ++i) {
        const double radians_per_hz = 2 * std::numbers::pi * static_cast<double>(i % frames) / rate_hz;
        const double alpha =
            (20 + 10 * std::sin(modulation_hz(i / frames) * radians_per_hz)) * std::sin(10 * radians_per_hz);
        recording[i] = static_cast<float>(alpha + 5000 + 200 * std::sin(50 * radians_per_hz) + noise(random));
    }
    return recording;
}

}  // namespace

int main() {
    const clsignal::Context context;
    const clsignal::FiltFiltOptions each_channel{.length = frames, .channels = channels, .layout = planar, .pad = 3000};
    clsignal::FiltFilt<float> band_pass(context, clsignal::butterworth_bandpass(4, 1 / rate_hz, 40 / rate_hz),
                                        each_channel);
    clsignal::FiltFilt<float> notch(context, clsignal::notch(50 / rate_hz, 30), each_channel);
    clsignal::Hilbert<float, float> envelope(
        context, {.size = frames, .detect = clsignal::Detect::magnitude, .channels = channels, .layout = planar});
    clsignal::Welch<float> welch(context, {.size = segment,
                                           .scaling = clsignal::Scaling::spectrum,
                                           .channels = channels,
                                           .layout = planar,
                                           .detrend = clsignal::Detrend::constant});

    // The first three steps work in place. Welch writes the mean of the whole recording when it is flushed.
    constexpr std::size_t bins = segment / 2 + 1;
    const clsignal::Buffer<float> signal = context.upload(make_recording());
    const auto spectra = context.allocate<float>(channels * bins);
    band_pass.enqueue(signal, signal);
    notch.enqueue(signal, signal);
    envelope.enqueue(signal, signal);
    welch.enqueue(signal, spectra);
    welch.enqueue_flush(spectra);
    const std::vector<float> powers = context.download(spectra);

    std::size_t right = 0;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto spectrum = std::span(powers).subspan(channel * bins, bins);
        const auto peak = std::ranges::max_element(spectrum);
        const double peak_hz = static_cast<double>(peak - spectrum.begin()) * rate_hz / segment;
        const double depth = std::sqrt(2 * static_cast<double>(*peak));
        right += peak_hz == modulation_hz(channel) && std::abs(depth - 10) < 1 ? 1U : 0U;
    }
    std::cout << right << " of " << channels << " channels show their modulation's frequency and depth\n";
    return right == channels ? 0 : 1;
}
