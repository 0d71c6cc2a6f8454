// The operator for cl/nr/pdsch.cl: between a slot's grid and a codeword's bits.
#pragma once

#include "clsignal/nr/pdsch.hpp"
#include "nr/kernels.hpp"
#include "nr/transport.hpp"

namespace clsignal::nr::core {

/// Refuses what does not fit the carrier or the standard, and fills in the defaults.
PdschConfig completed(PdschConfig config, const Carrier& carrier);

class Grid {
public:
    /// The carrier and the configuration are completed.
    Grid(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config, bool sending,
         const dispatch::Constraints& constraints = {});

    [[nodiscard]] std::size_t coded_bits() const { return elements_ * config_.mcs.bits_per_symbol; }
    [[nodiscard]] const KernelChoice& choice() const { return kernels_->choice(); }

    runtime::CompletionPtr fill(const runtime::Memory* coded, const runtime::Memory* grid, std::size_t slot);
    /// Queues the descrambled soft bits, and the SNR of a PdschResult.
    SoftBits read(const runtime::Memory* grid, const call::View& result, std::size_t slot);

private:
    void upload_symbols(runtime::Engine& engine, double noise);
    void upload_pilots(runtime::Engine& engine);
    void upload_scrambling(runtime::Engine& engine, bool sending);
    [[nodiscard]] dispatch::Arguments fixed_arguments() const;
    [[nodiscard]] std::size_t pilots_offset(std::size_t slot) const;

    PdschConfig config_;
    std::size_t carriers_;
    std::size_t width_;
    std::size_t frame_slots_;
    std::size_t elements_ = 0;
    std::optional<Kernels> kernels_;
    runtime::MemoryPtr symbols_, pilots_, scrambling_, smoother_, channels_, levels_, planes_;
};

}  // namespace clsignal::nr::core
