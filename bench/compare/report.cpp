#include "compare/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "tool/json.hpp"
#include "tool/plot/chart.hpp"

namespace compare {
namespace {

// Peers of one kind: each row's faster one is also counted under a joint name.
constexpr std::array<std::array<std::string_view, 2>, 3> pairs{
    {{"oneMKL", "FFTW"}, {"VkFFT", "clFFT"}, {"VkFFT, unfused", "clFFT, unfused"}}};

bool is_library(const Score& score) { return score.name.starts_with("clsignal"); }

// The library's time against which a rival is measured, or 0 if the row has none.
// Where transfers count, a peer on host memory meets the library on host memory, and likewise on the device.
double like_seconds(const Row& row, const Score& rival) {
    const auto is_alike = [&](const Score& own) {
        return is_library(own) && own.on_device == rival.on_device && own.seconds > 0;
    };
    const auto own =
        row.has_transfers && !is_library(rival) ? std::ranges::find_if(row.scores, is_alike) : row.scores.begin();
    return own == row.scores.end() ? 0 : own->seconds;
}

// How many times faster than each rival the library is.
std::map<std::string, double> ratios(const Row& row) {
    std::map<std::string, double> found;
    for (const Score& score : std::span(row.scores).subspan(1)) {
        const double own = like_seconds(row, score);
        if (own > 0 && score.seconds > 0) {
            found[score.name] = score.seconds / own;
        }
    }
    for (const auto& [a, b] : pairs) {
        if (found.contains(std::string(a)) && found.contains(std::string(b))) {
            found[fmt::format("the better of {} and {}", a, b)] =
                std::min(found[std::string(a)], found[std::string(b)]);
        }
    }
    return found;
}

struct Mean {
    double ratio = 0;
    double lowest = 0;
    std::string lowest_row{};
    std::ptrdiff_t rows = 0;  ///< The rows that the rival took part in.
};

std::map<std::string, std::map<std::string, Mean>> means(const std::vector<Row>& rows) {
    std::map<std::string, std::map<std::string, Mean>> result;
    for (const Row& row : rows) {
        for (const auto& [name, ratio] : ratios(row)) {
            Mean& mean = result[row.group][name];
            if (mean.rows == 0 || ratio < mean.lowest) {
                mean.lowest = ratio;
                mean.lowest_row = row.label;
            }
            ++mean.rows;
            const double weight = 1 / static_cast<double>(mean.rows);
            mean.ratio = std::pow(mean.ratio, 1 - weight) * std::pow(ratio, weight);
        }
    }
    for (const Row& row : rows) {
        if (row.scores.front().seconds == 0) {
            result.erase(row.group);
        }
        for (const Score& score : row.scores) {
            if (score.seconds == 0 && result.contains(row.group)) {
                result[row.group].erase(score.name);
            }
        }
    }
    return result;
}

}  // namespace

std::string row_text(const Row& row) {
    std::string text = fmt::format("{}: {}\n", row.group, row.label);
    const std::map<std::string, double> ratio = ratios(row);
    for (const Score& score : row.scores) {
        const std::string rate =
            score.seconds > 0 ? fmt::format("{:.0f} MS/s", static_cast<double>(row.samples) / score.seconds / 1e6) : "";
        const std::string times = ratio.contains(score.name) ? fmt::format("{:.2f}x", ratio.at(score.name)) : "";
        text += fmt::format("  {:<28}{:>12}{:>9}  {}\n", score.name, rate, times, score.setting);
    }
    return text;
}

std::string means_text(const std::vector<Row>& rows) {
    std::string text;
    for (const auto& [group, rivals] : means(rows)) {
        text += fmt::format("{}: geometric mean (lowest row)\n", group);
        for (const auto& [name, mean] : rivals) {
            const std::ptrdiff_t all = std::ranges::count(rows, group, &Row::group);
            const std::string rival =
                mean.rows == all ? name : fmt::format("{}, in {} of {} rows", name, mean.rows, all);
            text += fmt::format("  {:>7.2f}x  {:<36} ({:.2f}x: {})\n", mean.ratio, rival, mean.lowest, mean.lowest_row);
        }
    }
    return text;
}

std::optional<tool::Colour> colour_of(const std::string& rival) {
    const std::map<std::string, tool::Colour> colours{{"clsignal", {0.8, 0.1, 0.15}}, {"IPP", {0.3, 0.2, 0.5}},
                                                      {"FFTW", tool::blue},           {"oneMKL", tool::orange},
                                                      {"VOLK", {0, 0.6, 0.45}},       {"liquid-dsp", {0.8, 0.45, 0.65}},
                                                      {"VkFFT", {0.35, 0.7, 0.9}},    {"clFFT", tool::grey},
                                                      {"cuFFT", tool::ink},           {"plain C++", {0.6, 0.4, 0.1}}};
    const auto found = std::ranges::find_if(
        colours, [&](const auto& entry) { return rival == entry.first || rival == unfused(entry.first); });
    return found == colours.end() ? std::nullopt : std::optional(found->second);
}

void draw_chart(const std::string& path, const clsignal::Device& device, const std::vector<Row>& rows) {
    constexpr double row_height = 20;
    std::map<std::string, std::vector<tool::Point>> dots;
    tool::Axis across{0.5, 2, "clsignal's speed over the peer's", "", true};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const auto& [name, ratio] : ratios(rows[i])) {
            if (colour_of(name)) {
                dots[name].push_back({ratio, static_cast<double>(i) + 0.5});
                across.from = std::min(across.from, ratio / 1.2);
                across.to = std::max(across.to, ratio * 1.2);
            }
        }
    }
    const tool::Box box{430, 70, 640, row_height * static_cast<double>(rows.size())};
    tool::Canvas canvas(path, box.right() + 30, box.bottom() + 60);
    canvas.text({20, 22}, fmt::format("{} ({} {})", device.name, device.platform, device.driver), {16});
    tool::Chart chart(canvas, box, across, {static_cast<double>(rows.size()), 0});
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const double top = box.top + row_height * static_cast<double>(i);
        canvas.text({box.left - 10, top + row_height / 2}, rows[i].label, {12, 1});
        if (i == 0 || rows[i].group != rows[i - 1].group) {
            canvas.text({20, top + row_height / 2}, rows[i].group, {12});
            canvas.fill({20, top, box.right() - 20, 1}, tool::faint);
        }
    }
    canvas.fill({std::round(chart.place({1, 0}).x), box.top, 1, box.height}, tool::ink);
    std::vector<std::pair<std::string, tool::Colour>> legend;
    for (const auto& [name, points] : dots) {
        legend.emplace_back(name, *colour_of(name));
        for (const tool::Point& point : points) {
            canvas.dot(chart.place(point), 4.5, *colour_of(name));
        }
    }
    chart.label();
    chart.legend(legend);
    canvas.commit();
}

std::string_view kind_of(const clsignal::Device& device) {
    constexpr std::array<std::string_view, 3> names{"gpu", "cpu", "other"};
    return names.at(static_cast<std::size_t>(device.kind));
}

void print_json(const clsignal::Device& device, const std::string& cufft, const std::vector<Row>& rows) {
    tool::Json report{{"device", device.name},
                      {"platform", device.platform},
                      {"driver", device.driver},
                      {"kind", kind_of(device)},
                      {"cufft", cufft}};
    for (const Row& row : rows) {
        tool::Json entry{{"group", row.group}, {"label", row.label}, {"samples", row.samples}};
        for (const Score& score : row.scores) {
            entry["rivals"].push_back(score.seconds > 0 ? tool::Json{{"name", score.name},
                                                                     {"setting", score.setting},
                                                                     {"seconds", score.seconds},
                                                                     {"error", score.error}}
                                                        : tool::Json{{"name", score.name}, {"fault", score.setting}});
        }
        entry["ratios"] = ratios(row);
        report["rows"].push_back(entry);
    }
    for (const auto& [group, rivals] : means(rows)) {
        for (const auto& [name, mean] : rivals) {
            report["geometric_means"][group][name] = mean.ratio;
            report["lowest_ratios"][group][name] = mean.lowest;
        }
    }
    tool::print_json(report);
}

}  // namespace compare
