#include "dispatch/tuning_lookup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "clsignal/error.hpp"
#include "common/storage.hpp"
#include "dispatch/search.hpp"

namespace clsignal::dispatch {
namespace {

// A constrained search says nothing about the excluded candidates, so its record gets a key of its own.
Key narrowed(Key key, const Constraints& constraints) {
    if (!constraints.method.empty()) {
        key.traits["forced_method"] = constraints.method;
    }
    if (constraints.family != KernelFamily::automatic) {
        key.traits["forced_family"] = runtime::name_of(constraints.family);
    }
    for (const auto& [name, value] : constraints.parameters) {
        key.traits["forced_" + name] = std::to_string(value);
    }
    return key;
}

std::string reason_for(const Record& record) {
    if (record.choice == record.estimate) {
        return "the fastest by estimate, which tuning confirmed";
    }
    return record.gain > 1 ? fmt::format("tuned, {:.2f} times as fast as the estimate's choice", record.gain)
                           : "tuned, as the estimate's choice failed";
}

class TuningLookup {
public:
    TuningLookup(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                 std::span<const Candidate> candidates)
        : engine_(engine),
          task_(task),
          constraints_(constraints),
          candidates_(candidates),
          key_(narrowed(task.key, constraints)),
          store_(engine.settings().tuning_dir, engine.facts().device),
          driver_(printable(engine.facts().device.driver)) {}

    [[nodiscard]] std::optional<TunedChoice> from_own_record() const {
        for (const Record& record : records()) {
            if (record.key.sizes != key_.sizes) {
                continue;
            }
            const std::optional<Candidate> candidate = winner_of(record);
            if (candidate && (record.driver == driver_ || verify_again(record, *candidate))) {
                return TunedChoice{*candidate, reason_for(record), printable(record.description), crossover_of(record)};
            }
        }
        return std::nullopt;
    }

    // If a nearby record confirmed the cost model's choice, the cost model decides for this problem too.
    [[nodiscard]] std::optional<TunedChoice> from_nearest_record() const {
        for (const Record& record : records()) {
            const Candidate* candidate = record.choice.among(candidates_);
            if (record.choice == record.estimate) {
                break;
            }
            if (candidate != nullptr && record.driver == driver_) {
                const std::string neighbour = printable(record.description);
                return TunedChoice{*candidate, fmt::format("as tuned for {} before", neighbour), neighbour,
                                   crossover_of(record)};
            }
        }
        return std::nullopt;
    }

    // A file lock serialises the searches on one device, since concurrent searches would distort each other's times.
    // Another search may have written this record during the wait.
    [[nodiscard]] std::optional<TunedChoice> from_search() const {
        const TuningOptions& options = engine_.settings().tuning;
        const FileLock lock(store_.lock_path(), std::chrono::duration<double>(60 + 30 * options.seconds));
        if (lock.timed_out()) {
            engine_.log(fmt::format("not tuning: another search holds {}", store_.lock_path().string()));
            return std::nullopt;
        }
        if (std::optional<TunedChoice> tuned = options.mode == Tuning::missing ? from_own_record() : std::nullopt) {
            return tuned;
        }
        const Stored result = search(engine_, task_, key_, candidates_,
                                     native_candidates_of(task_, engine_.facts(), constraints_), store_);
        if (!result.record) {
            return std::nullopt;
        }
        return TunedChoice{*result.record->choice.among(candidates_),
                           reason_for(*result.record) + (result.fault.empty() ? "" : "; " + result.fault),
                           task_.description, result.record->crossover};
    }

private:
    // Naming the record's strategy asks for that strategy, and so a GPU then has the `lanes` candidates too.
    [[nodiscard]] std::optional<Candidate> winner_of(const Record& record) const {
        if (const Candidate* candidate = record.choice.among(candidates_)) {
            return *candidate;
        }
        Constraints named = constraints_;
        named.strategy = record.choice.strategy;
        const std::vector<Candidate> of_strategy = task_.candidates(engine_.facts(), named);
        if (const Candidate* candidate = record.choice.among(of_strategy)) {
            return *candidate;
        }
        if (record.key.traits == key_.traits) {
            engine_.log(fmt::format("the record of {} is skipped, as {} is no candidate; tune again",
                                    printable(record.description),
                                    printable(to_text(record.choice.strategy, record.choice.parameters))));
        }
        return std::nullopt;
    }

    // Other constraints may leave another native candidate.
    [[nodiscard]] std::optional<std::size_t> crossover_of(const Record& record) const {
        return record.key.traits == key_.traits ? record.crossover : std::nullopt;
    }

    // Includes the records of unconstrained searches.
    // The fastest of all candidates is also the fastest of any subset that contains it.
    [[nodiscard]] std::vector<Record> records() const {
        std::vector<Record> found = store_.near(key_);
        if (key_.traits != task_.key.traits) {
            std::ranges::move(store_.near(task_.key), std::back_inserter(found));
        }
        return found;
    }

    [[nodiscard]] bool verify_again(Record record, const Candidate& candidate) const {
        std::string fault = "it gives a wrong result";
        try {
            if (task_.trial(engine_)(candidate).is_right()) {
                record.driver = driver_;
                static_cast<void>(store_.save(record));
                return true;
            }
        } catch (const Error& error) {
            fault = error.what();
        }
        engine_.log(fmt::format("under this driver, the record of {} is skipped: {}", to_text(candidate), fault));
        return false;
    }

    runtime::Engine& engine_;
    const Task& task_;
    const Constraints& constraints_;
    std::span<const Candidate> candidates_;
    Key key_;
    Store store_;
    std::string driver_;
};

}  // namespace

std::optional<TunedChoice> tuned_choice(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                                        std::span<const Candidate> candidates) {
    const Tuning mode = constraints.may_search ? engine.settings().tuning.mode : Tuning::stored;
    if (engine.settings().tuning.mode == Tuning::off || candidates.empty() || !constraints.strategy.empty()) {
        return std::nullopt;
    }
    const TuningLookup lookup(engine, task, constraints, candidates);
    std::optional<TunedChoice> tuned = mode == Tuning::again ? std::nullopt : lookup.from_own_record();
    if (!tuned && mode != Tuning::stored) {
        tuned = lookup.from_search();
    }
    return tuned ? tuned : lookup.from_nearest_record();
}

}  // namespace clsignal::dispatch
