// A problem with any channels and layout, ready to run on the calling thread.
#pragma once

#include <cstddef>
#include <memory>

#include "derived/reduction.hpp"

namespace clsignal::derived {

class NativePlan {
public:
    static std::unique_ptr<NativePlan> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                            const Tables& tables, double zero_point);
    /// An estimate of the cycles for one array.
    static double cycles(const Problem& problem, const runtime::DeviceFacts& facts);

    NativePlan() = default;
    NativePlan(const NativePlan&) = delete;
    NativePlan(NativePlan&&) = delete;
    NativePlan& operator=(const NativePlan&) = delete;
    NativePlan& operator=(NativePlan&&) = delete;
    virtual ~NativePlan() = default;

    /// `output` may start at `input`.
    virtual void run(const std::byte* input, std::byte* output, std::size_t arrays, double scale) = 0;
    [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
};

}  // namespace clsignal::derived
