// The Problem that an FFT strategy is given, and the Recipe that the strategy returns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

struct Problem;

using call::Axis;
using call::IoLayout;
using call::max_points;
using call::points_of;
using call::require_valid;
using call::to_text;

/// A .cl file in which another operator defines the I/O hooks of cl/fft/io.cl, and the defines that the file expects.
/// Every step's kernel gets the hooks, with the flags FIRST_STEP and LAST_STEP.
struct IoHooks {
    std::string file{};
    std::map<std::string, std::size_t> defines{};
    /// Only the hooks' owner knows the right answer, and so it supplies the tuner's trial.
    dispatch::Trial (*trial)(runtime::Engine& engine, const Problem& problem) = nullptr;

    bool operator==(const IoHooks&) const = default;
};

/// A .cl file in which another operator defines the row hooks of cl/fft/lanes_whole.cl.
/// The other FFT kernels lack these hooks, so Recipe::transforms_per_row says whether the hooks are in use.
struct RowHooks {
    std::string file{};
    std::size_t transforms_per_row = 1;

    bool operator==(const RowHooks&) const = default;
};

/// A .cl file in which another operator defines the map hooks of cl/fft/io.cl, and the defines that the file expects.
/// The first step's kernel reads through the hooks, and the last step's kernel writes through them.
/// The hooks' owner has strategies and a trial of its own, and takes only the recipe from the FFT.
struct MapHooks {
    std::string file{};
    std::map<std::string, std::string> defines{};

    bool operator==(const MapHooks&) const = default;
};

/// Kernels only compute forward transforms. A complex inverse conjugates the input and the output of a forward one.
enum class TransformKind {
    complex,
    from_real,
    to_real,
    complex_filter,  ///< A forward transform, a change to the spectrum, and an inverse transform.
    real_filter,
};

struct Problem {
    TransformKind kind = TransformKind::complex;
    Shape shape{};  ///< The shape of the samples, not of the bins.
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    IoLayout from{};
    IoLayout to{};
    std::size_t batch = 0;
    bool windowed = false;
    bool has_response = false;  ///< Whether a filter multiplies the spectrum by a stored frequency response.
    Detect detect = Detect::none;
    UserCode code{};
    std::optional<IoHooks> io_hooks{};
    std::optional<RowHooks> row_hooks{};
    std::optional<MapHooks> map_hooks{};

    [[nodiscard]] bool is_double() const { return format_of(input).is_double(); }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] bool is_real() const {
        return kind != TransformKind::complex && kind != TransformKind::complex_filter;
    }
    [[nodiscard]] bool is_filter() const {
        return kind == TransformKind::complex_filter || kind == TransformKind::real_filter;
    }
    /// The number of transforms in a typical call, which tuning measures.
    [[nodiscard]] std::size_t usual_batch() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const;
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;

    bool operator==(const Problem&) const = default;
};

/// The shape of the spectrum. A real transform keeps n / 2 + 1 bins on its last axis.
Shape bins_shape(Shape shape, bool real);

/// The buffer that a kernel reads or writes.
enum class BufferRole { input, output, scratch_a, scratch_b };

struct Launch {
    dispatch::Stage stage{};
    BufferRole from = BufferRole::input;
    BufferRole to = BufferRole::output;
    /// Whether the kernel begins a filter's inverse transform, and so conjugates its input.
    bool starts_inverse = false;
    bool follows_clfft = false;  ///< Whether clFFT transforms the kernel's input before the launch.
};

struct Recipe {
    std::vector<Launch> launches{};
    std::array<std::size_t, 2> scratch_points{};  ///< The points of scratch_a and scratch_b for each transform.
    std::size_t lanes = 1;               ///< The vector width, by which the window and response tables are padded.
    std::size_t transforms_per_row = 1;  ///< Above 1 if the row hooks are in use.
    /// The bin that each entry of the response table holds. Empty means that the bins are in natural order.
    std::vector<std::uint32_t> response_order{};
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

}  // namespace clsignal::fft
