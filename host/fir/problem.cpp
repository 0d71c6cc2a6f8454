#include "fir/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {

std::size_t Problem::usual_frames() const {
    constexpr std::size_t long_call_samples = 1 << 22;
    return block_size > 0 ? block_size : std::max(long_call_samples / input_signals(), taps);
}

Problem Problem::with(const stream::Taps& given) const {
    Problem next = *this;
    next.taps = given.longest;
    next.complex_taps = given.is_complex || in_parts() < out_parts();
    return next;
}

StreamShape Problem::shape() const {
    return {.input_type = input,
            .output_type = output,
            .input_channels = input_signals(),
            .output_channels = output_signals(),
            .layout = layout,
            .block_size = block_size};
}

std::string Problem::describe() const {
    std::string text;
    if (diagonal) {
        text = "a diagonal matrix of ";
    } else if (inputs > 1) {
        text = fmt::format("a {} by {} matrix of ", filters, inputs);
    } else if (filters > 1) {
        text = fmt::format("{} filters of ", filters);
    }
    text += fmt::format("{} {} tap{}, {} to {}", taps, complex_taps ? "complex" : "real", taps == 1 ? "" : "s",
                        format_of(input).name, format_of(output).name);
    if (input_signals() > 1) {
        text += fmt::format(", {} {} channels", input_signals(), layout == Layout::planar ? "planar" : "interleaved");
    }
    if (decimation > 1) {
        text += fmt::format(", decimated by {}", decimation);
    }
    return block_size > 0 ? fmt::format("{}, in calls of {}", text, block_size) : text;
}

dispatch::Key Problem::key() const {
    const bool planar = layout == Layout::planar && channels * filters * inputs > 1;
    dispatch::Key key{.op = "fir",
                      .traits = {{"input", std::string(format_of(input).name)},
                                 {"output", std::string(format_of(output).name)},
                                 {"taps", complex_taps ? "complex" : "real"},
                                 {"layout", planar ? "planar" : "interleaved"},
                                 {"channels", std::to_string(channels)},
                                 {"filters", std::to_string(filters)},
                                 {"decimation", std::to_string(decimation)}},
                      .sizes = {{"taps", taps}, {"frames", usual_frames()}},
                      .reach = {{"taps", 1.25}, {"frames", 4}}};
    if (inputs > 1) {
        key.traits["inputs"] = std::to_string(inputs);
    }
    if (diagonal) {
        key.traits["matrix"] = "diagonal";
    }
    return key;
}

void define_matrix(runtime::Program& program, const Problem& problem) {
    program.define("FILTERS", problem.filters).define("INPUTS", problem.inputs).flag("DIAGONAL", problem.diagonal);
}

runtime::Program stream_program(std::string file, const Problem& problem, const runtime::DeviceFacts& facts,
                                std::size_t lanes) {
    runtime::Program program =
        stream::stream_program(std::move(file), problem.shape(), problem.decimation, facts, lanes);
    define_matrix(program, problem);
    return program;
}

double call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost, std::size_t workers) {
    const std::size_t jobs = math::ceil_div(problem.usual_frames(), frames_per_job) * problem.channels;
    return static_cast<double>(math::ceil_div(jobs, workers)) * job_cost;
}

double group_call_cost(const Problem& problem, std::size_t frames_per_job, double job_cost,
                       const runtime::DeviceFacts& facts) {
    return launch_instructions + call_cost(problem, frames_per_job, job_cost, facts.device.compute_units);
}

// Other groups use the rest of a transaction at about the same time, so the waste is served by the last-level cache.
// That cache is about twice as fast as the memory.
double uncoalesced_cost(const Problem& problem, std::size_t neighbours) {
    const auto wasted_bytes = [&](SampleType type) {
        const std::size_t bytes = format_of(type).bytes();
        return (dispatch::wasted_transactions(problem.channels, neighbours, bytes) - 1) * static_cast<double>(bytes);
    };
    const double bytes =
        wasted_bytes(problem.input) + wasted_bytes(problem.output) / static_cast<double>(problem.decimation);
    return problem.layout == Layout::planar ? 0 : instructions_per_byte / 2 * bytes;
}

double gathering_call_cost(const Problem& problem, std::size_t frames_per_job, double job_cycles,
                           const runtime::DeviceFacts& facts) {
    constexpr double cycles_per_sample = 2;
    const std::size_t gathered = problem.input_signals() > 1 ? frames_per_job * problem.inputs : 0;
    const std::size_t scattered =
        problem.output_signals() > 1 ? frames_per_job * problem.filters / problem.decimation : 0;
    const double copying =
        problem.layout == Layout::planar ? 0 : cycles_per_sample * static_cast<double>(gathered + scattered);
    return call_cost(problem, frames_per_job, job_cycles + copying, facts.device.compute_units);
}

bool affords_fft_size(const Problem& problem, std::size_t fft_size) {
    constexpr std::size_t most_bins = 1 << 22;
    constexpr std::size_t longest_minimum = 1024;  // of any strategy
    return !problem.is_matrix() || problem.responses() * fft_size <= most_bins ||
           fft_size <= std::max(longest_minimum, 2 * std::bit_ceil(problem.taps));
}

}  // namespace clsignal::fir
