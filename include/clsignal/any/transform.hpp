// An operator on whole arrays whose sample types are known only at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "clsignal/any/buffer.hpp"
#include "clsignal/any/span.hpp"
#include "clsignal/choice.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal {

namespace call {
class ArrayFrontEnd;
}

/// The lengths of one to three axes. The last axis varies fastest in memory.
using Shape = std::vector<std::size_t>;

/// What a forward call takes and gives for each array. An inverse call swaps the two sides.
struct TransformShape {
    SampleType input_type = SampleType::cf32;   ///< The type of the input samples.
    SampleType output_type = SampleType::cf32;  ///< The type of the output samples.
    Shape input{};                              ///< The shape of one input array.
    Shape output{};                             ///< The shape of one output array.
    bool has_inverse = false;                   ///< True if the operator accepts inverse().
};

/// An FFT, a convolution or a spectral filter. A call takes any whole number of arrays, and keeps no state.
///
/// Sizes count samples.
/// The output may start at the input's own address. Any other overlap is refused.
/// A transform is move-only, and serves one thread at a time.
class CLSIGNAL_API AnyTransform {
public:
    /// Transforms or filters every array in `input`. Blocks.
    /// Returns the length of the output, which is output_size(input.size).
    std::size_t forward(AnyConstSpan input, AnySpan output);

    /// Runs the inverse FFT on every array of bins in `input`. Blocks. Throws if the operator has no inverse.
    /// Returns the length of the output, which is inverse_size(input.size).
    std::size_t inverse(AnyConstSpan input, AnySpan output);

    /// Queues forward() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue_forward(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after = {});

    /// Queues inverse() on device buffers. Does not block.
    Event enqueue_inverse(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after = {});

    /// Replaces the kernel of a convolution or a correlation with another of the same shape, from the next call on.
    /// Throws for any other operator.
    void set_kernel(AnyConstSpan kernel);

    /// Returns the sample types and the array shapes of a forward call.
    [[nodiscard]] TransformShape shape() const;

    /// Returns exactly how many samples a forward call on this much input needs in its output.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const;

    /// Returns exactly how many samples an inverse call on this much input needs in its output.
    [[nodiscard]] std::size_t inverse_size(std::size_t input_size) const;

    /// Returns the bytes of device memory that the operator now holds for intermediate results.
    [[nodiscard]] std::size_t scratch_bytes() const;

    /// Returns the kernels of the forward direction, and then those of the inverse if they differ.
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    friend struct detail::Access;
    explicit AnyTransform(std::unique_ptr<call::ArrayFrontEnd> front_end);

    detail::Owned<call::ArrayFrontEnd> front_end_;
};

}  // namespace clsignal
