// Divides an FFT problem into steps: Stockham's, Bluestein's or Rader's algorithm, and the maps of real transforms.
#include "fft/steps.hpp"

#include <algorithm>

#include "fft/radices.hpp"
#include "math/integers.hpp"

namespace clsignal::fft {
namespace {

using Steps = std::vector<TransformStep>;

void append(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

Steps stockham_steps(const Family& family, std::size_t size, std::size_t stride, std::size_t planes) {
    Steps steps;
    const std::size_t plane = size * stride;
    for (const std::size_t length : family.split(size, stride, planes)) {
        size /= length;
        steps.push_back({.length = length,
                         .rest = size,
                         .stride = stride,
                         .planes = planes,
                         .in_plane = plane,
                         .out_plane = plane});
        stride *= length;
    }
    return steps;
}

// Returns the cheapest size at which Bluestein's convolution fits one kernel, or 0 if no size fits.
std::size_t cheapest_convolution(const Family& family, std::size_t least, std::size_t planes) {
    constexpr std::size_t fits_any_family = 256;
    std::size_t best = 0;
    double best_cost = 0;
    for (const std::size_t from : {least, std::max(least, fits_any_family / 2), std::max(least, fits_any_family)}) {
        for (const std::size_t size : math::smooth_numbers_from(from)) {
            const double cost = family.convolution_cost(size, planes);
            if (cost > 0 && (best == 0 || cost < best_cost)) {
                best = size;
                best_cost = cost;
            }
        }
        if (best > 0) {
            break;
        }
    }
    return best;
}

Steps bluestein_steps(const Family& family, std::size_t size, std::size_t stride, std::size_t planes) {
    const std::size_t least = 2 * size - 2;
    Steps steps;
    Chirp chirp{
        .size = size, .padded = stride == 1 ? cheapest_convolution(family, least, planes) : 0, .stride = stride};
    if (chirp.padded > 0) {
        steps = {{.length = chirp.padded, .planes = planes, .convolution = TransformStep::Convolution::bluestein}};
    } else {
        chirp.padded = quick_size_from(least);
        const Steps one_way = stockham_steps(family, chirp.padded, stride, planes);
        steps = one_way;
        steps.back().chirp_out = TransformStep::ChirpOut::spectrum;
        append(steps, one_way);
    }
    for (TransformStep& step : steps) {
        step.chirp = chirp;
    }
    steps.front().chirp_in = true;
    steps.back().chirp_out = TransformStep::ChirpOut::values;
    steps.front().in_plane = steps.back().out_plane = size * stride;
    return steps;
}

Steps axis_steps(const Family& family, std::size_t size, std::size_t stride, std::size_t planes) {
    return math::is_smooth(size, largest_prime_radix) ? stockham_steps(family, size, stride, planes)
                                                      : bluestein_steps(family, size, stride, planes);
}

// Complex transforms along the first `count` axes, from the last of them to the first.
Steps complex_steps(const Family& family, const Shape& shape, std::size_t count) {
    Steps steps;
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        if (axis < count && shape[axis] > 1) {
            append(steps, axis_steps(family, shape[axis], stride, points_of(shape) / (shape[axis] * stride)));
        }
    }
    return steps;
}

void set_real_maps(Steps& steps, std::size_t size, RealMap in, std::size_t in_plane, RealMap out,
                   std::size_t out_plane) {
    steps.front().real_in = in;
    steps.front().in_plane = in_plane;
    steps.back().real_out = out;
    steps.back().out_plane = out_plane;
    steps.front().real_size = steps.back().real_size = size;
}

// A half-length complex FFT of sample pairs halves the arithmetic.
// Its post-processing takes an extra step unless the family can fuse it.
// A full-length complex FFT that fits one kernel is faster than that extra step.
Steps real_rows_forward(const Family& family, std::size_t size, std::size_t planes) {
    const std::size_t pairs = size / 2;
    const bool even = size % 2 == 0;
    if (even && family.postprocesses_real(pairs, planes)) {
        Steps steps{{.length = pairs, .planes = planes}};
        set_real_maps(steps, size, RealMap::pairs, size, RealMap::postprocess, pairs + 1);
        return steps;
    }
    Steps steps = axis_steps(family, size, 1, planes);
    const bool cheap =
        steps.size() == 1 && (steps.front().convolution == TransformStep::Convolution::none || family.lanes() == 1);
    if (!even || cheap) {
        set_real_maps(steps, size, RealMap::none, size, RealMap::mirror, pairs + 1);
        return steps;
    }
    steps = axis_steps(family, pairs, 1, planes);
    set_real_maps(steps, size, RealMap::pairs, size, RealMap::none, pairs);
    Steps postprocessing{{.stride = pairs + 1, .planes = planes}};
    set_real_maps(postprocessing, size, RealMap::postprocess, pairs, RealMap::none, pairs + 1);
    append(steps, postprocessing);
    return steps;
}

Steps real_rows_inverse(const Family& family, std::size_t size, std::size_t planes) {
    const bool even = size % 2 == 0;
    Steps steps = axis_steps(family, even ? size / 2 : size, 1, planes);
    set_real_maps(steps, size, even ? RealMap::preprocess : RealMap::mirror, size / 2 + 1,
                  even ? RealMap::pairs : RealMap::none, size);
    return steps;
}

Steps one_direction(const Problem& problem, const Family& family, bool to_samples) {
    const Shape& shape = problem.shape;
    if (!problem.is_real()) {
        const Steps steps = complex_steps(family, shape, shape.size());
        return steps.empty() ? Steps(1) : steps;
    }
    const std::size_t rows = points_of(shape) / shape.back();
    const Steps columns = complex_steps(family, bins_shape(shape, true), shape.size() - 1);
    Steps steps = to_samples ? columns : real_rows_forward(family, shape.back(), rows);
    append(steps, to_samples ? real_rows_inverse(family, shape.back(), rows) : columns);
    return steps;
}

// Rader's algorithm is the fastest for a prime p if a convolution of p - 1 points fits one kernel without padding.
bool suits_rader(const Problem& problem, const Family& family) {
    const std::size_t size = problem.shape.back();
    const bool plain = problem.kind == TransformKind::complex && problem.shape.size() == 1 &&
                       problem.from.is_packed() && problem.to.is_packed() && !problem.windowed &&
                       problem.detect == Detect::none && problem.code.empty() && !problem.io_hooks &&
                       !problem.map_hooks;
    return plain && family.has_rader() && math::prime_factors(size).size() == 1 &&
           math::is_smooth(size - 1, largest_prime_radix) && family.convolution_cost(size - 1, 1) > 0;
}

}  // namespace

std::vector<TransformStep> steps_for(const Problem& problem, const Family& family) {
    const std::size_t points = points_of(problem.shape);
    if (problem.kind == TransformKind::complex_filter && points == problem.shape.back() &&
        math::is_smooth(points, largest_prime_radix) && family.convolution_cost(points, 1) > 0) {
        return {{.length = points,
                 .in_plane = points,
                 .out_plane = points,
                 .convolution = problem.has_response ? TransformStep::Convolution::response
                                                     : TransformStep::Convolution::user_spectrum}};
    }
    if (suits_rader(problem, family)) {
        return {{.length = points - 1,
                 .in_plane = points,
                 .out_plane = points,
                 .convolution = TransformStep::Convolution::rader}};
    }
    Steps steps = one_direction(problem, family, problem.kind == TransformKind::to_real);
    if (problem.is_filter()) {
        Steps back = one_direction(problem, family, true);
        steps.back().ends_forward_half = true;
        back.front().starts_inverse = true;
        append(steps, back);
    }
    return steps;
}

}  // namespace clsignal::fft
