// The checks and the defaults of a PDSCH's options.
#pragma once

#include "clsignal/nr/pdsch.hpp"

namespace clsignal::nr::core {

/// Returns `config` with the defaults and N_ref filled in.
/// Refuses an allocation that violates the carrier or the standard.
PdschConfig completed(PdschConfig config, const Carrier& carrier);

/// Returns `options`, or refuses them.
ReceiverOptions checked(const ReceiverOptions& options, const Carrier& carrier);

/// `config` must be the result of completed().
inline TransportFormat transport_format(const PdschConfig& config) {
    return {config.payload_bits, config.mcs.code_rate, config.buffer_limit};
}

}  // namespace clsignal::nr::core
