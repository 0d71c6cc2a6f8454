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

/// A copyable handle to the completion of a queued call. Pass events in `after` to make another call wait for them.
/// A default-constructed event is already complete.
class CLSIGNAL_API Event {
public:
    /// Blocks until the work is done. Throws if the work failed.
    void wait() const;
    /// Returns true if the work has finished or failed, so that wait() would not block.
    [[nodiscard]] bool ready() const;

private:
    friend struct detail::Access;
    std::shared_ptr<runtime::Engine> engine_;
    std::shared_ptr<runtime::Completion> completion_;
};

/// The result of queueing a stream's call on device buffers.
struct Queued {
    Event done{};           ///< Completes when the output has been written.
    std::size_t count = 0;  ///< The number of samples that the call writes, over all channels.
};

}  // namespace clsignal
