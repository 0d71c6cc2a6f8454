// The Problem of a transform that rests on the FFT, its strategies, and the Recipe that they return.
//
// Each transform works on lines. A line is one channel of one array, or one part of that channel in a DCT or a DST.
// Interleaved lines are transposed into contiguous lines before the transform, and back after the transform.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "families/derived.hpp"
#include "fft/problem.hpp"

namespace clsignal::derived {

/// The most samples in a line. The host computes a line's tables in double precision, at up to twice this length.
inline constexpr std::size_t max_line_samples = 1 << 26;

/// One direction of a transform. Neither its scale nor a chirp z-transform's contour is part of the problem.
struct Problem {
    Kind kind = Kind::dct;
    SampleType input = SampleType::f32;
    SampleType output = SampleType::f32;
    std::size_t size = 1;    ///< The samples of an input line.
    std::size_t points = 1;  ///< The samples of an output line.
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t batch = 0;
    Detect detect = Detect::none;
    std::size_t type = 0;      ///< The type of a DCT or a DST.
    bool orthonormal = false;  ///< Whether a DCT or a DST weights its end points for Norm::ortho.

    [[nodiscard]] bool is_trigonometric() const { return kind == Kind::dct || kind == Kind::dst; }
    /// The samples of an input line that the transform reads. A Hilbert crops its input to its FFT's length.
    [[nodiscard]] std::size_t used_samples() const { return kind == Kind::hilbert ? std::min(size, points) : size; }
    /// The lines in one channel: 2 for a DCT or a DST of complex samples, and otherwise 1.
    [[nodiscard]] std::size_t lines_per_channel() const { return is_trigonometric() ? format_of(input).parts : 1; }
    [[nodiscard]] std::size_t lines_per_array() const { return channels * lines_per_channel(); }
    /// The lines whose samples alternate in memory. Above 1, the lines are transposed.
    [[nodiscard]] std::size_t interleaved_lines() const {
        return layout == Layout::interleaved ? lines_per_array() : lines_per_channel();
    }
    /// True if a transform in place must take its lines from the last to the first, so as to spare unread input.
    [[nodiscard]] bool grows() const { return points * format_of(output).bytes() > size * format_of(input).bytes(); }
    /// The sample types of the contiguous lines. The transposition of the input also converts integers.
    [[nodiscard]] SampleType line_input() const;
    [[nodiscard]] SampleType line_output() const;
    [[nodiscard]] std::size_t input_line_bytes() const { return size * format_of(line_input()).bytes(); }
    [[nodiscard]] std::size_t output_line_bytes() const { return points * format_of(line_output()).bytes(); }
    /// The layout of arrays that have `length` samples in each channel.
    [[nodiscard]] call::IoLayout array_layout(std::size_t length) const;

    /// The arrays in a typical call, which tuning measures.
    [[nodiscard]] std::size_t usual_batch() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;

    bool operator==(const Problem&) const = default;
};

/// The kernels before and after the FFT of interleaved lines.
struct Transpositions {
    dispatch::Stage deinterleave;
    dispatch::Stage interleave;
};

struct Recipe {
    fft::Recipe lines;
    std::optional<Transpositions> transpositions{};
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

std::array<Strategy, 3> strategies();
std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

/// The FFT of the contiguous lines, with the hooks that make it the transform.
fft::Problem fft_problem_of(const Problem& problem);

}  // namespace clsignal::derived
