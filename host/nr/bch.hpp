// The broadcast channel's bits: the payload, its two scramblings (TS 38.212, 7.1; TS 38.211, 7.3.3.1) and the MIB.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "clsignal/nr/ssb.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t pbch_coded_bits = 864;

/// The polar code's message: the payload after interleaving and the first scrambling, with one bit in each element.
using BchMessage = std::array<std::uint8_t, 32>;

/// The cell's parameters of the PBCH.
struct PbchFormat {
    std::size_t cell_id;
    std::size_t candidates;  ///< L_max: 4, 8, 10, 20 or 64.
};

/// The number, from 0 to 7, that selects the block's DM-RS. With four candidates, the top bit is the half frame.
std::size_t dmrs_index(const PbchFormat& format, const Broadcast& broadcast);

/// The signs of the second scrambling, for the block with this DM-RS.
std::vector<std::int8_t> pbch_scrambling(const PbchFormat& format, std::size_t dmrs_index);

BchMessage bch_message(const PbchFormat& format, const Broadcast& broadcast);
/// The inverse of bch_message(). The DM-RS supplies the lower bits of the block's index.
Broadcast broadcast_in(const PbchFormat& format, BchMessage message, std::size_t dmrs_index);

/// Returns nothing if the message is of another class than the MIB.
std::optional<Mib> mib_in(const Broadcast& broadcast, std::size_t spacing_khz);

}  // namespace clsignal::nr::core
