// The host's side of cl/fir/segments.cl: how overlap-save divides a stream into segments.
#pragma once

#include <cstddef>
#include <vector>

#include "fir/problem.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {

struct Segments {
    std::size_t size;
    std::size_t overlap;
    std::size_t frames_per_transform;

    /// The overlap is rounded up to a multiple of `granule`, and must stay below `fft_size`.
    Segments(const Problem& problem, std::size_t fft_size, std::size_t granule)
        : size(fft_size),
          overlap(math::round_up(problem.taps - 1, granule)),
          frames_per_transform((size - overlap) * (problem.out_parts() == 1 ? 2 : 1)) {}
};

/// Returns the segments for each FFT size that exceeds the overlap, doubling from `smallest`.
inline std::vector<Segments> possible_segments(const Problem& problem, std::size_t smallest, std::size_t granule) {
    std::vector<Segments> found;
    for (std::size_t size = smallest; size <= max_fft_size && affords_fft_size(problem, size); size *= 2) {
        const Segments segments(problem, size, granule);
        if (segments.overlap < size) {
            found.push_back(segments);
        }
    }
    return found;
}

}  // namespace clsignal::fir
