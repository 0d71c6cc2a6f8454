// Memory on a device.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "clsignal/event.hpp"
#include "clsignal/export.hpp"

namespace clsignal {

class Context;
template <class T>
class Buffer;

namespace detail {

/// A range of device memory, in elements.
struct CLSIGNAL_API RawBuffer {
    std::shared_ptr<runtime::Engine> engine{};
    std::shared_ptr<runtime::Memory> memory{};
    std::size_t offset = 0;
    std::size_t size = 0;

    [[nodiscard]] RawBuffer view(std::size_t first, std::size_t count) const;
    [[nodiscard]] RawBuffer retyped(std::size_t element_bytes, std::size_t new_element_bytes) const;
};

template <class T>
Buffer<T> typed(RawBuffer memory) {
    return Buffer<T>(std::move(memory));
}

}  // namespace detail

/// A handle to an array in device memory, for the `enqueue` calls. Context::allocate() and Context::upload() make one.
/// Copies and views share the memory and keep it alive.
template <class T>
class Buffer {
public:
    using value_type = T;

    /// Makes an empty buffer.
    Buffer() = default;

    /// Returns the number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return raw_.memory ? raw_.size : 0; }
    /// Returns true if the buffer has no elements.
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Returns a view of `count` elements from element `offset` on. The offset needs no alignment.
    [[nodiscard]] Buffer view(std::size_t offset, std::size_t count) const { return Buffer(raw_.view(offset, count)); }

    /// Returns a view of the buffer's memory as elements of type `U`, for example for a real FFT in place.
    /// The buffer's offset and size in bytes must be multiples of sizeof(U).
    template <class U>
    [[nodiscard]] Buffer<U> as() const {
        return Buffer<U>(raw_.retyped(sizeof(T), sizeof(U)));
    }

private:
    template <class U>
    friend class Buffer;
    friend Buffer detail::typed<T>(detail::RawBuffer memory);
    friend detail::RawBuffer untyped(const Buffer& buffer) {
        return {buffer.raw_.engine, buffer.raw_.memory, buffer.raw_.offset, buffer.size()};
    }

    explicit Buffer(detail::RawBuffer memory) : raw_(std::move(memory)) {}

    detail::RawBuffer raw_;
};

}  // namespace clsignal
