#include "keywords.hpp"

#include <nanobind/stl/tuple.h>

namespace clsignal::python {

void Keywords::refuse_the_rest() const {
    for (const auto [key, value] : given_) {
        const std::string name = nb::str(key).c_str();
        if (std::ranges::find(known_, name) == known_.end()) {
            throw nb::type_error(
                fmt::format("there is no option '{}'. The options are: {}", name, fmt::join(known_, ", ")).c_str());
        }
    }
}

// NumPy's booleans, 0 and 1 count as booleans. A text such as "no" does not.
void Keywords::assign(const char* name, nb::handle value, bool& field) { field = converted<double>(name, value) != 0; }

// The package passes a window as an array of float64.
void Keywords::assign(const char* name, nb::handle value, Window& field) {
    const auto weights = converted<nb::ndarray<const double, nb::ndim<1>, nb::c_contig>>(name, value);
    field.weights.assign(weights.data(), weights.data() + weights.size());
}

void Keywords::assign(const char* /*name*/, nb::handle value, UserData& field) { field = nb::cast<AnyBuffer>(value); }

void Keywords::assign(const char* name, nb::handle value, ZoomBand& field) {
    std::tie(field.low, field.high, field.endpoint) = converted<std::tuple<double, double, bool>>(name, value);
}

}  // namespace clsignal::python
