#include "pipeline/merger.hpp"

#include <algorithm>
#include <cstring>

namespace clsignal::pipeline {

Recipe MergeProblem::recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const {
    dispatch::Stage stage{dispatch::program_for("pipeline/merge.cl", facts, input, lanes), "merge",
                          dispatch::job_geometry(facts, lanes, channels, 8192)};
    stage.program.define("OUT_PARTS", format_of(output).parts)
        .define("CHANNELS", channels)
        .define("MERGED_CHANNELS", merged_channels);
    return {{stage}, lanes};
}

std::string MergeProblem::describe() const {
    return fmt::format("a branch with {} of {} channels, {} to {}", channels, merged_channels, format_of(input).name,
                       format_of(output).name);
}

Merger::Merger(runtime::Engine& engine, const MergeProblem& problem, std::size_t capacity,
               const dispatch::Constraints& constraints)
    : engine_(&engine),
      problem_(problem),
      capacity_(capacity),
      delay_line_(stream::History(problem.input, 1).grown(engine, capacity * problem.channels)) {
    paths_ = choose_step_paths(
        engine, problem, constraints, [&](const Recipe& recipe) { stage_.emplace(engine, recipe.stages.front()); },
        [&] { delay_line_ = delay_line_.with_host_rows(capacity * problem.channels); });
}

void Merger::place(const std::byte* from, std::size_t frames, std::byte* to) const {
    constexpr std::size_t few_channels = 4;
    const std::size_t input_bytes = format_of(problem_.input).bytes();
    const std::size_t output_bytes = format_of(problem_.output).bytes();
    const std::size_t frame_bytes = problem_.channels * input_bytes;
    const std::size_t merged_bytes = problem_.merged_channels * output_bytes;
    if (from == nullptr || input_bytes != output_bytes) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            std::memset(to + frame * merged_bytes, 0, problem_.channels * output_bytes);
        }
    } else if (problem_.channels > few_channels) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            std::memcpy(to + frame * merged_bytes, from + frame * frame_bytes, frame_bytes);
        }
        return;
    }
    // In a complex frame, real samples become the real parts.
    for (std::size_t channel = 0; from != nullptr && channel < problem_.channels; ++channel) {
        native::copy_samples(from + channel * input_bytes, frame_bytes, frames, input_bytes,
                             to + channel * output_bytes, merged_bytes);
    }
}

void Merger::merge_natively(const MergeCall& call) {
    const std::size_t frame_bytes = problem_.channels * format_of(problem_.input).bytes();
    const std::size_t output_bytes = format_of(problem_.output).bytes();
    const std::byte* input = call.input.address(format_of(problem_.input).bytes());
    stream::HostRows& row = delay_line_.host_rows();

    std::size_t written = 0;
    const auto write = [&](const std::byte* from, std::size_t available) {
        const std::size_t frames = std::min(available, call.outputs - written);
        if (frames > 0) {
            place(from, frames, call.output.address(output_bytes, written * problem_.merged_channels));
        }
        written += frames;
    };
    const std::size_t delayed = std::min(call.waiting, capacity_);
    write(nullptr, call.waiting - delayed);
    write(row.end_of(0) - delayed * frame_bytes, delayed);
    write(input, call.frames);
    write(nullptr, call.outputs);

    const std::size_t kept = std::min(call.frames, capacity_);
    if (kept > 0) {
        row.make_room(kept * problem_.channels);
        std::memcpy(row.end_of(0), input + (call.frames - kept) * frame_bytes, kept * frame_bytes);
        delay_line_.advance(kept * problem_.channels);
    }
}

runtime::CompletionPtr Merger::merge(const MergeCall& call, runtime::WaitList after) {
    delay_line_.move_to_path(*engine_, call.output.is_native);
    if (call.output.is_native) {
        merge_natively(call);
        return {};
    }
    const std::size_t samples = call.frames * problem_.channels;
    runtime::CompletionPtr done =
        stage_->launch({{"input", call.input.memory},
                        {"in_offset", call.input.offset},
                        {"samples", samples},
                        {"history", delay_line_.present()},
                        {"held", delay_line_.held()},
                        {"next_history", delay_line_.next()},
                        {"next_held", delay_line_.held_after(samples)},
                        {"first", -static_cast<std::int64_t>(call.waiting * problem_.channels)},
                        {"outputs", call.outputs * problem_.channels},
                        {"output", call.output.memory},
                        {"out_offset", call.output.offset}},
                       std::max(call.outputs, capacity_), after);
    delay_line_.advance(samples);
    return done;
}

}  // namespace clsignal::pipeline
