// The receiver for one SS/PBCH block, from a matched PSS on: the SSS, fine synchronisation, the PBCH and cancellation.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clsignal/nr/polar.hpp"
#include "nr/ssb_channel.hpp"
#include "nr/ssb_modem.hpp"
#include "nr/sss_detector.hpp"

namespace clsignal::nr::core {

struct SsbDetection {
    std::size_t cell_id = 0;
    double offset = 0;  ///< In subcarriers.
    double delay = 0;   ///< In samples.
    SyncPowers powers{};
    std::optional<Broadcast> broadcast{};
};

/// What is known of a block before it is decoded.
struct SsbBand {
    std::size_t spacing_khz;
    bool unlicensed;
};

class SsbReceiver {
public:
    explicit SsbReceiver(const Context& context) : decoder_(context, PolarCode()) {}

    [[nodiscard]] std::vector<KernelChoice> choices() const { return decoder_.choices(); }

    /// Returns the cells whose block starts with this PSS. `samples` is as for SsbModem.
    /// `offset` must be right to within half a subcarrier. The cells in `ignored` are not examined.
    /// The first block whose PBCH is decoded is subtracted from `samples`, and ends the list.
    std::vector<SsbDetection> receive(std::span<cf32> samples, std::size_t sequence, double offset, const SsbBand& band,
                                      std::span<const std::size_t> ignored);

private:
    struct Synchronised;
    struct Pbch;

    Synchronised synchronise(std::span<const cf32> samples, const SsbGrid& known, double offset);
    std::optional<Pbch> decode_pbch(const Synchronised& block, std::size_t cell_id, const SsbBand& band);

    SsbModem modem_;
    SsbChannelEstimator estimator_;
    PolarDecoder decoder_;
};

}  // namespace clsignal::nr::core
