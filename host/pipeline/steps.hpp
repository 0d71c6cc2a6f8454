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
    /// One for each frequency. They stand for the frequencies in the options.
    std::vector<stream::PhaseStep> phase_steps;
    /// The shift of a step that has been fused in front. Retuning replaces this shift, if there is one.
    std::optional<stream::PhaseStep> shift{};
};

struct ChannelizeStep {
    stream::Taps taps;
    ChannelizerOptions options;
    Detect detect = Detect::none;
};

/// A stream that the user has made. It has state, so only one pipeline can take it.
struct StreamStep {
    std::shared_ptr<stream::Operator> op;
    std::shared_ptr<std::atomic<bool>> taken = std::make_shared<std::atomic<bool>>(false);
};

using ChainStep = std::variant<ElementSteps, FilterStep, ResampleStep, DownConvertStep, ChannelizeStep, StftOptions,
                               WelchOptions, StreamStep>;

/// Chains share their beginnings.
struct Link {
    std::shared_ptr<const Link> before;
    ChainStep step;
};

/// The same chain in as few kernels as neighbouring steps allow.
std::vector<ChainStep> fused(const std::vector<ChainStep>& steps);

}  // namespace clsignal::pipeline
