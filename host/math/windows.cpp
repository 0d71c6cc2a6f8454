// Window functions.
#include "math/windows.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clsignal/design.hpp"
#include "common/fail.hpp"

namespace clsignal::detail {
namespace {

using std::numbers::pi;

double cosine_sum(std::initializer_list<double> terms, double x) {
    double sum = 0;
    double order = 0;
    for (const double term : terms) {
        sum += term * std::cos(pi * order++ * x);
    }
    return sum;
}

// `x` is 0 at the window's centre and 1 at either end. `half` is the distance between them, in samples.
double weight(WindowKind kind, double x, double half, double parameter) {
    switch (kind) {
        case WindowKind::hann:
            return cosine_sum({0.5, 0.5}, x);
        case WindowKind::hamming:
            return cosine_sum({0.54, 0.46}, x);
        case WindowKind::blackman:
            return cosine_sum({0.42, 0.5, 0.08}, x);
        case WindowKind::blackman_harris:
            return cosine_sum({0.35875, 0.48829, 0.14128, 0.01168}, x);
        case WindowKind::nuttall:
            return cosine_sum({0.3635819, 0.4891775, 0.1365995, 0.0106411}, x);
        case WindowKind::flat_top:
            return cosine_sum({0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}, x);
        case WindowKind::bartlett:
            return 1 - x;
        case WindowKind::cosine:
            return std::cos(pi / 2 * x * half / (half + 0.5));
        case WindowKind::kaiser:
            return math::bessel_i0(parameter * std::sqrt(1 - x * x)) / math::bessel_i0(parameter);
        case WindowKind::gaussian:
            return std::exp(-0.5 * std::pow(x * half / parameter, 2));
        case WindowKind::tukey:
            return x <= 1 - parameter ? 1 : cosine_sum({0.5, 0.5}, (x - 1 + parameter) / parameter);
        case WindowKind::boxcar:
            break;
    }
    return 1;
}

double checked_parameter(WindowKind kind, const std::optional<double>& given) {
    const double value = given.value_or(kind == WindowKind::tukey ? 0.5 : std::nan(""));
    const auto require = [&](bool valid, std::string_view meaning) {
        if (!valid) {
            refuse("parameter is {}, but must be {}", given ? fmt::format("{}", value) : "not set", meaning);
        }
    };
    if (kind == WindowKind::kaiser) {
        require(value >= 0 && value <= 500, "a Kaiser window's beta, from 0 to 500");
    } else if (kind == WindowKind::gaussian) {
        require(value > 0, "a Gaussian window's standard deviation, in samples");
    } else if (kind == WindowKind::tukey) {
        require(value >= 0 && value <= 1, "the tapered share of a Tukey window, from 0 to 1");
    } else {
        require(!given, "unset for this kind of window");
    }
    return value;
}

}  // namespace

std::vector<double> window(WindowKind kind, std::size_t size, const WindowOptions& options) {
    require_enumerator("the window's kind", kind, WindowKind::tukey);
    require_within("size", size, 1, 1 << 26);
    const double parameter = checked_parameter(kind, options.parameter);
    const double half = static_cast<double>(options.symmetric ? size - 1 : size) / 2;
    std::vector<double> weights(size, 1);
    for (std::size_t n = 0; size > 1 && n < size; ++n) {
        weights[n] = weight(kind, std::abs(static_cast<double>(n) - half) / half, half, parameter);
    }
    return weights;
}

}  // namespace clsignal::detail
