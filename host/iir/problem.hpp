// A recursive filter as the dispatcher sees it, and its strategies.
//
// The coefficients are real, so each part of a complex channel is a real signal of its own.
// A plane is a run of frames in memory: all of an interleaved span, or one channel of a planar span.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "clsignal/any/stream.hpp"
#include "dispatch/task.hpp"

namespace clsignal::iir {

struct Problem {
    SampleType input = SampleType::f32;
    std::size_t sections = 1;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;

    [[nodiscard]] std::size_t parts() const { return format_of(input).parts; }
    [[nodiscard]] std::size_t signals() const { return channels * parts(); }
    [[nodiscard]] std::size_t planes() const { return layout == Layout::planar ? channels : 1; }
    /// The signals that are interleaved in one plane.
    [[nodiscard]] std::size_t width() const { return signals() / planes(); }
    /// The stream's state has native::state_rows rows for each section. A row is padded to whole vectors.
    [[nodiscard]] std::size_t state_pitch() const;
    [[nodiscard]] std::size_t state_scalars() const;

    [[nodiscard]] std::size_t usual_frames() const;
    [[nodiscard]] StreamShape shape() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

/// How a kernel wants a call divided into spans of time, which run in parallel.
struct SpanRules {
    std::size_t tile_frames = 1;  ///< A span is an odd number of tiles, so that spans start in different cache sets.
    std::size_t undivided_frames = 1;  ///< A call of up to this length is one span.
    std::size_t longest_frames = 1;    ///< The most frames in a span.
    std::size_t fewest_spans = 1;      ///< This many spans occupy the device.
    std::size_t most_spans = 1;        ///< This many spans also balance its load.
};

/// cl/iir/spans.cl describes the passes. The jobs of `filter` are spans.
struct Recipe {
    dispatch::Stage filter;
    dispatch::Stage carry;
    dispatch::Stage spread_faults;
    SpanRules rules;
};

const std::array<dispatch::Strategy<Problem, Recipe>, 4>& strategies();
std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

}  // namespace clsignal::iir
