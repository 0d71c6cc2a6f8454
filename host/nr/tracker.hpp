// The operator for cl/nr/tracking.cl. The loops' state stays on the device, so that no call waits for an earlier slot.
#pragma once

#include <optional>

#include "nr/grid.hpp"

namespace clsignal::nr::core {

class Tracker {
public:
    /// `carrier` must be the result of completed(). `phases` is Ofdm::phases(), and must outlive the tracker.
    Tracker(runtime::Engine& engine, const Carrier& carrier, const ReceiverOptions& options,
            const runtime::Memory* phases, const dispatch::Constraints& constraints = {});

    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }
    void reset() { previous_.reset(); }

    /// Queues the prediction of a slot's offsets. Returns the Corrections for the demodulator.
    const runtime::Memory* predict(const call::View& samples, const PdschConfig& config, const Slot& slot);
    /// Queues the measurement on the slot's grid, and writes the offsets into the PdschResult at `result`.
    void track(const GridArguments& grid, const Slot& slot, const call::View& result);

private:
    [[nodiscard]] std::size_t slots_between(const Slot& earlier, const Slot& later) const;

    Carrier carrier_;
    runtime::MemoryPtr starts_, loops_, corrections_;
    Kernels kernels_;
    std::optional<Slot> previous_;
};

}  // namespace clsignal::nr::core
