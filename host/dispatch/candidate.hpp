// Strategies, their candidates, and the order in which those are tried. Nothing here knows an operator.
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
    double cost = 0;  ///< The estimated time of the usual call, comparable within one family.
    // A strategy gives the fields above. candidates_for() copies the fields below from the strategy.
    std::size_t strategy = 0;  ///< The strategy's index in the operator's table.
    std::string_view name{};
    std::string_view method{};
    KernelFamily family = KernelFamily::automatic;
};

/// For candidates that no estimate tells apart, and that are listed with the likeliest first.
inline double cost_by_order(std::size_t place) { return 1 + static_cast<double>(place) * 1e-4; }

/// Both functions are pure, so plans for any device can be made and tested from its facts.
template <class Problem, class Recipe>
struct Strategy {
    std::string_view name;  ///< Stable, as are the names of its parameters: records refer to them.
    std::string_view method;
    KernelFamily family;
    std::vector<Candidate> (*candidates)(const Problem&, const runtime::DeviceFacts&);
    Recipe (*recipe)(const Problem&, const Parameters&, const runtime::DeviceFacts&);
};

/// What the caller forces. Each field that is set narrows the candidates.
struct Constraints {
    std::string method{};
    KernelFamily family = KernelFamily::automatic;
    std::string strategy{};  ///< For trials and tests. With it, nothing is tuned and no record is read.
    Parameters parameters{};
    /// False for a part of another operator, and for a change in mid-stream. Those only follow records.
    bool may_search = true;
};

/// The candidates that the constraints allow: the family that suits the device first and clFFT last, and the cheapest
/// first in each.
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

/// `constraints` with the context's forced family, unless they name one themselves.
Constraints with_settings(Constraints constraints, const runtime::Settings& settings);

/// Such as "direct/lanes (depth=4, sums=10)".
std::string to_text(std::string_view strategy, const Parameters& parameters);
inline std::string to_text(const Candidate& candidate) { return to_text(candidate.name, candidate.parameters); }
/// Such as " (forced: direct)"; empty if nothing is.
std::string to_text(const Constraints& constraints);

}  // namespace clsignal::dispatch
