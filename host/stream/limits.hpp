// The limits that all streams share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clsignal/types.hpp"
#include "common/fail.hpp"

namespace clsignal::stream {

inline constexpr std::size_t max_taps = 1 << 22;
inline constexpr std::size_t max_filters = 1 << 12;
inline constexpr std::size_t max_decimation = 1 << 20;
inline constexpr std::size_t max_channels = 1 << 16;
inline constexpr std::size_t max_block_size = 1 << 30;
/// Kernels take positions as signed 64-bit numbers.
inline constexpr std::uint64_t max_position = (std::uint64_t{1} << 63) - 1;

/// Checks the fields that the options of filters and of multirate operators have in common.
template <class Options>
void validate_layout_and_block_size(const Options& options) {
    require_enumerator("layout", options.layout, Layout::planar);
    require_within("block_size", options.block_size, 0, max_block_size);
}

}  // namespace clsignal::stream
