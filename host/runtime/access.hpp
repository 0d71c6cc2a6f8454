// The library's way into the public handles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/event.hpp"
#include "runtime/engine.hpp"

namespace clsignal::detail {

struct Access {
    static const std::shared_ptr<runtime::Engine>& engine(const Context& context);
    static Context context(std::shared_ptr<runtime::Engine> engine);
    static Event event(std::shared_ptr<runtime::Engine> engine, runtime::CompletionPtr completion);
    static const runtime::CompletionPtr& completion(const Event& event) { return event.completion_; }
    /// Refuses events of other contexts.
    static std::vector<runtime::CompletionPtr> wait_list(const runtime::Engine& engine,
                                                         const std::vector<Event>& events);
};

/// Refuses a buffer of another context. `name` is the argument's.
void require_own(const runtime::Engine& engine, const RawBuffer& buffer, std::string_view name);

/// The same for an operator's output, which kernels must also be allowed to write.
void require_writable(const runtime::Engine& engine, const RawBuffer& output);

/// The addresses of two buffers, on a scale on which they overlap only if they share memory.
std::array<std::uintptr_t, 2> addresses_of(const RawBuffer& a, std::size_t a_element_bytes, const RawBuffer& b,
                                           std::size_t b_element_bytes);

}  // namespace clsignal::detail
