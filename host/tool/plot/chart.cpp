#include "tool/plot/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tool {
namespace {

struct Ticks {
    std::vector<std::pair<double, std::string>> marks;
    std::string title;
};

std::string decade_label(double value) {
    return value >= 1e6   ? fmt::format("{:g}M", value / 1e6)
           : value >= 1e3 ? fmt::format("{:g}k", value / 1e3)
                          : fmt::format("{:g}", value);
}

// Returns at most `most` ticks, spaced by 1, 2 or 5 times a power of ten.
Ticks ticks_for(const Axis& axis, double most) {
    const double low = std::min(axis.from, axis.to);
    const double high = std::max(axis.from, axis.to);
    // Less than a decade has too few of the ticks 1, 2 and 5.
    const bool by_decades = axis.logarithmic && high >= 10 * low;
    const bool prefixed = !by_decades && (axis.unit == "Hz" || axis.unit == "s");
    const double thousands = std::floor(std::log10(std::max(-low, high)) / 3);
    const int prefix =
        prefixed && std::isfinite(thousands)
            ? static_cast<int>(std::clamp(thousands, axis.unit == "s" ? -3.0 : 0.0, axis.unit == "s" ? 0.0 : 3.0))
            : 0;
    const double scale = std::pow(1000, prefix);
    constexpr std::array prefixes{"n", "µ", "m", "", "k", "M", "G"};
    Ticks ticks{{},
                axis.unit.empty()
                    ? axis.name
                    : fmt::format("{} ({}{})", axis.name, prefixes.at(static_cast<unsigned>(prefix + 3)), axis.unit)};
    if (axis.name.empty() || !(high > low) || !std::isfinite(high - low)) {
        return ticks;
    }
    const double decade = std::pow(10, std::floor(std::log10(by_decades ? low : (high - low) / most)));
    const std::array steps{decade, 2 * decade, 5 * decade, 10 * decade};
    const double step =
        *std::find_if(steps.begin(), steps.end() - 1, [&](double size) { return (high - low) / size <= most; });
    const int digits = std::clamp(static_cast<int>(std::ceil(-std::log10(step / scale) - 1e-9)), 0, 12);
    for (int i = 0; i < 64; ++i) {
        const double value = by_decades ? steps.at(static_cast<unsigned>(i % 3)) * std::pow(10, std::floor(i / 3.0))
                                        : (std::ceil(low / step - 1e-9) + i) * step + 0.0;
        if (value >= low - 1e-9 * std::abs(low) && value <= high + 1e-9 * std::abs(high)) {
            const std::string text =
                by_decades ? decade_label(value) : fmt::format("{:.{}f}", std::abs(value) / scale, digits);
            ticks.marks.emplace_back(value, value < 0 ? "−" + text : text);
        }
    }
    return ticks;
}

}  // namespace

double Axis::fraction_of(double value) const {
    return logarithmic ? std::log(value / from) / std::log(to / from) : (value - from) / (to - from);
}

double Axis::value_at(double fraction) const {
    return logarithmic ? from * std::pow(to / from, fraction) : std::lerp(from, to, fraction);
}

Chart::Chart(Canvas& canvas, const Box& box, Axis x, Axis y)
    : canvas_(canvas), box_(box), x_(std::move(x)), y_(std::move(y)) {
    for (const auto& [value, text] : ticks_for(x_, std::max(6.0, box.width / 90)).marks) {
        canvas.fill({std::round(place({value, y_.from}).x), box.top, 1, box.height}, faint);
    }
    for (const auto& [value, text] : ticks_for(y_, box.height / 35).marks) {
        canvas.fill({box.left, std::round(place({x_.from, value}).y), box.width, 1}, faint);
    }
}

Point Chart::place(Point value) const {
    return {box_.left + box_.width * x_.fraction_of(value.x), box_.bottom() - box_.height * y_.fraction_of(value.y)};
}

void Chart::curve(const std::vector<Point>& values, Colour colour) {
    std::vector<Point> points;
    for (auto start = values.begin(); start != values.end();) {
        const auto is_in_next_column = [&, column = std::floor(place(*start).x)](Point value) {
            return std::floor(place(value).x) != column;
        };
        const auto end = std::find_if(start + 1, values.end(), is_in_next_column);
        const auto [lowest, highest] = std::ranges::minmax_element(std::exchange(start, end), end, {}, &Point::y);
        points.insert(points.end(), {place(*std::min(lowest, highest)), place(*std::max(lowest, highest))});
    }
    canvas_.line(points, colour, 1.4, box_);
}

void Chart::label(bool ticks_on_right) {
    for (const Box& side : {Box{box_.left, box_.top, box_.width, 1},
                            {box_.left, box_.bottom(), box_.width + 1, 1},
                            {box_.left, box_.top, 1, box_.height},
                            {box_.right(), box_.top, 1, box_.height}}) {
        canvas_.fill(side, ink);
    }
    const Ticks across = ticks_for(x_, std::max(6.0, box_.width / 90));
    for (const auto& [value, text] : across.marks) {
        const double x = std::round(place({value, y_.from}).x);
        canvas_.fill({x, box_.bottom(), 1, 5}, ink);
        canvas_.text({x, box_.bottom() + 16}, text, {12, 0.5});
    }
    canvas_.text({box_.left + box_.width / 2, box_.bottom() + 37}, across.title, {13, 0.5});
    const Ticks up = ticks_for(y_, box_.height / 35);
    const double side = ticks_on_right ? box_.right() : box_.left;
    const double outward = ticks_on_right ? 1 : -1;
    for (const auto& [value, text] : up.marks) {
        const double y = std::round(place({x_.from, value}).y);
        canvas_.fill({side, y, 5 * outward, 1}, ink);
        canvas_.text({side + 9 * outward, y}, text, {12, ticks_on_right ? 0.0 : 1.0});
    }
    canvas_.text({side + 62 * outward, box_.top + box_.height / 2}, up.title, {13, 0.5, true});
}

void Chart::legend(const std::vector<std::pair<std::string, Colour>>& entries) {
    double x = box_.right();
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        x -= canvas_.text({x, box_.top - 13}, entry->first, {12, 1});
        canvas_.fill({x - 24, box_.top - 15, 18, 4}, entry->second);
        x -= 42;
    }
}

}  // namespace tool
