// Where a native filter puts one tile's output.
#pragma once

#include <algorithm>
#include <cstddef>

#include "math/integers.hpp"
#include "native/samples.hpp"

namespace clsignal::fir {

/// The outputs of one input channel. The channel has a branch for each filter.
/// For real input and complex taps, the real and the imaginary parts of a filter are two branches with real output.
template <class T>
struct NativeOutputs {
    T* start;
    std::size_t parts;  ///< Of one sample of a branch.
    std::size_t branches_per_filter;
    std::size_t pitch;  ///< The scalars from one filter's first output to the next filter's.
    std::size_t step;   ///< The scalars from one output to the next.
    std::size_t first;  ///< The tile's frame at which the first output lies.
    std::size_t decimation;
    std::size_t count;

    [[nodiscard]] T* address(std::size_t branch, std::size_t output) const {
        return start + (branches_per_filter == 1 ? branch * pitch : branch / 2 * pitch + branch % 2) + output * step;
    }

    /// Whether a filter can write consecutive outputs straight to address().
    [[nodiscard]] bool is_contiguous() const { return step == parts; }

    /// Stores `outputs` outputs from number `output` on. In `values`, the outputs are `spacing` samples apart.
    void put_outputs(std::size_t branch, std::size_t output, const T* values, std::size_t outputs,
                     std::size_t spacing = 1) const {
        const std::size_t bytes = parts * sizeof(T);
        native::copy_samples(values, spacing * bytes, outputs, bytes, address(branch, output), step * sizeof(T));
    }

    /// Takes the filter's result at each of `frames` frames from `frame` on, and stores those that are outputs.
    void put_frames(std::size_t branch, std::size_t frame, const T* values, std::size_t frames) const {
        const std::size_t begin = outputs_before(frame);
        const std::size_t end = outputs_before(frame + frames);
        if (begin < end) {
            put_outputs(branch, begin, values + (first + begin * decimation - frame) * parts, end - begin, decimation);
        }
    }

    [[nodiscard]] std::size_t outputs_before(std::size_t frame) const {
        return frame <= first ? 0 : std::min(count, math::ceil_div(frame - first, decimation));
    }
};

}  // namespace clsignal::fir
