// Choosing kernels by measurement, and listing the stored results.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/export.hpp"

namespace clsignal {

class Context;

/// How kernels are chosen when an operator is made.
/// A search times the candidate kernels for one problem, which is an operator with its sizes and types.
/// A tuning record stores the winner on disk, for later programs on the same device.
enum class Tuning {
    automatic,  ///< Acts as `missing` if CLSIGNAL_TUNE is 1, and otherwise as `stored`.
    off,        ///< Ignores all records, and chooses by the cost estimate.
    stored,     ///< Uses a record if one exists, and otherwise the cost estimate. Never searches.
    missing,    ///< Uses a record if one exists. Otherwise searches, and stores the result.
    again,      ///< Searches every problem, and replaces its record.
};

/// A summary of one stored tuning result. The wording of the texts may change.
struct TuningRecord {
    /// The file that holds the record.
    std::string file{};
    /// Why the file is skipped, or could not be written. Empty for a usable record.
    std::string fault{};
    /// The operator, with the sizes and the types that were tuned.
    std::string problem{};
    /// The winning strategy, with its parameters.
    std::string choice{};
    /// The speed-up of the winner over the choice that the cost estimate makes.
    double gain = 1;
    /// True if the record was made under the present driver.
    /// Otherwise the winner must give the known answer again on its first use.
    bool verified = false;
};

/// The state of a running search, as TuningOptions::progress receives it.
struct TuningProgress {
    std::string problem{};                 ///< The operator, with the sizes and the types that are being tuned.
    std::string candidate{};               ///< The strategy and the parameters that are tried next.
    std::size_t tried = 0;                 ///< The number of candidates that have been tried so far.
    double fraction = 0;                   ///< The fraction of the search that is done, from 0 to 1.
    std::optional<TuningRecord> result{};  ///< The search's result. Set only in the last call of a search.
};

/// Whether a context measures its kernels, and for how long.
struct TuningOptions {
    /// When to use stored records, and when to search.
    Tuning mode = Tuning::automatic;
    /// The time budget of each search, above 0. A search finishes the running candidate, so it may take longer.
    double seconds = 20;
    /// Called before each candidate and at the end of a search, on the thread that makes the operator.
    /// An exception from the callback stops the search and reaches the caller. A later search resumes from there.
    std::function<void(const TuningProgress&)> progress{};
};

/// Returns the tuning records for the context's device, including the profiles that are built into the library.
CLSIGNAL_API std::vector<TuningRecord> tuning_records(const Context& context);

}  // namespace clsignal
