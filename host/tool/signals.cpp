#include "tool/signals.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>

namespace tool {
namespace {

// What the handler reads and writes.
struct SignalState {
    std::array<std::atomic<const char*>, 8> unfinished{};
    std::atomic<bool> committing = false;
    std::atomic<bool> has_live_input = false;
    std::atomic<std::int64_t> stopped_at_ms = 0;
};

SignalState& signal_state() {
    static SignalState state;
    return state;
}

std::int64_t now_ms() {
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool replace_unfinished(const char* from, const char* to) {
    return std::ranges::any_of(signal_state().unfinished, [=](std::atomic<const char*>& path) {
        const char* expected = from;
        return path.compare_exchange_strong(expected, to);
    });
}

// `timeout` and a closing terminal send two signals at once, so only a later signal counts as impatience.
void on_signal(int signal) {
    constexpr std::int64_t patience_ms = 2000;
    SignalState& state = signal_state();
    if (state.has_live_input && (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)) {
        std::int64_t first_ms = 0;
        if (state.stopped_at_ms.compare_exchange_strong(first_ms, now_ms()) || now_ms() - first_ms < patience_ms) {
            return;
        }
    }
    if (!state.committing) {
        end_by_signal(signal);
    }
}

// A signal that the parent has set to be ignored, as nohup does, stays ignored.
void handle_unless_ignored(int signal) {
    if (std::signal(signal, on_signal) == SIG_IGN) {
        static_cast<void>(std::signal(signal, SIG_IGN));
    }
}

}  // namespace

void list_unfinished(const char* path) {
    replace_unfinished(nullptr, path);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) {
        handle_unless_ignored(signal);
    }
}

bool unlist_unfinished(const char* path) { return replace_unfinished(path, nullptr); }

void set_committing(bool committing) { signal_state().committing = committing; }

void end_by_signal(int signal) {
    for (const char* path : signal_state().unfinished) {
        if (path != nullptr) {
            unlink(path);
        }
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

// A shell starts a background job with SIGINT ignored, but `kill -INT` must still stop such a recording.
void stop_input_on_signal() {
    signal_state().has_live_input = true;
    static_cast<void>(std::signal(SIGINT, on_signal));
    static_cast<void>(std::signal(SIGTERM, on_signal));
    handle_unless_ignored(SIGHUP);
}

bool stop_requested() { return signal_state().stopped_at_ms != 0; }

bool stop_is_due() {
    constexpr std::int64_t grace_ms = 500;
    return stop_requested() && now_ms() - signal_state().stopped_at_ms > grace_ms;
}

}  // namespace tool
