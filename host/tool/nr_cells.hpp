// The cells that `nr search` found, as a table and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsignal/nr/search.hpp"
#include "tool/json.hpp"

namespace tool {

struct FoundCells {
    std::vector<clsignal::nr::Cell> cells;
    double rate_hz;
    std::optional<double> centre_hz;
};

std::string cells_table(const FoundCells& found);
Json cells_json(const FoundCells& found);

}  // namespace tool
