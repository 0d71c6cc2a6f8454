// What an FFT strategy is told, and what it answers.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"
#include "dispatch/stage.hpp"
#include "fft/layout.hpp"
#include "fft/user_code.hpp"

namespace clsignal::fft {

/// Kernels only transform forward. A complex inverse is the same problem between two conjugations.
enum class Course {
    complex,
    from_real,
    to_real,
    complex_filter,  ///< Forward, a change to the spectrum, and back.
    real_filter,
};

struct Problem {
    Course course = Course::complex;
    Shape shape{};  ///< Of the samples.
    SampleType input = SampleType::cf32;
    SampleType output = SampleType::cf32;
    End from{};
    End to{};
    std::size_t batch = 0;
    bool windowed = false;
    bool has_response = false;  ///< A filter multiplies by a table.
    Detect detect = Detect::none;
    UserCode code{};
    /// Lets a kernel add the powers of this many transforms into each row of output, which must be whole vectors.
    std::size_t summable = 1;

    [[nodiscard]] bool is_double() const { return format_of(input).is_double(); }
    [[nodiscard]] std::size_t scalar_bytes() const { return format_of(input).scalar_bytes(); }
    [[nodiscard]] bool is_real() const { return course != Course::complex && course != Course::complex_filter; }
    [[nodiscard]] bool is_filter() const { return course == Course::complex_filter || course == Course::real_filter; }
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
    std::size_t lanes = 1;   ///< For the tables of runs that the caller's window and response become.
    std::size_t summed = 1;  ///< The problem's `summable`, if its kernel does that.
};

using Strategy = dispatch::Strategy<Problem, Recipe>;

std::vector<dispatch::Stage> stages_of(Recipe recipe);
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);

}  // namespace clsignal::fft
