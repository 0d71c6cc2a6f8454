// Convolution and correlation of whole arrays, as scipy.signal.convolve and scipy.signal.correlate.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// All of the result; its middle, with the input's shape; or only where one array lies wholly within the other.
enum class ConvolutionMode { full, same, valid };

struct ConvolutionOptions {
    Shape shape{};         ///< Of the input.
    Shape kernel_shape{};  ///< May be left out in one dimension.
    ConvolutionMode mode = ConvolutionMode::full;
    std::size_t batch = 0;  ///< Arrays in the usual call. 0 means unknown.
    std::optional<double> zero_point{};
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

    /// Another kernel of the same shape, from the next call on.
    template <TapsFor<Computed<In>> R = std::initializer_list<double>>
    void set_kernel(const R& kernel) {
        this->any().set_kernel(kernel);
    }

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

/// Planned for one shape, such as a camera's frame. The kernel is complex only if the samples are.
template <Sample In>
using Convolution = detail::Sliding<In, false>;

/// Likewise, with the kernel reversed and conjugated.
template <Sample In>
using Correlation = detail::Sliding<In, true>;

/// Plans, runs once and returns the result. In one dimension both shapes may be left out.
template <detail::Contiguous Input, class Kernel = std::initializer_list<double>>
auto convolve(const Context& context, const Input& input, const Kernel& kernel,
              const ConvolutionOptions& options = {}) {
    return detail::slide_once<false>(context, input, kernel, options);
}

template <detail::Contiguous Input, class Kernel = std::initializer_list<double>>
auto correlate(const Context& context, const Input& input, const Kernel& kernel,
               const ConvolutionOptions& options = {}) {
    return detail::slide_once<true>(context, input, kernel, options);
}

}  // namespace clsignal
