// The PSS and the SSS of one synchronisation block, at 256 samples a symbol.
// After a PSS has matched, identify() finds the cell and refines the timing and the frequency offset.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/types.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t sync_symbol = 256;
inline constexpr std::size_t sync_prefix = 18;
/// The samples from the start of the PSS's cyclic prefix to the end of the SSS.
inline constexpr std::size_t sync_span = 3 * (sync_prefix + sync_symbol);

/// The unit-energy matched filter for a PSS with a frequency offset of `offset` subcarriers.
std::vector<cf32> pss_filter(std::size_t sequence, double offset);

struct Detection {
    std::size_t cell_id;
    double delay;   ///< In samples.
    double offset;  ///< In subcarriers.
    double snr;
};

/// Returns the cells whose SSS follows this PSS in the `sync_span` samples.
/// `offset` must be accurate to half a subcarrier.
std::vector<Detection> identify(std::span<const cf32> samples, std::size_t sequence, double offset);

}  // namespace clsignal::nr::core
