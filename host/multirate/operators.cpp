#include "multirate/operators.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "families/multirate.hpp"
#include "fft/options.hpp"
#include "math/integers.hpp"

namespace clsignal::multirate {

namespace {

// A down-converter's history holds samples after mixing, so it has a row for each frequency.
stream::History history_for(runtime::Engine& engine, const Problem& problem) {
    const bool mixed = problem.kind == Kind::down_converter;
    const stream::History empty(computed_type(problem.input, problem.branch_parts()),
                                problem.channels * (mixed ? problem.branches : 1));
    return empty.grown(engine, math::ceil_div(problem.taps, problem.up));
}

}  // namespace

void require_output_for(const stream::Taps& taps, SampleType output) {
    if (taps.is_complex && format_of(output).parts == 1) {
        refuse("taps has complex values, but the output type, {}, is real", format_of(output).name);
    }
}

Planned::Planned(runtime::Engine& engine, const Problem& problem, double zero_point, Detect detect)
    : WithHistory(engine, problem.shape(), problem.clock(), history_for(engine, problem)),
      problem_(problem),
      reader_(engine.facts(), problem.input, zero_point),
      zero_point_(zero_point),
      detect_(detect) {}

dispatch::ReadyStage Planned::ready_stage(const dispatch::Stage& stage, const runtime::MemoryPtr& taps) const {
    dispatch::Arguments fixed = oscillator_arguments();
    fixed.emplace_back("zero_point", zero_point_);
    fixed.emplace_back(recipe_.taps.parameter(), taps);
    dispatch::ReadyStage ready(engine_, stage, fixed);
    ready.reserve(problem_.usual_outputs() / recipe_.outputs_per_job + 2);
    return ready;
}

void Planned::plan(const stream::Taps& taps, const dispatch::Constraints& constraints,
                   const std::function<void()>& complete) {
    const auto on_device = [&](Recipe recipe) {
        recipe_ = std::move(recipe);
        if (recipe_.includes_transform) {
            recipe_.stage.program.define("DETECT", static_cast<std::size_t>(detect_));
        }
        taps_ = upload_taps(engine_, taps, recipe_.taps, computed_type(problem_.input, problem_.tap_parts));
        stage_ = ready_stage(recipe_.stage, taps_);
        if (complete) {
            complete();
        }
    };
    const auto natively = [&](const dispatch::Candidate& /*candidate*/) {
        const bool is_channelizer = problem_.kind == Kind::channelizer;
        tiling_ = {native_tile_frames(problem_)};
        // A channelizer's window is padded to whole rows of the bank.
        history_ = history_.with_host_rows(tiling_.frames, is_channelizer ? problem_.branches : 0);
        native_ = NativePlan::make(engine_.facts(), problem_, taps, detect_);
    };
    paths_ = choose_paths(engine_, strategies(), problem_, constraints, on_device, natively);
    tap_delay_ = taps.group_delay();
}

void Planned::set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) {
    require_within("the number of filters", filters.size(), 1, 1);
    if (change.fade > 0) {
        refuse("fade is {}, but only Fir, OverlapSave and MatrixFir can fade to new taps", change.fade);
    }
    if (filters.front().size != problem_.taps) {
        refuse("taps has {} values, but this operator has {}; pad the shorter set with zeros", filters.front().size,
               problem_.taps);
    }
    const stream::Taps taps = stream::read_taps(filters, problem_.input, problem_.taps);
    require_output_for(taps, problem_.output());
    Problem problem = problem_;
    problem.tap_parts = taps.is_complex ? 2 : problem_.tap_parts;
    std::unique_ptr<NativePlan> native = native_ ? NativePlan::make(engine_.facts(), problem, taps, detect_) : nullptr;
    if (stage_) {
        runtime::MemoryPtr table =
            upload_taps(engine_, taps, recipe_.taps, computed_type(problem.input, problem.tap_parts));
        if (problem.tap_parts != problem_.tap_parts) {
            // With the same output type, a recipe for real taps also serves complex taps.
            dispatch::Stage stage = recipe_.stage;
            stage.program.define("TAP_PARTS", problem.tap_parts);
            stage_ = ready_stage(stage, table);
        }
        taps_ = std::move(table);
        stage_->fix({{recipe_.taps.parameter(), taps_}});
    }
    problem_ = problem;
    native_ = std::move(native);
    tap_delay_ = taps.group_delay();
}

Polyphase::Polyphase(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
                     std::span<const stream::PhaseStep> steps, const dispatch::Constraints& constraints,
                     double zero_point)
    : Planned(engine, problem, zero_point), oscillators_(engine, problem.input, steps) {
    plan(taps, constraints);
}

runtime::CompletionPtr Polyphase::launch(const stream::KernelCall& call, runtime::WaitList after) {
    const std::size_t into_period = clock_.output_position() % recipe_.period;
    stage_->fix(oscillators_.arguments(call.position));
    return stage_->launch(call.arguments({{"into_period", into_period}}),
                          math::ceil_div(into_period + call.outputs, recipe_.outputs_per_job), after);
}

void Polyphase::run(const stream::NativeTile& tile) {
    for (std::size_t channel = 0, row = 0; channel < problem_.channels; ++channel) {
        const std::byte* input = input_of(tile, channel, reader_.format());
        for (std::size_t branch = 0; branch < problem_.branches; ++branch, ++row) {
            if (problem_.kind == Kind::down_converter) {
                const void* samples = reader_.view(input, input_step_, tile.frames, 2, tile.rows.end_of(row));
                oscillators_.mix(branch, tile.position, tile.frames, samples, tile.rows.end_of(row));
            } else {
                reader_.read(input, input_step_, tile.frames, tile.rows.end_of(row));
            }
            native_->run(tile, row);
        }
    }
}

void Polyphase::retune(std::span<const stream::PhaseStep> steps) {
    if (!can_retune()) {
        refuse("a resampler has no frequency to set");
    }
    oscillators_.retune(steps, clock_.position());
}

void Polyphase::start_at(std::uint64_t position) {
    WithHistory::start_at(position);
    oscillators_.reset();
}

dispatch::Stage FilterBank::spreading_stage(const Problem& problem, const runtime::DeviceFacts& facts,
                                            KernelFamily family) {
    const std::size_t lanes = dispatch::lanes_of(family, facts, problem.scalar_bytes());
    dispatch::Stage stage{dispatch::program_for("multirate/spread.cl", facts, problem.output(), lanes), "spread",
                          dispatch::job_geometry(facts, lanes, problem.shape().output_channels, 4096)};
    stage.program.define("BANK", problem.shape().output_channels).define("PIECE", lanes == 1 ? 1 : 16);
    return stage;
}

FilterBank::FilterBank(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, Detect detect,
                       const dispatch::Constraints& constraints, double zero_point)
    : Planned(engine, problem, zero_point, detect),
      output_(computed_type(problem.input, detect == Detect::none ? 2 : 1)) {
    const runtime::DeviceFacts& facts = engine.facts();
    plan(taps, constraints, [&] {
        transform_.reset();
        if (recipe_.includes_transform) {
            return;
        }
        const std::size_t frame_bytes = problem.channels * problem.branches * format_of(problem.output()).bytes();
        chunk_ = math::round_up(
            std::clamp<std::size_t>(dispatch::chunk_bytes(facts) / frame_bytes, 1, problem.usual_outputs()),
            recipe_.outputs_per_job);
        const fft::Setup setup =
            fft::fft_setup(problem.output(), output_,
                           {.shape = {problem.branches}, .batch = chunk_ * problem.channels, .detect = detect});
        transform_ = std::make_unique<fft::Plan>(engine, workspace_, setup.forward,
                                                 dispatch::Constraints{.family = recipe_.family, .may_search = false});
        if (problem.layout == Layout::planar) {
            spread_.emplace(engine, spreading_stage(problem, facts, recipe_.family));
        }
        frames_ =
            spread_ || detect != Detect::none ? engine.allocate(chunk_ * frame_bytes, "the channels' sums") : nullptr;
    });
}

StreamShape FilterBank::shape() const {
    StreamShape shape = Planned::shape();
    shape.output_type = output_;
    return shape;
}

std::vector<KernelChoice> FilterBank::choices() const {
    std::vector<KernelChoice> all = Planned::choices();
    if (transform_) {
        all.push_back(transform_->choice());
    }
    return all;
}

void FilterBank::run(const stream::NativeTile& tile) {
    for (std::size_t channel = 0; channel < problem_.channels; ++channel) {
        reader_.read(input_of(tile, channel, reader_.format()), input_step_, tile.frames, tile.rows.end_of(channel));
        native_->run(tile, channel);
    }
}

// For interleaved complex output, the sums are written to the output buffer and transformed in place.
runtime::CompletionPtr FilterBank::launch(const stream::KernelCall& call, runtime::WaitList after) {
    if (recipe_.includes_transform) {
        return stage_->launch(call.arguments({{"rotation", call.position % problem_.branches}}),
                              math::ceil_div(call.outputs, recipe_.outputs_per_job), after);
    }
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < call.outputs; first += chunk_) {
        const call::View output{call.output.memory, call.output.offset + first * problem_.channels * problem_.branches};
        const call::View sums = frames_ ? call::View{frames_.get()} : output;
        stream::KernelCall part = call;
        part.output = sums;
        part.outputs = std::min(chunk_, call.outputs - first);
        part.first += static_cast<std::int64_t>(first * problem_.down);
        part.next_held = first == 0 ? call.next_held : 0;
        stage_->launch(part.arguments({{"rotation", call.position % problem_.branches}}),
                       math::ceil_div(part.outputs, recipe_.outputs_per_job), std::exchange(after, {}));
        done = transform_->enqueue(
            {.input = sums, .output = spread_ ? sums : output, .batch = part.outputs * problem_.channels}, {});
        if (spread_) {
            done = spread_->launch({{"frames", sums.memory},
                                    {"count", part.outputs},
                                    {"output", call.output.memory},
                                    {"offset", call.output.offset + first},
                                    {"pitch", call.output.pitch}},
                                   part.outputs);
        }
    }
    return done;
}

}  // namespace clsignal::multirate
