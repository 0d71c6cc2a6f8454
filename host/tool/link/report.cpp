#include "tool/link/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tool/plot/chart.hpp"

namespace tool {
namespace {

// A logarithmic axis has no place for a rate of zero.
std::vector<Point> error_rates(const std::vector<LinkTally>& tallies, const Axis& across) {
    std::vector<Point> points;
    for (const LinkTally& tally : tallies) {
        if (tally.errors > 0 && tally.snr_db >= across.from && tally.snr_db <= across.to) {
            points.push_back({tally.snr_db, tally.error_rate()});
        }
    }
    return points;
}

void mark(Canvas& canvas, Chart& chart, const std::vector<Point>& points, Colour colour) {
    chart.curve(points, colour);
    for (const Point& point : points) {
        canvas.dot(chart.place(point), 4, colour);
    }
}

}  // namespace

std::string link_heading(const Link& link) {
    return fmt::format("{}\n{:>10}{:>10}{:>10}{:>12}{}{}\n", link.description, link.snr_name + " dB", "blocks",
                       "errors", "error rate", link.iterative ? "  iterations" : "",
                       link.peak_mbit_s ? "    Mbit/s" : "");
}

std::string link_row(const Link& link, const LinkTally& tally) {
    return fmt::format("{:>10.2f}{:>10}{:>10}{:>12.4f}{}{}\n", tally.snr_db, tally.blocks, tally.errors,
                       tally.error_rate(), link.iterative ? fmt::format("{:>12.1f}", tally.mean_iterations()) : "",
                       link.peak_mbit_s ? fmt::format("{:>10.2f}", link.throughput_mbit_s(tally)) : "");
}

Json link_json(const Link& link, const std::vector<LinkTally>& tallies) {
    Json report{{"link", link.description}, {"points", Json::array()}};
    for (const LinkTally& tally : tallies) {
        Json point{{"snr_db", tally.snr_db},
                   {"blocks", tally.blocks},
                   {"errors", tally.errors},
                   {"block_error_rate", tally.error_rate()}};
        if (link.iterative) {
            point["mean_iterations"] = tally.mean_iterations();
        }
        if (link.peak_mbit_s) {
            point["throughput_mbit_s"] = link.throughput_mbit_s(tally);
        }
        report["points"].push_back(point);
    }
    return report;
}

void draw_link(Canvas& canvas, const Link& link, const std::vector<LinkTally>& tallies) {
    const double range = tallies.back().snr_db - tallies.front().snr_db;
    const double margin = range > 0 ? range / 25 : 1;
    const Axis across{tallies.front().snr_db - margin, tallies.back().snr_db + margin, link.snr_name, "dB"};
    const std::vector<Point> own = error_rates(tallies, across);
    const std::vector<Point> reference = error_rates(link.reference, across);
    Axis up{0.01, 1.3, "block error rate", "", true};
    for (const std::vector<Point>* points : {&own, &reference}) {
        for (const Point& point : *points) {
            up.from = std::min(up.from, point.y / 1.5);
        }
    }
    canvas.text({20, 22}, link.description, {15});
    const Box box{90, 70, link.peak_mbit_s ? 340.0 : 780.0, 390};
    Chart errors(canvas, box, across, up);
    mark(canvas, errors, reference, orange);
    mark(canvas, errors, own, blue);
    errors.label();
    if (!reference.empty()) {
        errors.legend({{"clsignal", blue}, {"srsRAN", orange}});
    }
    if (link.peak_mbit_s) {
        Chart throughput(canvas, {530, box.top, box.width, box.height}, across,
                         {0, 1.05 * *link.peak_mbit_s, "throughput", "Mbit/s"});
        std::vector<Point> rates(tallies.size());
        std::ranges::transform(tallies, rates.begin(), [&](const LinkTally& tally) {
            return Point{tally.snr_db, link.throughput_mbit_s(tally)};
        });
        mark(canvas, throughput, rates, blue);
        throughput.label();
    }
}

}  // namespace tool
