#include "compare/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <optional>

#include "common/measure.hpp"

namespace compare {
namespace {

constexpr std::size_t trial_rounds = 3;

struct Finalist {
    Score score;
    std::function<void()> run{};
};

Finalist best_setting(const Contest& contest, const Rival& rival) {
    Finalist best{{.name = rival.name}};
    for (const auto& make : rival.settings) {
        std::string fault;
        try {
            const Entry entry = make();
            const double error = entry.first_run ? contest.error(entry.first_run()) : 0;
            if (error <= contest.tolerance) {
                const double seconds = bench::median_seconds({entry.run}, trial_rounds).front();
                if (!best.run || seconds < best.score.seconds) {
                    best = {{rival.name, entry.setting, seconds, error}, entry.run};
                }
                continue;
            }
            fault = fmt::format("WRONG: relative error {:.2g} ({})", error, entry.setting);
        } catch (const std::exception& failure) {
            fault = fmt::format("FAILED: {}", failure.what());
        }
        if (!best.run) {
            best.score.setting = fault;
        }
    }
    return best;
}

}  // namespace

Row hold(const Contest& contest, std::size_t rounds) {
    Row row{contest.group, contest.label, contest.samples};
    std::vector<std::function<void()>> runs;
    for (const Rival& rival : contest.rivals) {
        const Finalist finalist = best_setting(contest, rival);
        row.scores.push_back(finalist.score);
        if (finalist.run) {
            runs.push_back(finalist.run);
        }
    }
    const std::vector<double> medians = bench::median_seconds(runs, rounds);
    auto median = medians.begin();
    for (Score& score : row.scores) {
        score.seconds = score.seconds > 0 ? *median++ : 0;
    }
    return row;
}

Entry host_entry(std::string setting, const std::function<void()>& run, std::span<std::byte> output) {
    return {std::move(setting), run, [run, output] {
                poison(output);
                run();
                return std::span<const std::byte>(output);
            }};
}

void poison(std::span<std::byte> memory) { std::ranges::fill(memory, std::byte{0xFF}); }

}  // namespace compare
