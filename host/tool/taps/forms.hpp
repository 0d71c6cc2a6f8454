// The forms of text in which programs save filters. Each form has a reader of its own.
// A reader returns nothing if the text lacks the form's signature, and refuses text that breaks the form.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/parsing/lines.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

struct TapText {
    std::string name;
    std::vector<Line> lines;  ///< Without blank lines and outer blanks.
};

std::optional<Filter> read_coe(const TapText& text);
std::optional<Filter> read_c_array(const TapText& text);
std::optional<Filter> read_fcf(const TapText& text);
std::optional<Filter> read_rew(const TapText& text);
std::optional<Filter> read_octave(const TapText& text);
std::optional<Filter> read_gnu_radio(const TapText& text);
std::optional<Filter> read_ad9361(const TapText& text);

/// Text of no known form is a plain list or a plain table, with comments and perhaps a title.
Taps read_plain_list(const TapText& text);
std::vector<Taps> read_plain_table(const TapText& text);

/// Returns the filter b(z) / a(z): taps if a(z) is a constant, and otherwise one section. Refuses a higher order.
Filter from_polynomials(const Taps& numerator, const Taps& denominator, const std::string& name, const Line& line);

/// Refuses a row that is not six real values.
Sections as_sections(const std::vector<Taps>& rows, const std::string& name);

}  // namespace tool
