#include "pipeline/elementwise.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "common/fail.hpp"
#include "stream/trial.hpp"

namespace clsignal::pipeline {

// Each step takes a pass of a few cycles for each vector. The native loops cannot run the user's OpenCL C.
double Problem::native_cycles(std::size_t lanes) const {
    const std::size_t vector_cycles = 8 * (1 + steps.parts().size()) * channels;
    return steps.map ? 0 : static_cast<double>(vector_cycles) / static_cast<double>(lanes);
}

Recipe Problem::recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const {
    dispatch::Stage stage{dispatch::program_for("pipeline/elementwise.cl", facts, input, lanes), "elementwise",
                          dispatch::job_geometry(facts, lanes, channels, 8192)};
    stage.program.define("CHANNELS", channels)
        .define("OUT_PARTS", format_of(output()).parts)
        .define("PHASORS", stream::phasor_table_size(1))
        .flag("MIXING", steps.shift.has_value())
        .define("WINDOW", steps.window.size())
        .define("USER_MAP", steps.map ? format_of(steps.map->output).parts : 0)
        .flag("REAL_PART", steps.real_part)
        .define("DETECT", static_cast<std::size_t>(steps.detect));
    if (steps.map) {
        stage.program.user_source = steps.map->code.source(format_of(input).is_double());
    }
    return {{stage}, lanes};
}

std::vector<Part> ElementSteps::parts() const {
    std::vector<Part> present;
    const std::array has{shift.has_value(), !window.empty(),        map.has_value(),
                         real_part,         detect != Detect::none, gain.has_value()};
    for (std::size_t part = 0; part < has.size(); ++part) {
        if (has.at(part)) {
            present.push_back(static_cast<Part>(part));
        }
    }
    return present;
}

SampleType Problem::output() const {
    if (steps.real_part || steps.detect != Detect::none) {
        return computed_type(input, 1);
    }
    if (steps.map) {
        return steps.map->output;
    }
    return computed_type(input, steps.shift ? 2 : format_of(input).parts);
}

std::string Problem::describe() const {
    constexpr std::array names{"a shift, ",       "a window, ",   "the user's function, ",
                               "the real part, ", "a detector, ", "a gain, "};
    std::string text;
    for (const Part part : steps.parts()) {
        text += names.at(static_cast<std::size_t>(part));
    }
    return fmt::format("{}{} to {}", text, format_of(input).name, format_of(output()).name);
}

void require_finite_gain(double gain, SampleType type) {
    if (!(std::abs(gain) <=
          (format_of(type).is_double() ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max()))) {
        refuse("gain is {}, but must be finite in the precision of {} samples", gain, format_of(type).name);
    }
}

// The user's function has no reference result, so every trial checks a fixed shift, window and gain.
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    constexpr double frequency = 0.1171875;
    const Problem problem{full.input,
                          1,
                          full.block_size,
                          {.shift = stream::phase_step_for(frequency), .window = {1, -2, 0.5}, .gain = 3}};
    const auto definition = [&](const stream::Signal& input, std::size_t /*branch*/, std::size_t n) {
        return 3.0 * input(static_cast<std::ptrdiff_t>(n)) * problem.steps.window[n % 3] *
               std::polar(1.0, -2 * std::numbers::pi * frequency * static_cast<double>(n % 128));
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.output(),
                                       .usual_frames = problem.block_size,
                                       .outputs = [](std::size_t frames) { return frames; },
                                       .answer = definition,
                                       .make =
                                           [&engine, problem](const dispatch::Constraints& constraints) {
                                               return std::make_unique<Elementwise>(engine, problem, constraints,
                                                                                    127.5);
                                           }});
}

std::vector<dispatch::Task> elementwise_tasks() {
    return {
        step_task(Problem{SampleType::ci8, 1, 1000, {.shift = stream::phase_step_for(0.25), .window = {1, -2, 0.5}}})};
}

Elementwise::Elementwise(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints,
                         double zero_point)
    : problem_(problem), oscillators_(engine, problem.input, std::array{problem.steps.shift.value_or(0)}) {
    constexpr std::size_t most_lanes = 16;
    const ElementSteps& steps = problem.steps;

    if (steps.map) {
        user_data_ = steps.map->code.checked_data(engine, steps.map->data, problem.input);
        steps.map->code.require_compiles(engine, problem.input);
    }
    const auto on_device = [&](const Recipe& recipe) {
        dispatch::Table window(format_of(problem.input).is_double());
        for (std::size_t i = 0; !steps.window.empty() && i < steps.window.size() + most_lanes; ++i) {
            window.add(steps.window[i % steps.window.size()]);
        }
        window_ = window.upload(engine, "the window");
        dispatch::Arguments fixed = oscillators_.arguments(0);
        fixed.insert(fixed.end(), {{"zero_point", zero_point},
                                   {"window", window_},
                                   {"user_data", user_data_.memory},
                                   {"user_offset", user_data_.offset}});
        stage_.emplace(engine, recipe.stages.front(), fixed);
    };
    paths_ = choose_step_paths(engine, problem, constraints, on_device,
                               [&] { native_ = NativeSteps::make(engine.facts(), problem, zero_point); });
}

StreamShape Elementwise::shape() const {
    return step_shape(problem_.input, problem_.channels, problem_.output(), problem_.channels, problem_.block_size);
}

runtime::CompletionPtr Elementwise::submit(const call::View& input, std::size_t frames, const call::View& output,
                                           runtime::WaitList after) {
    if (output.is_native) {
        native_->run(input, frames, output, std::exchange(position_, position_ + frames), oscillators_);
        return {};
    }
    stage_->fix(oscillators_.arguments(position_));
    const std::size_t period = std::max<std::size_t>(1, problem_.steps.window.size());
    runtime::CompletionPtr done = stage_->launch({{"input", input.memory},
                                                  {"in_offset", input.offset},
                                                  {"output", output.memory},
                                                  {"out_offset", output.offset},
                                                  {"samples", frames * problem_.channels},
                                                  {"position", position_ * problem_.channels},
                                                  {"window_start", position_ % period * problem_.channels},
                                                  {"gain", problem_.steps.gain.value_or(1)}},
                                                 frames, after);
    position_ += frames;
    return done;
}

void Elementwise::retune(std::span<const stream::PhaseStep> steps) {
    if (!can_retune()) {
        Operator::retune(steps);
    }
    oscillators_.retune(steps, position_);
}

void Elementwise::set_gain(double gain) {
    if (!problem_.steps.gain) {
        Operator::set_gain(gain);
    }
    require_finite_gain(gain, problem_.input);
    problem_.steps.gain = gain;
    if (native_) {
        native_->set_gain(gain);
    }
}

void Elementwise::start_at(std::uint64_t position) {
    position_ = position;
    oscillators_.reset();
}

}  // namespace clsignal::pipeline
