#include "stream/series.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::stream {

// At its own crossover, an operator's native loops lose the fixed cost of one host call.
// The operators' losses add up, and each further operator adds about half of that fixed cost on the device.
std::size_t combined_crossover(const std::vector<CrossoverAtRate>& operators) {
    double loss_per_frame = 0;
    for (const auto& [own, rate] : operators) {
        if (own == 0 || own == call::always_native) {
            return own;
        }
        loss_per_frame += rate / static_cast<double>(own);
    }
    const double fixed_cost = static_cast<double>(operators.size() + 1) / 2;
    return static_cast<std::size_t>(std::min(std::round(fixed_cost / loss_per_frame), 0x1p62));
}

Series::Series(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> members)
    : shape_(shape), members_(std::move(members)) {
    std::vector<CrossoverAtRate> operators;
    double rate = 1;
    for (const auto& [op, block_size] : members_) {
        const StreamShape own = op->shape();
        native_blocks_.push_back(native_block_size(*op, block_size));
        input_steps_.push_back(shape.layout == Layout::planar ? own.input_bins : own.input_frame_size());
        operators.push_back({op->crossover(), rate});
        rate *= op->timing().rate_ratio;
    }
    crossover_ = combined_crossover(operators);
    for (std::size_t member = 0; member + 1 < members_.size(); ++member) {
        buffers_.emplace_back(engine, *members_[member].op, members_[member].block_size, crossover_,
                              fmt::format("the output of kernel {} for one block", member + 1));
    }
}

// A filter loses its native path if it is given very long taps.
std::size_t Series::crossover() const {
    const auto has_native_path = [](const Member& member) { return member.op->crossover() > 0; };
    return std::ranges::all_of(members_, has_native_path) ? crossover_ : 0;
}

// Works backwards from the last member.
// Each member needs its own history, plus the input that produces the history of the later members.
std::size_t Series::history() const {
    constexpr double most_frames = 0x1p63;
    std::size_t frames = 0;
    for (auto member = members_.rbegin(); member != members_.rend(); ++member) {
        const Timing own = member->op->timing();
        // One frame is added for the rounding of the ratio.
        const double for_later_members =
            frames > 0 && own.rate_ratio > 0 ? std::ceil(static_cast<double>(frames) / own.rate_ratio) + 1 : 0;
        frames = math::saturating_sum(own.history, static_cast<std::size_t>(std::min(for_later_members, most_frames)));
    }
    return frames;
}

stream::Timing Series::timing() const {
    Timing whole{.history = history()};
    for (const Member& member : members_) {
        const Timing own = member.op->timing();
        whole.delay += whole.rate_ratio > 0 ? own.delay / whole.rate_ratio : 0;
        whole.rate_ratio *= own.rate_ratio;
        whole.longest_tail = math::saturating_sum(member.op->most_outputs(whole.longest_tail), own.longest_tail);
    }
    return whole;
}

std::vector<KernelChoice> Series::choices() const {
    std::vector<KernelChoice> all;
    for (const Member& member : members_) {
        const std::vector<KernelChoice> own = member.op->choices();
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

std::string Series::describe() const {
    std::string text;
    for (std::size_t member = 0; member < members_.size(); ++member) {
        text += fmt::format("{}{}. {}", member == 0 ? "" : "\n", member + 1, members_[member].op->describe());
    }
    if (members_.size() > 1 && crossover_ > 0 && crossover_ != call::always_native) {
        text += fmt::format("; in this pipeline, host calls of up to {} frames run natively", crossover_);
    }
    return text;
}

std::size_t Series::output_frames(std::size_t frames) const {
    for (const Member& member : members_) {
        frames = member.op->output_frames(frames);
    }
    return frames;
}

std::size_t Series::most_outputs(std::size_t frames) const {
    for (const Member& member : members_) {
        frames = member.op->most_outputs(frames);
    }
    return frames;
}

// Each member's tail is input to the members after it.
std::size_t Series::tail_after(std::size_t frames) const {
    std::size_t with_tails = frames;
    for (const Member& member : members_) {
        with_tails = member.op->output_frames(with_tails) + member.op->tail_after(with_tails);
    }
    return with_tails - output_frames(frames);
}

std::uint64_t Series::first_output_at(std::uint64_t position) const {
    for (const Member& member : members_) {
        position = member.op->first_output_at(position);
    }
    return position;
}

void Series::start_at(std::uint64_t position) {
    for (const Member& member : members_) {
        member.op->start_at(position);
        position = member.op->first_output_at(position);
    }
}

call::View Series::output_of(std::size_t member, std::size_t frames, const Progress& progress) {
    return member < buffers_.size() ? buffers_[member].view_for(frames, progress.output.is_native) : progress.output;
}

void Series::pass_on(std::size_t member, std::size_t frames, Progress& progress) {
    if (member + 1 < members_.size()) {
        feed(member + 1, output_of(member, frames, progress), frames, progress);
    } else {
        progress.output.offset += frames * (shape_.layout == Layout::planar ? shape_.bins : shape_.output_frame_size());
    }
}

void Series::feed(std::size_t member, const call::View& input, std::size_t frames, Progress& progress) {
    const std::shared_ptr<Operator>& op = members_[member].op;
    const std::size_t block_size = input.is_native ? native_blocks_[member] : members_[member].block_size;
    for (std::size_t taken = 0; taken < frames; taken += block_size) {
        const std::size_t count = std::min(block_size, frames - taken);
        const std::size_t outputs = op->output_frames(count);
        progress.done = op->submit(input.advanced(taken * input_steps_[member]), count,
                                   output_of(member, outputs, progress), std::exchange(progress.after, {}));
        pass_on(member, outputs, progress);
    }
}

runtime::CompletionPtr Series::submit(const call::View& input, std::size_t frames, const call::View& output,
                                      runtime::WaitList after) {
    Progress progress{output, after};
    feed(0, input, frames, progress);
    return progress.done;
}

runtime::CompletionPtr Series::submit_tail(const call::View& output, runtime::WaitList after) {
    Progress progress{output, after};
    for (std::size_t member = 0; member < members_.size(); ++member) {
        Operator& op = *members_[member].op;
        if (const std::size_t outputs = op.tail_after(0); outputs > 0) {
            progress.done = op.submit_tail(output_of(member, outputs, progress), std::exchange(progress.after, {}));
            pass_on(member, outputs, progress);
        }
    }
    return progress.done;
}

}  // namespace clsignal::stream
