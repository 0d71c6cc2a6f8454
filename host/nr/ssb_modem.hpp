// OFDM for one SS/PBCH block on the host, at 256 samples a symbol. Frequencies are in subcarriers.
#pragma once

#include <numbers>
#include <span>

#include "clsignal/fft.hpp"
#include "nr/ssb_grid.hpp"

namespace clsignal::nr::core {

/// The FFT size, and the length of the cyclic prefix.
inline constexpr std::size_t sync_symbol = 256;
inline constexpr std::size_t sync_prefix = 18;
inline constexpr std::size_t symbol_period = sync_prefix + sync_symbol;
/// The samples from the start of the PSS's cyclic prefix to the end of the block.
inline constexpr std::size_t ssb_span = ssb_symbols * symbol_period;

/// The FFT bin of one of the block's subcarriers. The block's centre is at 0 Hz.
constexpr std::size_t bin_of(std::size_t subcarrier, std::size_t fft_size = sync_symbol) {
    return (subcarrier + fft_size - ssb_subcarriers / 2) % fft_size;
}

/// The phase that a tone gains in some time. The argument is the frequency in subcarriers times the time in samples.
inline cf64 sync_phasor(double subcarrier_samples) {
    return std::polar(1.0, 2 * std::numbers::pi * subcarrier_samples / sync_symbol);
}

/// Returns the phasors sync_phasor(step * (n - origin)), for n from 0 on.
template <std::size_t Count>
std::array<cf32, Count> phasor_ramp(double step, double origin = 0) {
    std::array<cf32, Count> phasors;
    const cf64 rotation = sync_phasor(step);
    cf64 phasor = sync_phasor(-step * origin);
    for (cf32& element : phasors) {
        element = cf32(phasor);
        phasor *= rotation;
    }
    return phasors;
}

/// Returns the frequency response of a delay of this many samples.
Subcarriers delay_response(double delay);

/// In every function, `samples` starts with the PSS's cyclic prefix, and has `ssb_span` elements.
class SsbModem {
public:
    SsbModem();

    /// Removes a frequency offset, and returns the subcarriers of one symbol.
    Subcarriers demodulate(std::span<const cf32> samples, std::size_t symbol, double offset);
    SsbGrid demodulate(std::span<const cf32> samples, double offset);

    /// Returns how far the samples' frequency is above `offset`, for an error of less than one subcarrier.
    /// `expected` is the grid that demodulate() would give at the right frequency, or zero where that is unknown.
    double frequency_error(std::span<const cf32> samples, const SsbGrid& expected, double offset);

    /// Subtracts the block for which demodulate() would give `grid`.
    void cancel(std::span<cf32> samples, const SsbGrid& grid, double offset);

private:
    using Window = std::array<cf32, sync_symbol>;

    Window modulate(const Subcarriers& subcarriers);

    Fft<cf32> fft_;
    Subcarriers window_advance_;
};

}  // namespace clsignal::nr::core
