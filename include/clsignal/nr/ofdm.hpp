// OFDM with the normal cyclic prefix (TS 38.211, 5.3.1 and 5.4).
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class Ofdm;
}

/// The numerology and the bandwidth of an NR carrier with the normal cyclic prefix.
/// OFDM symbols are numbered from the start of a subframe, and the numbers may run on into later subframes.
struct CLSIGNAL_API Carrier {
    /// The subcarrier spacing: 15, 30 or 60 kHz.
    std::size_t spacing_khz = 30;
    /// The carrier's width in resource blocks of 12 subcarriers, from 1 to 275. Required.
    std::size_t resource_blocks = 0;
    /// The FFT size: a multiple of 128, from subcarriers() to 65536.
    /// 0 means the smallest power of two, from 128 up, that leaves 15% of the bins unused.
    std::size_t fft_size = 0;
    /// The radio frequency that corresponds to 0 Hz in the samples, for the phase compensation of TS 38.211, 5.4.
    double center_hz = 0;

    /// Returns the number of subcarriers, which is the number of resource elements in one OFDM symbol.
    [[nodiscard]] std::size_t subcarriers() const { return 12 * resource_blocks; }
    /// Returns the sample rate, which is the FFT size times the subcarrier spacing.
    [[nodiscard]] double sample_rate_hz() const;
    /// Returns the samples in `symbols` OFDM symbols from number `first_symbol` on, including their cyclic prefixes.
    [[nodiscard]] std::size_t samples_in(std::size_t symbols, std::size_t first_symbol = 0) const;
};

/// Turns a resource grid into samples: the inverse FFT, the phase compensation and the cyclic prefix.
/// A grid holds one OFDM symbol after another, each from its lowest subcarrier to its highest.
/// The subcarriers are summed without scaling, as in TS 38.211, 5.3.1.
class CLSIGNAL_API OfdmModulator {
public:
    /// Plans the FFT for one carrier, and compiles its kernels.
    OfdmModulator(const Context& context, const Carrier& carrier);

    /// Modulates any whole number of OFDM symbols, and returns the number of samples written. Blocks.
    /// `first_symbol` is the number of the grid's first symbol, counted from the start of a subframe.
    std::size_t modulate(std::span<const cf32> grid, std::span<cf32> samples, std::size_t first_symbol = 0);
    /// Queues modulate() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<cf32>& grid, const Buffer<cf32>& samples, std::size_t first_symbol = 0,
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ofdm>> core_;
};

/// Turns samples into a resource grid: removes each cyclic prefix, takes the FFT and undoes the phase compensation.
/// A grid holds one OFDM symbol after another, each from its lowest subcarrier to its highest.
/// The bins are divided by the FFT size, so the demodulator is the inverse of OfdmModulator.
class CLSIGNAL_API OfdmDemodulator {
public:
    /// Plans the FFT for one carrier, and compiles its kernels.
    OfdmDemodulator(const Context& context, const Carrier& carrier);

    /// Demodulates any whole number of OFDM symbols, and returns the number of resource elements written. Blocks.
    /// `samples` starts with the cyclic prefix of symbol `first_symbol`, counted from the start of a subframe.
    std::size_t demodulate(std::span<const cf32> samples, std::span<cf32> grid, std::size_t first_symbol = 0);
    /// Queues demodulate() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<cf32>& samples, const Buffer<cf32>& grid, std::size_t first_symbol = 0,
                  const std::vector<Event>& after = {});
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ofdm>> core_;
};

}  // namespace clsignal::nr
