// The shuffles of vectors-inl.hpp. Each function gives the source of one lane of the result.
// The lanes of the second source vector are numbered from `Lanes` on.
#pragma once

#include <cstddef>

namespace clsignal::native {

/// Within each `Span` lanes: the even or the odd groups of the first vector, and then those of the second vector.
template <std::size_t Lanes, std::size_t Group, std::size_t Span, std::size_t Odd>
constexpr int unzipped_lane(std::size_t lane) {
    const std::size_t in_both_spans = (lane % Span / Group * 2 + Odd) * Group + lane % Group;
    return static_cast<int>(in_both_spans / Span * Lanes + lane / Span * Span + in_both_spans % Span);
}

/// Within each `Span` lanes: the lower or the upper half of the lanes, from each vector in turn.
template <std::size_t Lanes, std::size_t Span, std::size_t Upper>
constexpr int zipped_lane(std::size_t lane) {
    const std::size_t in_both_spans = Upper * Span + lane % Span;
    return static_cast<int>(in_both_spans % 2 * Lanes + lane / Span * Span + in_both_spans / 2);
}

template <std::size_t Lanes>
constexpr int reversed_lane(std::size_t lane) {
    return static_cast<int>(Lanes - 1 - lane);
}

}  // namespace clsignal::native
