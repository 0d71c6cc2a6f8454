// Finds cells in a recording from single SS/PBCH blocks, and reads each cell's MIB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/nr/ssb.hpp"
#include "clsignal/owned.hpp"

namespace clsignal::nr {

namespace core {
class Search;
}

/// The frequencies at which CellSearch looks for the centre of an SS/PBCH block.
/// A frequency is searched only if the block's middle 128 subcarriers would lie inside the recording's band.
enum class Scan {
    none,    ///< Only CellSearchOptions::offset_hz.
    raster,  ///< Every point of the synchronisation raster (TS 38.104, 5.4.3.1). Needs CellSearchOptions::center_hz.
    grid     ///< Every frequency, on the raster or not. Takes up to 20 times as long as `raster`.
};

/// The recording's sample rate, and where in the recording's band to look for SS/PBCH blocks.
struct CellSearchOptions {
    /// The recording's sample rate, from 128 to 10^6 times the subcarrier spacing. Required.
    /// A scan takes up to 4096 frequencies for each spacing, which is a band of at least 490 MHz.
    double sample_rate_hz = 0;
    /// The subcarrier spacing of the SS/PBCH block: 15, 30, 60 or 120 kHz.
    /// 0 means both 15 and 30 kHz, or only 15 kHz if a block at 30 kHz does not fit the recording's band.
    std::size_t spacing_khz = 30;
    /// The frequency of the block's centre relative to 0 Hz in the samples. Must stay 0 for a scan.
    /// The block's middle 128 subcarriers must lie inside the recording's band.
    double offset_hz = 0;
    /// Where to look.
    Scan scan = Scan::none;
    /// The radio frequency that corresponds to 0 Hz in the samples, if known.
    std::optional<double> center_hz{};
    /// How far a block may be from `offset_hz` or from its raster point, through the receiver's tuning error.
    /// The search covers one subcarrier even if the value is less. More than eight subcarriers are refused.
    /// The search's time grows with the range. Scan::grid ignores this field.
    double max_frequency_error_hz = 30e3;
};

/// A cell that CellSearch found, as measured on one of the cell's SS/PBCH blocks.
/// That block has the best SNR of those whose PBCH was decoded, or of all blocks if no PBCH was decoded.
struct Cell {
    /// The physical cell identity, from 0 to 1007.
    std::size_t id = 0;
    /// The index of the recording's sample at which the cyclic prefix of the PSS starts, by the strongest path.
    std::int64_t start = 0;
    /// The block's measured frequency minus `block_offset_hz`, which is mostly the receiver's tuning error.
    double frequency_offset_hz = 0;
    /// The signal-to-noise ratio per subcarrier. Other cells count as noise, even if they were cancelled.
    double snr_db = 0;
    /// The block's subcarrier spacing.
    std::size_t spacing_khz = 0;
    /// The block's nominal frequency relative to 0 Hz in the samples: CellSearchOptions::offset_hz, or a raster point.
    /// Scan::grid knows no nominal frequency. There this field is the measured frequency, and the offset above is 0.
    double block_offset_hz = 0;
    /// The global synchronisation channel number of the raster point. Set only by Scan::raster.
    std::optional<std::size_t> gscn{};
    /// The content of the PBCH. Unset if the PBCH's CRC failed.
    std::optional<Broadcast> broadcast{};
    /// The fields of `broadcast->mib_bits`. Unset if the CRC failed, or if the message's first bit says it is no MIB.
    std::optional<Mib> mib{};
    /// The index of the sample at which frame `broadcast->sfn` starts, which may be before the recording's start.
    /// Unset if the CRC failed, and at 60 kHz.
    /// Also unset at 30 kHz without `center_hz`, since the times of the blocks in a frame then depend on the band.
    std::optional<std::int64_t> frame_start{};

    /// Serves structured bindings, which take the first four fields: `auto [id, start, offset_hz, snr_db] = cell;`
    template <std::size_t Index>
    [[nodiscard]] auto& get() {
        return std::get<Index>(std::tie(id, start, frequency_offset_hz, snr_db));
    }
    /// Serves structured bindings to a constant Cell.
    template <std::size_t Index>
    [[nodiscard]] const auto& get() const {
        return std::get<Index>(std::tie(id, start, frequency_offset_hz, snr_db));
    }
};

/// Finds NR cells in a recording, measures each cell's timing, frequency and SNR, and decodes its PBCH.
/// One SS/PBCH block is enough. A decoded block is cancelled, so that a weaker cell under the block is found too.
/// The samples may have a DC offset, and any level from 10^-15 to 10^15. A sample that is not finite counts as zero.
class CLSIGNAL_API CellSearch {
public:
    /// Compiles the search for one sample rate and one set of spacings and frequencies.
    CellSearch(const Context& context, const CellSearchOptions& options);

    /// Searches the next samples of the recording, and waits for the device.
    /// A call may have any length, and the memory in use does not grow with the recording.
    void process(std::span<const cf32> samples);
    /// Ends the recording, and returns each cell once, in order of falling SNR.
    /// One identity on two frequencies is two cells. The search is then ready for another recording.
    std::vector<Cell> finish();
    /// Returns a text that says at which frequencies and spacings the search looks. The wording may change.
    [[nodiscard]] std::string coverage() const;
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<core::Search> core_;
};

}  // namespace clsignal::nr

template <>
struct std::tuple_size<clsignal::nr::Cell> : std::integral_constant<std::size_t, 4> {};

template <std::size_t Index>
struct std::tuple_element<Index, clsignal::nr::Cell>
    : std::tuple_element<Index, std::tuple<std::size_t, std::int64_t, double, double>> {};
