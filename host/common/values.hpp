// Checks on the numbers that callers give to several operators.
#pragma once

#include <complex>
#include <optional>
#include <string_view>
#include <vector>

#include "common/sample_format.hpp"

namespace clsignal {

using Values = std::vector<std::complex<double>>;

/// Refuses values that are not finite in the precision in which samples of `type` are computed.
Values read_finite(const detail::RawValues& values, std::string_view name, SampleType type);

/// The zero point of unsigned samples, by default the middle of their range.
double checked_zero_point(const std::optional<double>& zero_point, SampleType input);

}  // namespace clsignal
