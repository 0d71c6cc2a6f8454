// The rows of the comparison, by subject.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/context.hpp"
#include "compare/contest.hpp"
#include "compare/cuda.hpp"
#include "compare/raw_device.hpp"

namespace compare {

struct Arena {
    const clsignal::Context& context;
    /// Opens the device for the OpenCL peers at the first call, since the host's rows need no OpenCL device.
    std::function<const RawDevice&()> raw;
    std::size_t samples;
    std::size_t threads;
    /// Holds a contest and reports its row. The contest's data need only live until this returns.
    std::function<void(Contest)> hold;
    std::vector<std::string> rows{};  ///< The rows to run of call_suites(). Empty means all.
    std::optional<double> planning_seconds{};
    const Cuda* cuda = nullptr;  ///< Null unless the device is one of CUDA's cards, and the host has cuFFT.
};

struct Suite {
    std::string name;
    std::vector<std::size_t> sizes;
    void (*row)(const Arena& arena, std::size_t size);
};

std::vector<Suite> fir_suites();
std::vector<Suite> fft_suites();
std::vector<Suite> multirate_suites();
std::vector<Suite> iir_suites();
std::vector<Suite> any_ratio_suites();
std::vector<Suite> cosine_suites();
std::vector<Suite> cross_spectra_suites();
std::vector<Suite> interleaved_suites();
std::vector<Suite> call_suites();
Suite welch_suite();
Suite ldpc_suite();

/// Holds a contest from host memory to host memory, of as many transforms as fit in the arena's samples.
void host_fft_row(const Arena& arena, clsignal::SampleType input, std::size_t points);

/// Holds a contest from host memory to host memory, of a filter with real taps on cf32.
void host_fir_row(const Arena& arena, std::size_t taps);

/// Threads that only read `memory`.
Rival read_limit(std::span<const std::byte> memory, std::size_t threads);

}  // namespace compare
