// OFDM with the normal cyclic prefix (TS 38.211, 5.3.1 and 5.4).
//
// A grid is symbol after symbol, each from its lowest subcarrier up. Symbols are numbered from the start of a
// subframe, and go on counting into the next.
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

struct CLSIGNAL_API Carrier {
    std::size_t spacing_khz = 30;  ///< Of the subcarriers: 15, 30 or 60.
    std::size_t resource_blocks = 0;
    std::size_t fft_size = 0;  ///< A multiple of 128. 0 means the least power of two that leaves 15% unused.
    double center_hz = 0;      ///< The radio frequency of zero in the samples, for phase compensation.

    [[nodiscard]] std::size_t subcarriers() const { return 12 * resource_blocks; }
    [[nodiscard]] double sample_rate_hz() const;
    /// How many samples these symbols take, with their prefixes.
    [[nodiscard]] std::size_t samples_in(std::size_t symbols, std::size_t first_symbol = 0) const;
};

/// Sums the subcarriers with no scale, as the standard does. Calls take any whole number of symbols.
class CLSIGNAL_API OfdmModulator {
public:
    OfdmModulator(const Context& context, const Carrier& carrier);

    /// Returns how many samples it wrote.
    std::size_t modulate(std::span<const cf32> grid, std::span<cf32> samples, std::size_t first_symbol = 0);
    Event enqueue(const Buffer<cf32>& grid, const Buffer<cf32>& samples, std::size_t first_symbol = 0,
                  const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ofdm>> core_;
};

/// The modulator's inverse. The samples begin with the first symbol's prefix.
class CLSIGNAL_API OfdmDemodulator {
public:
    OfdmDemodulator(const Context& context, const Carrier& carrier);

    /// Returns how many elements it wrote.
    std::size_t demodulate(std::span<const cf32> samples, std::span<cf32> grid, std::size_t first_symbol = 0);
    Event enqueue(const Buffer<cf32>& samples, const Buffer<cf32>& grid, std::size_t first_symbol = 0,
                  const std::vector<Event>& after = {});
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<core::Ofdm>> core_;
};

}  // namespace clsignal::nr
