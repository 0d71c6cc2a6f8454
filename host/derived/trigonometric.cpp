// The DCTs and DSTs of N samples as FFTs. Types 2 and 3 follow Makhoul's method.
//
// Each DST of types 2 to 4 is the DCT of its type, with one side reversed and every other sample of the other side
// negated.
#include <algorithm>
#include <numbers>

#include "derived/reduction.hpp"
#include "math/roots.hpp"

namespace clsignal::derived {
namespace {

using fft::TransformKind;

// The even samples in rising order, and then the odd samples in falling order, times `odd_sign`.
std::vector<Segment> evens_then_odds(std::ptrdiff_t n, int odd_sign) {
    return {{Part::real, 0, (n + 1) / 2, 0, 2}, {Part::real, (n + 1) / 2, n / 2, n / 2 * 2 - 1, -2, odd_sign}};
}

// Element k is x[k] - i x[N - k], for k up to N / 2. Only `imaginary_parts` elements from 1 on use the second term.
std::vector<Segment> folded_in_half(std::ptrdiff_t n, std::ptrdiff_t imaginary_parts) {
    return {{Part::real, 0, n / 2 + 1, 0, 1}, {Part::imaginary, 1, imaginary_parts, n - 1, -1, -1}};
}

// Element k is x[2 k] + i `odd_sign` x[N - 1 - 2 k].
std::vector<Segment> evens_beside_odds(std::ptrdiff_t n, int odd_sign) {
    return {{Part::real, 0, n / 2, 0, 2}, {Part::imaginary, 0, n / 2, n - 1, -2, odd_sign}};
}

void reverse_samples(Mapping& mapping, std::ptrdiff_t n) {
    for (Segment& segment : mapping.segments) {
        segment.sample = n - 1 - segment.sample;
        segment.step = -segment.step;
    }
}

// Every segment must have a step of 2 or -2.
void negate_odd_samples(Mapping& mapping) {
    for (Segment& segment : mapping.segments) {
        segment.sign *= segment.sample % 2 == 0 ? 1 : -1;
    }
}

// Type 1 is the real FFT of the even or the odd extension, which is a complex FFT of N - 1 or N + 1 points.
Reduction symmetric_extension(const Problem& problem) {
    const auto n = static_cast<std::ptrdiff_t>(problem.size);
    if (problem.kind == Kind::dst) {
        return {TransformKind::from_real,
                2 * (problem.size + 1),
                {{{Part::real, 1, n, 0, 1}, {Part::real, n + 2, n, n - 1, -1, -1}}},
                {{{Part::imaginary, 1, n, 0, 1, -1}}}};
    }
    const std::size_t period = 2 * (problem.size - 1);
    return {TransformKind::from_real,
            period,
            {{{Part::real, 0, n, 0, 1}, {Part::real, n, n - 2, n - 2, -1}}, problem.orthonormal ? period : 0},
            {{{Part::real, 0, n, 0, 1}}, problem.orthonormal ? problem.size : 0}};
}

Reduction cosine_reduction(std::size_t type, std::size_t size) {
    const auto n = static_cast<std::ptrdiff_t>(size);
    const std::size_t half = size / 2;
    if (type == 2) {
        return {TransformKind::from_real, size, {evens_then_odds(n, 1)}, {folded_in_half(n, (n - 1) / 2), half + 1}};
    }
    if (type == 3) {
        return {TransformKind::to_real, size, {folded_in_half(n, n / 2), half + 1}, {evens_then_odds(n, 1)}};
    }
    if (size % 2 == 0) {
        return {TransformKind::complex, half, {evens_beside_odds(n, 1), half}, {evens_beside_odds(n, -1), half}};
    }
    return {TransformKind::complex, size, {evens_then_odds(n, -1), size}, {{{Part::real, 0, n, 0, 1}}, size}};
}

// Returns `gain` exp(-2 pi i (first + k step) / period) for each k below `count`.
Values phasors(std::size_t count, double gain, std::size_t first, std::size_t step, std::size_t period) {
    const math::Roots roots(period);
    Values values(count);
    for (std::size_t k = 0; k < count; ++k) {
        values[k] = gain * roots(first + k * step);
    }
    return values;
}

Tables end_point_weights(const Reduction& reduction) {
    Tables tables{.input_factors = Values(reduction.input.factors, 1),
                  .output_factors = Values(reduction.output.factors, 1)};
    for (std::size_t end = 0; end < reduction.output.factors; end += reduction.fft_size / 2) {
        tables.input_factors[end] *= std::numbers::sqrt2;
        tables.output_factors[end] /= std::numbers::sqrt2;
    }
    return tables;
}

}  // namespace

Reduction trigonometric_reduction(const Problem& problem) {
    const auto n = static_cast<std::ptrdiff_t>(problem.size);
    if (problem.type == 1) {
        return symmetric_extension(problem);
    }
    Reduction reduction = cosine_reduction(problem.type, problem.size);
    if (problem.kind == Kind::dst) {
        // Type 4 is symmetric, so either side may be the reversed one.
        negate_odd_samples(problem.type == 3 ? reduction.output : reduction.input);
        reverse_samples(problem.type == 3 ? reduction.input : reduction.output, n);
    }
    return reduction;
}

Tables trigonometric_tables(const Problem& problem) {
    const Reduction reduction = trigonometric_reduction(problem);
    const std::size_t inputs = reduction.input.factors;
    const std::size_t outputs = reduction.output.factors;
    const std::size_t period = 8 * problem.size;
    const double end_weight = problem.orthonormal ? std::numbers::sqrt2 : 1;
    Tables tables;
    if (problem.type == 1) {
        tables = end_point_weights(reduction);
    } else if (problem.type == 2) {
        tables.output_factors = phasors(outputs, 2, 0, 2, period);
        tables.output_factors.front() /= end_weight;
    } else if (problem.type == 3) {
        tables.input_factors = phasors(inputs, 1, 0, period - 2, period);
        tables.input_factors.front() *= end_weight;
    } else {
        tables.input_factors = phasors(inputs, 1, 0, 4, period);
        tables.output_factors = phasors(outputs, 2, 1, problem.size % 2 == 0 ? 4 : 2, period);
    }
    return tables;
}

}  // namespace clsignal::derived
