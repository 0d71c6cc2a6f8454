// Tuning records and the notes of unfinished searches, and their JSON. docs/tuning.md describes the format.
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

struct Identity {
    std::string platform{};
    std::string name{};
    std::size_t compute_units = 0;

    static Identity of(const Device& device);
    bool operator==(const Identity&) const = default;
};

/// Printable ASCII only, so that it comes back from JSON as it went in.
std::string printable(std::string_view text);

struct Choice {
    std::string strategy{};
    Parameters parameters{};

    static Choice of(const Candidate& candidate) { return {std::string(candidate.name), candidate.parameters}; }
    /// The first candidate with these parameters. It may have others that a later release has added.
    [[nodiscard]] const Candidate* among(std::span<const Candidate> candidates) const;
    bool operator==(const Choice&) const = default;
};

struct Record {
    Identity device{};
    std::string driver{};
    Key key{};
    std::string description{};
    Choice choice{};
    Choice estimate{};   ///< What would run without the record.
    double seconds = 0;  ///< Of the choice's usual call.
    double gain = 1;
};

std::string to_json(const Record& record);
/// Throws an Error that says what is wrong with the text.
Record parse_record(std::string_view text);

struct Attempt {
    Choice choice{};
    std::size_t starts = 0;
    /// Its time over the baseline's, or 0 if it failed or was wrong. Unset if the process died during the attempt.
    std::optional<double> time{};
};

struct Checkpoint {
    std::string driver{};
    double seconds_spent = 0;
    std::vector<Attempt> attempts{};
};

std::string to_json(const Checkpoint& checkpoint);
/// Empty if the text is damaged.
Checkpoint parse_checkpoint(std::string_view text);

}  // namespace clsignal::dispatch
