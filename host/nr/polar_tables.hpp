// The tables of TS 38.212 that define the polar codes.
#pragma once

#include <array>
#include <cstdint>

namespace clsignal::nr::core {

/// Table 5.3.1.2-1: the bit channels, from the least reliable to the most reliable.
/// The downlink's mother codes have at most 512 bits, so the entries from 512 up are left out.
extern const std::array<std::uint16_t, 512> polar_reliability_order;

/// Table 5.3.1.1-1: the input interleaver for the longest message, which spreads the CRC among the message's bits.
extern const std::array<std::uint8_t, 164> polar_input_pattern;

/// Table 5.4.1.1-1: the sub-block interleaver of rate matching.
extern const std::array<std::uint8_t, 32> polar_sub_block_pattern;

}  // namespace clsignal::nr::core
