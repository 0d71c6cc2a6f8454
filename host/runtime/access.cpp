#include "runtime/access.hpp"

#include "common/fail.hpp"

namespace clsignal::detail {

const std::shared_ptr<runtime::Engine>& Access::engine(const Context& context) {
    if (!context.engine_) {
        refuse("context has been moved from");
    }
    return context.engine_;
}

Event Access::event(std::shared_ptr<runtime::Engine> engine, runtime::CompletionPtr completion) {
    Event event;
    event.engine_ = std::move(engine);
    event.completion_ = std::move(completion);
    return event;
}

std::vector<runtime::CompletionPtr> Access::wait_list(const runtime::Engine& engine, const std::vector<Event>& events) {
    std::vector<runtime::CompletionPtr> completions;
    for (const Event& event : events) {
        if (event.engine_ && event.engine_.get() != &engine) {
            refuse("event {} of the wait list belongs to another context", completions.size());
        }
        completions.push_back(event.completion_);
    }
    return completions;
}

void require_own(const runtime::Engine& engine, const RawBuffer& buffer, std::string_view name) {
    if (buffer.engine && buffer.engine.get() != &engine) {
        refuse("{} belongs to another context", name);
    }
}

}  // namespace clsignal::detail
