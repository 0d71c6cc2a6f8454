#include "pipeline/elementwise.hpp"

#include <numbers>

#include "common/fail.hpp"
#include "fft/user_code.hpp"
#include "native/samples.hpp"
#include "stream/trial.hpp"

namespace clsignal::pipeline {
namespace {

template <KernelFamily Family>
std::vector<dispatch::Candidate> elementwise_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    return {{{{"lanes", dispatch::lanes_of(Family, facts, format_of(problem.input).scalar_bytes())}}, 1}};
}

// Each step takes a pass of a few cycles for each vector. The native loops cannot run the user's OpenCL C.
std::vector<dispatch::Candidate> native_step_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.steps.map) {
        return {};
    }
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const std::size_t vector_cycles = 8 * (1 + problem.steps.parts().size()) * problem.channels;
    return {{{{"lanes", lanes}}, static_cast<double>(vector_cycles) / static_cast<double>(lanes)}};
}

Recipe elementwise_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                          const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const ElementSteps& steps = problem.steps;
    dispatch::Stage stage{dispatch::program_for("pipeline/elementwise.cl", facts, problem.input, lanes), "elementwise",
                          dispatch::job_geometry(facts, lanes, problem.channels, 8192)};
    stage.program.define("CHANNELS", problem.channels)
        .define("OUT_PARTS", format_of(problem.output()).parts)
        .define("PHASORS", stream::phasor_table_size(1))
        .flag("MIXING", steps.shift.has_value())
        .define("WINDOW", steps.window.size())
        .define("USER_MAP", steps.map ? format_of(steps.map->output).parts : 0)
        .define("DETECT", static_cast<std::size_t>(steps.detect));
    if (steps.map) {
        stage.program.user_source =
            fft::UserCode{.map = steps.map->source}.source(format_of(problem.input).is_double());
    }
    return {stage};
}

auto strategies() {
    using Strategy = dispatch::Strategy<Problem, Recipe>;
    return std::array{Strategy{"elementwise/lanes", "elementwise", KernelFamily::lanes,
                               elementwise_candidates<KernelFamily::lanes>, elementwise_recipe},
                      Strategy{"elementwise/group", "elementwise", KernelFamily::group,
                               elementwise_candidates<KernelFamily::group>, elementwise_recipe},
                      Strategy{"elementwise/native", "elementwise", KernelFamily::native, native_step_candidates}};
}

}  // namespace

std::vector<Part> ElementSteps::parts() const {
    std::vector<Part> present;
    const std::array has{shift.has_value(), !window.empty(), map.has_value(), detect != Detect::none};
    for (std::size_t part = 0; part < has.size(); ++part) {
        if (has.at(part)) {
            present.push_back(static_cast<Part>(part));
        }
    }
    return present;
}

SampleType Problem::output() const {
    if (steps.detect != Detect::none || steps.map) {
        return steps.detect != Detect::none ? computed_type(input, 1) : steps.map->output;
    }
    return computed_type(input, steps.shift ? 2 : format_of(input).parts);
}

std::string Problem::describe() const {
    constexpr std::array names{"a shift, ", "a window, ", "the user's function, ", "a detector, "};
    std::string text;
    for (const Part part : steps.parts()) {
        text += names.at(static_cast<std::size_t>(part));
    }
    return fmt::format("{}{} to {}", text, format_of(input).name, format_of(output()).name);
}

dispatch::Key Problem::key() const {
    return {.op = "elementwise", .traits = {{"input", std::string(format_of(input).name)}}};
}

// The user's function has no reference result, so every trial checks a fixed shift and window.
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    constexpr double frequency = 0.1171875;
    const Problem problem{
        full.input, 1, full.block_size, {.shift = stream::phase_step_for(frequency), .window = {1, -2, 0.5}}};
    const auto definition = [&](const stream::Signal& input, std::size_t /*branch*/, std::size_t n) {
        return input(static_cast<std::ptrdiff_t>(n)) * problem.steps.window[n % 3] *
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

std::vector<dispatch::Task> self_test_tasks() {
    return {
        task_for(strategies(),
                 Problem{SampleType::ci8, 1, 1000, {.shift = stream::phase_step_for(0.25), .window = {1, -2, 0.5}}})};
}

Elementwise::Elementwise(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints,
                         double zero_point)
    : problem_(problem),

      oscillators_(engine, problem.input, std::array{problem.steps.shift.value_or(0)}) {
    constexpr std::size_t most_lanes = 16;
    const ElementSteps& steps = problem.steps;

    if (steps.map) {
        const fft::UserCode code{.map = steps.map->source};
        user_data_ = code.checked_data(engine, steps.map->data, problem.input);
        code.require_compiles(engine, problem.input);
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
        stage_.emplace(engine, recipe.stage, fixed);
    };
    // Each family has one candidate, so there is nothing to search.
    dispatch::Constraints without_search = constraints;
    without_search.may_search = false;
    paths_ = choose_paths(engine, strategies(), problem, without_search, on_device,
                          [&](const dispatch::Candidate& /*candidate*/) {
                              native_ = NativeSteps::make(engine.facts(), problem, zero_point);
                          });
}

StreamShape Elementwise::shape() const {
    return {.input_type = problem_.input,
            .output_type = problem_.output(),
            .input_channels = problem_.channels,
            .output_channels = problem_.channels,
            .block_size = problem_.block_size};
}

runtime::CompletionPtr Elementwise::submit(const call::View& input, std::size_t frames, const call::View& output,
                                           runtime::WaitList after) {
    if (output.is_native) {
        native_->run(input, frames, output, std::exchange(position_, position_ + frames), oscillators_);
        return {};
    }
    stage_->fix(oscillators_.arguments(position_));
    runtime::CompletionPtr done = stage_->launch({{"input", input.memory},
                                                  {"in_offset", input.offset},
                                                  {"output", output.memory},
                                                  {"out_offset", output.offset},
                                                  {"samples", frames * problem_.channels},
                                                  {"position", position_ * problem_.channels}},
                                                 frames, after);
    position_ += frames;
    return done;
}

void Elementwise::start_at(std::uint64_t position) {
    position_ = position;
    oscillators_.reset();
}

}  // namespace clsignal::pipeline
