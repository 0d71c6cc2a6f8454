#include "derived/definition.hpp"

#include <cmath>
#include <numbers>

namespace clsignal::derived {
namespace {

// Every angle in a definition is a whole number of turns divided by this order.
std::size_t order_of_roots(const Problem& problem) {
    if (problem.type != 1) {
        return 8 * problem.points;
    }
    return 8 * (problem.kind == Kind::dct ? problem.points - 1 : problem.points + 1);
}

}  // namespace

Contour trial_contour(const Problem& problem) {
    return {.a = {.turns = 0.125}, .w = {.turns = -0.25, .divisor = problem.points}};
}

Definition::Definition(const Problem& problem, const dispatch::Samples& input)
    : problem_(problem), input_(input), roots_(order_of_roots(problem)) {}

// Each type places the samples and the frequencies at whole or at half steps. These positions count half steps.
// A sample on an axis of even symmetry occurs once in a period, and every other sample occurs twice.
double Definition::trigonometric_weight(std::size_t k, std::size_t n) const {
    const bool is_sine = problem_.kind == Kind::dst;
    const std::size_t type = problem_.type;
    const std::size_t first_whole = is_sine ? 2 : 0;
    const std::size_t time = 2 * n + (type == 1 || type == 3 ? first_whole : 1);
    const std::size_t frequency = 2 * k + (type <= 2 ? first_whole : 1);
    const std::size_t half_period = order_of_roots(problem_) / 4;
    const auto is_on_axis = [half_period](std::size_t position) { return position % half_period == 0; };
    double gain = is_on_axis(time) ? 1 : 2;
    if (problem_.orthonormal) {
        gain *= (is_on_axis(time) ? std::numbers::sqrt2 : 1) / (is_on_axis(frequency) ? std::numbers::sqrt2 : 1);
    }
    const std::complex<double> root = roots_(time * frequency);
    return gain * (is_sine ? -root.imag() : root.real());
}

// The inverse DFT of the one-sided gains. The positive frequencies form a geometric series.
std::complex<double> Definition::analytic_weight(std::size_t lag) const {
    const std::size_t period = problem_.points;
    if (lag == 0) {
        return 1;
    }
    const std::complex<long double> ratio = std::conj(roots_.precise(8 * lag));
    const std::complex<long double> beyond = std::conj(roots_.precise(8 * lag * ((period + 1) / 2)));
    const std::complex<long double> nyquist = period % 2 == 0 ? beyond : 0;
    return std::complex<double>(1.0L + 2.0L * (ratio - beyond) / (1.0L - ratio) + nyquist) /
           static_cast<double>(period);
}

std::complex<double> Definition::weight(std::size_t k, std::size_t n) const {
    if (problem_.is_trigonometric()) {
        return trigonometric_weight(k, n);
    }
    if (problem_.kind == Kind::hilbert) {
        return analytic_weight((k + problem_.points - n) % problem_.points);
    }
    return roots_(n * (problem_.points + 2 * k));
}

std::complex<double> Definition::operator()(std::size_t index) const {
    const std::size_t stride = problem_.layout == Layout::interleaved ? problem_.channels : 1;
    const std::size_t k = index / stride % problem_.points;
    const std::size_t first = index / stride / problem_.points * problem_.size * stride + index % stride;
    std::complex<double> sum;
    for (std::size_t n = 0; n < problem_.used_samples(); ++n) {
        sum += math::product(weight(k, n), input_[first + n * stride]);
    }
    if (problem_.detect == Detect::none) {
        return sum;
    }
    return problem_.detect == Detect::power ? std::norm(sum) : std::abs(sum);
}

}  // namespace clsignal::derived
