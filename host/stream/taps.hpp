// The caller's taps, checked and kept in double precision.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/values.hpp"
#include "stream/limits.hpp"

namespace clsignal::stream {

inline constexpr std::size_t max_matrix_filters = 1 << 16;
/// The limit on a matrix's filters times the taps of its longest filter.
inline constexpr std::size_t max_matrix_taps = 1 << 25;

/// The taps of one filter, or of each filter in a bank or a matrix.
struct Taps {
    std::vector<Values> filters{};
    std::size_t longest = 0;
    bool is_complex = false;  ///< Set by the taps' type, even if every imaginary part is zero.

    /// The centroid of the taps' energy, in taps. That is the group delay averaged over frequency, weighted by power.
    [[nodiscard]] double group_delay() const;
};

/// Refuses filters that are empty, too many, longer than `most_taps`, or not finite in the precision of `input`.
Taps read_taps(std::span<const AnyConstSpan> filters, SampleType input, std::size_t most_taps = max_taps);

/// read_taps() with the limits of a matrix.
Taps read_matrix(std::span<const AnyConstSpan> filters, SampleType input);

}  // namespace clsignal::stream
