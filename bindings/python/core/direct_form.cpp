// A recursive filter in transposed direct form II, one sample at a time, with the state of scipy.signal.lfilter.
//
// The loop serves the filters that Iir does not take: complex coefficients, extended precision, a state that is not
// finite, and polynomials that do not factor accurately into sections.
#include <algorithm>
#include <complex>

#include "arrays.hpp"
#include "common/fail.hpp"

namespace clsignal::python {
namespace {

// Returns the coefficients divided by `divisor`, and padded with zeros to `size`.
template <class T>
std::vector<T> normalised(std::span<const T> coefficients, T divisor, std::size_t size) {
    std::vector<T> result(size);
    std::ranges::transform(coefficients, result.begin(), [divisor](T value) { return value / divisor; });
    return result;
}

// Filters `rows` rows of samples. `states` holds `order` values for each row, and is updated.
template <class T>
void direct_form(Input numerator, Input denominator, std::size_t rows, Input input, Output output, Output states) {
    const std::size_t order = std::max(numerator.bytes, denominator.bytes) / sizeof(T) - 1;
    if (denominator.as<T>().empty() || order == 0 || rows == 0 || output.bytes != input.bytes ||
        states.as<T>().size() != rows * order) {
        refuse("the arrays of a direct form do not match");
    }
    const std::vector<T> b = normalised(numerator.as<T>(), denominator.as<T>()[0], order + 1);
    const std::vector<T> a = normalised(denominator.as<T>(), denominator.as<T>()[0], order + 1);
    const std::size_t length = input.as<T>().size() / rows;
    for (std::size_t row = 0; row < rows; ++row) {
        const T* x = input.as<T>().data() + row * length;
        T* y = output.as<T>().data() + row * length;
        T* state = states.as<T>().data() + row * order;
        for (std::size_t n = 0; n < length; ++n) {
            const T sample = x[n];
            const T filtered = state[0] + b[0] * sample;
            for (std::size_t k = 1; k < order; ++k) {
                state[k - 1] = state[k] + b[k] * sample - a[k] * filtered;
            }
            state[order - 1] = b[order] * sample - a[order] * filtered;
            y[n] = filtered;
        }
    }
}

}  // namespace

// Each name ends with NumPy's character for the dtype.
void bind_direct_form(nb::module_& module) {
    module.def("direct_form_f", direct_form<float>, WithoutGil());
    module.def("direct_form_d", direct_form<double>, WithoutGil());
    module.def("direct_form_g", direct_form<long double>, WithoutGil());
    module.def("direct_form_F", direct_form<cf32>, WithoutGil());
    module.def("direct_form_D", direct_form<cf64>, WithoutGil());
    module.def("direct_form_G", direct_form<std::complex<long double>>, WithoutGil());
}

}  // namespace clsignal::python
