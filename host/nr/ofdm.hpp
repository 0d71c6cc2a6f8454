// OFDM as one FFT, whose ends deal with the prefix, the unused bins and the phase.
#pragma once

#include "clsignal/nr/ofdm.hpp"
#include "nr/calls.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t slot_symbols = 14;

void require_spacing(std::size_t spacing_khz);

/// Refuses an illegal carrier, and fills in its FFT size.
Carrier completed(Carrier carrier);

fft::Problem ofdm_problem(const Carrier& carrier, bool modulating, std::size_t usual_symbols);

class Ofdm {
public:
    /// `usual_symbols` is 0 for many.
    Ofdm(runtime::Engine& engine, const Carrier& carrier, bool modulating, std::size_t usual_symbols);

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }
    [[nodiscard]] const Carrier& carrier() const { return carrier_; }
    [[nodiscard]] bool modulates() const { return modulating_; }
    [[nodiscard]] const std::string& description() const { return plan_.description(); }

    runtime::CompletionPtr submit(Place input, Place output, std::size_t symbols, std::size_t first_symbol);

private:
    std::shared_ptr<runtime::Engine> engine_;
    Carrier carrier_;
    bool modulating_;
    fft::Workspace workspace_;
    fft::Plan plan_;
    runtime::MemoryPtr phases_;
};

}  // namespace clsignal::nr::core
