// The rows of the comparison, by subject.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "clsignal/context.hpp"
#include "compare/contest.hpp"
#include "compare/raw_device.hpp"

namespace compare {

struct Arena {
    const clsignal::Context& context;
    const RawDevice& raw;
    std::size_t samples;
    std::size_t threads;
    /// Holds a contest and reports its row. The contest's data need only live until this returns.
    std::function<void(const Contest&)> hold;
};

struct Suite {
    std::string name;
    std::vector<std::size_t> sizes;
    void (*row)(const Arena& arena, std::size_t size);
};

std::vector<Suite> fir_suites();
std::vector<Suite> fft_suites();
std::vector<Suite> multirate_suites();
Suite welch_suite();
Suite ldpc_suite();

/// Threads that only read `memory`.
Rival read_limit(std::span<const std::byte> memory, std::size_t threads);

}  // namespace compare
