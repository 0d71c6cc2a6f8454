// A filter that is ready to run on the calling thread.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "fir/problem.hpp"
#include "stream/with_history.hpp"

namespace clsignal::fir {

class NativePlan {
public:
    /// `parameters` are those of a native strategy's candidate.
    static std::unique_ptr<NativePlan> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                            const stream::Taps& taps, const dispatch::Parameters& parameters);

    NativePlan() = default;
    NativePlan(const NativePlan&) = delete;
    NativePlan(NativePlan&&) = delete;
    NativePlan& operator=(const NativePlan&) = delete;
    NativePlan& operator=(NativePlan&&) = delete;
    virtual ~NativePlan() = default;

    [[nodiscard]] virtual stream::Tiling tiling() const = 0;
    /// Makes what new taps of the same length and type need. Returns a function that switches to those taps.
    /// The function does not throw.
    [[nodiscard]] virtual std::function<void()> prepare_taps(const stream::Taps& taps) = 0;
    /// Filters one channel of a tile whose input is already in the rows.
    virtual void run(const stream::NativeTile& tile, std::size_t channel) = 0;
    /// The next tile does not follow the tile before.
    virtual void reset() = 0;
};

}  // namespace clsignal::fir
