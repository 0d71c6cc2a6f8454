// The PDSCH's transmitter and receiver: the transport block, the resource grid and OFDM in series.
#pragma once

#include <optional>
#include <vector>

#include "nr/grid.hpp"
#include "nr/ofdm.hpp"
#include "nr/tracker.hpp"

namespace clsignal::nr::core {

class Pdsch {
public:
    /// Makes a receiver if `decoding` is set, and a transmitter otherwise.
    Pdsch(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config,
          const std::optional<DecoderOptions>& decoding, const ReceiverOptions& receiving);

    /// Does not build or block, and changes nothing if it throws.
    void set_config(const PdschConfig& config);
    /// Restarts the tracking, if there is any.
    void reset();

    [[nodiscard]] Transport& transport() { return transport_; }
    [[nodiscard]] SampleType input() const { return receiving_.input; }
    [[nodiscard]] std::vector<KernelChoice> choices() const;
    [[nodiscard]] std::size_t samples_in(const Slot& slot) const;
    /// Refuses a slot that cannot carry the transport block.
    [[nodiscard]] RateMatching rate_for(const Slot& slot) const;

    runtime::CompletionPtr transmit(const call::View& payload, const call::View& samples, const Slot& slot,
                                    const RateMatching& rate);
    runtime::CompletionPtr receive(const call::View& samples, const call::View& payload, const call::View& result,
                                   const Slot& slot, const RateMatching& rate, HarqBuffer& harq);

private:
    void demodulate(const call::View& samples, const Slot& slot);

    Carrier carrier_;
    ReceiverOptions receiving_;
    Transport transport_;
    Grid grid_;
    Ofdm ofdm_;
    std::optional<Tracker> tracker_;
    Mapping mapping_;
    runtime::MemoryPtr coded_;
};

}  // namespace clsignal::nr::core
