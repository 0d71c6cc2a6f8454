#include "tool/numbers.hpp"

#include <cmath>
#include <map>

#include "tool/failure.hpp"

namespace tool {

double parse_hz(std::string_view text, std::string_view option) {
    static const std::map<std::string_view, double> prefixes{{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}};
    std::string_view rest = text;
    if (rest.ends_with("Hz") || rest.ends_with("hz")) {
        rest.remove_suffix(2);
    }
    const double number = take_number(rest).value_or(0);
    const double hz = prefixes.contains(rest) ? number * prefixes.at(rest) : 0;
    if (!std::isfinite(hz) || hz <= 0) {
        wrong_usage("{} is '{}', but must be a positive frequency such as 48000, 48k or 2.4M", option, text);
    }
    return hz;
}

}  // namespace tool
