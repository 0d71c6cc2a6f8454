// A built chain: operators in series, with the steps that can be changed in mid-stream.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "stream/series.hpp"

namespace clsignal::pipeline {

struct Controls {
    /// Retunes the first step that has an oscillator. Empty if there is no such step.
    std::function<void(std::span<const stream::PhaseStep> steps)> retune{};
    std::vector<stream::NamedStep> named_steps{};
};

class BuiltChain final : public stream::Series {
public:
    BuiltChain(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> members, Controls controls)
        : Series(engine, shape, std::move(members)), controls_(std::move(controls)) {}

    [[nodiscard]] bool can_retune() const override { return controls_.retune != nullptr; }
    void retune(std::span<const stream::PhaseStep> steps) override {
        if (!can_retune()) {
            refuse("this pipeline has no step that shifts or down-converts");
        }
        controls_.retune(steps);
    }
    [[nodiscard]] std::vector<stream::NamedStep> named_steps() const override { return controls_.named_steps; }

private:
    Controls controls_;
};

}  // namespace clsignal::pipeline
