#include "dispatch/tuned.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "clsignal/error.hpp"
#include "common/storage.hpp"
#include "dispatch/search.hpp"

namespace clsignal::dispatch {
namespace {

// A search among fewer candidates says nothing of the others, so it has a record of its own.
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

class Adviser {
public:
    Adviser(runtime::Engine& engine, const Task& task, const Constraints& constraints, std::span<const Offer> offers)
        : engine_(engine),
          task_(task),
          offers_(offers),
          key_(narrowed(task.key, constraints)),
          store_(engine.settings().tuning_dir, engine.facts().device),
          driver_(printable(engine.facts().device.driver)) {}

    [[nodiscard]] std::optional<Advice> from_own_record() const {
        for (const Record& record : records()) {
            const Offer* offer = record.choice.among(offers_);
            if (offer != nullptr && record.key.sizes == key_.sizes &&
                (record.driver == driver_ || verify_again(record, *offer))) {
                return Advice{offer, reason_for(record)};
            }
        }
        return std::nullopt;
    }

    // A neighbour for which the estimate was right is evidence for the estimate, not for those very parameters.
    [[nodiscard]] std::optional<Advice> from_nearest_record() const {
        for (const Record& record : records()) {
            const Offer* offer = record.choice.among(offers_);
            if (record.choice == record.estimate) {
                break;
            }
            if (offer != nullptr && record.driver == driver_) {
                return Advice{offer, fmt::format("as tuned for {} before", printable(record.description))};
            }
        }
        return std::nullopt;
    }

    // Searches on one device take turns, since each would spoil the other's times. One that has waited may find its
    // record made.
    [[nodiscard]] std::optional<Advice> from_search() const {
        const TuningOptions& options = engine_.settings().tuning;
        const FileLock lock(store_.lock_path(), std::chrono::duration<double>(60 + 30 * options.seconds));
        if (lock.timed_out()) {
            engine_.log(fmt::format("not tuning: another search holds {}", store_.lock_path().string()));
            return std::nullopt;
        }
        if (std::optional<Advice> advice = options.mode == Tuning::missing ? from_own_record() : std::nullopt) {
            return advice;
        }
        const Stored result = search(engine_, task_, key_, offers_, store_);
        if (!result.record) {
            return std::nullopt;
        }
        return Advice{result.record->choice.among(offers_),
                      reason_for(*result.record) + (result.fault.empty() ? "" : "; " + result.fault)};
    }

private:
    // The winner among all the candidates is also the winner among any that include it.
    [[nodiscard]] std::vector<Record> records() const {
        std::vector<Record> found = store_.near(key_);
        if (key_.traits != task_.key.traits) {
            std::ranges::move(store_.near(task_.key), std::back_inserter(found));
        }
        return found;
    }

    [[nodiscard]] bool verify_again(Record record, const Offer& offer) const {
        std::string fault = "it gives a wrong result";
        try {
            if (task_.trial(engine_)(offer).is_right()) {
                record.driver = driver_;
                static_cast<void>(store_.save(record));
                return true;
            }
        } catch (const Error& error) {
            fault = error.what();
        }
        engine_.log(fmt::format("under this driver, the record of {} is skipped: {}", to_text(offer), fault));
        return false;
    }

    runtime::Engine& engine_;
    const Task& task_;
    std::span<const Offer> offers_;
    Key key_;
    Store store_;
    std::string driver_;
};

}  // namespace

std::optional<Advice> tuned_choice(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                                   std::span<const Offer> offers) {
    const Tuning mode = constraints.inner ? Tuning::stored : engine.settings().tuning.mode;
    if (engine.settings().tuning.mode == Tuning::off || offers.empty() || !constraints.strategy.empty()) {
        return std::nullopt;
    }
    const Adviser adviser(engine, task, constraints, offers);
    std::optional<Advice> advice = mode == Tuning::again ? std::nullopt : adviser.from_own_record();
    if (!advice && mode != Tuning::stored) {
        advice = adviser.from_search();
    }
    return advice ? advice : adviser.from_nearest_record();
}

}  // namespace clsignal::dispatch
