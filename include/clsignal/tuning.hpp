// Choosing kernels by measurement, and what has been stored of that.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/export.hpp"

namespace clsignal {

class Context;

/// What happens when an operator is planned.
enum class Tuning {
    automatic,  ///< `missing` if CLSIGNAL_TUNE is 1, else `stored`.
    off,        ///< The choice is by estimate.
    stored,     ///< A record is used if there is one.
    missing,    ///< A problem without a record is searched first, and the result stored.
    again,      ///< Every problem is searched, and its record replaced.
};

/// The texts are for people: their wording may change.
struct TuningRecord {
    std::string file{};
    std::string fault{};  ///< Why the file is skipped, or could not be written.
    std::string problem{};
    std::string choice{};
    double gain = 1;        ///< How many times as fast as the choice by estimate it was.
    bool verified = false;  ///< Under the present driver. If not, it will be on its first use.
};

struct TuningProgress {
    std::string problem{};
    std::string candidate{};  ///< The one that is about to be tried.
    std::size_t tried = 0;
    double fraction = 0;                   ///< Of the search, from 0 to 1.
    std::optional<TuningRecord> result{};  ///< In the last call of a search.
};

struct TuningOptions {
    Tuning mode = Tuning::automatic;
    double seconds = 20;  ///< For each search. The candidate that is under way is finished.
    /// Called on the planning thread. What it throws reaches the caller, and the search can be resumed.
    std::function<void(const TuningProgress&)> progress{};
};

/// What is stored for the context's device, the profiles in the library included.
CLSIGNAL_API std::vector<TuningRecord> tuning_records(const Context& context);

}  // namespace clsignal
