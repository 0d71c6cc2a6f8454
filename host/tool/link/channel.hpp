// The channel model between a simulated transmitter and its receiver.
#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "clsignal/types.hpp"

namespace tool {

class RadioChannel {
public:
    explicit RadioChannel(std::uint64_t seed) : random_(seed) {}

    void draw_bytes(std::span<std::uint8_t> bytes);
    /// Returns a whole number from 0 to `limit` - 1.
    std::size_t draw_below(std::size_t limit) { return random_() % limit; }
    /// Returns Gaussian noise of unit variance.
    float gaussian() { return normal_(random_); }
    void add_noise(std::span<clsignal::cf32> samples, double variance);
    /// Applies a new Rayleigh fading channel with one tap for each sample of delay.
    /// The taps' mean powers fall exponentially, and sum to one.
    /// `spread` is the delay, in samples, over which the power falls by a factor of e.
    void fade(std::span<clsignal::cf32> samples, double spread);
    /// Shifts the samples by a new random frequency, of up to `most` cycles per sample either way.
    void detune(std::span<clsignal::cf32> samples, double most);

private:
    clsignal::cf32 complex_gaussian(double variance);

    std::mt19937_64 random_;
    std::normal_distribution<float> normal_;
};

}  // namespace tool
