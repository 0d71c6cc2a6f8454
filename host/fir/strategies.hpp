// Every way to run a FIR filter. Each has a source file and a kernel file of its name.
#pragma once

#include <array>
#include <string_view>

#include "fir/problem.hpp"

namespace clsignal::fir {

inline constexpr std::string_view direct_method = "direct";
inline constexpr std::string_view overlap_save_method = "overlap-save";

Strategy lanes_direct();
Strategy lanes_decimate();
Strategy lanes_overlap_save();
Strategy group_direct();
Strategy group_overlap_save();
Strategy group_long_segments();

inline auto strategies() {
    return std::array{lanes_direct(), lanes_decimate(),     lanes_overlap_save(),
                      group_direct(), group_overlap_save(), group_long_segments()};
}

std::vector<dispatch::Task> sample_tasks();

}  // namespace clsignal::fir
