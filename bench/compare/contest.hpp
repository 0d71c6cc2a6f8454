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
    std::vector<Rival> rivals{};  ///< Ratios are to the first.
    std::string series{};         ///< Rows of one series differ only in the length of a call.
};

struct Score {
    std::string name{};
    std::string setting{};
    double seconds = 0;  ///< 0 if it has no time, for the reason in `setting`.
    double error = 0;
};

struct Row {
    std::string group{};
    std::string label{};
    std::size_t samples = 0;
    std::string series{};
    std::vector<Score> scores{};
};

Row hold(const Contest& contest, std::size_t rounds);

/// Fills memory with a pattern that is NaN in either precision.
void poison(std::span<std::byte> memory);

/// An entry for work that writes `output` and keeps no state.
Entry host_entry(std::string setting, const std::function<void()>& run, std::span<std::byte> output);

/// An entry for the library's work on `buffer`, which is checked by way of `host`.
template <class T>
Entry buffer_entry(const std::string& setting, const std::function<void()>& run, const clsignal::Context& context,
                   const clsignal::Buffer<T>& buffer, std::span<T> host) {
    return {setting, run, [=] {
                poison(std::as_writable_bytes(host));
                context.upload(host, buffer);
                run();
                context.download(buffer, host);
                return std::as_bytes(host);
            }};
}

}  // namespace compare
