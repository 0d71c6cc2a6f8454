// The table of FFT strategies.
#pragma once

#include <array>

#include "fft/problem.hpp"

namespace clsignal::fft {

Strategy lanes_strategy();
Strategy group_strategy();
Strategy clfft_strategy();
Strategy native_strategy();

inline auto strategies() { return std::array{lanes_strategy(), group_strategy(), clfft_strategy(), native_strategy()}; }

}  // namespace clsignal::fft
