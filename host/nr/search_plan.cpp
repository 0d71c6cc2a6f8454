#include "nr/search_plan.hpp"

#include <algorithm>
#include <cmath>

#include "common/fail.hpp"

namespace clsignal::nr::core {
namespace {

// These are in subcarriers.
constexpr double sync_half_width = 64;
// Further from a channel's centre, too much of the PBCH would lie outside the channel's filter.
constexpr double widest_error = 8;
// A channel of the grid has trial frequencies up to `grid_range` from its centre, at steps of half a subcarrier.
// The next channel's trials go on from there.
constexpr double grid_range = 4.5;
constexpr double grid_step = 2 * grid_range + 0.5;
constexpr double widest_recording = 1e6;

constexpr std::size_t most_channels = 4096;

void validate(const CellSearchOptions& options) {
    const std::size_t khz = options.spacing_khz;
    if (khz != 0 && khz != 15 && khz != 30 && khz != 60 && khz != 120) {
        refuse("spacing_khz is {}, but must be 15, 30, 60 or 120, or 0 for both 15 and 30", khz);
    }
    require_enumerator("scan", options.scan, Scan::grid);
    if (options.scan != Scan::none && options.offset_hz != 0) {
        refuse("offset_hz is {}, but a scan takes no offset", options.offset_hz);
    }
    if (options.scan == Scan::raster && !options.center_hz) {
        refuse("a scan of the raster needs center_hz; a scan of the grid does not");
    }
    if (!std::isfinite(options.center_hz.value_or(0))) {
        refuse("center_hz is {}", options.center_hz.value_or(0));
    }
}

// Returns the multiples of `step` from -`most` to `most` steps.
std::vector<double> symmetric_steps(double most, double step) {
    std::vector<double> values(2 * static_cast<std::size_t>(most) + 1);
    for (std::size_t n = 0; n < values.size(); ++n) {
        values[n] = (static_cast<double>(n) - most) * step;
    }
    return values;
}

double range_of(const CellSearchOptions& options, double spacing_hz) {
    if (options.scan == Scan::grid) {
        return grid_range;
    }
    const double error = options.max_frequency_error_hz / spacing_hz;
    if (!(error >= 0 && error <= widest_error)) {
        refuse(
            "max_frequency_error_hz is {}, but at a spacing of {} kHz must be from 0 to {}; a scan of the grid has no "
            "limit",
            options.max_frequency_error_hz, spacing_hz / 1e3, widest_error * spacing_hz);
    }
    return std::max(error, 1.0);
}

// The farthest from 0 Hz that a block's centre can be. Negative if the recording is narrower than the PSS.
double farthest_hz(const CellSearchOptions& options, const SearchPlan& plan) {
    return options.sample_rate_hz / 2 - sync_half_width * plan.spacing_hz();
}

// The plan has no channels if no block of this spacing can lie where the options say.
SearchPlan plan_at(const CellSearchOptions& options, std::size_t spacing_khz) {
    SearchPlan plan{spacing_khz};
    plan.range = range_of(options, plan.spacing_hz());
    const double farthest = farthest_hz(options, plan);
    if (options.scan == Scan::none && std::abs(options.offset_hz) <= farthest) {
        plan.channels_hz = {options.offset_hz};
    } else if (options.scan == Scan::grid && farthest >= 0) {
        const double step_hz = grid_step * plan.spacing_hz();
        plan.channels_hz = symmetric_steps(std::round(farthest / step_hz), step_hz);
    } else if (options.scan == Scan::raster) {
        const double center_hz = options.center_hz.value_or(0);
        plan.points = raster_points(center_hz - farthest, center_hz + farthest);
        for (const RasterPoint& point : plan.points) {
            plan.channels_hz.push_back(point.frequency_hz - center_hz);
        }
    }
    if (plan.channels_hz.size() > most_channels) {
        refuse("sample_rate_hz is {}, which gives {} frequencies to scan at {} kHz, but the limit is {}",
               options.sample_rate_hz, plan.channels_hz.size(), spacing_khz, most_channels);
    }
    return plan;
}

void require_rate(double rate_hz, std::size_t spacing_khz) {
    const double lowest_hz = 2 * sync_half_width * 1e3 * static_cast<double>(spacing_khz);
    const double highest_hz = widest_recording * 1e3 * static_cast<double>(spacing_khz);
    if (!(rate_hz >= lowest_hz && rate_hz <= highest_hz)) {
        refuse("sample_rate_hz is {}, but at a spacing of {} kHz must be from {} to {}", rate_hz, spacing_khz,
               lowest_hz, highest_hz);
    }
}

}  // namespace

std::vector<SearchPlan> search_plans(const CellSearchOptions& options) {
    validate(options);
    const std::size_t narrowest_khz = options.spacing_khz == 0 ? 15 : options.spacing_khz;
    require_rate(options.sample_rate_hz, narrowest_khz);
    std::vector<SearchPlan> plans{plan_at(options, narrowest_khz)};
    if (plans.front().channels_hz.empty()) {
        const double farthest = farthest_hz(options, plans.front());
        if (options.scan == Scan::raster) {
            refuse(
                "no point of the synchronisation raster is within {} Hz of the centre frequency, {} Hz; try a scan of "
                "the grid",
                farthest, options.center_hz.value_or(0));
        }
        refuse("offset_hz is {}, but at this rate a block more than {} Hz from zero does not fit", options.offset_hz,
               farthest);
    }
    if (options.spacing_khz == 0) {
        plans.push_back(plan_at(options, 30));
        std::erase_if(plans, [](const SearchPlan& plan) { return plan.channels_hz.empty(); });
    }
    return plans;
}

std::string coverage_of(const SearchPlan& plan, Scan scan) {
    const double range_hz = plan.range * plan.spacing_hz();
    if (scan == Scan::grid) {
        return fmt::format("a spacing of {} kHz, anywhere within {:.6g} MHz of the recording's centre",
                           plan.spacing_khz, (plan.channels_hz.back() + range_hz) / 1e6);
    }
    const std::string where =
        scan == Scan::none
            ? fmt::format("the offset {:.9g} MHz from the recording's centre", plan.channels_hz.front() / 1e6)
            : fmt::format("the raster's points from GSCN {} at {:.9g} MHz to GSCN {} at {:.9g} MHz",
                          plan.points.front().gscn, plan.points.front().frequency_hz / 1e6, plan.points.back().gscn,
                          plan.points.back().frequency_hz / 1e6);
    return fmt::format("a spacing of {} kHz, within {:.6g} kHz of {}", plan.spacing_khz, range_hz / 1e3, where);
}

}  // namespace clsignal::nr::core
