// A filter's plans for the device path and for the native path.
#pragma once

#include <memory>

#include "dispatch/paths.hpp"
#include "fir/native_plan.hpp"
#include "fir/plan.hpp"

namespace clsignal::fir {

/// A plan is null if the filter lacks that path.
struct Plans {
    /// Makes the plans that the dispatcher chooses.
    static Plans choose(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
                        const dispatch::Constraints& constraints, double zero_point);

    [[nodiscard]] std::vector<KernelChoice> choices() const;
    /// The new taps must match the problem's length, type and number of filters. If this throws, nothing has changed.
    void set_taps(const stream::Taps& taps) const;

    /// The plan of the path that does not run falls behind the stream, and is reset.
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after) const;
    void run(const stream::NativeTile& tile, std::size_t channel) const;
    void reset() const;

    std::unique_ptr<Plan> device{};
    std::unique_ptr<NativePlan> native{};
    dispatch::Paths paths{};
};

}  // namespace clsignal::fir
