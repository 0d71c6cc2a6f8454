// The comparison as text and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsignal/device.hpp"
#include "compare/contest.hpp"
#include "tool/plot/canvas.hpp"

namespace compare {

std::string row_text(const Row& row);

/// For each group, the geometric mean of the ratio to each rival, and the worst row.
/// A rival that failed or was wrong in a row has no mean.
std::string means_text(const std::vector<Row>& rows);

/// The colour of the library or of a peer in every chart. Limits and variants have none, and are not drawn.
std::optional<tool::Colour> colour_of(const std::string& rival);

/// A dot for each row's ratio to each peer.
void draw_chart(const std::string& path, const clsignal::Device& device, const std::vector<Row>& rows);

/// Speed against the length of a call, for each series that has two rows or more.
void draw_call_chart(const std::string& path, const clsignal::Device& device, const std::vector<Row>& rows);

/// "gpu", "cpu" or "other".
std::string_view kind_of(const clsignal::Device& device);

/// `cufft` gives cuFFT's version, or says why there is no cuFFT.
void print_json(const clsignal::Device& device, const std::string& cufft, const std::vector<Row>& rows);

}  // namespace compare
