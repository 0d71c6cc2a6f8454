// The steps of a chain, as data, and their fusion.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "clsignal/pipeline.hpp"
#include "pipeline/elementwise.hpp"
#include "stream/taps.hpp"

namespace clsignal::pipeline {

struct FilterStep {
    stream::Taps taps;
    FirOptions options;
};

struct ResampleStep {
    std::optional<stream::Taps> taps;
    ResamplerOptions options;
};

struct DownConvertStep {
    stream::Taps taps;
    DownConverterOptions options;
    /// One phase increment for each frequency. These replace the frequencies in `options`.
    std::vector<stream::PhaseStep> phase_steps;
    /// The shift of a step that has been fused in front. Retuning replaces this shift, if there is one.
    std::optional<stream::PhaseStep> shift{};
};

struct ChannelizeStep {
    stream::Taps taps;
    ChannelizerOptions options;
    Detect detect = Detect::none;
};

/// A stream that the user has made. A stream has state, so only one pipeline can own it.
struct StreamStep {
    std::shared_ptr<stream::Operator> op;
    std::shared_ptr<std::atomic<bool>> taken = std::make_shared<std::atomic<bool>>(false);
};

using ChainStep = std::variant<ElementSteps, FilterStep, ResampleStep, DownConvertStep, ChannelizeStep, StftOptions,
                               WelchOptions, StreamStep>;

/// A chain is a linked list from its last step backwards, so that chains can share their first steps.
struct Link {
    std::shared_ptr<const Link> before;
    ChainStep step;
};

/// Returns an equivalent chain in which neighbouring steps are fused wherever possible.
std::vector<ChainStep> fused(const std::vector<ChainStep>& steps);

}  // namespace clsignal::pipeline
