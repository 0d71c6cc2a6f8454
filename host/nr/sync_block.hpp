// The PSS and SSS of one block, at 256 samples to a symbol: the close look that follows a match of the PSS.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/types.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t sync_symbol = 256;
inline constexpr std::size_t sync_prefix = 18;
/// From the start of the PSS's prefix to the end of the SSS.
inline constexpr std::size_t sync_span = 3 * (sync_prefix + sync_symbol);

/// The matched filter, of energy one, for a PSS that is `offset` subcarriers too high.
std::vector<cf32> pss_filter(std::size_t sequence, double offset);

struct Detection {
    std::size_t cell_id;
    double delay;   ///< In samples.
    double offset;  ///< In subcarriers.
    double snr;
};

/// The cells whose SSS follows this PSS in `sync_span` samples. `offset` must be right to half a subcarrier.
std::vector<Detection> identify(std::span<const cf32> samples, std::size_t sequence, double offset);

}  // namespace clsignal::nr::core
