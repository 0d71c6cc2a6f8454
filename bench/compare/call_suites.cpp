// The rows over the length of a call, from host memory to host memory. A suite's sizes are samples in a call.
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "compare/suites.hpp"

namespace compare {
namespace {

using clsignal::SampleType;

constexpr std::size_t longest_short_call = 1 << 14;
constexpr std::size_t shortest_long_call = 1 << 20;
// A peer's users would give a shorter call one thread.
constexpr std::size_t shortest_threaded_call = 1 << 17;
constexpr double default_planning_seconds = 1;

std::string band_of(std::size_t samples) {
    if (samples <= longest_short_call) {
        return "short calls";
    }
    return samples < shortest_long_call ? "medium calls" : "long calls";
}

// The rows of one call length.
class CallRows {
public:
    CallRows(const Arena& arena, std::size_t samples) : arena_(arena) {
        arena_.samples = samples;
        arena_.threads = samples < shortest_threaded_call ? 1 : std::max(1U, std::thread::hardware_concurrency());
        arena_.planning_seconds = arena.planning_seconds.value_or(default_planning_seconds);
    }

    // `prefix` starts the rows' names, and `kind` describes the transforms.
    void transforms(SampleType input, const std::string& prefix, const std::string& kind) const {
        const std::string group = band_of(arena_.samples) + (kind.empty() ? "" : ", " + kind);
        const std::string suffix = kind.empty() ? "" : " (" + kind + ")";
        if (is_wanted(prefix + "fft")) {
            host_fft_row(arena_for(group, "one FFT" + suffix), input, arena_.samples);
        }
        for (const std::size_t points : {64U, 1000U, 1024U, 4096U}) {
            if (points < arena_.samples && is_wanted(fmt::format("{}batch-{}", prefix, points))) {
                host_fft_row(arena_for(group, fmt::format("{}-point FFTs{}", points, suffix)), input, points);
            }
        }
    }

    void filters() const {
        for (const std::size_t taps : {16U, 33U, 48U, 257U, 1025U, 4097U}) {
            const bool belongs = taps == 33 || taps == 257 || arena_.samples >= shortest_long_call;
            if (belongs && is_wanted(fmt::format("fir-{}", taps))) {
                host_fir_row(arena_for(band_of(arena_.samples), fmt::format("FIR of {} real taps", taps)), taps);
            }
        }
    }

private:
    // "fir" selects "fir-33" and "fir-257".
    [[nodiscard]] bool is_wanted(const std::string& row) const {
        return arena_.rows.empty() || std::ranges::any_of(arena_.rows, [&row](const std::string& name) {
                   return row == name || row.starts_with(name + "-");
               });
    }

    // Returns an arena that gives its contest the names of this row.
    [[nodiscard]] Arena arena_for(const std::string& group, const std::string& series) const {
        Arena named = arena_;
        named.hold = [this, group, series](Contest contest) {
            contest.group = group;
            contest.label = fmt::format("{}, {} samples a call", series, contest.samples);
            contest.series = series;
            arena_.hold(std::move(contest));
        };
        return named;
    }

    Arena arena_;
};

void complex_rows(const Arena& arena, std::size_t samples) {
    const CallRows rows(arena, samples);
    rows.transforms(SampleType::cf32, "", "");
    rows.filters();
}

void other_rows(const Arena& arena, std::size_t samples) {
    const CallRows rows(arena, samples);
    rows.transforms(SampleType::cf64, "cf64-", "cf64");
    rows.transforms(SampleType::f32, "f32-", "real f32");
    rows.transforms(SampleType::f64, "f64-", "real f64");
}

}  // namespace

std::vector<Suite> call_suites() {
    const std::vector<std::size_t> lengths{1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 22};
    return {{"calls", lengths, complex_rows}, {"calls-other", lengths, other_rows}};
}

}  // namespace compare
