#include "multirate/operators.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "fft/options.hpp"
#include "math/integers.hpp"

namespace clsignal::multirate {

using dispatch::as_long;

Planned::Planned(runtime::Engine& engine, const Problem& problem, double zero_point)
    : Windowed({problem.up, problem.down, problem.taps, problem.advance}),
      engine_(engine),
      problem_(problem),
      zero_point_(dispatch::as_scalar(zero_point, problem.input)) {
    dispatch::require_precision(engine.facts(), problem.input);
    const bool mixed = problem.kind == Kind::down_converter;
    history_ = history_.grown(engine, math::ceil_div(problem.taps, problem.up),
                              problem.channels * (mixed ? problem.branches : 1),
                              computed_type(problem.input, mixed ? 2 : problem.in_parts()));
}

void Planned::plan(std::span<const double> taps, const dispatch::Constraints& constraints,
                   const std::function<void()>& complete) {
    const dispatch::Constraints forced = dispatch::with_settings(constraints, engine_.settings());
    description_ = choose_recipe(engine_, strategies(), problem_, forced, [&](Recipe recipe) {
        recipe_ = std::move(recipe);
        stage_.emplace(engine_, recipe_.stage)
            .reserve(scratch_, problem_.usual_outputs() / recipe_.outputs_per_job + 2);
        set_taps(taps);
        if (complete) {
            complete();
        }
        // Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
        engine_.wait(launch({}, {}));
    });
}

void Planned::set_taps(std::span<const double> taps) {
    if (taps.size() != problem_.taps) {
        refuse("taps has {} values, but this operator has {}; pad the shorter set with zeros", taps.size(),
               problem_.taps);
    }
    dispatch::Table table(format_of(problem_.input).is_double());
    for (const std::uint32_t tap : recipe_.order) {
        table.add(tap < taps.size() ? taps[tap] : 0);
    }
    taps_ = table.upload(engine_, "the table of taps");
}

stream::Shape Planned::shape() const {
    return {.input_bytes = format_of(problem_.input).bytes(),
            .output_bytes = format_of(problem_.output()).bytes(),
            .input_streams = problem_.channels,
            .output_streams = problem_.channels * problem_.branches,
            .layout = problem_.layout,
            .block_size = problem_.block_size};
}

Polyphase::Polyphase(runtime::Engine& engine, const Problem& problem, std::span<const double> taps,
                     std::span<const double> frequencies, const dispatch::Constraints& constraints, double zero_point)
    : Planned(engine, problem, zero_point), oscillators_(engine, problem.input, frequencies) {
    plan(taps, constraints);
}

runtime::CompletionPtr Polyphase::launch(const stream::Call& call, runtime::WaitList after) {
    const std::size_t into_period = clock_.outputs_so_far() % recipe_.period;
    return stage_->launch(
        call.arguments(zero_point_, {oscillators_.tunings(), oscillators_.turns(), oscillators_.elapsed(call.position),
                                     as_long(into_period), taps_.get()}),
        math::ceil_div(into_period + call.outputs, recipe_.outputs_per_job), scratch_, after);
}

void Polyphase::reset() {
    Windowed::reset();
    oscillators_.reset();
}

dispatch::Stage Bank::spreading_stage(const Problem& problem, const runtime::DeviceFacts& facts, KernelFamily family) {
    const std::size_t lanes = dispatch::lanes_of(family, facts, problem.scalar_bytes());
    dispatch::Stage stage{dispatch::program_for("multirate/spread.cl", facts, problem.output(), lanes), "spread",
                          dispatch::job_geometry(facts, lanes, problem.branches, 4096)};
    stage.program.define("BANK", problem.branches).define("PIECE", lanes == 1 ? 1 : 16);
    return stage;
}

Bank::Bank(runtime::Engine& engine, const Problem& problem, std::span<const double> taps, Detect detect,
           const dispatch::Constraints& constraints, double zero_point)
    : Planned(engine, problem, zero_point), output_(computed_type(problem.input, detect == Detect::none ? 2 : 1)) {
    const runtime::DeviceFacts& facts = engine.facts();
    plan(taps, constraints, [&] {
        const std::size_t frame_bytes = problem.branches * format_of(problem.output()).bytes();
        chunk_ = math::round_up(
            std::clamp<std::size_t>(dispatch::chunk_bytes(facts) / frame_bytes, 1, problem.usual_outputs()),
            recipe_.outputs_per_job);
        const fft::Setup setup =
            fft::fft_setup(problem.output(), output_, {.shape = {problem.branches}, .batch = chunk_, .detect = detect});
        transform_ = std::make_unique<fft::Plan>(engine, workspace_, setup.forward,
                                                 dispatch::Constraints{.family = recipe_.family, .inner = true});
        if (problem.layout == Layout::planar) {
            spread_.emplace(engine, spreading_stage(problem, facts, recipe_.family));
        }
        frames_ =
            spread_ || detect != Detect::none ? engine.allocate(chunk_ * frame_bytes, "the channels' sums") : nullptr;
    });
    description_ += "; then " + transform_->description();
}

stream::Shape Bank::shape() const {
    stream::Shape shape = Planned::shape();
    shape.output_bytes = format_of(output_).bytes();
    return shape;
}

// Interleaved complex output is summed and transformed where it lies.
runtime::CompletionPtr Bank::launch(const stream::Call& call, runtime::WaitList after) {
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < call.outputs; first += chunk_) {
        const fft::Place output{call.output.memory, call.output.offset + first * problem_.branches};
        const fft::Place sums = frames_ ? fft::Place{frames_.get()} : output;
        stream::Call part = call;
        part.output = {sums.memory, sums.offset};
        part.outputs = std::min(chunk_, call.outputs - first);
        part.first += static_cast<std::int64_t>(first * problem_.down);
        part.next_held = first == 0 ? call.next_held : 0;
        stage_->launch(part.arguments(zero_point_, {as_long(call.position % problem_.branches), taps_.get()}),
                       math::ceil_div(part.outputs, recipe_.outputs_per_job), scratch_, std::exchange(after, {}));
        done = transform_->enqueue({.input = sums, .output = spread_ ? sums : output, .batch = part.outputs}, {});
        if (spread_) {
            done = spread_->launch({sums.memory, as_long(part.outputs), call.output.memory,
                                    as_long(call.output.offset + first), as_long(call.output.pitch)},
                                   part.outputs, scratch_);
        }
    }
    return done;
}

}  // namespace clsignal::multirate
