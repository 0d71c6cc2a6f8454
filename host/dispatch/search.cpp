// The baseline is the first offer that is right. Others are screened against it one at a time: first each strategy's
// best guess, then those that differ least from the fastest so far. The fastest few meet the baseline in a final.
// Every time is a ratio to the baseline's in the same round, which cancels the machine's own drift.
#include "dispatch/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "common/fail.hpp"
#include "common/storage.hpp"

namespace clsignal::dispatch {
namespace {

constexpr double screening_share = 0.85;  // of the budget
constexpr std::size_t screening_rounds = 5;
constexpr std::size_t finalists = 3;
constexpr std::size_t fewest_final_rounds = 9;
constexpr std::size_t most_final_rounds = 101;
// An offer that is estimated to be this much slower than its family's best is not worth a build.
constexpr double hopeless = 3;
// The gain that must remain after three standard errors are taken off.
constexpr double least_gain = 1.02;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// For normal noise, but from the median absolute deviation, so that a round that was held up does not count.
double standard_error_of_median(std::vector<double> values) {
    const double middle = median(values);
    for (double& value : values) {
        value = std::abs(value - middle);
    }
    return 1.86 * median(values) / std::sqrt(static_cast<double>(values.size()));
}

// The first call leaves the caches as this contestant has them, and short calls are averaged.
double sample(const Contestant& contestant) {
    constexpr double shortest_seconds = 2e-3;
    constexpr double longest_warmed = 0.1;
    const double first = contestant.time();
    double total = 0;
    int calls = 0;
    for (; first < longest_warmed && total < shortest_seconds && calls < 100; ++calls) {
        total += contestant.time();
    }
    return calls > 0 ? total / calls : first;
}

std::size_t differences(const Offer& a, const Offer& b) {
    std::size_t count = a.strategy == b.strategy ? 0 : 2;
    for (const auto& [name, value] : a.candidate.parameters) {
        const auto other = b.candidate.parameters.find(name);
        count += other != b.candidate.parameters.end() && other->second != value ? 1U : 0U;
    }
    return count;
}

class Search {
public:
    Search(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Offer> offers, const Store& store)
        : engine_(engine),
          task_(task),
          key_(key),
          offers_(offers),
          store_(store),
          options_(engine.settings().tuning),
          journal_(store.load_journal(key)) {
        const std::string driver = printable(engine.facts().device.driver);
        if (journal_.driver != driver) {
            journal_ = {driver};
        }
        spent_before_ = journal_.seconds_spent;
    }

    Stored run() {
        Stored result{.fault = "no candidate ran and gave the right answer"};
        if (find_baseline()) {
            list_hopeful();
            for (const Offer* offer = next(); offer != nullptr && fraction() < screening_share; offer = next()) {
                screen(*offer);
            }
            result = store_.save(hold_final());
        }
        store_.remove_journal(key_);
        report({}, summary_of(result, engine_.facts().device));
        return result;
    }

private:
    [[nodiscard]] double spent() const { return spent_before_ + stopwatch_.seconds(); }
    [[nodiscard]] double fraction() const { return std::min(1.0, spent() / options_.seconds); }

    void report(const std::string& candidate, const std::optional<TuningRecord>& result = {}) const {
        if (options_.progress) {
            options_.progress(
                {task_.description, candidate, journal_.attempts.size(), result ? 1 : fraction(), result});
        }
    }

    Attempt* attempt_at(const Offer& offer) {
        const auto found = std::ranges::find(journal_.attempts, Choice::of(offer), &Attempt::choice);
        return found == journal_.attempts.end() ? nullptr : &*found;
    }

    void save_journal() {
        journal_.seconds_spent = spent();
        store_.save_journal(key_, journal_);
    }

    // Builds and verifies the offer and has `measure` time it, with a note on disk in case that kills the process.
    std::optional<Contestant> attempt(const Offer& offer, const std::function<double(const Contestant&)>& measure) {
        report(to_text(offer));
        Attempt* note = attempt_at(offer);
        note = note == nullptr ? &journal_.attempts.emplace_back(Attempt{Choice::of(offer)}) : note;
        note->starts = note->time ? 1 : note->starts + 1;
        note->time.reset();
        save_journal();
        std::optional<Contestant> contestant;
        try {
            trial_ = trial_ ? trial_ : task_.trial(engine_);
            contestant = trial_(offer);
            if (!contestant->is_right()) {
                fail(ErrorCode::device_failure, "its relative error is {:.2g}", contestant->error);
            }
            note->time = measure(*contestant);
            engine_.log(fmt::format("tuning: {} takes {:.2f} of the baseline's time", to_text(offer), *note->time));
        } catch (const Error& error) {
            engine_.log(fmt::format("tuning: dropping {}: {}", to_text(offer), error.what()));
            note->time = 0;
            contestant.reset();
        }
        save_journal();
        return contestant;
    }

    // A process may die of other causes, so the baseline is given up only after it has done so twice.
    bool find_baseline() {
        std::map<std::size_t, std::size_t> failures;
        for (const Offer& offer : offers_) {
            const Attempt* note = attempt_at(offer);
            if (failures[offer.strategy]++ >= 4 || (note != nullptr && !note->time && note->starts >= 2)) {
                continue;
            }
            if (std::optional<Contestant> contestant = attempt(offer, [](const Contestant&) { return 1; })) {
                baseline_ = std::move(*contestant);
                baseline_offer_ = &offer;
                return true;
            }
        }
        return false;
    }

    // On a CPU clFFT is several times slower, and its builds print warnings.
    [[nodiscard]] bool is_lost_cause(const Offer& offer) const {
        return offer.family == KernelFamily::clfft && engine_.facts().suits_lanes();
    }

    void list_hopeful() {
        std::map<KernelFamily, double> cheapest;
        for (const Offer& offer : offers_) {
            const double best = cheapest.emplace(offer.family, offer.candidate.cost).first->second;
            if (attempt_at(offer) != nullptr) {
                is_new(offer);
            } else if (offer.candidate.cost <= hopeless * best && !is_lost_cause(offer)) {
                waiting_.push_back(&offer);
            }
        }
    }

    // Parameters that do not bear on this problem give the same kernels again.
    bool is_new(const Offer& offer) {
        std::string kernels;
        try {
            for (const Stage& stage : task_.stages(offer, engine_.facts())) {
                kernels += fmt::format("{} {}\n{}", offer.name, stage.geometry.max_groups, assemble(stage.program));
            }
        } catch (const Error&) {
            return false;
        }
        return seen_.insert(stable_hash(kernels)).second;
    }

    // Those that were right, the fastest first.
    [[nodiscard]] std::vector<std::pair<double, const Offer*>> standings() const {
        std::vector<std::pair<double, const Offer*>> timed;
        for (const Attempt& note : journal_.attempts) {
            const Offer* offer = note.choice.among(offers_);
            if (offer != nullptr && note.time.value_or(0) > 0) {
                timed.emplace_back(note.time.value_or(0), offer);
            }
        }
        std::ranges::sort(timed);
        return timed;
    }

    const Offer* next() {
        const std::vector<std::pair<double, const Offer*>> timed = standings();
        std::map<std::string_view, double> best_time;
        for (const auto& [time, offer] : timed) {
            best_time.emplace(offer->name, time);
        }
        std::map<std::string_view, std::size_t> attempts;
        for (const Attempt& note : journal_.attempts) {
            ++attempts[note.choice.strategy];
        }
        // A strategy that is far behind, or keeps failing, is left at that.
        std::erase_if(waiting_, [&](const Offer* offer) {
            return best_time.contains(offer->name) ? best_time[offer->name] > hopeless * timed.front().first
                                                   : attempts[offer->name] >= 2;
        });
        const auto priority = [&](const Offer* offer) {
            return std::tuple(attempts[offer->name] > 0, differences(*offer, *timed.front().second));
        };
        while (!waiting_.empty() && fraction() < screening_share) {
            const auto first = std::ranges::min_element(waiting_, {}, priority);
            const Offer* offer = *first;
            waiting_.erase(first);
            if (is_new(*offer)) {
                return offer;
            }
        }
        return nullptr;
    }

    void screen(const Offer& offer) {
        attempt(offer, [this](const Contestant& contestant) {
            std::vector<double> ratios;
            do {
                ratios.push_back(sample(contestant) / sample(baseline_));
            } while (ratios.size() < screening_rounds && std::ranges::min(ratios) < 2);
            return median(ratios);
        });
    }

    Record hold_final() {
        std::vector<const Offer*> offers{baseline_offer_};
        std::vector<Contestant> contestants{baseline_};
        for (const auto& [time, offer] : standings()) {
            if (offer != baseline_offer_ && time < 1 && contestants.size() <= finalists) {
                if (auto contestant = attempt(*offer, [known = time](const Contestant&) { return known; })) {
                    offers.push_back(offer);
                    contestants.push_back(std::move(*contestant));
                }
            }
        }
        const std::vector<std::vector<double>> times = take_turns(contestants);
        Record record{.device = Identity::of(engine_.facts().device),
                      .driver = journal_.driver,
                      .key = key_,
                      .description = task_.description,
                      .choice = Choice::of(*baseline_offer_),
                      .estimate = Choice::of(offers_.front()),
                      .seconds = median(times[0])};
        for (std::size_t i = 1; i < times.size(); ++i) {
            std::vector<double> gains(times[i].size());
            std::ranges::transform(times[0], times[i], gains.begin(), std::divides());
            if (median(gains) - 3 * standard_error_of_median(gains) > least_gain && median(gains) > record.gain) {
                record.choice = Choice::of(*offers[i]);
                record.seconds = median(times[i]);
                record.gain = median(gains);
            }
        }
        return record;
    }

    // Each round starts with another contestant.
    [[nodiscard]] std::vector<std::vector<double>> take_turns(const std::vector<Contestant>& contestants) const {
        std::vector<std::vector<double>> times(contestants.size());
        const Stopwatch stopwatch;
        const double allowed = contestants.size() > 1 ? (1 - screening_share) * options_.seconds : 0;
        for (std::size_t round = 0;
             round < fewest_final_rounds || (round < most_final_rounds && stopwatch.seconds() < allowed); ++round) {
            for (std::size_t turn = round; turn < round + contestants.size(); ++turn) {
                times[turn % contestants.size()].push_back(sample(contestants[turn % contestants.size()]));
            }
        }
        return times;
    }

    runtime::Engine& engine_;
    const Task& task_;
    const Key& key_;
    std::span<const Offer> offers_;
    const Store& store_;
    const TuningOptions& options_;
    Journal journal_;
    Stopwatch stopwatch_;
    double spent_before_ = 0;
    Trial trial_;
    Contestant baseline_;
    const Offer* baseline_offer_ = nullptr;
    std::vector<const Offer*> waiting_;
    std::set<std::string> seen_;
};

}  // namespace

Stored search(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Offer> offers,
              const Store& store) {
    return Search(engine, task, key, offers, store).run();
}

}  // namespace clsignal::dispatch
