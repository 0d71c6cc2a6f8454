#include "fft/definition.hpp"

#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// The index along an axis of the element that is stored at position `stored`.
std::size_t index_of_stored(const Axis& axis, std::size_t stored) {
    return (axis.start + stored + axis.size - axis.rotation) % axis.size;
}

std::complex<double> detected(std::complex<double> bin, Detect detect) {
    if (detect == Detect::none) {
        return bin;
    }
    return detect == Detect::power ? std::norm(bin) : std::abs(bin);
}

}  // namespace

Shape trial_delays(const Problem& problem) {
    Shape delays;
    for (const Axis& axis : problem.to.axes) {
        delays.push_back(axis.start + (axis.kept > 1 ? 1 : 0));
    }
    return delays;
}

Definition::Definition(const Problem& problem, const dispatch::Samples& input, const std::vector<double>& window)
    : problem_(problem), input_(input), window_(window), delays_(trial_delays(problem)) {
    for (const std::size_t length : problem.is_filter() ? Shape() : problem.shape) {
        const math::Roots roots(length);
        Values& phasors = phasors_.emplace_back(length);
        for (std::size_t k = 0; k < length; ++k) {
            phasors[k] = problem.kind == TransformKind::to_real ? std::conj(roots(k)) : roots(k);
        }
    }
}

std::complex<double> Definition::operator()(std::size_t element) const {
    Shape position(problem_.shape.size());
    for (std::size_t axis = position.size(); axis-- > 0;) {
        const Axis& output = problem_.to.axes[axis];
        position[axis] = index_of_stored(output, element % output.kept);
        element /= output.kept;
    }
    const std::size_t array = element;
    if (problem_.is_filter()) {
        return filtered(array, position);
    }
    const std::complex<double> sum = direct_sum(0, array * problem_.from.distance, 0, position);
    // Each bin of a real inverse also stands for its conjugate.
    return problem_.kind == TransformKind::to_real ? 2 * sum.real() : detected(sum, problem_.detect);
}

// Sums over the stored input along `axis` and the axes after it. Padding contributes nothing.
std::complex<double> Definition::direct_sum(std::size_t axis, std::size_t offset, std::size_t stored_element,
                                            const Shape& bin) const {
    if (axis == bin.size()) {
        return input_[offset] * (window_.empty() ? 1 : window_[stored_element]);
    }
    const Axis& input = problem_.from.axes[axis];
    const Values& phasors = phasors_[axis];
    std::complex<double> sum;
    for (std::size_t stored = 0; stored < input.kept; ++stored) {
        const std::complex<double> term =
            direct_sum(axis + 1, offset + stored * input.stride, stored_element * input.kept + stored, bin);
        sum += math::product(term, phasors[index_of_stored(input, stored) * bin[axis] % phasors.size()]);
    }
    return sum;
}

// Conjugating a spectrum conjugates the samples and reverses every axis. A filter's input is stored from index 0 on.
std::complex<double> Definition::filtered(std::size_t array, const Shape& position) const {
    std::size_t offset = array * problem_.from.distance;
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        const Axis& input = problem_.from.axes[axis];
        const std::size_t source =
            (problem_.has_response ? input.size + position[axis] - delays_[axis] : input.size - position[axis]) %
            input.size;
        if (source >= input.kept) {
            return 0;
        }
        offset += source * input.stride;
    }
    return problem_.has_response ? input_[offset] : std::conj(input_[offset]);
}

}  // namespace clsignal::fft
