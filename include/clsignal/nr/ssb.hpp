// The SS/PBCH block (SSB): what its PBCH carries, and its transmitter. CellSearch is its receiver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/nr/ofdm.hpp"

namespace clsignal::nr {

namespace core {
class SsbTransmission;
}

/// What one SS/PBCH block tells a receiver, through the PBCH's payload and the PBCH's DM-RS (TS 38.212, 7.1.1).
struct Broadcast {
    /// The 24 bits of the BCCH-BCH message, which holds the MIB. The first bit sent is bit 23.
    /// Bits 22 to 17 are the upper six bits of `sfn`. The transmitter overwrites those bits from `sfn`.
    std::uint32_t mib_bits = 0;
    /// The system frame number, from 0 to 1023, of the 10 ms radio frame that holds the block.
    std::size_t sfn = 0;
    /// The half of the frame that holds the block: 0 or 1.
    std::size_t half_frame = 0;
    /// The block's index among the candidate positions in the half frame. Each index usually has a beam of its own.
    std::size_t ssb_index = 0;
    /// The fifth and highest bit of the subcarrier offset k_SSB. A half frame with 64 candidates does not send the bit.
    bool subcarrier_offset_msb = false;

    /// Returns true if all the fields are equal.
    bool operator==(const Broadcast& other) const = default;
};

/// The fields of the master information block (TS 38.331, 6.2.2), apart from the frame number.
struct Mib {
    /// subCarrierSpacingCommon: the spacing of SIB1. 15 or 30 kHz, or 60 or 120 kHz if the block has 120 kHz.
    std::size_t common_spacing_khz = 15;
    /// k_SSB, from 0 to 31: ssb-SubcarrierOffset together with Broadcast::subcarrier_offset_msb.
    /// A value above 23, or above 11 if the block has 120 kHz, means that the cell sends no SIB1 for this block.
    std::size_t subcarrier_offset = 0;
    /// dmrs-TypeA-Position: the first OFDM symbol with DM-RS in a slot, 2 or 3.
    std::size_t dmrs_type_a_position = 2;
    /// controlResourceSetZero of pdcch-ConfigSIB1: a row, from 0 to 15, of a table in TS 38.213, 13.
    std::size_t coreset_zero = 0;
    /// searchSpaceZero of pdcch-ConfigSIB1: a row, from 0 to 15, of a table in TS 38.213, 13.
    std::size_t search_space_zero = 0;
    /// cellBarred: true if a terminal may not camp on the cell.
    bool cell_barred = false;
    /// intraFreqReselection: true if a barred terminal may choose another cell on the same frequency.
    bool intra_frequency_reselection = false;
};

/// The cell that sends SS/PBCH blocks, and where the blocks lie on the transmitter's Carrier.
struct SsbConfig {
    /// The physical cell identity, from 0 to 1007.
    std::size_t cell_id = 0;
    /// The lowest of the block's 240 subcarriers, counted from the carrier's lowest subcarrier.
    /// The block's centre, which is its frequency, is 120 subcarriers higher.
    std::size_t first_subcarrier = 0;
    /// The candidate positions in a half frame, L_max, which the band sets (TS 38.213, 4.1).
    /// The number is 4 or 8 in licensed bands below 7 GHz, 10 or 20 in unlicensed bands, and 64 in millimetre bands.
    std::size_t candidates = 8;
};

/// Turns a Broadcast into the four OFDM symbols of an SS/PBCH block: the PSS, the SSS, and the PBCH with its DM-RS.
/// Each of the block's resource elements has a power of 1 or 0. The rest of the carrier is empty.
/// To send a block beside a PDSCH, add the samples to those of a PdschTransmitter for the same carrier.
class CLSIGNAL_API SsbTransmitter {
public:
    /// Compiles the transmitter for a carrier of at least 20 resource blocks.
    SsbTransmitter(const Context& context, const Carrier& carrier, const SsbConfig& config);

    /// Writes the block from `samples[0]` on, and waits for the device.
    /// Returns the number of samples, which is Carrier::samples_in(4, first_symbol).
    /// `first_symbol` is the number of the PSS's symbol, counted from the start of a subframe. It sets the phases.
    /// In most bands, the blocks with index 0 and 1 start at symbols 2 and 8 (TS 38.213, 4.1).
    std::size_t transmit(const Broadcast& broadcast, std::span<cf32> samples, std::size_t first_symbol = 2);
    /// Returns the kernels that the library chose for this operator.
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<core::SsbTransmission> core_;
};

}  // namespace clsignal::nr
