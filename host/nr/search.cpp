// Cell search. The input is resampled to 256 samples a symbol, and passes through matched filters for the PSS.
// Each correlation peak is then tested for an SSS.
#include "clsignal/nr/search.hpp"

#include <cmath>
#include <map>

#include "clsignal/design.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/multirate.hpp"
#include "common/fail.hpp"
#include "nr/ofdm.hpp"
#include "nr/peaks.hpp"
#include "nr/sync_block.hpp"
#include "runtime/access.hpp"

namespace clsignal::nr {
namespace core {
namespace {

// The frequency offsets of the matched filters, in subcarriers. A signal between two offsets loses at most 0.9 dB.
constexpr std::array tried_offsets{-1.0, -0.5, 0.0, 0.5, 1.0};

// The detection threshold, as a fraction of the signal's energy. A PSS at 0 dB SNR gives 0.25 or more.
// Noise crosses the threshold once in three million tests.
constexpr float least_share = 0.08F;

// The matched filters test whole segments of this many start positions, which a CPU keeps in its cache.
constexpr std::size_t segment_starts = 16384;

// A GPU takes many segments and long pieces of input at once, since each transfer makes the host wait.
std::size_t segments_per_batch(const Context& context) { return context.device().kind == DeviceKind::gpu ? 16 : 1; }

std::vector<std::vector<cf32>> pss_filters() {
    std::vector<std::vector<cf32>> filters;
    for (std::size_t sequence = 0; sequence < PeakFinder::sequences; ++sequence) {
        for (const double offset : tried_offsets) {
            filters.push_back(pss_filter(sequence, offset));
        }
    }
    return filters;
}

}  // namespace

// A decimating low-pass and a rational resampler, which together give 256 samples a symbol.
// The resampler's ratio is approximate. Times are computed from the actual ratio.
struct DecimationChain {
    std::vector<float> taps{1};
    std::size_t decimation = 1;
    std::size_t up = 1;
    std::size_t down = 1;

    explicit DecimationChain(const CellSearchOptions& options) {
        constexpr std::size_t most_phases = 4096;
        require_spacing(options.spacing_khz);
        const double spacing_hz = 1e3 * static_cast<double>(options.spacing_khz);
        const double subcarriers = options.sample_rate_hz / spacing_hz;
        if (!(subcarriers >= 128 && subcarriers <= 1e6)) {
            refuse("sample_rate_hz is {}, but at this spacing must be from {} to {}", options.sample_rate_hz,
                   128 * spacing_hz, 1e6 * spacing_hz);
        }
        if (const double farthest = options.sample_rate_hz / 2 - 64 * spacing_hz;
            !(std::abs(options.offset_hz) <= farthest)) {
            refuse("offset_hz is {}, but at this rate a block more than {} Hz from zero does not fit",
                   options.offset_hz, farthest);
        }
        // The passband extends 68 subcarriers either side of the centre, and the stopband begins at 118.
        if (subcarriers > 240) {
            taps = kaiser_lowpass(93 / subcarriers, {.transition = 50 / subcarriers, .attenuation_db = 70});
        }
        decimation = std::max<std::size_t>(1, static_cast<std::size_t>(subcarriers / sync_symbol));
        const double ratio = subcarriers / static_cast<double>(decimation * sync_symbol);
        double least_error = 1;
        for (std::size_t phases = 1; phases <= most_phases && least_error > 1e-6; ++phases) {
            const double steps = std::round(ratio * static_cast<double>(phases));
            if (const double error = std::abs(steps / static_cast<double>(phases) - ratio); error < least_error) {
                least_error = error;
                up = phases;
                down = static_cast<std::size_t>(steps);
            }
        }
    }

    [[nodiscard]] double input_position(double position) const {
        return position * static_cast<double>(down * decimation) / static_cast<double>(up) -
               static_cast<double>(taps.size() - 1) / 2;
    }
};

class Search {
public:
    Search(const Context& context, const CellSearchOptions& options)
        : context_(context),
          spacing_hz_(1e3 * static_cast<double>(options.spacing_khz)),
          batch_starts_(segments_per_batch(context) * segment_starts),
          decimation_(options),
          converter_(context, decimation_.taps,
                     {.frequency = options.offset_hz / options.sample_rate_hz, .decimation = decimation_.decimation}),
          matched_filters_(context, pss_filters(),
                           {.layout = Layout::planar, .block_size = batch_starts_ + sync_symbol}),
          finder_(*detail::Access::engine(context), batch_starts_, tried_offsets.size()),
          segment_(context.allocate<cf32>(batch_starts_ + sync_symbol)),
          matches_(context.allocate<cf32>(matched_filters_.output_size(segment_.size()))) {
        if (decimation_.up != decimation_.down) {
            resampler_.emplace(context,
                               ResamplerOptions{.up = decimation_.up, .down = decimation_.down, .remove_delay = true});
        }
    }

    void process(std::span<const cf32> samples) {
        const std::size_t piece = 16 * batch_starts_;
        for (std::size_t first = 0; first < samples.size(); first += piece) {
            const std::span<const cf32> part = samples.subspan(first, std::min(piece, samples.size() - first));
            narrow_.resize(converter_.output_size(part.size()));
            converter_.process(part, narrow_);
            take_narrow();
        }
    }

    std::vector<Cell> finish() {
        narrow_.resize(converter_.tail_size());
        converter_.flush(narrow_);
        take_narrow();
        if (resampler_) {
            resampler_->flush(extend(resampler_->tail_size()));
        }
        extend(segment_starts + sync_span);
        search_batches();
        search((signal_.size() - sync_span) / segment_starts * segment_starts);
        signal_.assign(sync_prefix, 0);
        position_ = 0;
        std::vector<Cell> cells;
        for (const auto& [id, cell] : std::exchange(cells_, {})) {
            cells.push_back(cell);
        }
        std::ranges::stable_sort(cells, std::greater(), &Cell::snr_db);
        return cells;
    }

    [[nodiscard]] std::vector<KernelChoice> choices() const {
        std::vector<KernelChoice> all = converter_.choices();
        if (resampler_) {
            std::ranges::copy(resampler_->choices(), std::back_inserter(all));
        }
        std::ranges::copy(matched_filters_.choices(), std::back_inserter(all));
        all.push_back(finder_.choice());
        return all;
    }

private:
    std::span<cf32> extend(std::size_t count) {
        signal_.resize(signal_.size() + count);
        return std::span(signal_).last(count);
    }

    void take_narrow() {
        if (resampler_) {
            resampler_->process(narrow_, extend(resampler_->output_size(narrow_.size())));
        } else {
            std::ranges::copy(narrow_, extend(narrow_.size()).begin());
        }
        search_batches();
    }

    void search_batches() {
        while (signal_.size() >= batch_starts_ + sync_span) {
            search(batch_starts_);
        }
    }

    void search(std::size_t starts) {
        if (starts == 0) {
            return;
        }
        const std::size_t length = starts + sync_symbol;
        context_.upload(std::span(signal_).subspan(sync_prefix, length), segment_);
        matched_filters_.enqueue(segment_.view(0, length), matches_.view(0, matched_filters_.output_size(length)));
        for (const Peak& peak :
             finder_.find(untyped(segment_).memory.get(), untyped(matches_).memory.get(), starts, length)) {
            if (peak.share > least_share) {
                examine(peak);
            }
        }
        signal_.erase(signal_.begin(), signal_.begin() + static_cast<std::ptrdiff_t>(starts));
        position_ += starts;
    }

    void examine(const Peak& peak) {
        for (const Detection& detection :
             identify(std::span(signal_).subspan(peak.start, sync_span), peak.filter / tried_offsets.size(),
                      tried_offsets.at(peak.filter % tried_offsets.size()))) {
            const double start = static_cast<double>(position_ + peak.start) - sync_prefix + detection.delay;
            const Cell cell{detection.cell_id, std::llround(decimation_.input_position(start)),
                            detection.offset * spacing_hz_, 10 * std::log10(detection.snr)};
            if (Cell& best = cells_.try_emplace(cell.id, cell).first->second; cell.snr_db > best.snr_db) {
                best = cell;
            }
        }
    }

    Context context_;
    double spacing_hz_;
    std::size_t batch_starts_;
    DecimationChain decimation_;
    DownConverter<cf32> converter_;
    std::optional<Resampler<cf32>> resampler_;
    OverlapSave<cf32> matched_filters_;
    PeakFinder finder_;
    Buffer<cf32> segment_;
    Buffer<cf32> matches_;
    std::vector<cf32> narrow_;
    /// The resampled signal, from one cyclic prefix before `position_` on.
    std::vector<cf32> signal_ = std::vector<cf32>(sync_prefix);
    std::uint64_t position_ = 0;
    std::map<std::size_t, Cell> cells_;
};

}  // namespace core

CellSearch::CellSearch(const Context& context, const CellSearchOptions& options)
    : core_(std::make_unique<core::Search>(context, options)) {}

void CellSearch::process(std::span<const cf32> samples) { core_->process(samples); }
std::vector<Cell> CellSearch::finish() { return core_->finish(); }
std::vector<KernelChoice> CellSearch::choices() const { return core_->choices(); }
std::string CellSearch::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
