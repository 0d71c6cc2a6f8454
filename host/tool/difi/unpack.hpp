// Unpacks DIFI's samples: big-endian signed I and Q of 4 to 16 bits, with no gaps.
#pragma once

#include <cstddef>

#include "tool/difi/datagrams.hpp"

namespace tool::difi {

/// Up to 8 bits unpack to ci8, and more to ci16.
constexpr std::size_t unpacked_sample_bytes(unsigned bits) { return bits <= 8 ? 2 : 4; }

/// Writes `samples` samples to `to`. Each code is left-aligned, so that full scale is the same at every depth.
/// `packed` must hold that many samples. Nothing is read beyond `packed`, or written beyond the last sample.
void unpack(Bytes packed, unsigned bits, std::size_t samples, std::byte* to);

}  // namespace tool::difi
