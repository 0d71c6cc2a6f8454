// Tests whether a PSS is followed by an SSS, which gives the cell's identity.
#pragma once

#include <cstddef>
#include <vector>

#include "nr/ssb_grid.hpp"

namespace clsignal::nr::core {

struct CellCandidate {
    std::size_t cell_id;
    /// True if noise cannot explain the SSS. Otherwise only the PBCH's CRC can confirm the cell.
    bool certain;
};

/// Returns the cells that may have sent these two symbols, with the likeliest first.
/// `sequence` is the PSS's number. The frequency must be right to within half a subcarrier.
std::vector<CellCandidate> detect_sss(const Subcarriers& pss_received, const Subcarriers& sss_received,
                                      std::size_t sequence);

/// Powers per subcarrier.
struct SyncPowers {
    double signal = 0;
    double noise = 0;
};

/// Measures the powers by the correlation between the channels that the PSS and the SSS show.
SyncPowers sync_powers(const SsbGrid& received, std::size_t cell_id);

}  // namespace clsignal::nr::core
