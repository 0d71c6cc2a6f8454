// The problem and the strategies of the last stage of a resampler at any ratio: cl/multirate/interpolator.cl.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "multirate/design.hpp"
#include "multirate/problem.hpp"

namespace clsignal::multirate {

/// Outputs are fewer than this many input frames apart. The kernels' scratch relies on the bound.
inline constexpr std::size_t max_interpolation_step = 4;

struct Interpolation {
    SampleType input = SampleType::f32;  ///< A floating-point type, which the output has too.
    InterpolationKernel kernel{};
    double step = 2;  ///< The usual input frames from one output to the next.
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t usual_frames = 1;

    [[nodiscard]] StreamShape shape() const;
    [[nodiscard]] std::size_t parts() const { return format_of(input).parts; }
    [[nodiscard]] std::size_t usual_outputs() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

dispatch::Trial trial_for(runtime::Engine& engine, const Interpolation& problem);

std::array<dispatch::Strategy<Interpolation, Recipe>, 3> interpolation_strategies();

}  // namespace clsignal::multirate
