// A link's results as a table, as JSON and as a picture.
#pragma once

#include <string>
#include <vector>

#include "tool/json.hpp"
#include "tool/link/links.hpp"
#include "tool/plot/canvas.hpp"

namespace tool {

std::string link_heading(const Link& link);
std::string link_row(const Link& link, const LinkTally& tally);
Json link_json(const Link& link, const std::vector<LinkTally>& tallies);

inline constexpr Point link_picture_size{900, 520};
void draw_link(Canvas& canvas, const Link& link, const std::vector<LinkTally>& tallies);

}  // namespace tool
