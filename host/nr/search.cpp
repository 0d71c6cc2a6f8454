// CellSearch, which passes a recording without its DC offset to a search at each subcarrier spacing.
#include "clsignal/nr/search.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "nr/dc_remover.hpp"
#include "nr/spacing_search.hpp"

namespace clsignal::nr {
namespace core {

class Search {
public:
    Search(const Context& context, const CellSearchOptions& options, const std::vector<SearchPlan>& plans)
        : scan_(options.scan),
          dc_remover_(options.sample_rate_hz),
          receiver_(context),
          correlator_(context),
          channels_(context, options.sample_rate_hz, plans) {
        for (const SearchPlan& plan : plans) {
            spacings_.emplace_back(options, plan, channels_.timebase(plan), correlator_, receiver_);
        }
    }

    void process(std::span<const cf32> samples) {
        require_address("samples", samples.data(), samples.size());
        dc_remover_.process(samples, [&](std::span<const cf32> block) { search(block); });
    }

    std::vector<Cell> finish() {
        dc_remover_.flush([&](std::span<const cf32> block) { search(block); });
        channels_.flush();
        distribute();
        std::vector<Cell> cells;
        for (SpacingSearch& spacing : spacings_) {
            std::ranges::copy(spacing.finish(), std::back_inserter(cells));
        }
        std::ranges::stable_sort(cells, std::greater(), &Cell::snr_db);
        return cells;
    }

    [[nodiscard]] std::string coverage() const {
        std::string text;
        for (const SpacingSearch& spacing : spacings_) {
            text += (text.empty() ? "" : "; ") + coverage_of(spacing.plan(), scan_);
        }
        return text;
    }

    [[nodiscard]] std::vector<KernelChoice> choices() const {
        std::vector<KernelChoice> all = channels_.choices();
        std::ranges::copy(correlator_.choices(), std::back_inserter(all));
        std::ranges::copy(receiver_.choices(), std::back_inserter(all));
        return all;
    }

private:
    void search(std::span<const cf32> samples) {
        // A call gives at most one batch, since each batch moves the samples that are left.
        const std::size_t longest = channels_.input_for(spacings_.front().batch_starts());
        for (std::size_t first = 0; first < samples.size(); first += longest) {
            channels_.process(samples.subspan(first, std::min(longest, samples.size() - first)));
            distribute();
        }
    }

    void distribute() {
        for (SpacingSearch& spacing : spacings_) {
            channels_.append_outputs(spacing.plan(), spacing.signals());
            spacing.search_whole_batches();
        }
    }

    Scan scan_;
    DcRemover dc_remover_;
    SsbReceiver receiver_;
    PssCorrelator correlator_;
    SearchChannels channels_;
    std::vector<SpacingSearch> spacings_;
};

}  // namespace core

CellSearch::CellSearch(const Context& context, const CellSearchOptions& options)
    : core_(std::make_unique<core::Search>(context, options, core::search_plans(options))) {}

void CellSearch::process(std::span<const cf32> samples) { core_->process(samples); }
std::vector<Cell> CellSearch::finish() { return core_->finish(); }
std::string CellSearch::coverage() const { return core_->coverage(); }
std::vector<KernelChoice> CellSearch::choices() const { return core_->choices(); }
std::string CellSearch::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
