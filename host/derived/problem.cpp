#include "derived/problem.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clsignal::derived {

SampleType Problem::line_input() const {
    return interleaved_lines() == 1 ? input : computed_type(input, format_of(input).parts / lines_per_channel());
}

SampleType Problem::line_output() const { return computed_type(output, format_of(output).parts / lines_per_channel()); }

call::IoLayout Problem::array_layout(std::size_t length) const {
    Shape shape{length};
    if (channels > 1) {
        shape.insert(layout == Layout::planar ? shape.begin() : shape.end(), channels);
    }
    return call::IoLayout::packed(shape, shape);
}

std::size_t Problem::usual_batch() const {
    constexpr std::size_t long_call_samples = 1 << 22;
    return batch > 0 ? batch : std::max<std::size_t>(1, long_call_samples / (std::max(size, points) * channels));
}

dispatch::CallUnit Problem::call_unit() const {
    return {"arrays", channels * (size * format_of(input).bytes() + points * format_of(output).bytes()),
            lines_per_array() == 1};
}

std::string Problem::describe() const {
    constexpr std::array names{"DCTs", "DSTs", "chirp z-transforms", "analytic signals"};
    std::string text = names.at(static_cast<std::size_t>(kind));
    text += is_trigonometric() ? fmt::format(" of type {} and {} points", type, size)
                               : fmt::format(" of {} samples and {} points", size, points);
    text += fmt::format(", {} to {}", format_of(input).name, format_of(output).name);
    if (channels > 1) {
        text += fmt::format(", {} {} channels", channels, layout == Layout::planar ? "planar" : "interleaved");
    }
    return batch > 0 ? fmt::format("{}, in batches of {}", text, batch) : text;
}

dispatch::Key Problem::key() const {
    constexpr std::array ops{"dct", "dst", "chirp-z", "hilbert"};
    return {.op = ops.at(static_cast<std::size_t>(kind)),
            .traits = {{"size", std::to_string(size)},
                       {is_trigonometric() ? "type" : "points", std::to_string(is_trigonometric() ? type : points)},
                       {"input", std::string(format_of(input).name)},
                       {"channels", std::to_string(channels)},
                       {"interleaved", std::to_string(interleaved_lines())}},
            .sizes = {{"batch", usual_batch()}},
            .reach = {{"batch", 4}}};
}

}  // namespace clsignal::derived
