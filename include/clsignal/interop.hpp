// Working inside an application that uses OpenCL itself. This header needs none of OpenCL's, and works beside any
// version and configuration of them. Handles that come in are retained; handles that go out are borrowed, and stay
// valid for as long as the object that gave them.
#pragma once

#include <cstddef>
#include <type_traits>

#include "clsignal/buffer.hpp"
#include "clsignal/context.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"

// What cl_command_queue, cl_mem and cl_event point to.
struct _cl_command_queue;
struct _cl_mem;
struct _cl_event;

namespace clsignal {

/// Where a buffer's first element lies.
struct NativeMemory {
    _cl_mem* memory = nullptr;  ///< Null if the buffer is empty.
    std::size_t offset_bytes = 0;
};

namespace detail {

CLSIGNAL_API RawBuffer view_native(const Context& context, _cl_mem* memory, std::size_t offset, std::size_t count,
                                   std::size_t element_bytes);
CLSIGNAL_API NativeMemory native_memory(const RawBuffer& buffer, std::size_t element_bytes);

}  // namespace detail

namespace interop {

/// A context on the queue's own OpenCL context and device. On an out-of-order queue the library's commands still
/// run in call order, and only events order them against the application's.
CLSIGNAL_API Context adopt(_cl_command_queue* queue, const ContextOptions& options = {});

/// `count` elements of a buffer of the context's, from element `offset` on. Any offset will do.
template <class T>
Buffer<T> view(const Context& context, _cl_mem* memory, std::size_t offset, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return detail::typed<T>(detail::view_native(context, memory, offset, count, sizeof(T)));
}

/// An event for wait lists, from any queue of the same OpenCL context, or a user event.
CLSIGNAL_API Event event(const Context& context, _cl_event* event);

CLSIGNAL_API _cl_command_queue* native(const Context& context);

/// Null for a default-constructed event.
CLSIGNAL_API _cl_event* native(const Event& event);

template <class T>
NativeMemory native(const Buffer<T>& buffer) {
    return detail::native_memory(untyped(buffer), sizeof(T));
}

}  // namespace interop
}  // namespace clsignal
