// Filtering in the frequency domain: a forward FFT, the user's own function on each bin, and the inverse FFT.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "clsignal/context.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// The size of a SpectralFilter, and the user's OpenCL C functions.
/// In each function, `transform` is the array's number in the call.
/// In double precision, the functions' types are double2 and double.
struct SpectralFilterOptions {
    /// The FFT's length on each of one to three axes, with up to 2^30 points in all. Required.
    Shape shape{};
    /// The arrays in the usual call, which guides the choice of kernels. 0 means unknown.
    std::size_t batch = 0;
    /// The samples from the start of one input array to the start of the next. A hop below the array's length overlaps.
    /// 0 means that the arrays follow each other. Only for one axis.
    std::size_t hop = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// Optional OpenCL C source for a function that changes each input sample, before the forward FFT:
    /// `float2 load(float2 value, uint index, ulong transform, global const float* data)`
    /// `index` is the sample's row-major number in its array.
    std::string load{};
    /// Required OpenCL C source for a function that changes each bin of the unscaled forward FFT:
    /// `float2 spectrum(float2 value, uint bin, ulong transform, global const float* data)`
    /// `bin` is the bin's row-major number in its array, with zero frequency first.
    std::string spectrum{};
    /// Optional OpenCL C source for a function that changes each output sample, after the scaled inverse FFT:
    /// `float2 store(float2 value, uint index, ulong transform, global const float* data)`
    /// `index` is the sample's row-major number in its array.
    std::string store{};
    /// The device buffer that the `load`, `spectrum` and `store` functions receive as `data`.
    UserData data{};
};

/// Makes a SpectralFilter with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_spectral_filter(const Context& context, SampleType input,
                                               const SpectralFilterOptions& options);

/// Filters whole arrays in the frequency domain: a forward FFT, the user's function on each bin, and the inverse FFT.
/// The function receives the bins of the unscaled Fft, or of the unscaled RealFft for real samples.
/// A function that returns each bin unchanged reproduces the input. The filtering is circular.
template <Sample In>
class SpectralFilter : public detail::ArrayFilter<In, Computed<In>> {
public:
    /// Compiles the user's functions into the FFT's kernels. A mistake in a function throws ErrorCode::build_failed.
    SpectralFilter(const Context& context, const SpectralFilterOptions& options)
        : detail::ArrayFilter<In, Computed<In>>(make_spectral_filter(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
