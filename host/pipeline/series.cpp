#include "pipeline/series.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::pipeline {

Series::Series(runtime::Engine& engine, std::vector<std::unique_ptr<stream::Operator>> operators, Retune retune)
    : operators_(std::move(operators)), retune_(std::move(retune)) {
    for (std::size_t step = 0; step + 1 < operators_.size(); ++step) {
        const stream::Operator& op = *operators_[step];
        const stream::Shape own = op.shape();
        const std::size_t frames = std::max(op.most_outputs(own.block_size), op.longest_tail());
        buffers_.push_back(engine.allocate(math::saturating_product(frames, own.output_streams * own.output_bytes),
                                           fmt::format("the output of kernel {} for one block", step + 1)));
    }
}

stream::Shape Series::shape() const {
    stream::Shape whole = operators_.front()->shape();
    whole.output_bytes = operators_.back()->shape().output_bytes;
    whole.output_streams = operators_.back()->shape().output_streams;
    return whole;
}

std::size_t Series::output_frames(std::size_t frames) const {
    for (const auto& op : operators_) {
        frames = op->output_frames(frames);
    }
    return frames;
}

// Each operator's tail is input to those after it.
std::size_t Series::tail_after(std::size_t frames) const {
    std::size_t with_tails = frames;
    for (const auto& op : operators_) {
        with_tails = op->output_frames(with_tails) + op->tail_after(with_tails);
    }
    return with_tails - output_frames(frames);
}

std::size_t Series::most_outputs(std::size_t frames) const {
    for (const auto& op : operators_) {
        frames = op->most_outputs(frames);
    }
    return frames;
}

std::size_t Series::longest_tail() const {
    std::size_t frames = 0;
    for (const auto& op : operators_) {
        frames = op->most_outputs(frames) + op->longest_tail();
    }
    return frames;
}

std::string Series::describe() const {
    std::string text;
    for (std::size_t step = 0; step < operators_.size(); ++step) {
        text += fmt::format("{}{}. {}", step == 0 ? "" : "\n", step + 1, operators_[step]->describe());
    }
    return text;
}

void Series::pass(std::size_t step, const stream::Port& input, std::size_t frames, Run& run) {
    stream::Operator& op = *operators_[step];
    const bool last = step + 1 == operators_.size();
    const std::size_t outputs = outputs_or_tail(op, frames);
    const stream::Port output = last ? run.output : stream::Port{buffers_[step].get(), 0, 1};
    run.done = submit_or_tail(op, input, frames, output, std::exchange(run.after, {}));
    if (last) {
        run.output.offset += outputs * op.shape().output_streams;
    } else {
        feed(step + 1, output, outputs, run);
    }
}

void Series::feed(std::size_t step, stream::Port input, std::size_t frames, Run& run) {
    const stream::Shape own = operators_[step]->shape();
    for (std::size_t taken = 0; taken < frames; taken += own.block_size) {
        pass(step, input, std::min(own.block_size, frames - taken), run);
        input.offset += own.block_size * own.input_streams;
    }
}

runtime::CompletionPtr Series::submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                      runtime::WaitList after) {
    Run run{output, after};
    feed(0, input, frames, run);
    return run.done;
}

runtime::CompletionPtr Series::submit_tail(const stream::Port& output, runtime::WaitList after) {
    Run run{output, after};
    for (std::size_t step = 0; step < operators_.size(); ++step) {
        if (operators_[step]->tail_after(0) > 0) {
            pass(step, {}, 0, run);
        }
    }
    return run.done;
}

void Series::reset() {
    for (const auto& op : operators_) {
        op->reset();
    }
}

void Series::retune(std::span<const double> frequencies) {
    if (!retune_) {
        refuse("this pipeline has no step that shifts or down-converts");
    }
    retune_(frequencies.front());
}

}  // namespace clsignal::pipeline
