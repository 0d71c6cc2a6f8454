// A forward transform, the user's own function on each bin, and the inverse.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "clsignal/context.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

struct SpectralFilterOptions {
    Shape shape{};
    std::size_t batch = 0;  ///< Arrays in the usual call. 0 means unknown.
    std::size_t hop = 0;    ///< Samples from one input frame to the next, in one dimension. Frames may overlap.
    std::optional<double> zero_point{};
    std::string load{};
    /// OpenCL C: float2 spectrum(float2 value, uint bin, ulong transform, global const float* data)
    std::string spectrum{};
    std::string store{};
    UserData data{};
};

/// Makes a SpectralFilter with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_spectral_filter(const Context& context, SampleType input,
                                               const SpectralFilterOptions& options);

/// The bins are those of the unscaled Fft, or of RealFft for real samples. A function that returns its value gives
/// the input back.
template <Sample In>
class SpectralFilter : public detail::ArrayFilter<In, Computed<In>> {
public:
    SpectralFilter(const Context& context, const SpectralFilterOptions& options)
        : detail::ArrayFilter<In, Computed<In>>(make_spectral_filter(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
