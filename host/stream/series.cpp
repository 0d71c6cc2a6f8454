#include "stream/series.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::stream {

Series::Series(runtime::Engine& engine, const StreamShape& shape, std::vector<Member> members, Retune retune)
    : shape_(shape), members_(std::move(members)), retune_(std::move(retune)), crossover_(combined_crossover()) {
    constexpr double native_samples = 16384;
    for (const auto& [op, block_size] : members_) {
        const StreamShape own = op->shape();
        // A member that gives more than it takes gets fewer frames at a time.
        const double outputs_per_frame = op->timing().rate_ratio * static_cast<double>(own.output_frame_size());
        const double widest = std::max(static_cast<double>(own.input_frame_size()), outputs_per_frame);
        native_blocks_.push_back(
            std::clamp<std::size_t>(static_cast<std::size_t>(native_samples / widest), 1, block_size));
        input_steps_.push_back(shape.layout == Layout::planar ? own.input_bins : own.input_frame_size());
    }
    for (std::size_t member = 0; member + 1 < members_.size(); ++member) {
        const Operator& op = *members_[member].op;
        const StreamShape own = op.shape();
        const auto output_frames = [&](std::size_t block_size) {
            return std::max(op.most_outputs(block_size), op.timing().longest_tail);
        };
        const auto output_bytes = [&](std::size_t block_size) {
            return math::saturating_product(output_frames(block_size),
                                            own.output_frame_size() * format_of(own.output_type).bytes());
        };
        const auto pitch = [&](std::size_t block_size) {
            return shape.layout == Layout::planar ? output_frames(block_size) * own.bins : 1;
        };
        pitches_.push_back(pitch(members_[member].block_size));
        native_pitches_.push_back(pitch(native_blocks_[member]));
        const std::string purpose = fmt::format("the output of kernel {} for one block", member + 1);
        if (crossover_ != call::always_native) {
            buffers_.push_back(engine.allocate(output_bytes(members_[member].block_size), purpose));
        }
        if (crossover_ > 0) {
            engine.require_allocatable(output_bytes(native_blocks_[member]), purpose);
            native_buffers_.emplace_back(output_bytes(native_blocks_[member]));
        }
    }
}

// A whole call takes one path. At its own crossover, a member's native loops lose the fixed cost of one host call.
// The members' losses add up, and each further member adds about half of that fixed cost on the device.
std::size_t Series::combined_crossover() const {
    double loss_per_frame = 0;
    double rate = 1;
    for (const Member& member : members_) {
        const std::size_t own = member.op->crossover();
        if (own == 0 || own == call::always_native) {
            return own;
        }
        loss_per_frame += rate / static_cast<double>(own);
        rate *= member.op->timing().rate_ratio;
    }
    const double fixed_cost = static_cast<double>(members_.size() + 1) / 2;
    return static_cast<std::size_t>(std::min(std::round(fixed_cost / loss_per_frame), 0x1p62));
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

call::View Series::output_of(std::size_t member, const Progress& progress) const {
    if (member + 1 == members_.size()) {
        return progress.output;
    }
    return progress.output.is_native ? call::View::on_host(native_buffers_[member].data(), native_pitches_[member])
                                     : call::View{buffers_[member].get(), 0, pitches_[member]};
}

void Series::pass_on(std::size_t member, std::size_t frames, Progress& progress) {
    if (member + 1 < members_.size()) {
        feed(member + 1, output_of(member, progress), frames, progress);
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
        progress.done = op->submit(input.advanced(taken * input_steps_[member]), count, output_of(member, progress),
                                   std::exchange(progress.after, {}));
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
            progress.done = op.submit_tail(output_of(member, progress), std::exchange(progress.after, {}));
            pass_on(member, outputs, progress);
        }
    }
    return progress.done;
}

void Series::retune(std::span<const PhaseStep> steps) {
    if (!retune_) {
        refuse("this pipeline has no step that shifts or down-converts");
    }
    retune_(steps);
}

}  // namespace clsignal::stream
