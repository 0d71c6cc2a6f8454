// The comparison as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "clsignal/device.hpp"
#include "compare/contest.hpp"

namespace compare {

std::string row_text(const Row& row);

/// For each group, the geometric mean of the ratio to each rival that has a time in all its rows.
std::string means_text(const std::vector<Row>& rows);

void print_json(const clsignal::Device& device, const std::vector<Row>& rows);

}  // namespace compare
