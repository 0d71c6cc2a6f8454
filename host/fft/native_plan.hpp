// An FFT problem of any shape and layout, ready to run on the calling thread.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "common/values.hpp"
#include "fft/problem.hpp"

namespace clsignal::fft {

/// What a Plan takes with each call, a NativePlan has in its tables.
struct NativeSetup {
    bool inverse = false;
    double scale = 1;
    double zero_point = 0;
    std::vector<double> window{};
};

class NativePlan {
public:
    static std::unique_ptr<NativePlan> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                            const NativeSetup& setup);
    /// An estimate of the cycles for one array of the problem.
    static double cycles(const Problem& problem, const runtime::DeviceFacts& facts);

    NativePlan() = default;
    NativePlan(const NativePlan&) = delete;
    NativePlan(NativePlan&&) = delete;
    NativePlan& operator=(const NativePlan&) = delete;
    NativePlan& operator=(NativePlan&&) = delete;
    virtual ~NativePlan() = default;

    /// Each array is read whole before any of that array's output is written.
    virtual void run(const std::byte* input, std::byte* output, std::size_t batch) = 0;
    /// Sets a filter's frequency response, one factor for each bin.
    virtual void set_response(const Values& bins) = 0;
    [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
};

}  // namespace clsignal::fft
