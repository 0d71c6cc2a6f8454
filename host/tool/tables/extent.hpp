// The length of a table of samples, and the rate that its times give.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tool/tables/layout.hpp"

namespace tool {

struct TableExtent {
    std::uint64_t rows = 0;
    std::optional<double> rate_hz{};
};

/// Reads all the rows. If the rate is to come from the time column, refuses times that are not evenly spaced.
TableExtent measure_table(const OpenBytes& open, const std::string& name, const TableLayout& layout,
                          const InputOptions& options);

}  // namespace tool
