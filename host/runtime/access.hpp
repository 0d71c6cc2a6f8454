// Gives the library's internals access to the private members of the public handles.
#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "clsignal/any/buffer.hpp"
#include "clsignal/context.hpp"
#include "clsignal/event.hpp"
#include "runtime/engine.hpp"

namespace clsignal::detail {

struct Access {
    /// Refuses a context that has been moved from.
    static const std::shared_ptr<runtime::Engine>& engine(const Context& context);
    static Context context(std::shared_ptr<runtime::Engine> engine) { return Context(std::move(engine)); }

    static Event event(std::shared_ptr<runtime::Engine> engine, runtime::CompletionPtr completion);
    static const runtime::CompletionPtr& completion(const Event& event) { return event.completion_; }
    /// Refuses events of other contexts.
    static std::vector<runtime::CompletionPtr> wait_list(const runtime::Engine& engine,
                                                         const std::vector<Event>& events);

    static AnyBuffer buffer(SampleType type, RawBuffer raw) { return {type, std::move(raw)}; }
    static RawBuffer raw(const AnyBuffer& buffer) { return buffer.raw_as(buffer.type()); }
    /// The optional AnyBuffer of a UserData.
    static const auto& buffer_of(const auto& user_data) { return user_data.buffer_; }

    /// Makes an AnyStream or an AnyTransform.
    template <class Handle, class FrontEnd>
    static Handle handle(std::unique_ptr<FrontEnd> front_end) {
        return Handle(std::move(front_end));
    }
    /// The front end that an AnyStream or an AnyTransform owns.
    static auto& front_end(const auto& handle) { return *handle.front_end_; }
    /// The implementation object that an NR handle owns.
    static auto& core(const auto& handle) { return *handle.core_; }
};

/// Refuses a buffer of another context. `name` is the argument's name.
void require_own(const runtime::Engine& engine, const RawBuffer& buffer, std::string_view name);

}  // namespace clsignal::detail
