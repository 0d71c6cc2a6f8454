#include "nr/spacing_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::nr::core {
namespace {

// Two blocks overlap if their starts are less than this many samples apart.
constexpr std::size_t overlap_reach = math::round_up(ssb_span, PeakFinder::interval);
// A block at a batch's edge may overlap a weaker block outside the batch, so each signal has a margin on both sides.
constexpr std::size_t samples_before = overlap_reach + sync_prefix;
constexpr std::size_t samples_after = overlap_reach + ssb_span;

// A batch is searched once, and then again for each layer of weaker cells.
constexpr std::size_t most_layers = 4;
// Two blocks with one identity are of one cell if their frequencies differ by less than this many subcarriers.
constexpr double same_cell_subcarriers = 12;

// The channels together should fill a launch of the correlator, and each should be long beside its overlaps.
// With very many channels, the memory sets the limit.
std::size_t starts_per_batch(std::size_t starts_per_launch, std::size_t channels) {
    constexpr std::size_t shortest_efficient = 34 * sync_symbol;  // Four such excerpts fill a launch on a CPU.
    constexpr std::size_t most_in_all_channels = 1 << 22;
    const std::size_t wanted = std::max(starts_per_launch / channels, shortest_efficient);
    return math::round_up(std::min(wanted, most_in_all_channels / channels), PeakFinder::interval);
}

double measured_hz(const Cell& cell) { return cell.block_offset_hz + cell.frequency_offset_hz; }

}  // namespace

SpacingSearch::SpacingSearch(const CellSearchOptions& options, SearchPlan plan, const Timebase& timebase,
                             PssCorrelator& correlator, SsbReceiver& receiver)
    : options_(options),
      plan_(std::move(plan)),
      timebase_(timebase),
      correlator_(&correlator),
      receiver_(&receiver),
      batch_starts_(starts_per_batch(correlator.most_starts(), plan_.channels_hz.size())) {
    restart();
}

void SpacingSearch::restart() {
    signals_.resize(plan_.channels_hz.size());
    for (std::vector<cf32>& signal : signals_) {
        signal.reserve(samples_before + 2 * batch_starts_ + samples_after);
        signal.assign(samples_before, 0);
    }
    dropped_ = 0;
    cancelled_.clear();
}

std::size_t SpacingSearch::starts_available() const {
    return std::max(signals_.front().size(), samples_before + samples_after) - (samples_before + samples_after);
}

void SpacingSearch::search_whole_batches() {
    while (starts_available() >= batch_starts_) {
        search_batch(batch_starts_);
    }
}

std::vector<Cell> SpacingSearch::finish() {
    const std::size_t starts = math::round_up(signals_.front().size() - samples_before, PeakFinder::interval);
    for (std::vector<cf32>& signal : signals_) {
        signal.resize(samples_before + starts + samples_after);
    }
    while (starts_available() > 0) {
        search_batch(std::min(starts_available(), batch_starts_));
    }
    restart();
    return std::exchange(cells_, {});
}

void SpacingSearch::search_batch(std::size_t starts) {
    std::vector<Region> regions;
    regions.reserve(signals_.size());
    for (std::size_t channel = 0; channel < signals_.size(); ++channel) {
        regions.push_back({channel, samples_before, starts});
    }
    for (std::size_t layer = 0; layer < most_layers && !regions.empty(); ++layer) {
        regions = search_regions(regions);
    }
    for (std::vector<cf32>& signal : signals_) {
        signal.erase(signal.begin(), signal.begin() + static_cast<std::ptrdiff_t>(starts));
    }
    dropped_ += starts;
    std::erase_if(cancelled_, [&](const CancelledBlock& block) { return block.position + ssb_span < dropped_; });
}

// Returns the regions around the blocks that were cancelled.
std::vector<SpacingSearch::Region> SpacingSearch::search_regions(const std::vector<Region>& regions) {
    std::vector<std::span<const cf32>> excerpts;
    excerpts.reserve(regions.size());
    for (const Region& region : regions) {
        excerpts.push_back(std::span(signals_[region.channel]).subspan(region.first, region.starts + sync_symbol));
    }
    std::vector<Region> uncovered;
    for (const PssMatch& match : correlator_->find(excerpts, plan_.range)) {
        const std::size_t channel = regions[match.excerpt].channel;
        const std::size_t start = regions[match.excerpt].first + match.start;
        if (examine(channel, start, match)) {
            const std::size_t middle = std::clamp(start, samples_before, signals_[channel].size() - samples_after);
            uncovered.push_back({channel, middle - overlap_reach, 2 * overlap_reach});
        }
    }
    return uncovered;
}

// Returns true if a block was cancelled.
bool SpacingSearch::examine(std::size_t channel, std::size_t start, const PssMatch& match) {
    const std::uint64_t position = dropped_ + start;
    std::vector<std::size_t> cancelled_here;
    double cancelled_power = 0;
    for (const CancelledBlock& block : cancelled_) {
        const std::uint64_t distance = std::max(block.position, position) - std::min(block.position, position);
        if (block.channel == channel && distance < ssb_span) {
            cancelled_power += block.power * (1 - static_cast<double>(distance) / ssb_span);
            // The residue and the late echoes of a cancelled block are no new block.
            if (distance < ssb_span / 2) {
                cancelled_here.push_back(block.cell_id);
            }
        }
    }
    const SsbBand band{plan_.spacing_khz, is_unlicensed(options_.center_hz.value_or(0) + plan_.channels_hz[channel])};
    const std::span<cf32> samples = std::span(signals_[channel]).subspan(start - sync_prefix, ssb_span);
    for (SsbDetection detection : receiver_->receive(samples, match.sequence, match.offset, band, cancelled_here)) {
        // A cancelled cell still counts as noise, or the weaker cell would rank above it.
        detection.powers.noise += cancelled_power;
        keep_if_best(cell_of(detection, channel, start));
        if (detection.broadcast) {
            cancelled_.push_back({channel, detection.cell_id, position, detection.powers.signal});
            return true;
        }
    }
    return false;
}

Cell SpacingSearch::cell_of(const SsbDetection& detection, std::size_t channel, std::size_t start) const {
    const double position = static_cast<double>(dropped_ + start) - (samples_before + sync_prefix) + detection.delay;
    const double input_position = timebase_.input_position(position);
    const double frequency_hz = plan_.channels_hz[channel] + detection.offset * plan_.spacing_hz();
    Cell cell{.id = detection.cell_id,
              .start = std::llround(input_position),
              .snr_db = 10 * std::log10(detection.powers.signal / detection.powers.noise),
              .spacing_khz = plan_.spacing_khz,
              .block_offset_hz = frequency_hz,
              .broadcast = detection.broadcast};
    if (options_.scan != Scan::grid) {
        // With a wide range of errors, a block can appear in the channel of a neighbouring raster point.
        const auto nearest =
            std::ranges::min_element(plan_.channels_hz, {}, [&](double hz) { return std::abs(hz - frequency_hz); });
        cell.block_offset_hz = *nearest;
        cell.frequency_offset_hz = frequency_hz - *nearest;
        if (options_.scan == Scan::raster) {
            cell.gscn = plan_.points[static_cast<std::size_t>(nearest - plan_.channels_hz.begin())].gscn;
        }
    }
    if (detection.broadcast) {
        cell.mib = mib_in(*detection.broadcast, plan_.spacing_khz);
        const auto radio_hz = options_.center_hz ? std::optional(*options_.center_hz + frequency_hz) : std::nullopt;
        if (const auto seconds = seconds_into_frame(*detection.broadcast, plan_.spacing_khz, radio_hz)) {
            cell.frame_start = std::llround(input_position - *seconds * options_.sample_rate_hz);
        }
    }
    return cell;
}

void SpacingSearch::keep_if_best(const Cell& cell) {
    const auto known = std::ranges::find_if(cells_, [&](const Cell& other) {
        return other.id == cell.id &&
               std::abs(measured_hz(other) - measured_hz(cell)) < same_cell_subcarriers * plan_.spacing_hz();
    });
    const auto merit = [](const Cell& of) { return std::pair(of.broadcast.has_value(), of.snr_db); };
    if (known == cells_.end()) {
        cells_.push_back(cell);
    } else if (merit(cell) > merit(*known)) {
        *known = cell;
    }
}

}  // namespace clsignal::nr::core
