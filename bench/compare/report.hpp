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

/// A dot for each row's ratio to each peer.
void draw_chart(const std::string& path, const clsignal::Device& device, const std::vector<Row>& rows);

void print_json(const clsignal::Device& device, const std::vector<Row>& rows);

}  // namespace compare
