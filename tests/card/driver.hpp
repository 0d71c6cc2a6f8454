// What the test driver, driver.cpp, shares with the tests that run on it.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

namespace clsignal::test::card {

enum class Action { launch, upload, download, flush, wait, build, borrow, allocate };

/// One call into the driver.
struct Call {
    Action action;
    const void* queue = nullptr;
    std::string kernel{};
    std::size_t groups = 0;
    std::size_t items = 0;   ///< In each group.
    bool is_pinned = false;  ///< Whether the host's side of a transfer is mapped memory of the driver's own.
};

struct State {
    std::mutex mutex{};
    std::vector<Call> calls{};
    std::atomic<bool> is_logging = false;
    /// If set, launches are logged but not run, which spares PoCL most of its compiling.
    std::atomic<bool> is_dry = false;
    /// If not null, the next launch takes this cl_event, and waits for it.
    std::atomic<void*> gate = nullptr;
    /// If not 0, the limit of every kernel but the library's probe. It stands for kernels that need many registers.
    std::atomic<std::size_t> heavy_kernel_limit = 0;
};

/// The name of the driver's function that returns a pointer to its State.
inline constexpr const char* state_function = "clsignal_card_state";

}  // namespace clsignal::test::card
