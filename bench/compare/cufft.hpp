// cuFFT's rivals. Each comes twice: with its data on the card, and from host memory to host memory.
#pragma once

#include <cstddef>
#include <span>

#include "compare/cuda.hpp"
#include "compare/fir_task.hpp"

namespace compare {

void add_cufft_transform(Contest& contest, const Cuda& cuda, const TransformSpec& spec,
                         std::span<const std::byte> input, std::span<std::byte> output);

/// Overlap-save in four launches: cuFFT, a product, cuFFT's inverse, and a copy that discards the overlap.
void add_cufft_overlap_save(Contest& contest, const Cuda& cuda, FirTask& task);

}  // namespace compare
