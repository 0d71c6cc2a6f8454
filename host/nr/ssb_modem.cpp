#include "nr/ssb_modem.hpp"

#include <algorithm>
#include <functional>

namespace clsignal::nr::core {
namespace {

// Each FFT window starts in the middle of the cyclic prefix, so that the strongest path may have echoes on both sides.
constexpr std::size_t window_lead = sync_prefix / 2;

std::size_t window_start(std::size_t symbol) { return symbol * symbol_period + sync_prefix - window_lead; }

// Returns a symbol's FFT window without the frequency offset. The oscillator's phase is zero at the window's start.
std::array<cf32, sync_symbol> mixed_window(std::span<const cf32> samples, std::size_t symbol, double offset) {
    std::array window = phasor_ramp<sync_symbol>(-offset);
    std::ranges::transform(samples.subspan(window_start(symbol), sync_symbol), window, window.begin(),
                           std::multiplies());
    return window;
}

}  // namespace

Subcarriers delay_response(double delay) { return phasor_ramp<ssb_subcarriers>(-delay, 0.5 * ssb_subcarriers); }

SsbModem::SsbModem()
    : fft_(Context("native"), {.shape = {sync_symbol}}), window_advance_(delay_response(-double{window_lead})) {}

Subcarriers SsbModem::demodulate(std::span<const cf32> samples, std::size_t symbol, double offset) {
    const Window window = mixed_window(samples, symbol, offset);
    Window bins;
    fft_.forward(window, bins);
    Subcarriers subcarriers;
    for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
        subcarriers.at(k) = bins.at(bin_of(k)) * window_advance_.at(k);
    }
    return subcarriers;
}

SsbGrid SsbModem::demodulate(std::span<const cf32> samples, double offset) {
    SsbGrid grid;
    for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
        grid.at(symbol) = demodulate(samples, symbol, offset);
    }
    return grid;
}

SsbModem::Window SsbModem::modulate(const Subcarriers& subcarriers) {
    Window bins{};
    for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
        bins.at(bin_of(k)) = subcarriers.at(k) * std::conj(window_advance_.at(k));
    }
    Window window;
    fft_.inverse(bins, window);
    return window;
}

// The phase from one symbol to the next depends on the transmitter's radio frequency, which may be unknown.
// So the estimate uses only the phase between the two halves of each symbol.
double SsbModem::frequency_error(std::span<const cf32> samples, const SsbGrid& expected, double offset) {
    cf64 advance = 0;
    for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
        const Window received = mixed_window(samples, symbol, offset);
        const Window replica = modulate(expected.at(symbol));
        std::array<cf64, 2> halves{};
        for (std::size_t n = 0; n < sync_symbol; ++n) {
            halves.at(2 * n / sync_symbol) += cf64(received.at(n)) * std::conj(cf64(replica.at(n)));
        }
        advance += halves[1] * std::conj(halves[0]);
    }
    return std::arg(advance) / std::numbers::pi;
}

void SsbModem::cancel(std::span<cf32> samples, const SsbGrid& grid, double offset) {
    constexpr std::size_t before_window = sync_prefix - window_lead;
    const std::array oscillator = phasor_ramp<symbol_period>(offset, before_window);
    for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
        // The symbol is the cyclic extension of its window on both sides.
        const Window replica = modulate(grid.at(symbol));
        for (std::size_t n = 0; n < symbol_period; ++n) {
            samples[symbol * symbol_period + n] -=
                replica.at((n + sync_symbol - before_window) % sync_symbol) * oscillator.at(n);
        }
    }
}

}  // namespace clsignal::nr::core
