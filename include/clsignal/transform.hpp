// What the operators on whole arrays share.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clsignal/buffer.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

namespace fft {
class Transform;
struct UserCode;
}  // namespace fft

/// The lengths of one to three axes. The last one varies fastest in memory.
using Shape = std::vector<std::size_t>;

/// The buffer that the user's own functions read. Any buffer of the operator's precision converts to it.
class UserData {
public:
    UserData() = default;
    template <Sample T>
    requires std::same_as<T, Computed<T>> UserData(const Buffer<T>& buffer)
        : scalars_(untyped(buffer.template as<detail::RealOf<T>>())), type_(detail::Traits<detail::RealOf<T>>::type) {}

private:
    friend struct fft::UserCode;
    detail::RawBuffer scalars_{};
    detail::SampleType type_ = detail::SampleType::f32;
};

namespace detail {

enum class Direction { forward, inverse };

/// An operator on whole arrays, without its sample types.
class CLSIGNAL_API RawTransform {
public:
    explicit RawTransform(std::unique_ptr<fft::Transform> transform);
    RawTransform(const RawTransform&) = delete;
    RawTransform(RawTransform&& other) noexcept;
    RawTransform& operator=(const RawTransform&) = delete;
    RawTransform& operator=(RawTransform&& other) noexcept;
    ~RawTransform();

    std::size_t run(Direction direction, const void* input, std::size_t input_size, void* output, std::size_t room);
    Event enqueue(Direction direction, const RawBuffer& input, const RawBuffer& output,
                  const std::vector<Event>& after);
    [[nodiscard]] std::size_t output_size(Direction direction, std::size_t input_size) const;
    [[nodiscard]] std::size_t scratch_bytes() const;
    [[nodiscard]] std::string describe() const;

    [[nodiscard]] fft::Transform& transform() const;

private:
    std::unique_ptr<fft::Transform> transform_;
};

/// A call takes any whole number of arrays. The operator is move-only and serves one thread at a time.
class ArrayOperator {
public:
    /// Exactly the samples that a (forward) call on this much input needs in its output.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const {
        return raw_.output_size(Direction::forward, input_size);
    }

    /// The device memory that it now holds for work in progress.
    [[nodiscard]] std::size_t scratch_bytes() const { return raw_.scratch_bytes(); }

    /// What runs, on which device, and why it was chosen. For people: the wording may change.
    [[nodiscard]] std::string describe() const { return raw_.describe(); }

protected:
    explicit ArrayOperator(RawTransform transform) : raw_(std::move(transform)) {}
    RawTransform& raw() { return raw_; }
    [[nodiscard]] const RawTransform& raw() const { return raw_; }

private:
    RawTransform raw_;
};

/// An operator with one direction.
template <class In, class Out>
class ArrayFilter : public ArrayOperator {
public:
    /// Returns output_size(input.size()). Blocks.
    std::size_t process(std::span<const In> input, std::span<Out> output) {
        return raw().run(Direction::forward, input.data(), input.size(), output.data(), output.size());
    }

    /// process() on the device, once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<In>& input, const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return raw().enqueue(Direction::forward, untyped(input), untyped(output), after);
    }

protected:
    using ArrayOperator::ArrayOperator;
};

}  // namespace detail
}  // namespace clsignal
