// The rules for fusing neighbouring steps into one kernel.
// Integer conversion needs no rule, since the first kernel does it.
#include <algorithm>

#include "pipeline/steps.hpp"

namespace clsignal::pipeline {
namespace {

using Fusion = std::optional<ChainStep>;

// The kernel applies its operations in a fixed order, so all of `second` must come after all of `first` in that order.
Fusion fuse(const ElementSteps& first, const ElementSteps& second) {
    const auto own = first.parts();
    const auto next = second.parts();
    if (own.back() >= next.front()) {
        return std::nullopt;
    }
    ElementSteps both = first;
    both.window = first.window.empty() ? second.window : first.window;
    both.map = first.map ? first.map : second.map;
    both.real_part = first.real_part || second.real_part;
    both.detect = first.detect != Detect::none ? first.detect : second.detect;
    both.gain = second.gain;
    return both;
}

Fusion fuse(const ElementSteps& first, const FilterStep& second) {
    // With more taps per input sample, FFT convolution saves more time than a separate pass for the shift costs.
    constexpr std::size_t most_taps_per_input = 64;
    const FirOptions& options = second.options;
    const bool short_enough =
        options.method == FirMethod::automatic && second.taps.longest / most_taps_per_input <= options.decimation;
    if (!first.is_only(Part::shift) || second.taps.is_complex ||
        !(short_enough || options.method == FirMethod::direct)) {
        return std::nullopt;
    }
    const DownConverterOptions decimating{.decimation = options.decimation};
    return DownConvertStep{second.taps, decimating, {first.shift.value()}};
}

// Only the earliest shift can be retuned. A shift that was fused before becomes part of the step's own frequencies.
Fusion fuse(const ElementSteps& first, DownConvertStep second) {
    if (!first.is_only(Part::shift)) {
        return std::nullopt;
    }
    for (stream::PhaseStep& step : second.phase_steps) {
        step += second.shift.value_or(0);
    }
    second.shift = first.shift;
    return second;
}

// If the hop equals the window's length, every frame gets the same weights, so the two windows can be multiplied.
// Scaling must be off, since it would be computed from the combined window.
// Detrending must be off, since it would then come before the first window.
Fusion fuse(const ElementSteps& first, StftOptions second) {
    std::vector<double>& weights = second.window.weights;
    if (!first.is_only(Part::window) || second.scaling != Scaling::none || second.detrend != Detrend::none ||
        second.hop != first.window.size() || weights.size() != first.window.size()) {
        return std::nullopt;
    }
    std::ranges::transform(weights, first.window, weights.begin(), std::multiplies());
    return second;
}

template <class Transform>
requires requires(Transform step) {
    step.detect;
} &&(!std::same_as<Transform, ElementSteps>)Fusion fuse(Transform first, const ElementSteps& second) {
    if (first.detect != Detect::none || !second.is_only(Part::detect)) {
        return std::nullopt;
    }
    first.detect = second.detect;
    return first;
}

// Fuses each step with the steps before it, for as long as `rule` allows.
template <class Rule>
std::vector<Link> fused_by(const std::vector<Link>& steps, const Rule& rule) {
    std::vector<Link> result;
    for (Link link : steps) {
        while (!result.empty() && result.back().name.empty() && link.name.empty()) {
            Fusion both = std::visit(rule, result.back().step, link.step);
            if (!both) {
                break;
            }
            link.step = std::move(*both);
            result.pop_back();
        }
        result.push_back(std::move(link));
    }
    return result;
}

}  // namespace

// The first pass fuses element-wise steps into filters and transforms. The second pass fuses those that remain.
std::vector<Link> fused(const std::vector<Link>& steps) {
    const auto any = [](const auto& first, const auto& second) -> Fusion {
        if constexpr (requires { fuse(first, second); }) {
            return fuse(first, second);
        }
        return std::nullopt;
    };
    const auto unlike = [&]<class First, class Second>(const First& first, const Second& second) {
        return std::is_same_v<First, Second> ? Fusion() : any(first, second);
    };
    return fused_by(fused_by(steps, unlike), any);
}

}  // namespace clsignal::pipeline
