// The tuning search. The baseline is the first candidate that gives the right output.
// The other candidates are screened against the baseline one at a time.
// Each strategy's best guess comes first, and then the candidates that differ least from the fastest so far.
// The fastest few, the finalists, are then timed against the baseline over more rounds.
// Each time is divided by the baseline's time in the same round, which cancels drift in the machine's speed.
#include "dispatch/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "common/fail.hpp"
#include "common/storage.hpp"
#include "dispatch/group_limits.hpp"
#include "dispatch/paths.hpp"

namespace clsignal::dispatch {
namespace {

constexpr double screening_share = 0.85;  // of the time budget
constexpr std::size_t screening_rounds = 5;
constexpr std::size_t finalists = 3;
constexpr std::size_t fewest_final_rounds = 9;
constexpr std::size_t most_final_rounds = 101;
// Candidates are skipped if they are this many times slower than the best, by estimate or by their strategy's timing.
constexpr double cutoff_ratio = 3;
// A finalist wins only if its speed-up, less three standard errors, exceeds this.
constexpr double least_gain = 1.02;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// Assumes Gaussian noise. The median absolute deviation gives the spread, so that a delayed round has no effect.
double standard_error_of_median(std::vector<double> values) {
    const double middle = median(values);
    for (double& value : values) {
        value = std::abs(value - middle);
    }
    return 1.86 * median(values) / std::sqrt(static_cast<double>(values.size()));
}

// Returns the time of one call. The first call warms the caches, and only counts if it is long.
// Short calls are averaged.
double sample(const TimedCandidate& timed_candidate) {
    constexpr double shortest_seconds = 2e-3;
    constexpr double longest_warmed = 0.1;
    const double first = timed_candidate.time();
    double total = 0;
    int calls = 0;
    for (; first < longest_warmed && total < shortest_seconds && calls < 100; ++calls) {
        total += timed_candidate.time();
    }
    return calls > 0 ? total / calls : first;
}

std::size_t differences(const Candidate& a, const Candidate& b) {
    std::size_t count = a.strategy == b.strategy ? 0 : 2;
    for (const auto& [name, value] : a.parameters) {
        const auto other = b.parameters.find(name);
        count += other != b.parameters.end() && other->second != value ? 1U : 0U;
    }
    return count;
}

class TuningSearch {
public:
    TuningSearch(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Candidate> candidates,
                 const Store& store)
        : engine_(engine),
          task_(task),
          key_(key),
          candidates_(candidates),
          store_(store),
          options_(engine.settings().tuning),
          checkpoint_(store.load_checkpoint(key)),
          group_limits_(task, engine.facts()) {
        const std::string driver = printable(engine.facts().device.driver);
        if (checkpoint_.driver != driver) {
            checkpoint_ = {driver};
        }
        spent_before_ = checkpoint_.seconds_spent;
    }

    Stored find_fastest(std::span<const Candidate> native_candidates) {
        Stored result{.fault = "no candidate ran and gave the right answer"};
        if (find_baseline()) {
            list_promising();
            for (const Candidate* candidate = next(); candidate != nullptr && fraction() < screening_share;
                 candidate = next()) {
                screen(*candidate);
            }
            result = store_.save(with_crossover(time_finalists(), native_candidates));
        }
        store_.remove_checkpoint(key_);
        report({}, summary_of(result, engine_.facts().device));
        return result;
    }

private:
    [[nodiscard]] double spent() const { return spent_before_ + stopwatch_.seconds(); }
    [[nodiscard]] double fraction() const { return std::min(1.0, spent() / options_.seconds); }

    void report(const std::string& candidate, const std::optional<TuningRecord>& result = {}) const {
        if (options_.progress) {
            options_.progress(
                {task_.description, candidate, checkpoint_.attempts.size(), result ? 1 : fraction(), result});
        }
    }

    Attempt* attempt_at(const Candidate& candidate) {
        const auto found = std::ranges::find(checkpoint_.attempts, Choice::of(candidate), &Attempt::choice);
        return found == checkpoint_.attempts.end() ? nullptr : &*found;
    }

    void save_checkpoint() {
        checkpoint_.seconds_spent = spent();
        store_.save_checkpoint(key_, checkpoint_);
    }

    // Builds and verifies the candidate, and has `measure` time it.
    // The checkpoint is saved first, in case the candidate crashes the process.
    std::optional<TimedCandidate> attempt(const Candidate& candidate,
                                          const std::function<double(const TimedCandidate&)>& measure) {
        report(to_text(candidate));
        Attempt* entry = attempt_at(candidate);
        entry = entry == nullptr ? &checkpoint_.attempts.emplace_back(Attempt{Choice::of(candidate)}) : entry;
        entry->starts = entry->time ? 1 : entry->starts + 1;
        entry->time.reset();
        save_checkpoint();
        std::optional<TimedCandidate> timed_candidate;
        try {
            trial_ = trial_ ? trial_ : task_.trial(engine_);
            timed_candidate = trial_(candidate);
            if (!timed_candidate->is_right()) {
                fail(ErrorCode::device_failure, "its relative error is {:.2g}", timed_candidate->error);
            }
            entry->time = measure(*timed_candidate);
            engine_.log(
                fmt::format("tuning: {} takes {:.2f} of the baseline's time", to_text(candidate), *entry->time));
        } catch (const Error& error) {
            engine_.log(fmt::format("tuning: dropping {}: {}", to_text(candidate), error.what()));
            entry->time = 0;
            timed_candidate.reset();
            group_limits_.learn(candidate, error);
            // A size that the device refuses says nothing about the strategy's other sizes, and so is not counted.
            if (error.code() == ErrorCode::unsupported) {
                std::erase_if(checkpoint_.attempts,
                              [&](const Attempt& other) { return other.choice == Choice::of(candidate); });
            }
        }
        save_checkpoint();
        return timed_candidate;
    }

    // A process may die of other causes, so a baseline is skipped only after two attempts on it have crashed.
    bool find_baseline() {
        std::map<std::size_t, std::size_t> failures;
        for (const Candidate& candidate : candidates_) {
            const Attempt* entry = attempt_at(candidate);
            const bool crashes = entry != nullptr && !entry->time && entry->starts >= 2;
            if (failures[candidate.strategy] >= 4 || !is_worth_building(candidate) || crashes) {
                continue;
            }
            if (std::optional<TimedCandidate> timed_candidate =
                    attempt(candidate, [](const TimedCandidate&) { return 1; })) {
                baseline_ = std::move(*timed_candidate);
                baseline_candidate_ = &candidate;
                return true;
            }
            failures[candidate.strategy] += attempt_at(candidate) == nullptr ? 0U : 1U;
        }
        return false;
    }

    // On a CPU clFFT is several times slower, and its builds print warnings.
    [[nodiscard]] bool is_never_fastest(const Candidate& candidate) const {
        return candidate.family == KernelFamily::clfft && engine_.facts().suits_lanes();
    }

    void list_promising() {
        std::map<KernelFamily, double> cheapest;
        for (const Candidate& candidate : candidates_) {
            const double best = cheapest.emplace(candidate.family, candidate.cost).first->second;
            if (attempt_at(candidate) != nullptr) {
                is_worth_building(candidate);
            } else if (candidate.cost <= cutoff_ratio * best && !is_never_fastest(candidate)) {
                waiting_.push_back(&candidate);
            }
        }
    }

    // Whether the candidate's kernels may fit the device, and differ from all those seen so far.
    // Some parameters have no effect on some problems. The call notes the kernels as seen.
    bool is_worth_building(const Candidate& candidate) {
        std::string kernels;
        try {
            if (group_limits_.rule_out(candidate)) {
                return false;
            }
            for (const Stage& stage : task_.stages(candidate, engine_.facts())) {
                kernels += fmt::format("{} {} {}\n{}", candidate.name, stage.geometry.group_size,
                                       stage.geometry.max_groups, assemble(stage.program));
            }
        } catch (const Error&) {
            return false;
        }
        return kernels.empty() || seen_.insert(stable_hash(kernels)).second;
    }

    // The candidates that gave the right output, with their relative times, fastest first.
    [[nodiscard]] std::vector<std::pair<double, const Candidate*>> ranking() const {
        std::vector<std::pair<double, const Candidate*>> timed;
        for (const Attempt& entry : checkpoint_.attempts) {
            const Candidate* candidate = entry.choice.among(candidates_);
            if (candidate != nullptr && entry.time.value_or(0) > 0) {
                timed.emplace_back(entry.time.value_or(0), candidate);
            }
        }
        std::ranges::sort(timed);
        return timed;
    }

    const Candidate* next() {
        const std::vector<std::pair<double, const Candidate*>> timed = ranking();
        std::map<std::string_view, double> best_time;
        for (const auto& [time, candidate] : timed) {
            best_time.emplace(candidate->name, time);
        }
        std::map<std::string_view, std::size_t> attempts;
        for (const Attempt& entry : checkpoint_.attempts) {
            ++attempts[entry.choice.strategy];
        }
        // Drops the remaining candidates of a strategy that is far slower than the best, or that keeps failing.
        std::erase_if(waiting_, [&](const Candidate* candidate) {
            return best_time.contains(candidate->name) ? best_time[candidate->name] > cutoff_ratio * timed.front().first
                                                       : attempts[candidate->name] >= 2;
        });
        const auto priority = [&](const Candidate* candidate) {
            return std::tuple(attempts[candidate->name] > 0, differences(*candidate, *timed.front().second));
        };
        while (!waiting_.empty() && fraction() < screening_share) {
            const auto first = std::ranges::min_element(waiting_, {}, priority);
            const Candidate* candidate = *first;
            waiting_.erase(first);
            if (is_worth_building(*candidate)) {
                return candidate;
            }
        }
        return nullptr;
    }

    void screen(const Candidate& candidate) {
        attempt(candidate, [this](const TimedCandidate& timed_candidate) {
            std::vector<double> ratios;
            do {
                ratios.push_back(sample(timed_candidate) / sample(baseline_));
            } while (ratios.size() < screening_rounds && std::ranges::min(ratios) < 2);
            return median(ratios);
        });
    }

    Record time_finalists() {
        std::vector<const Candidate*> candidates{baseline_candidate_};
        std::vector<TimedCandidate> timed_candidates{baseline_};
        for (const auto& [time, candidate] : ranking()) {
            if (candidate != baseline_candidate_ && time < 1 && timed_candidates.size() <= finalists) {
                if (auto timed_candidate =
                        attempt(*candidate, [known = time](const TimedCandidate&) { return known; })) {
                    candidates.push_back(candidate);
                    timed_candidates.push_back(std::move(*timed_candidate));
                }
            }
        }
        const std::vector<std::vector<double>> times = time_interleaved(timed_candidates);
        Record record{.device = Identity::of(engine_.facts().device),
                      .driver = checkpoint_.driver,
                      .key = key_,
                      .description = task_.description,
                      .choice = Choice::of(*baseline_candidate_),
                      .estimate = Choice::of(candidates_.front()),
                      .seconds = median(times[0])};
        winner_ = baseline_;
        for (std::size_t i = 1; i < times.size(); ++i) {
            std::vector<double> gains(times[i].size());
            std::ranges::transform(times[0], times[i], gains.begin(), std::divides());
            if (median(gains) - 3 * standard_error_of_median(gains) > least_gain && median(gains) > record.gain) {
                record.choice = Choice::of(*candidates[i]);
                record.seconds = median(times[i]);
                record.gain = median(gains);
                winner_ = timed_candidates[i];
            }
        }
        return record;
    }

    // If a host call fails, the record has no crossover, and the estimate applies.
    [[nodiscard]] Record with_crossover(Record record, std::span<const Candidate> native_candidates) const {
        try {
            if (!native_candidates.empty()) {
                const TimedCandidate native = trial_(native_candidates.front());
                record.crossover = native.is_right() ? measured_crossover(winner_, native, task_.unit) : 0;
            }
        } catch (const Error& error) {
            engine_.log(fmt::format("tuning: no crossover: {}", error.what()));
        }
        return record;
    }

    // Times every candidate once in each round. Each round starts with a different candidate.
    [[nodiscard]] std::vector<std::vector<double>> time_interleaved(
        const std::vector<TimedCandidate>& timed_candidates) const {
        std::vector<std::vector<double>> times(timed_candidates.size());
        const Stopwatch stopwatch;
        const double allowed = timed_candidates.size() > 1 ? (1 - screening_share) * options_.seconds : 0;
        for (std::size_t round = 0;
             round < fewest_final_rounds || (round < most_final_rounds && stopwatch.seconds() < allowed); ++round) {
            for (std::size_t index = round; index < round + timed_candidates.size(); ++index) {
                times[index % timed_candidates.size()].push_back(
                    sample(timed_candidates[index % timed_candidates.size()]));
            }
        }
        return times;
    }

    runtime::Engine& engine_;
    const Task& task_;
    const Key& key_;
    std::span<const Candidate> candidates_;
    const Store& store_;
    const TuningOptions& options_;
    Checkpoint checkpoint_;
    GroupLimits group_limits_;
    Stopwatch stopwatch_;
    double spent_before_ = 0;
    Trial trial_;
    TimedCandidate baseline_;
    TimedCandidate winner_;
    const Candidate* baseline_candidate_ = nullptr;
    std::vector<const Candidate*> waiting_;
    std::set<std::string> seen_;
};

}  // namespace

Stored search(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Candidate> candidates,
              std::span<const Candidate> native_candidates, const Store& store) {
    return TuningSearch(engine, task, key, candidates, store).find_fastest(native_candidates);
}

}  // namespace clsignal::dispatch
