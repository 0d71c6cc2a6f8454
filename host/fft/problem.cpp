#include "fft/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clsignal::fft {

Shape bins_shape(Shape shape, bool real) {
    shape.back() = real ? shape.back() / 2 + 1 : shape.back();
    return shape;
}

std::size_t Problem::usual_batch() const {
    constexpr std::size_t long_call_points = 1 << 22;
    return batch > 0 ? batch : std::max<std::size_t>(1, long_call_points / points_of(shape));
}

dispatch::CallUnit Problem::call_unit() const {
    return {"transforms",
            points_of(from.stored_shape()) * format_of(input).bytes() +
                points_of(to.stored_shape()) * format_of(output).bytes(),
            true};
}

std::string Problem::describe() const {
    const std::string text = fmt::format("{} {} of {} points, {} to {}", is_real() ? "real" : "complex",
                                         is_filter() ? "filters" : "transforms", to_text(shape), format_of(input).name,
                                         format_of(output).name);
    return batch > 0 ? fmt::format("{}, in batches of {}", text, batch) : text;
}

dispatch::Key Problem::key() const {
    constexpr std::array kinds{"complex", "from real", "to real", "complex filter", "real filter"};
    return {.op = "fft",
            .traits = {{"course", kinds.at(static_cast<std::size_t>(kind))},
                       {"shape", to_text(shape)},
                       {"input", std::string(format_of(input).name)},
                       {"response", has_response ? "yes" : "no"}},
            .sizes = {{"batch", usual_batch()}},
            .reach = {{"batch", 4}}};
}

std::vector<dispatch::Stage> stages_of(Recipe recipe) {
    std::vector<dispatch::Stage> stages;
    stages.reserve(recipe.launches.size());
    for (Launch& launch : recipe.launches) {
        stages.push_back(std::move(launch.stage));
    }
    return stages;
}

}  // namespace clsignal::fft
