// The operator for cl/nr/pdsch.cl. It maps a codeword to a slot's resource grid, or equalises and demaps a grid.
#pragma once

#include <map>
#include <utility>

#include "nr/gold_labels.hpp"
#include "nr/kernels.hpp"
#include "nr/pdsch_config.hpp"
#include "nr/transport.hpp"

namespace clsignal::nr::core {

/// The elements after the end of each array that cl/nr/grid.cl reads.
inline constexpr std::size_t grid_padding = 64;

/// One PdschConfig, with its tables on the device.
struct Mapping {
    PdschConfig config;
    std::size_t elements = 0;  ///< The resource elements that carry data.
    runtime::MemoryPtr map{}, scrambling{}, smoothers{};

    [[nodiscard]] Transmission transmission(std::size_t redundancy_version) const {
        return {config.mcs.bits_per_symbol, 1, elements * config.mcs.bits_per_symbol, redundancy_version};
    }
};

/// A Mapping in one slot: GRID_ARGS and PILOT_ARGS of cl/nr/grid.cl, `pilot_size` and `grid`.
struct GridArguments {
    dispatch::Arguments list;
    runtime::MemoryPtr pilots;  ///< Keeps the memory that the list points to.

    [[nodiscard]] dispatch::Arguments with(dispatch::Arguments more) const {
        more.insert(more.end(), list.begin(), list.end());
        return more;
    }
};

class Grid {
public:
    Grid(runtime::Engine& engine, const Carrier& carrier, bool sending, const dispatch::Constraints& constraints = {});

    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }
    /// The slot's resource elements, one OFDM symbol after another.
    [[nodiscard]] const runtime::Memory* elements() const { return elements_.get(); }

    /// `config` must be the result of completed(). Neither call builds or blocks.
    Mapping mapping_of(const PdschConfig& config);
    GridArguments arguments_of(const Mapping& mapping, std::size_t slot);

    /// Writes elements() from the packed bits in `coded`.
    runtime::CompletionPtr fill(const Mapping& mapping, const GridArguments& slot, const runtime::Memory* coded);
    /// Estimates the channel in elements(), equalises, demaps and descrambles, and adds the soft bits to `harq`.
    /// Writes the SNR and `slip` into the PdschResult at `result`, with offsets of zero.
    void read(const Mapping& mapping, const GridArguments& slot, const RateMatching& rate, HarqBuffer& harq,
              const call::View& result, std::int64_t slip);

private:
    runtime::MemoryPtr smoothers_for(std::size_t pilots, long snr_db);

    runtime::Engine& engine_;
    Carrier carrier_;
    bool sending_;
    Kernels kernels_;
    GoldLabels labels_;
    std::map<std::pair<std::size_t, long>, runtime::MemoryPtr> smoothers_;
    runtime::MemoryPtr elements_, channels_, levels_;
    runtime::Scratch planes_;
};

}  // namespace clsignal::nr::core
