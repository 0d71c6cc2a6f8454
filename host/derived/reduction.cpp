#include "derived/reduction.hpp"

#include "fft/native_line.hpp"
#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "runtime/facts.hpp"

namespace clsignal::derived {

Reduction reduction_of(const Problem& problem) {
    if (problem.is_trigonometric()) {
        return trigonometric_reduction(problem);
    }
    return problem.kind == Kind::hilbert ? hilbert_reduction(problem) : chirp_z_reduction(problem);
}

// A CPU convolves in one kernel only if the size is a multiple of the lanes squared.
std::size_t convolution_size(std::size_t inputs, std::size_t outputs) {
    constexpr std::size_t lanes_squared = 256;
    const std::size_t least = inputs + outputs - 1;
    if (least <= lanes_squared) {
        return fft::quick_size_from(least);
    }
    return lanes_squared * fft::quick_size_from(math::ceil_div(least, lanes_squared));
}

Values response_of(Values taps) {
    const auto sets = native::instruction_sets<double>(runtime::DeviceFacts{}.native_vector_bytes);
    auto* const parts = reinterpret_cast<double*>(taps.data());
    fft::SmoothLine<double>(sets, taps.size(), false, 1 / static_cast<double>(taps.size())).run(parts, parts);
    return taps;
}

}  // namespace clsignal::derived
