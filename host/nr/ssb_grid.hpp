// The resource elements of an SS/PBCH block (TS 38.211, 7.4.3.1).
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clsignal/types.hpp"
#include "nr/bch.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t ssb_symbols = 4;
inline constexpr std::size_t ssb_subcarriers = 240;
inline constexpr std::size_t pss_symbol = 0;
inline constexpr std::size_t sss_symbol = 2;
/// The lowest subcarrier of the PSS and of the SSS.
inline constexpr std::size_t first_sync_subcarrier = 56;

using Subcarriers = std::array<cf32, ssb_subcarriers>;
using SsbGrid = std::array<Subcarriers, ssb_symbols>;

struct ResourceElement {
    std::size_t symbol;
    std::size_t subcarrier;
};

/// The 432 elements of the PBCH's data, in the order of the QPSK symbols.
std::vector<ResourceElement> pbch_elements(std::size_t cell_id);

/// Each of these grids adds to the one before, and is zero elsewhere: the PSS and the SSS; the DM-RS; the PBCH's data.
SsbGrid sync_grid(std::size_t cell_id);
SsbGrid pilot_grid(std::size_t cell_id, std::size_t dmrs_index);
SsbGrid whole_grid(const PbchFormat& format, const BchMessage& message, std::size_t dmrs_index);

}  // namespace clsignal::nr::core
