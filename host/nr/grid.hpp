// The operator for cl/nr/pdsch.cl. It maps a codeword to a slot's resource grid, or equalises and demaps a grid.
#pragma once

#include "clsignal/nr/pdsch.hpp"
#include "nr/kernels.hpp"
#include "nr/transport.hpp"

namespace clsignal::nr::core {

/// Returns `config` with the defaults filled in. Refuses an allocation that violates the carrier or the standard.
PdschConfig completed(PdschConfig config, const Carrier& carrier);

class Grid {
public:
    /// `config` must be the result of completed().
    Grid(runtime::Engine& engine, const Carrier& carrier, const PdschConfig& config, bool sending,
         const dispatch::Constraints& constraints = {});

    [[nodiscard]] std::size_t coded_bits() const { return elements_ * config_.mcs.bits_per_symbol; }
    [[nodiscard]] const KernelChoice& choice() const { return kernels_->choice(); }

    runtime::CompletionPtr fill(const runtime::Memory* coded, const runtime::Memory* grid, std::size_t slot);
    /// Queues channel estimation, equalisation, demapping and descrambling.
    /// Returns the location of the soft bits, and writes the SNR into the PdschResult at `result`.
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
