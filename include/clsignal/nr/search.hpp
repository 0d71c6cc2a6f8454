// Finds cells in a recording, from the PSS and SSS of single SS/PBCH blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class Search;
}

/// The recording's sample rate, and where in the recording's band to look for SS/PBCH blocks.
struct CellSearchOptions {
    /// The recording's sample rate, from 128 to 10^6 times the subcarrier spacing. Required.
    double sample_rate_hz = 0;
    /// The subcarrier spacing of the SS/PBCH block: 15, 30 or 60 kHz.
    std::size_t spacing_khz = 30;
    /// The frequency of the block's centre relative to 0 Hz in the samples, correct to within one subcarrier.
    /// The block's middle 128 subcarriers must lie inside the recording's band.
    double offset_hz = 0;
};

/// A cell that CellSearch found. The measurements come from the cell's SS/PBCH block with the best SNR.
struct Cell {
    /// The physical cell identity, from 0 to 1007.
    std::size_t id = 0;
    /// The index of the recording's sample at which the cyclic prefix of the PSS starts.
    std::int64_t start = 0;
    /// The block's measured frequency minus CellSearchOptions::offset_hz.
    double frequency_offset_hz = 0;
    /// The signal-to-noise ratio per subcarrier. Other cells count as noise.
    double snr_db = 0;
};

/// Finds NR cells in a recording from their PSS and SSS, and measures each cell's timing, frequency offset and SNR.
/// One SS/PBCH block is enough to find a cell. The PBCH is not decoded.
class CLSIGNAL_API CellSearch {
public:
    /// Compiles the search for one sample rate, subcarrier spacing and frequency.
    CellSearch(const Context& context, const CellSearchOptions& options);

    /// Searches the next samples of the recording. Blocks.
    /// A call may have any length, and the memory in use does not grow with the recording.
    void process(std::span<const cf32> samples);
    /// Ends the recording, and returns each cell once, in order of falling SNR. Blocks.
    /// The search is then ready for another recording.
    std::vector<Cell> finish();
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<core::Search> core_;
};

}  // namespace clsignal::nr
