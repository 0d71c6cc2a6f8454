#include "fft/problem.hpp"

#include <fmt/core.h>

namespace clsignal::fft {

Shape bins_shape(Shape shape, bool real) {
    shape.back() = real ? shape.back() / 2 + 1 : shape.back();
    return shape;
}

std::string Problem::describe() const {
    return fmt::format("{} {} of {} points, {} to {}", is_real() ? "real" : "complex",
                       is_filter() ? "filters" : "transforms", to_text(shape), format_of(input).name,
                       format_of(output).name);
}

}  // namespace clsignal::fft
