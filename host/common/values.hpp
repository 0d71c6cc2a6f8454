// Checks on the numbers that callers give to several operators.
#pragma once

#include <complex>
#include <optional>
#include <string_view>
#include <vector>

#include "clsignal/any/span.hpp"
#include "common/sample_format.hpp"

namespace clsignal {

using Values = std::vector<std::complex<double>>;

/// Returns the values in double precision.
/// Refuses integer types, and values that are not finite in the precision in which samples of `type` are computed.
Values read_finite(AnyConstSpan values, std::string_view name, SampleType type);

/// Refuses an argument of another sample type than `expected`.
void require_type(std::string_view name, SampleType type, SampleType expected);

/// Refuses an `output` that is neither the real nor the complex type in which `input` is computed.
void require_same_precision(SampleType input, SampleType output);

/// Returns the zero point of unsigned samples. The default is the middle of their range.
double checked_zero_point(const std::optional<double>& zero_point, SampleType input);

}  // namespace clsignal
