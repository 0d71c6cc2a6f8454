// Gives every function that makes an operator one signature: (context, sample type, keywords, coefficients...).
#pragma once

#include "keywords.hpp"

namespace clsignal::python {

/// Returns work(), which runs with the GIL released.
template <class Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

/// Wraps `make`, which takes the context, the sample type, the options and the coefficients.
/// Other threads run while the kernels compile.
template <class Options, class... Coefficients, class Make>
auto factory(Make make) {
    return
        [make](const Context& context, SampleType type, const nb::dict& keywords, const Coefficients&... coefficients) {
            const auto options = options_from<Options>(keywords);
            return without_gil([&] { return make(context, type, options, coefficients...); });
        };
}

}  // namespace clsignal::python
