// Discrete cosine and sine transforms of types 1 to 4, with the definitions of scipy.fft.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// The length, the type, the scaling and the channels of a Dct or a Dst.
struct DctOptions {
    /// The samples of one channel in one array, from 1 to 2^26. A DCT of type 1 needs at least 2. Required.
    std::size_t size = 0;
    /// The type, from 1 to 4. The inverse of type 2 is a scaled type 3, and types 1 and 4 are their own inverses.
    std::size_t type = 2;
    /// How the two directions are scaled, as in SciPy. Norm::ortho makes the transform orthonormal.
    /// Where an FFT divides by its length, this transform divides by 2 * size.
    /// For type 1, the divisor is 2 * (size - 1) in a DCT, and 2 * (size + 1) in a DST.
    Norm norm = Norm::backward;
    /// The channels in one array, from 1 to 65536, with up to 2^30 samples in all. Each is transformed separately.
    std::size_t channels = 1;
    /// How the channels share an array, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The arrays in the usual call, which guides the choice of kernels. 0 means unknown.
    std::size_t batch = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// A Dst has the options of a Dct.
using DstOptions = DctOptions;

/// Makes a Dct with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_dct(const Context& context, SampleType input, const DctOptions& options);

/// Makes a Dst with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_dst(const Context& context, SampleType input, const DstOptions& options);

namespace detail {

/// The calls that Dct and Dst share. The output is as long as the input, and may start at the input's address.
/// A transform of integer samples has no inverse.
template <class In>
class Trigonometric : public ArrayOperator {
    using Out = Computed<In>;

public:
    /// Transforms every array in `samples`. Blocks. Returns the length of the output.
    std::size_t forward(std::span<const In> samples, std::span<Out> coefficients) {
        return any().forward(samples, coefficients);
    }

    /// Runs the inverse transform on every array in `coefficients`. Blocks. Returns the length of the output.
    std::size_t inverse(std::span<const Out> coefficients, std::span<In> samples) requires std::same_as<In, Out> {
        return any().inverse(coefficients, samples);
    }

    /// Queues forward() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_forward(const Buffer<In>& samples, const Buffer<Out>& coefficients,
                          const std::vector<Event>& after = {}) {
        return any().enqueue_forward(samples, coefficients, after);
    }

    /// Queues inverse() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_inverse(const Buffer<Out>& coefficients, const Buffer<In>& samples,
                          const std::vector<Event>& after = {}) requires std::same_as<In, Out> {
        return any().enqueue_inverse(coefficients, samples, after);
    }

protected:
    using ArrayOperator::ArrayOperator;
};

}  // namespace detail

/// The discrete cosine transform of any length, as scipy.fft.dct and idct compute it.
/// The real and the imaginary parts of complex samples are transformed separately.
/// A call transforms any whole number of arrays.
template <Sample In>
class Dct : public detail::Trigonometric<In> {
public:
    /// Plans the transform and compiles its kernels.
    Dct(const Context& context, const DctOptions& options)
        : detail::Trigonometric<In>(make_dct(context, sample_type_of<In>, options)) {}
};

/// The discrete sine transform of any length, as scipy.fft.dst and idst compute it.
/// The real and the imaginary parts of complex samples are transformed separately.
/// A call transforms any whole number of arrays.
template <Sample In>
class Dst : public detail::Trigonometric<In> {
public:
    /// Plans the transform and compiles its kernels.
    Dst(const Context& context, const DstOptions& options)
        : detail::Trigonometric<In>(make_dst(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
