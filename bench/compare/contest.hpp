// One row of the comparison: rivals are checked, each is given its best setting, and then they take turns.
#pragma once

// It must precede the namespace, whose name would hide a function that it calls.
#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/context.hpp"

namespace compare {

/// One way to do the row's work, ready to run.
struct Entry {
    std::string setting{};
    std::function<void()> run{};
    /// Fills the output with NaN, runs once from a fresh state, and returns the output. Empty for a limit.
    std::function<std::span<const std::byte>()> first_run{};
    /// Set if the data stays on the device. `run` then only queues a call, and `wait` waits for all the queued calls.
    std::function<void()> wait{};
};

struct Rival {
    std::string name{};
    std::vector<std::function<Entry()>> settings{};
};

struct Contest {
    std::string group{};  ///< Rows of one group share a geometric mean.
    std::string label{};
    std::size_t samples = 0;
    /// The relative error of an output against a reference in double precision or better.
    std::function<double(std::span<const std::byte>)> error{};
    double tolerance = 1e-5;
    std::vector<Rival> rivals{};  ///< The first is the library.
    std::string series{};         ///< Rows of one series differ only in the length of a call.
};

struct Score {
    std::string name{};
    std::string setting{};
    double seconds = 0;  ///< 0 if it has no time, for the reason in `setting`.
    double error = 0;
    bool on_device = false;  ///< Whether the data stays on the device.
};

struct Row {
    std::string group{};
    std::string label{};
    std::size_t samples = 0;
    std::string series{};
    std::vector<Score> scores{};
    /// True on a discrete device, where a call on host memory is comparable only with another such call.
    bool has_transfers = false;
};

Row hold(const Contest& contest, std::size_t rounds);

/// The name of a rival that is several of a peer's launches, where the library fuses the same steps into one kernel.
inline std::string unfused(const std::string& peer) { return peer + ", unfused"; }

/// Fills memory with a pattern that is NaN in either precision.
void poison(std::span<std::byte> memory);

/// An entry for work that writes `output` and keeps no state.
Entry host_entry(std::string setting, const std::function<void()>& run, std::span<std::byte> output);

/// An entry whose `run` queues the library's work on `buffer`, which is checked by way of `host`.
template <class T>
Entry buffer_entry(const std::string& setting, const std::function<void()>& run, const clsignal::Context& context,
                   const clsignal::Buffer<T>& buffer, std::span<T> host) {
    return {setting, run,
            [=] {
                poison(std::as_writable_bytes(host));
                context.upload(host, buffer);
                run();
                context.download(buffer, host);
                return std::as_bytes(host);
            },
            [context] { context.finish(); }};
}

}  // namespace compare
