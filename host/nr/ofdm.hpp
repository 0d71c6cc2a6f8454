// OFDM as one FFT. The layout drops the unused bins, and cl/nr/ofdm_hooks.cl handles the prefix and the phase.
#pragma once

#include "call/operand.hpp"
#include "call/view.hpp"
#include "clsignal/nr/ofdm.hpp"
#include "fft/plan.hpp"

namespace clsignal::nr::core {

inline constexpr std::size_t slot_symbols = 14;

std::size_t subframe_symbols(const Carrier& carrier);

inline std::size_t frame_slots(const Carrier& carrier) { return 10 * subframe_symbols(carrier) / slot_symbols; }

/// Returns the number of a slot's first symbol in its subframe.
inline std::size_t first_symbol_of(const Carrier& carrier, std::size_t slot) {
    return slot % (subframe_symbols(carrier) / slot_symbols) * slot_symbols;
}

void require_spacing(std::size_t spacing_khz);

/// Refuses an illegal carrier, and fills in its FFT size.
Carrier completed(Carrier carrier);

/// What a demodulator reads.
struct OfdmInput {
    SampleType type = SampleType::cf32;
    /// Whether each call has a table of Corrections.
    bool corrected = false;
};

/// The layout of cl/nr/corrections.cl, in floats.
struct Corrections {
    static constexpr std::size_t advance_at = 112;
    static constexpr std::size_t mixer_re_at = 128;
    static std::size_t mixer_im_at(std::size_t fft_size) { return mixer_re_at + fft_size + 16; }
    static std::size_t floats(std::size_t fft_size) { return mixer_im_at(fft_size) + fft_size + 16; }
};

fft::Problem ofdm_problem(const Carrier& carrier, bool modulating, std::size_t usual_symbols,
                          const OfdmInput& input = {});

/// The trial of an ofdm_problem().
dispatch::Trial ofdm_trial(runtime::Engine& engine, const fft::Problem& problem);

class Ofdm {
public:
    /// `usual_symbols` is the number of symbols in a typical call. 0 means a large batch.
    Ofdm(runtime::Engine& engine, const Carrier& carrier, bool modulating, std::size_t usual_symbols,
         const dispatch::Constraints& constraints = {}, const OfdmInput& input = {});

    [[nodiscard]] const Carrier& carrier() const { return carrier_; }
    [[nodiscard]] bool modulates() const { return modulating_; }
    /// The phase compensation: a phasor for each symbol of a subframe.
    [[nodiscard]] const runtime::Memory* phases() const { return phases_.get(); }
    [[nodiscard]] const KernelChoice& choice() const { return plan_.choice(); }

    /// Returns the number of OFDM symbols in a call's input. Refuses a partial symbol.
    [[nodiscard]] std::size_t symbols_in(const call::Operand& input, std::size_t first_symbol) const;
    /// Maps a range of a call's symbols to its region of the grid, or of the samples.
    [[nodiscard]] call::RegionOf grid_region() const { return call::per_unit(carrier_.subcarriers()); }
    [[nodiscard]] call::RegionOf samples_region(std::size_t first_symbol) const;

    /// A corrected demodulator needs `corrections`, which replace phases().
    runtime::CompletionPtr submit(call::View input, call::View output, std::size_t symbols, std::size_t first_symbol,
                                  const runtime::Memory* corrections = nullptr);

private:
    Carrier carrier_;
    bool modulating_;
    fft::Workspace workspace_;
    fft::Plan plan_;
    runtime::MemoryPtr phases_;
};

}  // namespace clsignal::nr::core
