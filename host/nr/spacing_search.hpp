// Cell search at one subcarrier spacing, in all of a plan's channels at once.
// The channels are searched in batches of time. After a block is cancelled, its surroundings are searched again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nr/pss_correlator.hpp"
#include "nr/search_channels.hpp"
#include "nr/ssb_receiver.hpp"

namespace clsignal::nr::core {

class SpacingSearch {
public:
    /// `correlator` and `receiver` must outlive the search.
    SpacingSearch(const CellSearchOptions& options, SearchPlan plan, const Timebase& timebase,
                  PssCorrelator& correlator, SsbReceiver& receiver);

    [[nodiscard]] const SearchPlan& plan() const { return plan_; }
    /// The start positions that one batch searches in each channel.
    [[nodiscard]] std::size_t batch_starts() const { return batch_starts_; }

    /// The caller appends to each channel's signal, and then calls search_whole_batches() or finish().
    ChannelSignals& signals() { return signals_; }
    void search_whole_batches();
    /// Returns each cell once, and starts a new recording.
    std::vector<Cell> finish();

private:
    /// A range of start positions of the PSS, as indices into one of `signals_`.
    struct Region {
        std::size_t channel;
        std::size_t first;
        std::size_t starts;
    };

    struct CancelledBlock {
        std::size_t channel;
        std::size_t cell_id;
        std::uint64_t position;
        double power;
    };

    void restart();
    [[nodiscard]] std::size_t starts_available() const;
    void search_batch(std::size_t starts);
    std::vector<Region> search_regions(const std::vector<Region>& regions);
    bool examine(std::size_t channel, std::size_t start, const PssMatch& match);
    [[nodiscard]] Cell cell_of(const SsbDetection& detection, std::size_t channel, std::size_t start) const;
    void keep_if_best(const Cell& cell);

    CellSearchOptions options_;
    SearchPlan plan_;
    Timebase timebase_;
    PssCorrelator* correlator_;
    SsbReceiver* receiver_;
    std::size_t batch_starts_;

    ChannelSignals signals_;
    /// The samples that have been dropped from the front of each signal.
    std::uint64_t dropped_ = 0;
    std::vector<CancelledBlock> cancelled_;
    std::vector<Cell> cells_;
};

}  // namespace clsignal::nr::core
