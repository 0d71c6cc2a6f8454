// The steps of a chain, as data, and their fusion.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clsignal/any/chain.hpp"
#include "pipeline/elementwise.hpp"
#include "pipeline/frame_map.hpp"
#include "stream/taps.hpp"

namespace clsignal::pipeline {

/// The option that counts an operator's input channels, which the chain supplies.
template <class Options>
std::size_t& input_channels_of(Options& options) {
    return options.channels;
}
inline std::size_t& input_channels_of(ChannelizerOptions& options) { return options.input_channels; }
inline std::size_t& input_channels_of(MatrixFirOptions& options) { return options.inputs; }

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

struct MatrixStep {
    stream::Taps taps;
    MatrixFirOptions options;
};

struct IstftStep {
    IstftOptions options;
    SampleType output;
};

struct IirStep {
    std::vector<Section> sections;
};

/// FM demodulation, or the user's function of a sample and the sample before.
struct FrameStep {
    FrameFunction function;
};

struct IntegrateStep {
    std::size_t count;
};

struct Link;

/// Branches that leave the chain at this step, and join again.
struct JoinStep {
    std::vector<std::vector<Link>> branches{};
    bool align = true;
    /// Without a map, the branches' channels are merged.
    std::optional<UserMap> map{};
    std::size_t map_channels = 0;  ///< 0 means as many as the widest branch has.
};

using ChainStep = std::variant<ElementSteps, FilterStep, MatrixStep, IirStep, ResampleStep, DownConvertStep,
                               ChannelizeStep, StftOptions, WelchOptions, CrossSpectraOptions, IstftStep, FrameStep,
                               AgcOptions, IntegrateStep, JoinStep, StreamStep>;

/// A chain is a linked list from its last step backwards, so that chains can share their first steps.
struct Link {
    std::shared_ptr<const Link> before;
    ChainStep step;
    std::string name{};  ///< Empty unless the user has named the step.
};

/// Returns an equivalent list in which neighbouring steps are fused wherever possible. A named step is left alone.
std::vector<Link> fused(const std::vector<Link>& steps);

}  // namespace clsignal::pipeline
