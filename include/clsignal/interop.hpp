// Sharing a queue, buffers and events with an application that uses OpenCL itself.
//
// This header includes no OpenCL header, so it works beside any version and configuration of those headers.
// The library retains every handle that it is given.
// A handle that the library returns is borrowed, and stays valid for as long as the object that it came from.
#pragma once

#include <cstddef>
#include <type_traits>

#include "clsignal/any/buffer.hpp"
#include "clsignal/buffer.hpp"
#include "clsignal/context.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"

// What cl_command_queue, cl_mem and cl_event point to.
struct _cl_command_queue;
struct _cl_mem;
struct _cl_event;

namespace clsignal {

/// The OpenCL memory object behind a Buffer, and the Buffer's offset in that object.
struct NativeMemory {
    _cl_mem* memory = nullptr;     ///< The cl_mem. Null if the buffer is empty.
    std::size_t offset_bytes = 0;  ///< The offset of the buffer's first element in `memory`.
};

namespace detail {

CLSIGNAL_API RawBuffer view_native(const Context& context, _cl_mem* memory, std::size_t offset, std::size_t count,
                                   std::size_t element_bytes);
CLSIGNAL_API NativeMemory native_memory(const RawBuffer& buffer, std::size_t element_bytes);

}  // namespace detail

namespace interop {

/// Returns a Context that runs on the application's queue, with that queue's OpenCL context and device.
/// On an out-of-order queue, the library's commands still run in call order.
/// Only events then order the library's commands against the application's commands.
CLSIGNAL_API Context adopt(_cl_command_queue* queue, const ContextOptions& options = {});

/// Returns a Buffer that views `count` elements of `memory` from element `offset` on. The offset needs no alignment.
/// `memory` must be a buffer in the same OpenCL context as `context`, and must not be write-only.
template <class T>
Buffer<T> view(const Context& context, _cl_mem* memory, std::size_t offset, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return detail::typed<T>(detail::view_native(context, memory, offset, count, sizeof(T)));
}

/// Returns the same view as view<T>(), for a sample type that is known only at run time.
CLSIGNAL_API AnyBuffer view(const Context& context, SampleType type, _cl_mem* memory, std::size_t offset,
                            std::size_t count);

/// Wraps an OpenCL event, so that a queued call can wait for the event through `after`.
/// `event` is a user event, or an event from any queue, in the same OpenCL context as `context`.
CLSIGNAL_API Event event(const Context& context, _cl_event* event);

/// Returns the context's cl_command_queue, as a borrowed handle.
CLSIGNAL_API _cl_command_queue* native(const Context& context);

/// Returns the event's cl_event as a borrowed handle, or null for a default-constructed event.
CLSIGNAL_API _cl_event* native(const Event& event);

/// Returns the buffer's cl_mem as a borrowed handle, with the buffer's offset in bytes.
template <class T>
NativeMemory native(const Buffer<T>& buffer) {
    return detail::native_memory(untyped(buffer), sizeof(T));
}

/// Returns the cl_mem of a buffer with a run-time type as a borrowed handle, with the buffer's offset in bytes.
CLSIGNAL_API NativeMemory native(const AnyBuffer& buffer);

}  // namespace interop
}  // namespace clsignal
