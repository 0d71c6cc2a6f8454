#include "compare/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <optional>

#include "common/measure.hpp"

namespace compare {
namespace {

constexpr std::size_t trial_rounds = 3;

// Beside a timing of this length, the cost of reading the clock is negligible.
constexpr double shortest_timing_seconds = 1e-3;
// The same for the latency of a queue's first launch and of the wait at its end.
constexpr double shortest_queue_seconds = 4e-3;

// One timing's worth of consecutive calls. Calls on the device are all queued before the one wait.
struct Burst {
    std::function<void()> call{};
    std::function<void()> wait{};
    std::size_t calls = 1;

    void operator()() const {
        for (std::size_t i = 0; i < calls; ++i) {
            call();
        }
        if (wait) {
            wait();
        }
    }
};

// The first call may compile a kernel, and so is not timed.
Burst burst_of(const Entry& entry) {
    Burst burst{entry.run, entry.wait};
    burst();
    while (bench::seconds_for(burst) < (entry.wait ? shortest_queue_seconds : shortest_timing_seconds)) {
        burst.calls *= 2;
    }
    return burst;
}

struct Finalist {
    Score score;
    std::optional<Burst> burst{};
};

Finalist best_setting(const Contest& contest, const Rival& rival) {
    Finalist best{{.name = rival.name}};
    for (const auto& make : rival.settings) {
        std::string fault;
        try {
            const Entry entry = make();
            const double error = entry.first_run ? contest.error(entry.first_run()) : 0;
            if (error <= contest.tolerance) {
                const Burst burst = burst_of(entry);
                const double seconds =
                    bench::median_seconds({burst}, trial_rounds).front() / static_cast<double>(burst.calls);
                if (!best.burst || seconds < best.score.seconds) {
                    best = {{rival.name, entry.setting, seconds, error, entry.wait != nullptr}, burst};
                }
                continue;
            }
            fault = fmt::format("WRONG: relative error {:.2g} ({})", error, entry.setting);
        } catch (const std::exception& failure) {
            fault = fmt::format("FAILED: {}", failure.what());
        }
        if (!best.burst) {
            best.score.setting = fault;
        }
    }
    return best;
}

}  // namespace

Row hold(const Contest& contest, std::size_t rounds) {
    Row row{contest.group, contest.label, contest.samples, contest.series};
    std::vector<std::function<void()>> runs;
    std::vector<double> calls;
    for (const Rival& rival : contest.rivals) {
        const Finalist finalist = best_setting(contest, rival);
        row.scores.push_back(finalist.score);
        if (finalist.burst) {
            runs.emplace_back(*finalist.burst);
            calls.push_back(static_cast<double>(finalist.burst->calls));
        }
    }
    const std::vector<double> medians = bench::median_seconds(runs, rounds);
    std::size_t timed = 0;
    for (Score& score : row.scores) {
        if (score.seconds > 0) {
            score.seconds = medians[timed] / calls[timed];
            ++timed;
        }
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
