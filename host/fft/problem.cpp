#include "fft/problem.hpp"

#include <fmt/core.h>

namespace clsignal::fft {

std::string UserCode::source(bool double_precision) const {
    if (empty()) {
        return {};
    }
    std::string text = double_precision ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    for (const auto& [name, code] : {std::pair("load", &load), {"spectrum", &spectrum}, {"store", &store}}) {
        if (!code->empty()) {
            text += fmt::format(
                "#line 1 \"clsignal\"\n"
                "{0}2 {1}({0}2 value, uint index, ulong transform, global const {0}* data);\n"
                "#line 1 \"{1}\"\n{2}\n",
                double_precision ? "double" : "float", name, *code);
        }
    }
    return text;
}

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
