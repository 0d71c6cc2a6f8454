#include "pipeline/frame_map.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace clsignal::pipeline {
namespace {

std::string_view kernel_function_of(const FrameFunction& function) {
    if (const auto* map = std::get_if<UserMap>(&function)) {
        return map->code.map_form == fft::MapForm::of_inputs ? "MAP_OF_INPUTS" : "MAP_WITH_PREVIOUS";
    }
    return std::holds_alternative<GainControl>(function) ? "GAIN_CONTROL" : "FM_DEMODULATE";
}

// The kernel's numbers. Those that belong to another function are zero.
dispatch::Arguments constants_of(const FrameProblem& problem) {
    if (const auto* control = std::get_if<GainControl>(&problem.function)) {
        return {{"scale", control->level},
                {"settling", control->settling_frames(problem.input)},
                {"log_decay", -1 / control->time_constant},
                {"max_gain", control->max_gain}};
    }
    const auto* fm = std::get_if<FmDiscriminator>(&problem.function);
    return {{"scale", fm != nullptr ? fm->output_per_radian() : 0.0},
            {"settling", 0},
            {"log_decay", 0.0},
            {"max_gain", 0.0}};
}

}  // namespace

double FmDiscriminator::output_per_radian() const { return 1 / (2 * std::numbers::pi * deviation); }

std::size_t GainControl::settling_frames(SampleType type) const {
    const double mantissa_bits = format_of(type).is_double() ? 53 : 24;
    return static_cast<std::size_t>(std::ceil(mantissa_bits * std::numbers::ln2 * time_constant));
}

SampleType FrameProblem::output() const {
    if (const auto* map = std::get_if<UserMap>(&function)) {
        return map->output;
    }
    return std::holds_alternative<GainControl>(function) ? input : computed_type(input, 1);
}

std::size_t FrameProblem::frame_size() const { return std::reduce(input_channels.begin(), input_channels.end()); }

// The native loops cannot run the user's OpenCL C.
double FrameProblem::native_cycles(std::size_t lanes) const {
    if (std::holds_alternative<UserMap>(function)) {
        return 0;
    }
    const double for_each_sample = std::holds_alternative<GainControl>(function) ? 4 : 40 / static_cast<double>(lanes);
    return for_each_sample * static_cast<double>(channels);
}

Recipe FrameProblem::recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const {
    dispatch::Stage stage{dispatch::program_for("pipeline/frame_map.cl", facts, input, lanes), "frame_map",
                          dispatch::job_geometry(facts, lanes, channels, 8192)};
    stage.program.define("FUNCTION", kernel_function_of(function))
        .define("CHANNELS", channels)
        .define("INPUTS", input_channels.size())
        .define("INPUT_CHANNELS", fmt::format("{}", fmt::join(input_channels, ", ")))
        .define("FRAME_SIZE", frame_size())
        .define("OUT_PARTS", format_of(output()).parts);
    if (const auto* map = std::get_if<UserMap>(&function)) {
        stage.program.user_source = map->code.source(format_of(input).is_double());
    }
    return {{stage}, lanes};
}

std::string FrameProblem::describe() const {
    constexpr std::array names{"FM demodulation", "gain control", "the user's function of each frame"};
    return fmt::format("{}, {} to {}", names.at(function.index()), format_of(input).name, format_of(output()).name);
}

FrameMap::FrameMap(runtime::Engine& engine, const FrameProblem& problem, const dispatch::Constraints& constraints)
    : engine_(engine),
      shape_(step_shape(problem.input, problem.frame_size(), problem.output(), problem.channels, problem.block_size)),
      // A difference of phases belongs halfway between its two frames.
      timing_{.delay = std::holds_alternative<FmDiscriminator>(problem.function) ? 0.5 : 0, .history = 1},
      last_frame_(stream::History(problem.input, 1).grown(engine, problem.frame_size())) {
    if (const auto* map = std::get_if<UserMap>(&problem.function)) {
        user_data_ = map->code.checked_data(engine, map->data, problem.input);
        map->code.require_compiles(engine, problem.input);
    }
    const auto on_device = [&](const Recipe& recipe) {
        dispatch::Arguments fixed = constants_of(problem);
        fixed.insert(fixed.end(), {{"user_data", user_data_.memory}, {"user_offset", user_data_.offset}});
        stage_.emplace(engine, recipe.stages.front(), fixed);
    };
    paths_ = choose_step_paths(engine, problem, constraints, on_device, [&] {
        native_ = native_frame_function(engine.facts(), problem);
        last_frame_ = last_frame_.with_host_rows(problem.frame_size());
    });
}

void FrameMap::run_natively(const call::View& input, std::size_t frames, const call::View& output) {
    const std::size_t sample_bytes = format_of(shape_.input_type).bytes();
    const std::size_t frame_bytes = shape_.input_channels * sample_bytes;
    const std::byte* first = input.address(sample_bytes);
    stream::HostRows& row = last_frame_.host_rows();
    row.make_room(shape_.input_channels);
    native_(
        {first, frames, row.end_of(0) - frame_bytes, elapsed_, output.address(format_of(shape_.output_type).bytes())});
    std::memcpy(row.end_of(0), first + (frames - 1) * frame_bytes, frame_bytes);
}

runtime::CompletionPtr FrameMap::submit(const call::View& input, std::size_t frames, const call::View& output,
                                        runtime::WaitList after) {
    last_frame_.move_to_path(engine_, output.is_native);
    runtime::CompletionPtr done;
    if (output.is_native) {
        run_natively(input, frames, output);
    } else {
        done = stage_->launch({{"input", input.memory},
                               {"in_offset", input.offset},
                               {"frame_count", frames},
                               {"history", last_frame_.present()},
                               {"held", last_frame_.held()},
                               {"next_history", last_frame_.next()},
                               {"output", output.memory},
                               {"out_offset", output.offset},
                               {"position", start_ + elapsed_},
                               {"elapsed", elapsed_}},
                              frames, after);
    }
    last_frame_.advance(shape_.input_channels);
    elapsed_ += frames;
    return done;
}

void FrameMap::start_at(std::uint64_t position) {
    start_ = position;
    elapsed_ = 0;
    last_frame_.clear();
}

}  // namespace clsignal::pipeline
