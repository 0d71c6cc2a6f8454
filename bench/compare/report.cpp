#include "compare/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "tool/json.hpp"

namespace compare {
namespace {

// Peers of one kind: each row's faster one is also counted under a joint name.
constexpr std::array<std::array<std::string_view, 2>, 2> pairs{{{"oneMKL", "FFTW"}, {"VkFFT", "clFFT"}}};

// How many times faster than each rival the first one is.
std::map<std::string, double> ratios(const Row& row) {
    std::map<std::string, double> found;
    const double own = row.scores.front().seconds;
    for (const Score& score : std::span(row.scores).subspan(1)) {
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
    const auto time_of = [&](std::string_view name) {
        const auto score = std::ranges::find(row.scores, name, &Score::name);
        return score == row.scores.end() ? 0 : score->seconds;
    };
    if (time_of("clsignal, host spans") > 0 && time_of("cuFFT, with transfers") > 0) {
        found["cuFFT, both with transfers"] = time_of("cuFFT, with transfers") / time_of("clsignal, host spans");
    }
    return found;
}

struct Mean {
    double ratio = 0;
    double lowest = 0;
};

std::map<std::string, std::map<std::string, Mean>> means(const std::vector<Row>& rows) {
    std::map<std::string, std::map<std::string, std::vector<double>>> collected;
    for (const Row& row : rows) {
        for (const auto& [name, ratio] : ratios(row)) {
            collected[row.group][name].push_back(ratio);
        }
    }
    std::map<std::string, std::map<std::string, Mean>> result;
    for (const auto& [group, rivals] : collected) {
        for (const auto& [name, values] : rivals) {
            if (std::ssize(values) == std::ranges::count(rows, group, &Row::group)) {
                double logs = 0;
                for (const double value : values) {
                    logs += std::log(value);
                }
                result[group][name] = {std::exp(logs / static_cast<double>(values.size())), std::ranges::min(values)};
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
        text += fmt::format("  {:<24}{:>12}{:>9}  {}\n", score.name, rate, times, score.setting);
    }
    return text;
}

std::string means_text(const std::vector<Row>& rows) {
    std::string text;
    for (const auto& [group, rivals] : means(rows)) {
        text += fmt::format("{}: geometric mean (lowest row)\n", group);
        for (const auto& [name, mean] : rivals) {
            text += fmt::format("  {:>7.2f}x ({:.2f}x)  {}\n", mean.ratio, mean.lowest, name);
        }
    }
    return text;
}

void print_json(const clsignal::Device& device, const std::vector<Row>& rows) {
    tool::Json report{{"device", device.name}, {"platform", device.platform}, {"driver", device.driver}};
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
        }
    }
    tool::print_json(report);
}

}  // namespace compare
