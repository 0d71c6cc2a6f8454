// Runs one transform and checks it against the definition.
#pragma once

#include <cstddef>
#include <string>

#include "dispatch/choice.hpp"
#include "support/testing.hpp"

namespace clsignal::test {

/// The unscaled forward transform of each array of `shape` in `samples`, in long double.
Signal reference_transform(const Signal& samples, const Shape& shape);

/// Bins 0 to n / 2 of each row of n.
Signal half_rows(const Signal& bins, std::size_t n);

/// The accuracy that the manual promises.
double error_bound(const Shape& shape, bool double_precision);

struct FftCase {
    SampleType type = SampleType::cf32;  ///< Of the samples; a real type makes a real transform.
    Shape shape{};
    std::size_t batch = 0;  ///< By default, enough for the error to be a steady average.
    dispatch::Parameters parameters{};
};

/// Forward on the host and inverse on the device if there is one, at odd offsets between canaries. Returns the
/// description.
std::string check_fft(const Context& context, const FftCase& test);

/// Runs `body` on a context of each OpenCL family, the second with a small GPU's limits.
void for_each_family(const std::function<void(const Context&)>& body);

/// Runs a sample of the cases on each family. The families take different cases.
void families_share(const std::vector<std::function<void(const Context&)>>& cases, std::size_t one_in = 3);

/// for_each_family(), and then the native family with each instruction set.
void for_each_path(const std::function<void(const Context&)>& body);

/// families_share(), and then every case in the native family with each instruction set.
void on_every_path(const std::vector<std::function<void(const Context&)>>& cases, std::size_t one_in = 3);

}  // namespace clsignal::test
