// The chart of speed against the length of a call, with one panel for each series of rows.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "compare/report.hpp"
#include "tool/failure.hpp"
#include "tool/plot/chart.hpp"

namespace compare {
namespace {

constexpr double panel_width = 330;
constexpr double panel_height = 210;
constexpr double panel_pitch_across = panel_width + 30;
constexpr double panel_pitch_down = panel_height + 85;
constexpr double chart_left = 85;
constexpr double chart_top = 95;

struct Curve {
    std::string rival;
    std::vector<tool::Point> points{};  ///< The base-2 logarithm of a call's samples, and the speed in MS/s.
};

struct Panel {
    std::string series;
    std::vector<Curve> curves{};
};

// Returns the element of `list` that has this name, which is appended if there is none.
template <class T>
T& element_named(std::vector<T>& list, std::string T::*key, const std::string& name) {
    const auto found = std::ranges::find(list, name, key);
    return found != list.end() ? *found : list.emplace_back(T{name});
}

std::vector<Panel> panels_of(const std::vector<Row>& rows) {
    std::vector<Panel> panels;
    for (const Row& row : rows) {
        if (row.series.empty() || std::ranges::count(rows, row.series, &Row::series) < 2) {
            continue;
        }
        Panel& panel = element_named(panels, &Panel::series, row.series);
        const auto samples = static_cast<double>(row.samples);
        for (const Score& score : row.scores) {
            if (score.seconds > 0 && colour_of(score.name)) {
                std::vector<tool::Point>& points = element_named(panel.curves, &Curve::rival, score.name).points;
                points.push_back({std::log2(samples), samples / score.seconds / 1e6});
                std::ranges::sort(points, {}, &tool::Point::x);
            }
        }
    }
    return panels;
}

// All panels share their axes. The axis of lengths has no name, so that the chart leaves its ticks to draw_panel().
std::array<tool::Axis, 2> axes_for(const std::vector<Panel>& panels) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    tool::Axis lengths{infinity, -infinity};
    tool::Axis speeds{infinity, 0, "Speed", "MS/s", true};
    for (const Panel& panel : panels) {
        for (const Curve& curve : panel.curves) {
            for (const tool::Point& point : curve.points) {
                lengths.from = std::min(lengths.from, point.x - 0.7);
                lengths.to = std::max(lengths.to, point.x + 0.7);
                speeds.from = std::min(speeds.from, point.y / 1.3);
                speeds.to = std::max(speeds.to, point.y * 1.3);
            }
        }
    }
    return {lengths, speeds};
}

// 256, 1K, 4K and so on.
std::string length_text(int exponent) {
    constexpr std::array prefixes{"", "K", "M"};
    return fmt::format("{}{}", 1 << (exponent % 10), prefixes.at(static_cast<std::size_t>(exponent / 10)));
}

void draw_panel(tool::Canvas& canvas, const tool::Box& box, const Panel& panel, const tool::Axis& lengths,
                const tool::Axis& speeds, bool labels_speeds) {
    tool::Chart chart(canvas, box, lengths, speeds);
    for (int exponent = 2 * static_cast<int>(std::ceil(lengths.from / 2)); exponent < lengths.to; exponent += 2) {
        const double x = std::round(chart.place({static_cast<double>(exponent), speeds.from}).x);
        canvas.fill({x, box.top, 1, box.height}, tool::faint);
        canvas.fill({x, box.bottom(), 1, 5}, tool::ink);
        canvas.text({x, box.bottom() + 16}, length_text(exponent), {12, 0.5});
    }
    // The library's curve is the first, and is drawn last so that it lies on top.
    for (auto curve = panel.curves.rbegin(); curve != panel.curves.rend(); ++curve) {
        const bool is_library = curve + 1 == panel.curves.rend();
        const tool::Colour colour = *colour_of(curve->rival);
        std::vector<tool::Point> places;
        for (const tool::Point& point : curve->points) {
            places.push_back(chart.place(point));
            canvas.dot(places.back(), is_library ? 4 : 2.8, colour);
        }
        canvas.line(places, colour, is_library ? 3 : 1.5, box);
    }
    tool::Chart(canvas, box, {}, {}).label();
    if (labels_speeds) {
        chart.label();
    }
    canvas.text({box.left, box.top - 14}, panel.series, {14});
    canvas.text({box.left + box.width / 2, box.bottom() + 37}, "Samples in a call", {13, 0.5});
}

}  // namespace

void draw_call_chart(const std::string& path, const clsignal::Device& device, const std::vector<Row>& rows) {
    const std::vector<Panel> panels = panels_of(rows);
    if (panels.empty()) {
        tool::fail("--plot-calls needs rows of calls or calls-other at two sizes or more");
    }
    const std::size_t columns = panels.size() <= 4 ? 2 : 3;
    const std::size_t lines = (panels.size() + columns - 1) / columns;
    const double width = chart_left + panel_pitch_across * static_cast<double>(columns);
    tool::Canvas canvas(path, width, chart_top + panel_pitch_down * static_cast<double>(lines) - 25);
    canvas.text({20, 22}, fmt::format("{} ({} {})", device.name, device.platform, device.driver), {13});
    const auto [lengths, speeds] = axes_for(panels);
    std::vector<std::pair<std::string, tool::Colour>> legend;
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const std::size_t column = i % columns;
        const std::size_t line = i / columns;
        const tool::Box box{chart_left + panel_pitch_across * static_cast<double>(column),
                            chart_top + panel_pitch_down * static_cast<double>(line), panel_width, panel_height};
        draw_panel(canvas, box, panels[i], lengths, speeds, column == 0);
        for (const Curve& curve : panels[i].curves) {
            if (std::ranges::none_of(legend, [&curve](const auto& entry) { return entry.first == curve.rival; })) {
                legend.emplace_back(curve.rival, *colour_of(curve.rival));
            }
        }
    }
    tool::Chart(canvas, {0, chart_top - 32, width - 30, 0}, {}, {}).legend(legend);
    canvas.commit();
}

}  // namespace compare
