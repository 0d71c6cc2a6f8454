// A built chain: operators in series, with the steps that can be changed in mid-stream.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "stream/series.hpp"

namespace clsignal::pipeline {

using Retune = std::function<void(std::span<const stream::PhaseStep> steps)>;

struct Controls {
    /// Retunes the first step that has an oscillator. Empty if there is no such step.
    Retune retune{};
    std::vector<std::shared_ptr<stream::NamedStep>> named_steps{};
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
    [[nodiscard]] std::vector<std::shared_ptr<stream::NamedStep>> named_steps() const override {
        return controls_.named_steps;
    }

private:
    Controls controls_;
};

}  // namespace clsignal::pipeline
