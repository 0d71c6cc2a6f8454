// The arithmetic of transport blocks, beyond what the public header offers.
#pragma once

#include <cstddef>

#include "clsignal/nr/transport.hpp"

namespace clsignal::nr::core {

void require_modulation(std::size_t bits_per_symbol);

inline std::size_t crc_bits_for(std::size_t payload_bits) { return payload_bits > 3824 ? 24 : 16; }

/// The parameters of rate matching. RATE_ARGS in cl/nr/rate.cl describes the fields.
struct RateMatching {
    std::size_t length, buffer, filler_from, filler_to, start, bits_per_symbol, layers, short_blocks, short_symbols;
};

/// Refuses a transmission that cannot carry these blocks.
RateMatching rate_matching(const Segmentation& segments, const Transmission& transmission);

/// The message bits that a code block sends, which its circular buffer must hold.
inline std::size_t sent_message_bits(const Segmentation& segments) {
    return segments.block_bits - 2 * segments.code.lifting_size;
}

}  // namespace clsignal::nr::core
