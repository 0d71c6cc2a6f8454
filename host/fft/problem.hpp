// What an FFT strategy is told, and what it answers.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "call/io_layout.hpp"
#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"
#include "dispatch/stage.hpp"
#include "fft/user_code.hpp"

namespace clsignal::fft {

using call::Axis;
using call::IoLayout;
using call::max_points;
using call::points_of;
using call::require_valid;
using call::to_text;

/// Another operator's file of the I/O hooks that cl/fft/io.cl declares, and the defines that the file expects.
/// Every step's kernel gets the hooks, with the flags FIRST_STEP and LAST_STEP.
struct IoHooks {
    std::string file{};
    std::map<std::string, std::size_t> defines{};

    bool operator==(const IoHooks&) const = default;
};

/// Another operator's file of the row hooks that cl/fft/lanes_whole.cl declares.
/// Other kernels lack these hooks, so the recipe says whether they are in use.
struct RowHooks {
    std::string file{};
    std::size_t transforms_per_row = 1;

    bool operator==(const RowHooks&) const = default;
};

/// Kernels only transform forward. A complex inverse is the same problem between two conjugations.
enum class TransformKind {
    complex,
    from_real,
    to_real,
    complex_filter,  ///< Forward, a change to the spectrum, and back.
    real_filter,
};

struct Problem {
    TransformKind kind = TransformKind::complex;
    Shape shape{};  ///< Of the samples.
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    IoLayout from{};
    IoLayout to{};
    std::size_t batch = 0;
    bool windowed = false;
    bool has_response = false;  ///< A filter multiplies by a table.
    Detect detect = Detect::none;
    UserCode code{};
    std::optional<IoHooks> io_hooks{};
    std::optional<RowHooks> row_hooks{};

    [[nodiscard]] bool is_double() const { return format_of(input).is_double(); }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] bool is_real() const {
        return kind != TransformKind::complex && kind != TransformKind::complex_filter;
    }
    [[nodiscard]] bool is_filter() const {
        return kind == TransformKind::complex_filter || kind == TransformKind::real_filter;
    }
    /// The transforms per call that are timed.
    [[nodiscard]] std::size_t usual_batch() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;

    bool operator==(const Problem&) const = default;
};

Shape bins_shape(Shape shape, bool real);

/// What a kernel reads or writes.
enum class Holder { input, output, scratch_a, scratch_b };

struct Launch {
    dispatch::Stage stage{};
    Holder from = Holder::input;
    Holder to = Holder::output;
    bool turns_back = false;     ///< It begins a filter's inverse, which is a forward transform of the conjugates.
    bool follows_clfft = false;  ///< clFFT first transforms what it reads.
};

struct Recipe {
    std::vector<Launch> launches{};
    std::array<std::size_t, 2> scratch_points{};  ///< In A and B, for each transform.
    std::size_t lanes = 1;               ///< For the tables of runs that the caller's window and response become.
    std::size_t transforms_per_row = 1;  ///< Above 1 if the row hooks are in use.
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);

}  // namespace clsignal::fft
