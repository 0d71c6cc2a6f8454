// A cascade of second-order sections in the state-space form that every kernel runs.
//
// SciPy's state (z1, z2) is that of the transposed direct form II. With poles near 1, z1 and z2 nearly cancel, and the
// poles are sensitive to rounding. The state here is (z1, z2 + p z1), times a power of two:
//   - For complex poles, p is their real part. The section is then Gold and Rader's coupled form, apart from scaling.
//   - For real poles, p is the larger pole. The section is then two first-order recursions in series.
// The change of basis exists for every section, whether stable or not.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/types.hpp"

namespace clsignal::iir {

inline constexpr std::size_t max_sections = 64;

/// A coefficient of a kernel must be at most this large, which leaves room for a signal in single precision.
inline constexpr double largest_coefficient = 1e30;

/// Tables are computed in higher precision than any kernel's.
using Wide = long double;
using Pair = std::array<Wide, 2>;
using Matrix2 = std::array<Pair, 2>;

inline constexpr Matrix2 identity{{{1, 0}, {0, 1}}};

Pair product(const Matrix2& matrix, const Pair& column);
Matrix2 product(const Matrix2& left, const Matrix2& right);

/// Splits a diagonal element of a transition matrix: returns the nearest of -1, 0 and 1.
Wide whole_part(Wide element);

/// y = direct x + s[0], and then s = transition s + input x.
struct StateSpace {
    Matrix2 transition{};
    Pair input{};
    Wide direct = 0;
    /// The factor by which the section's output and state exceed those of the caller's section.
    Wide scale = 1;

    /// The larger pole comes first.
    [[nodiscard]] std::array<std::complex<double>, 2> poles() const;
    /// The transfer function at z, and its derivative times -z. Their ratio's real part is the group delay.
    [[nodiscard]] std::array<std::complex<double>, 2> response(std::complex<double> z) const;

    [[nodiscard]] Pair state_from_zi(const Pair& zi) const;
    [[nodiscard]] Pair zi_from_state(const Pair& state) const;
};

using Cascade = std::vector<StateSpace>;

/// Converts the sections into `cascade`, which is equally long. Does not allocate.
/// The gain is spread evenly over the sections, since a narrow filter's whole gain may underflow in one section.
/// Refuses a zero a0, and coefficients that are not finite or that overflow in the precision of `input`.
void convert_sections(std::span<const Section> sections, SampleType input, Cascade& cascade);

}  // namespace clsignal::iir
