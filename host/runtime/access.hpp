// The library's way into the public handles.
#pragma once

#include <cstddef>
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
    /// Refuses events of other contexts.
    static std::vector<runtime::CompletionPtr> wait_list(const runtime::Engine& engine,
                                                         const std::vector<Event>& events);
};

/// Refuses a buffer of another context. `name` is the argument's.
void require_own(const runtime::Engine& engine, const RawBuffer& buffer, std::string_view name);

}  // namespace clsignal::detail
