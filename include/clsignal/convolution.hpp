// Convolution and correlation of whole arrays, as scipy.signal.convolve and scipy.signal.correlate.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/edges.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// Which part of a convolution or a correlation is kept. On each axis, N is the input's length and K the kernel's.
enum class ConvolutionMode {
    full,  ///< The whole result, of length N + K - 1.
    same,  ///< The centre of the result, of length N.
    valid  ///< Only where one array lies wholly within the other, of length |N - K| + 1.
};

/// The shapes and the mode of a Convolution or a Correlation.
struct ConvolutionOptions {
    /// The shape of one input array, with one to three axes. Required, except by convolve() and correlate().
    Shape shape{};
    /// The shape of the kernel, with as many axes as `shape`. May be left empty in one dimension.
    Shape kernel_shape{};
    /// Which part of the result is kept.
    ConvolutionMode mode = ConvolutionMode::full;
    /// The arrays in the usual call, which guides the choice of algorithm. 0 means unknown.
    std::size_t batch = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// How the input continues beyond its ends, along every axis. The mode `valid` ignores the edges.
    Edges edges = Edges::zeros;
};

/// Makes a Convolution with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_convolution(const Context& context, SampleType input, AnyConstSpan kernel,
                                           const ConvolutionOptions& options);

/// Makes a Correlation with run-time types. The output has the type computed_type_of(input).
CLSIGNAL_API AnyTransform make_correlation(const Context& context, SampleType input, AnyConstSpan kernel,
                                           const ConvolutionOptions& options);

namespace detail {

template <Sample In, bool Correlate>
class Sliding : public ArrayFilter<In, Computed<In>> {
public:
    template <TapsFor<Computed<In>> R = std::initializer_list<double>>
    Sliding(const Context& context, const R& kernel, const ConvolutionOptions& options)
        : ArrayFilter<In, Computed<In>>(
              (Correlate ? make_correlation : make_convolution)(context, sample_type_of<In>, kernel, options)) {}

    /// Replaces the kernel with another of the same shape, from the next call on.
    template <TapsFor<Computed<In>> R = std::initializer_list<double>>
    void set_kernel(const R& kernel) {
        this->any().set_kernel(kernel);
    }

    /// Returns the shape of one output array, which depends on the mode.
    [[nodiscard]] Shape output_shape() const { return this->any().shape().output; }
};

template <bool Correlate, class Input, class Kernel>
auto slide_once(const Context& context, const Input& input, const Kernel& kernel, ConvolutionOptions options) {
    if (options.shape.empty()) {
        options.shape = {std::ranges::size(input)};
    }
    Sliding<ValueOf<Input>, Correlate> sliding(context, kernel, options);
    std::vector<Computed<ValueOf<Input>>> output(sliding.output_size(std::ranges::size(input)));
    sliding.process(input, output);
    return output;
}

}  // namespace detail

/// Convolves arrays of one fixed shape, such as a camera's frames, with a kernel, as scipy.signal.convolve does.
/// The constructor takes a context, the kernel's values in row-major order, and ConvolutionOptions.
/// A complex kernel needs complex samples.
/// The operator uses FFTs of the whole array. For a long signal in one dimension, Fir is faster.
template <Sample In>
using Convolution = detail::Sliding<In, false>;

/// Cross-correlates arrays of one fixed shape with a kernel, as scipy.signal.correlate does.
/// The result is the convolution with the reversed and conjugated kernel.
/// The constructor takes a context, the kernel's values in row-major order, and ConvolutionOptions.
/// A complex kernel needs complex samples.
template <Sample In>
using Correlation = detail::Sliding<In, true>;

/// Returns the convolution of `input` with `kernel`, in a std::vector. Blocks.
/// In one dimension, both shapes may be left empty.
/// Each call plans a new operator, so use Convolution for repeated calls.
template <detail::Contiguous Input, class Kernel = std::initializer_list<double>>
auto convolve(const Context& context, const Input& input, const Kernel& kernel,
              const ConvolutionOptions& options = {}) {
    return detail::slide_once<false>(context, input, kernel, options);
}

/// Returns the cross-correlation of `input` with `kernel`, in a std::vector. Blocks.
/// In one dimension, both shapes may be left empty.
/// Each call plans a new operator, so use Correlation for repeated calls.
template <detail::Contiguous Input, class Kernel = std::initializer_list<double>>
auto correlate(const Context& context, const Input& input, const Kernel& kernel,
               const ConvolutionOptions& options = {}) {
    return detail::slide_once<true>(context, input, kernel, options);
}

}  // namespace clsignal
