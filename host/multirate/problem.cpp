#include "multirate/problem.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/integers.hpp"
#include "stream/kernel_call.hpp"
#include "stream/oscillators.hpp"

namespace clsignal::multirate {

StreamShape Problem::shape() const {
    return {.input_type = input,
            .output_type = output(),
            .input_channels = channels,
            .output_channels = channels * branches,
            .layout = layout,
            .block_size = block_size};
}

std::size_t Problem::taps_per_phase() const { return math::ceil_div(taps, kind == Kind::channelizer ? branches : up); }

std::size_t Problem::usual_frames() const {
    constexpr std::size_t long_call_samples = 1 << 22;
    return block_size > 0 ? block_size : long_call_samples / channels;
}

std::size_t Problem::usual_outputs() const { return math::ceil_div(usual_frames() * up, down); }

dispatch::CallUnit Problem::call_unit() const { return stream::frame_unit(shape(), up, down); }

std::string Problem::describe() const {
    std::string text = fmt::format("resampling by {}/{}", up, down);
    if (kind == Kind::down_converter) {
        text = fmt::format("down-conversion by {}{}", down,
                           branches > 1 ? fmt::format(" at {} frequencies", branches) : "");
    } else if (kind == Kind::channelizer) {
        text = fmt::format("{} channels decimated by {}", branches, down);
    }
    text += fmt::format(", {} {}taps, {}", taps, tap_parts == 2 ? "complex " : "", format_of(input).name);
    if (channels > 1) {
        text += fmt::format(", {} {}channels", channels, kind == Kind::channelizer ? "input " : "");
    }
    if (layout == Layout::planar && channels * branches > 1) {
        text += ", planar";
    }
    return block_size > 0 ? fmt::format("{}, in calls of {}", text, block_size) : text;
}

dispatch::Key Problem::key() const {
    constexpr std::array names{"resample", "down-convert", "channelize"};
    dispatch::Key key{
        .op = names.at(static_cast<std::size_t>(kind)),
        .traits = {{"input", std::string(format_of(input).name)},
                   {"up", std::to_string(up)},
                   {"down", std::to_string(down)},
                   {"branches", std::to_string(branches)},
                   {"channels", std::to_string(channels)},
                   {"layout", layout == Layout::planar && channels * branches > 1 ? "planar" : "interleaved"}},
        .sizes = {{"taps", taps}, {"frames", usual_frames()}},
        .reach = {{"taps", 1.25}, {"frames", 4}}};
    if (tap_parts == 2) {
        key.traits.emplace("taps", "complex");
    }
    return key;
}

dispatch::Stage stream_stage(std::string file, std::string kernel, const Problem& problem,
                             const runtime::DeviceFacts& facts, std::size_t lanes) {
    dispatch::Stage stage{stream::stream_program(std::move(file), problem.shape(), problem.down, facts, lanes),
                          std::move(kernel)};
    stage.program.define("UP", problem.up)
        .define("TAP_PARTS", problem.tap_parts)
        .flag("MIXING", problem.kind == Kind::down_converter)
        .define("PHASORS", stream::phasor_table_size(problem.branches));
    return stage;
}

double call_cost(const Problem& problem, std::size_t outputs, double job_cost, const runtime::DeviceFacts& facts) {
    const std::size_t jobs = math::ceil_div(problem.usual_outputs(), outputs) * problem.channels *
                             (problem.kind == Kind::channelizer ? 1 : problem.branches);
    return static_cast<double>(math::ceil_div(jobs, facts.device.compute_units)) * job_cost;
}

}  // namespace clsignal::multirate
