// cuFFT's rivals: one with its data on the card, and one from host memory to host memory. They join a row only if
// the CUDA toolkit was found and CUDA has a card of the OpenCL device's name.
#pragma once

#include <cstddef>
#include <span>

#include "compare/fir_task.hpp"

namespace compare {

#ifdef HAVE_CUFFT
void add_cufft_transform(Contest& contest, const TransformSpec& spec, std::span<const std::byte> input,
                         std::span<std::byte> output, const clsignal::Device& device);
void add_cufft_overlap_save(Contest& contest, FirTask& task, const clsignal::Device& device);
#else
inline void add_cufft_transform(const auto&... /*unused*/) {}
inline void add_cufft_overlap_save(const auto&... /*unused*/) {}
#endif

}  // namespace compare
