#include "call/poller.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "runtime/quirks.hpp"

namespace clsignal::call {
namespace {

// Polling gains about 20 microseconds, and was not measured to gain on a longer command.
constexpr std::chrono::microseconds longest_poll{100};
constexpr std::size_t most_polled_bytes = 256 << 10;
constexpr std::size_t longest_skip = 255;

}  // namespace

Poller::Poller(const runtime::Engine& engine) : runtime_gains_(runtime::gains_from_polling(engine.facts().device)) {}

void Poller::poll(const runtime::Engine& engine, const runtime::CompletionPtr& command, std::size_t bytes) {
    if (!runtime_gains_ || bytes > most_polled_bytes) {
        return;
    }
    if (calls_to_skip_ > 0) {
        --calls_to_skip_;
        return;
    }
    const auto deadline = std::chrono::steady_clock::now() + longest_poll;
    while (std::chrono::steady_clock::now() < deadline) {
        if (engine.progress(command) != runtime::Progress::pending) {
            next_skip_ = 0;
            return;
        }
        std::this_thread::yield();
    }
    calls_to_skip_ = next_skip_;
    next_skip_ = std::min(2 * next_skip_ + 1, longest_skip);
}

}  // namespace clsignal::call
