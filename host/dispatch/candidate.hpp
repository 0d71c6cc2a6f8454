// Strategies, their candidates, and the order in which candidates are tried. This file is independent of the operators.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/context.hpp"
#include "runtime/facts.hpp"
#include "runtime/settings.hpp"

namespace clsignal::dispatch {

using Parameters = std::map<std::string, std::size_t>;

/// One strategy with one set of parameters.
struct Candidate {
    Parameters parameters{};
    /// The estimated time of a typical call. Only comparable within one kernel family.
    /// A native candidate gives the cycles for each CallUnit of a short call.
    double cost = 0;
    // A strategy gives the fields above. candidates_for() copies the fields below from the strategy.
    std::size_t strategy = 0;  ///< The strategy's index in the operator's table.
    std::string_view name{};
    std::string_view method{};
    KernelFamily family = KernelFamily::automatic;
};

/// A cost that only preserves the order of a list, for candidates that have no cost model. The best guess comes first.
inline double cost_by_order(std::size_t place) { return 1 + static_cast<double>(place) * 1e-4; }

/// One implementation of an operator.
/// `candidates` lists its parameter sets, and `recipe` describes the kernels for one parameter set.
/// Both functions are pure, so a plan for any device can be made and tested from its DeviceFacts alone.
/// A native strategy has no kernels, and so no recipe.
template <class Problem, class Recipe>
struct Strategy {
    std::string_view name;  ///< Tuning records hold this name and the parameters' names, so none of them may change.
    std::string_view method;
    KernelFamily family;
    std::vector<Candidate> (*candidates)(const Problem&, const runtime::DeviceFacts&);
    Recipe (*recipe)(const Problem&, const Parameters&, const runtime::DeviceFacts&) = nullptr;
};

/// The choices that the caller forces. Each field that is set narrows the list of candidates.
struct Constraints {
    std::string method{};
    std::string other_method{};  ///< Allowed besides `method`. It is no part of a tuning record's key.
    KernelFamily family = KernelFamily::automatic;
    std::string strategy{};  ///< For trials and tests. If set, no search runs and no tuning record is read.
    Parameters parameters{};
    /// Whether a tuning search may start. Stored records apply either way.
    /// False for a part of another operator, and for planning again in mid-stream.
    bool may_search = true;
};

/// Returns the candidates that the constraints allow, in the order in which to try them.
/// The family that suits the device comes first, and clFFT last. Within a family, the lowest cost comes first.
/// Native candidates are listed only if their family is forced. A GPU gets `lanes` candidates only if they are forced.
std::vector<Candidate> rank(std::vector<Candidate> candidates, const runtime::DeviceFacts& facts,
                            const Constraints& constraints);

template <class Table, class Problem>
std::vector<Candidate> candidates_for(const Table& strategies, const Problem& problem,
                                      const runtime::DeviceFacts& facts, const Constraints& constraints) {
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < strategies.size(); ++i) {
        for (Candidate& candidate : strategies[i].candidates(problem, facts)) {
            const auto& strategy = strategies[i];
            candidates.push_back(
                {std::move(candidate.parameters), candidate.cost, i, strategy.name, strategy.method, strategy.family});
        }
    }
    return rank(std::move(candidates), facts, constraints);
}

/// Returns `constraints` with the context's forced kernel family, unless they already name a family.
Constraints with_settings(Constraints constraints, const runtime::Settings& settings);

/// Such as "direct/lanes (depth=4, sums=10)".
std::string to_text(std::string_view strategy, const Parameters& parameters);
inline std::string to_text(const Candidate& candidate) { return to_text(candidate.name, candidate.parameters); }
/// Such as " (forced: direct)". Empty if nothing is forced.
std::string to_text(const Constraints& constraints);

}  // namespace clsignal::dispatch
