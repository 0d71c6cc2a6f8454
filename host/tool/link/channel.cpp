#include "tool/link/channel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace tool {

using clsignal::cf32;

void RadioChannel::draw_bytes(std::span<std::uint8_t> bytes) {
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random_()); });
}

cf32 RadioChannel::complex_gaussian(double variance) {
    return cf32{gaussian(), gaussian()} * static_cast<float>(std::sqrt(variance / 2));
}

void RadioChannel::add_noise(std::span<cf32> samples, double variance) {
    for (cf32& sample : samples) {
        sample += complex_gaussian(variance);
    }
}

void RadioChannel::fade(std::span<cf32> samples, double spread) {
    const double fall = std::exp(-1 / spread);
    std::vector<cf32> paths(static_cast<std::size_t>(8 * spread) + 1);
    double power = (1 - fall) / (1 - std::pow(fall, paths.size()));
    for (cf32& path : paths) {
        path = complex_gaussian(power);
        power *= fall;
    }
    for (std::size_t n = samples.size(); n-- > 0;) {
        cf32 sum;
        for (std::size_t delay = 0; delay < paths.size() && delay <= n; ++delay) {
            sum += paths[delay] * samples[n - delay];
        }
        samples[n] = sum;
    }
}

void RadioChannel::detune(std::span<cf32> samples, double most) {
    const double step = 2 * std::numbers::pi * std::uniform_real_distribution(-most, most)(random_);
    for (std::size_t n = 0; n < samples.size(); ++n) {
        samples[n] *= cf32(std::polar(1.0, step * static_cast<double>(n)));
    }
}

}  // namespace tool
