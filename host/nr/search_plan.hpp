// Turns a search's options into the frequencies at which the search looks.
#pragma once

#include <string>
#include <vector>

#include "clsignal/nr/search.hpp"
#include "nr/raster.hpp"

namespace clsignal::nr::core {

/// The search at one subcarrier spacing.
struct SearchPlan {
    std::size_t spacing_khz = 0;
    /// The centre of each down-converted channel, relative to 0 Hz in the samples.
    std::vector<double> channels_hz{};
    /// The raster point of each channel. Empty unless the plan scans the raster.
    std::vector<RasterPoint> points{};
    /// How far from a channel's centre the search looks, in subcarriers.
    double range = 0;

    [[nodiscard]] double spacing_hz() const { return 1e3 * static_cast<double>(spacing_khz); }
};

/// Returns a plan for each spacing to search, with the narrower spacing first.
/// The channels of a second plan are among those of the first.
/// Refuses options that are illegal, or that leave nothing to search.
std::vector<SearchPlan> search_plans(const CellSearchOptions& options);

/// Says in words where the plan looks.
std::string coverage_of(const SearchPlan& plan, Scan scan);

}  // namespace clsignal::nr::core
