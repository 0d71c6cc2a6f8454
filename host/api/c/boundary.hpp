// The boundary between C and C++: exceptions become statuses, and pointers are checked before their use.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "api/c/handles.hpp"
#include "common/fail.hpp"

namespace clsignal::c {

/// Returns the status for the exception that is being handled, and keeps its message for clsignal_last_error().
clsignal_status status_of_exception() noexcept;

/// Runs the body of a C function.
template <class Body>
clsignal_status guarded(const Body& body) noexcept {
    try {
        body();
        return CLSIGNAL_OK;
    } catch (...) {
        return status_of_exception();
    }
}

/// Returns what `pointer` points to. Refuses a null pointer by its argument's name.
template <class T>
T& required(T* pointer, std::string_view name) {
    if (pointer == nullptr) {
        refuse("{} is null", name);
    }
    return *pointer;
}

/// Runs the body of a C function that has one result.
template <class Result, class Body>
clsignal_status answer(Result* result, std::string_view name, const Body& body) noexcept {
    return guarded([&] {
        Result& destination = required(result, name);
        destination = body();
    });
}

/// Runs the body of a C function that makes a handle. `body` returns the handle's value.
template <class Handle, class Body>
clsignal_status create(Handle** handle, std::string_view name, const Body& body) noexcept {
    return guarded([&] {
        required(handle, name) = nullptr;
        *handle = new Handle{body()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded() catches it
    });
}

/// Stores a result that the caller may have declined with a null pointer.
template <class T>
void store_if_wanted(T* destination, T value) {
    if (destination != nullptr) {
        *destination = value;
    }
}

/// Runs the body of an _enqueue function. `body` takes the events to wait for, and returns the call's event.
template <class Body>
clsignal_status enqueue(clsignal_event* const* after, std::size_t after_count, clsignal_event** done,
                        const Body& body) noexcept {
    return guarded([&] {
        require_address("after", static_cast<const void*>(after), after_count);
        std::vector<Event> events;
        events.reserve(after_count);
        for (std::size_t i = 0; i < after_count; ++i) {
            events.push_back(required(after[i], "an event in after").value);
        }
        // The handle comes first, so that nothing can fail once the work is queued.
        auto handle = std::make_unique<clsignal_event>();
        handle->value = body(events);
        if (done != nullptr) {
            *done = handle.release();
        }
    });
}

/// Refuses a struct that was not started from its _INIT macro, or that comes from later headers.
/// When a struct gains a field, its earlier sizes must be accepted here too.
template <class Struct>
Struct& sized(Struct* given, std::string_view name) {
    if (required(given, name).struct_size != sizeof(Struct)) {
        refuse("{}.struct_size is {}, but this library's is {}. Start the struct from its _INIT macro", name,
               given->struct_size, sizeof(Struct));
    }
    return *given;
}

inline const Context& context_of(const clsignal_context* context) { return required(context, "context").value; }

}  // namespace clsignal::c
