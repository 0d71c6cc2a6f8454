#include "fir/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {

std::size_t Problem::usual_frames() const {
    constexpr std::size_t long_call_samples = 1 << 22;
    return block_size > 0 ? block_size : std::max(long_call_samples / channels, taps);
}

StreamShape Problem::shape() const {
    return {.input_type = input,
            .output_type = output,
            .input_channels = channels,
            .output_channels = channels * filters,
            .layout = layout,
            .block_size = block_size};
}

std::string Problem::describe() const {
    std::string text = filters > 1 ? fmt::format("{} filters of ", filters) : "";
    text += fmt::format("{} {} tap{}, {} to {}", taps, complex_taps ? "complex" : "real", taps == 1 ? "" : "s",
                        format_of(input).name, format_of(output).name);
    if (channels > 1) {
        text += fmt::format(", {} {} channels", channels, layout == Layout::planar ? "planar" : "interleaved");
    }
    if (decimation > 1) {
        text += fmt::format(", decimated by {}", decimation);
    }
    return block_size > 0 ? fmt::format("{}, in calls of {}", text, block_size) : text;
}

dispatch::Key Problem::key() const {
    const bool planar = layout == Layout::planar && channels * filters > 1;
    return {.op = "fir",
            .traits = {{"input", std::string(format_of(input).name)},
                       {"output", std::string(format_of(output).name)},
                       {"taps", complex_taps ? "complex" : "real"},
                       {"layout", planar ? "planar" : "interleaved"},
                       {"channels", std::to_string(channels)},
                       {"filters", std::to_string(filters)},
                       {"decimation", std::to_string(decimation)}},
            .sizes = {{"taps", taps}, {"frames", usual_frames()}},
            .reach = {{"taps", 1.25}, {"frames", 4}}};
}

runtime::Program stream_program(std::string file, const Problem& problem, const runtime::DeviceFacts& facts,
                                std::size_t lanes) {
    return stream::stream_program(std::move(file), problem.shape(), problem.decimation, facts, lanes);
}

double call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost, std::size_t workers) {
    const std::size_t jobs = math::ceil_div(problem.usual_frames(), frames_per_job) * problem.channels;
    return static_cast<double>(math::ceil_div(jobs, workers)) * job_cost;
}

}  // namespace clsignal::fir
