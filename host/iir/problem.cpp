#include "iir/problem.hpp"

#include <fmt/core.h>

#include "math/integers.hpp"
#include "native/iir_loops.hpp"
#include "stream/kernel_call.hpp"

namespace clsignal::iir {

std::size_t Problem::state_pitch() const { return math::round_up(signals(), native::most_blocks); }

std::size_t Problem::state_scalars() const { return sections * native::state_rows * state_pitch(); }

std::size_t Problem::usual_frames() const {
    constexpr std::size_t long_call_samples = 1 << 22;
    return block_size > 0 ? block_size : long_call_samples / channels;
}

StreamShape Problem::shape() const {
    return {.input_type = input,
            .output_type = computed_type(input, parts()),
            .input_channels = channels,
            .output_channels = channels,
            .layout = layout,
            .block_size = block_size};
}

dispatch::CallUnit Problem::call_unit() const { return stream::frame_unit(shape(), 1, 1); }

std::string Problem::describe() const {
    std::string text = fmt::format("{} recursive section{}, {} to {}", sections, sections == 1 ? "" : "s",
                                   format_of(input).name, format_of(shape().output_type).name);
    if (channels > 1) {
        text += fmt::format(", {} {} channels", channels, layout == Layout::planar ? "planar" : "interleaved");
    }
    return block_size > 0 ? fmt::format("{}, in calls of {}", text, block_size) : text;
}

dispatch::Key Problem::key() const {
    return {.op = "iir",
            .traits = {{"input", std::string(format_of(input).name)},
                       {"layout", planes() > 1 ? "planar" : "interleaved"},
                       {"channels", std::to_string(channels)},
                       {"sections", std::to_string(sections)}},
            .sizes = {{"frames", usual_frames()}},
            .reach = {{"frames", 4}}};
}

}  // namespace clsignal::iir
