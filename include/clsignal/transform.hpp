// The calls that every operator on whole arrays shares.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clsignal/any/transform.hpp"
#include "clsignal/buffer.hpp"
#include "clsignal/event.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The buffer that the user's own OpenCL C functions read as `data`.
/// Any buffer of floating-point samples in the operator's precision converts to UserData.
class UserData {
public:
    /// Supplies no buffer, for functions that do not read `data`.
    UserData() = default;
    /// Shares the memory of a typed buffer, so that a later upload changes what the functions read.
    template <Sample T>
    requires std::same_as<T, Computed<T>> UserData(const Buffer<T>& buffer) : buffer_(buffer) {}
    /// Shares the memory of a buffer with a run-time type, so that a later upload changes what the functions read.
    UserData(AnyBuffer buffer) : buffer_(std::move(buffer)) {}

private:
    friend struct detail::Access;
    std::optional<AnyBuffer> buffer_{};
};

namespace detail {

/// An AnyTransform whose sample types are checked at compile time.
///
/// A call takes any whole number of arrays.
/// The operator is move-only, and serves one thread at a time.
class ArrayOperator {
public:
    /// Returns exactly how many samples a forward call on this much input needs in its output.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const { return any_.output_size(input_size); }

    /// Returns the bytes of device memory that the operator now holds for intermediate results.
    [[nodiscard]] std::size_t scratch_bytes() const { return any_.scratch_bytes(); }

    /// Returns the kernels of the forward direction, and then those of the inverse if they differ.
    [[nodiscard]] std::vector<KernelChoice> choices() const { return any_.choices(); }

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const { return any_.describe(); }

    /// Returns this operator with run-time types.
    [[nodiscard]] AnyTransform& any() { return any_; }
    /// Returns this operator with run-time types, for its further queries.
    [[nodiscard]] const AnyTransform& any() const { return any_; }

protected:
    explicit ArrayOperator(AnyTransform transform) : any_(std::move(transform)) {}

private:
    AnyTransform any_;
};

/// An operator on whole arrays that has no inverse.
template <class In, class Out>
class ArrayFilter : public ArrayOperator {
public:
    /// Filters every array in `input`. Blocks.
    /// Returns the length of the output, which is output_size(input.size()).
    std::size_t process(std::span<const In> input, std::span<Out> output) { return any().forward(input, output); }

    /// Queues process() on device buffers, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<In>& input, const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return any().enqueue_forward(input, output, after);
    }

protected:
    using ArrayOperator::ArrayOperator;
};

}  // namespace detail
}  // namespace clsignal
