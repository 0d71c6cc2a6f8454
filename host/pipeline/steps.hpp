// The steps of a chain, as data, and their fusion.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "clsignal/pipeline.hpp"
#include "fir/taps.hpp"
#include "pipeline/elementwise.hpp"

namespace clsignal::pipeline {

struct FilterStep {
    fir::Bank bank;
    FirOptions options;
};

struct ResampleStep {
    std::optional<std::vector<double>> taps;
    ResamplerOptions options;
};

struct DownConvertStep {
    std::vector<double> taps;
    DownConverterOptions options;
    std::optional<double> shift{};  ///< Of a step that has been fused in front.
};

struct ChannelizeStep {
    std::vector<double> taps;
    ChannelizerOptions options;
    Detect detect = Detect::none;
};

using Step =
    std::variant<ElementSteps, FilterStep, ResampleStep, DownConvertStep, ChannelizeStep, StftOptions, WelchOptions>;

/// Chains share their beginnings.
struct Link {
    std::shared_ptr<const Link> before;
    Step step;
};

/// The same chain in as few kernels as its neighbours allow.
std::vector<Step> fused(const std::vector<Step>& steps);

}  // namespace clsignal::pipeline
