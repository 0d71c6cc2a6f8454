// The table of FIR strategies.
#pragma once

#include <array>
#include <string_view>

#include "fir/problem.hpp"

namespace clsignal::fir {

inline constexpr std::string_view direct_method = "direct";
inline constexpr std::string_view overlap_save_method = "overlap-save";
inline constexpr std::string_view partitioned_method = "partitioned";

Strategy lanes_direct();
Strategy lanes_decimate();
Strategy lanes_overlap_save();
Strategy group_direct();
Strategy group_overlap_save();
Strategy group_long_segments();
Strategy lanes_decimating_segments();
Strategy lanes_partitioned();
Strategy group_partitioned();
Strategy native_direct();
Strategy native_overlap_save();
Strategy native_partitioned();
Strategy lanes_matrix();
Strategy group_weights();
Strategy lanes_channels_direct();
Strategy lanes_channels_segments();

inline auto strategies() {
    return std::array{
        lanes_direct(),       lanes_decimate(),      lanes_overlap_save(),        group_direct(),
        group_overlap_save(), group_long_segments(), lanes_decimating_segments(), lanes_partitioned(),
        group_partitioned(),  native_direct(),       native_overlap_save(),       native_partitioned(),
        lanes_matrix(),       group_weights(),       lanes_channels_direct(),     lanes_channels_segments()};
}

}  // namespace clsignal::fir
