// Converts the public options to a Transform's Setup, and refuses a bad option by name.
#include <cmath>

#include "common/fail.hpp"
#include "derived/chirp_z.hpp"
#include "derived/transform.hpp"
#include "fft/options.hpp"
#include "stream/limits.hpp"

namespace clsignal::derived {
namespace {

// Checks the options that all these transforms have. `points` is 0, or has been checked.
template <class Options>
Problem problem_from(Kind kind, SampleType input, SampleType output, const Options& options, std::size_t points) {
    require_within("size", options.size, 1, max_line_samples);
    require_within("channels", options.channels, 1, stream::max_channels);
    require_enumerator("layout", options.layout, Layout::planar);
    require_within("batch", options.batch, 0, fft::max_batch);
    if (const std::size_t longest = std::max(options.size, points); longest * options.channels > call::max_points) {
        refuse("an array has {} channels of {} samples, but the limit is {} samples in all", options.channels, longest,
               call::max_points);
    }
    return {.kind = kind,
            .input = input,
            .output = output,
            .size = options.size,
            .points = points > 0 ? points : options.size,
            .channels = options.channels,
            .layout = options.layout,
            .batch = options.batch};
}

// The length of the DFT of the symmetric extension, by which a transform and its unscaled inverse multiply.
std::size_t logical_size(const Problem& problem) {
    if (problem.type != 1) {
        return 2 * problem.size;
    }
    return 2 * (problem.kind == Kind::dct ? problem.size - 1 : problem.size + 1);
}

}  // namespace

ArrayOperatorPtr make_transform(runtime::Engine& engine, Kind kind, SampleType input, const DctOptions& options) {
    Problem problem = problem_from(kind, input, computed_type(input, format_of(input).parts), options, 0);
    require_within("type", options.type, 1, 4);
    require_enumerator("norm", options.norm, Norm::none);
    if (kind == Kind::dct && options.type == 1 && options.size == 1) {
        refuse("size is 1, but a DCT of type 1 needs at least 2 samples");
    }
    problem.type = options.type;
    problem.orthonormal = options.norm == Norm::ortho;
    const fft::Scales scales = fft::scales_for(options.norm, logical_size(problem));
    Setup setup{.forward = problem,
                .why_no_inverse = "a DCT or a DST with integer input has no inverse",
                .tables = trigonometric_tables,
                .forward_scale = scales.forward,
                .inverse_scale = scales.inverse,
                .zero_point = checked_zero_point(options.zero_point, input)};
    if (!format_of(input).is_integer) {
        constexpr std::array<std::size_t, 4> inverse_types{1, 3, 2, 4};
        setup.inverse = problem;
        setup.inverse->type = inverse_types.at(problem.type - 1);
    }
    return std::make_unique<Transform>(engine, setup);
}

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, SampleType output,
                                const ChirpZOptions& options) {
    require_within("points", options.points, 0, max_line_samples);
    fft::validate_bins(input, output, options.detect);
    Problem problem = problem_from(Kind::chirp_z, input, output, options, options.points);
    problem.detect = options.detect;
    const Contour contour = checked_contour(problem, options);
    return std::make_unique<Transform>(
        engine, Setup{.forward = problem,
                      .why_no_inverse = "a chirp z-transform has no inverse",
                      .tables = [&contour](const Problem& own) { return chirp_z_tables(own, contour); },
                      .zero_point = checked_zero_point(options.zero_point, input)});
}

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, SampleType output,
                                const HilbertOptions& options) {
    if (format_of(input).parts == 2) {
        refuse("the input type is {}, but an analytic signal is made from real samples", format_of(input).name);
    }
    require_within("fft_size", options.fft_size, 0, max_line_samples);
    fft::validate_bins(input, output, options.detect);
    Problem problem = problem_from(Kind::hilbert, input, output, options, options.fft_size);
    problem.detect = options.detect;
    return std::make_unique<Transform>(
        engine, Setup{.forward = problem,
                      .why_no_inverse = "Hilbert has no inverse: the real part of the analytic signal is the input",
                      .tables = hilbert_tables});
}

}  // namespace clsignal::derived
