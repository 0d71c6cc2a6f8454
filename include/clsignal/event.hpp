// The completion of queued work.
#pragma once

#include <cstddef>
#include <memory>

#include "clsignal/export.hpp"

namespace clsignal {

namespace runtime {
class Engine;
struct Completion;
struct Memory;
}  // namespace runtime

namespace detail {
struct Access;
}

/// A copyable handle. A default-constructed event is already complete.
class CLSIGNAL_API Event {
public:
    /// Blocks until the work is done, and throws if it failed.
    void wait() const;
    /// Whether wait() would return, or throw, at once.
    [[nodiscard]] bool ready() const;

private:
    friend struct detail::Access;
    std::shared_ptr<runtime::Engine> engine_;
    std::shared_ptr<runtime::Completion> completion_;
};

/// What a stream's device call returns.
struct Queued {
    Event done{};
    std::size_t count = 0;  ///< The samples that the call writes.
};

}  // namespace clsignal
