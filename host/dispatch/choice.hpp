// Strategies, and the choice among their candidates. Nothing here knows an operator.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/context.hpp"
#include "runtime/engine.hpp"

namespace clsignal::dispatch {

using Parameters = std::map<std::string, std::size_t>;

struct Candidate {
    Parameters parameters{};
    double cost = 0;  ///< The estimated time of the usual call, comparable within one family.
};

/// Both functions are pure, so plans for any device can be made and tested from its facts.
template <class Problem, class Recipe>
struct Strategy {
    std::string_view name;  ///< Stable: records will refer to it.
    std::string_view method;
    KernelFamily family;
    std::vector<Candidate> (*candidates)(const Problem&, const runtime::DeviceFacts&);
    Recipe (*recipe)(const Problem&, const Parameters&, const runtime::DeviceFacts&);
};

/// What the caller forces. Each field that is set narrows the candidates.
struct Constraints {
    std::string method{};
    KernelFamily family = KernelFamily::automatic;
    std::string strategy{};
    Parameters parameters{};
};

/// A candidate of one strategy.
struct Offer {
    std::size_t strategy = 0;  ///< Its index in the operator's table.
    std::string_view name{};
    std::string_view method{};
    KernelFamily family = KernelFamily::automatic;
    Candidate candidate{};
};

/// The offers that the constraints allow: the family that suits the device first and clFFT last, and the cheapest
/// first in each.
std::vector<Offer> rank(std::vector<Offer> offers, const runtime::DeviceFacts& facts, const Constraints& constraints);

template <class Table, class Problem>
std::vector<Offer> offers_for(const Table& strategies, const Problem& problem, const runtime::DeviceFacts& facts,
                              const Constraints& constraints) {
    std::vector<Offer> offers;
    for (std::size_t i = 0; i < strategies.size(); ++i) {
        for (Candidate& candidate : strategies[i].candidates(problem, facts)) {
            offers.push_back({i, strategies[i].name, strategies[i].method, strategies[i].family, std::move(candidate)});
        }
    }
    return rank(std::move(offers), facts, constraints);
}

/// `constraints` with the context's forced family, unless they name one themselves.
Constraints with_settings(Constraints constraints, const runtime::Settings& settings);

/// Calls `prepare` on each offer until one does not throw, and returns what was chosen and why. `problem` is for
/// that text and for errors. An offer that was passed over shows in the text as a "fallback".
std::string choose(const runtime::Engine& engine, std::string_view problem, std::span<const Offer> offers,
                   const Constraints& constraints, const std::function<void(const Offer&)>& prepare);

}  // namespace clsignal::dispatch
