// Tuning records, the checkpoints of unfinished searches, and their JSON. docs/tuning.md describes the format.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

inline constexpr std::size_t record_format = 1;

/// The device that a record belongs to.
struct Identity {
    std::string platform{};
    std::string name{};
    std::size_t compute_units = 0;

    static Identity of(const Device& device);
    bool operator==(const Identity&) const = default;
};

/// Replaces everything but printable ASCII with '?', so that the text survives being written to JSON and read back.
std::string printable(std::string_view text);

struct Choice {
    std::string strategy{};
    Parameters parameters{};

    static Choice of(const Candidate& candidate) { return {std::string(candidate.name), candidate.parameters}; }
    /// Returns the first candidate with this strategy and these parameters, or null.
    /// The candidate may have further parameters, which a later release has added.
    [[nodiscard]] const Candidate* among(std::span<const Candidate> candidates) const;
    bool operator==(const Choice&) const = default;
};

struct Record {
    Identity device{};
    std::string driver{};
    Key key{};
    std::string description{};
    Choice choice{};
    Choice estimate{};   ///< The candidate that the cost model ranks first.
    double seconds = 0;  ///< The time of a typical call with `choice`.
    double gain = 1;     ///< The speed-up of `choice` over the search's baseline.
    /// The longest host call that is quicker on the native path. A record need not have one.
    std::optional<std::size_t> crossover{};
};

std::string to_json(const Record& record);
/// Throws an Error that says what is wrong with the text.
Record parse_record(std::string_view text);

struct Attempt {
    Choice choice{};
    std::size_t starts = 0;
    /// The candidate's time divided by the baseline's, or 0 if the candidate failed or gave a wrong result.
    /// Unset if the process died during the attempt.
    std::optional<double> time{};
};

struct Checkpoint {
    std::string driver{};
    double seconds_spent = 0;
    std::vector<Attempt> attempts{};
};

std::string to_json(const Checkpoint& checkpoint);
/// Returns an empty checkpoint if the text is damaged.
Checkpoint parse_checkpoint(std::string_view text);

}  // namespace clsignal::dispatch
