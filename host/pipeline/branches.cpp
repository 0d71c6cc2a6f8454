#include "pipeline/branches.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <utility>

#include "math/integers.hpp"
#include "stream/series.hpp"
#include "stream/trial.hpp"

namespace clsignal::pipeline {
namespace {

constexpr std::size_t most_delayed_samples = std::size_t{1} << 26;

std::size_t produced_by(const Branch& branch, std::size_t frames) {
    return branch.op ? branch.op->output_frames(frames) : frames;
}

std::size_t most_produced_by(const Branch& branch, std::size_t frames) {
    return branch.op ? branch.op->most_outputs(frames) : frames;
}

std::uint64_t first_produced_at(const Branch& branch, std::uint64_t position) {
    return (branch.op ? branch.op->first_output_at(position) : position) + branch.extra_delay;
}

void require_one_rate(const std::vector<Branch>& branches) {
    const double rate = branches.front().timing().rate_ratio;
    for (std::size_t number = 1; number < branches.size(); ++number) {
        const double own = branches[number].timing().rate_ratio;
        if (std::abs(own - rate) > 8 * std::numeric_limits<double>::epsilon() * rate) {
            refuse(
                "branches can only join at one rate, but branch 1 gives {} frames for each input frame, and branch {} "
                "gives {}",
                rate, number + 1, own);
        }
    }
}

// A branch may run ahead of the others, as a filter does of a branch that first collects whole segments.
// The lead is measured far into the stream. Outputs come in bursts, and each burst can add to the lead.
std::size_t most_waiting(const Branch& branch, const std::vector<Branch>& branches) {
    const auto far = static_cast<std::size_t>(0x1p44 / std::max(1.0, branch.timing().rate_ratio));
    std::size_t slowest = produced_by(branch, far);
    std::size_t longest_burst = 0;
    for (const Branch& other : branches) {
        slowest = std::min(slowest, produced_by(other, far));
        longest_burst = std::max(longest_burst, most_produced_by(other, 1));
    }
    return branch.extra_delay + (produced_by(branch, far) - slowest) + 4 * longest_burst;
}

// Puts each line of `text` on a new line, indented.
std::string indented(const std::string& text) {
    std::istringstream lines(text);
    std::string result;
    for (std::string line; std::getline(lines, line);) {
        result += fmt::format("\n      {}", line);
    }
    return result;
}

}  // namespace

void align(std::vector<Branch>& branches) {
    double latest = -std::numeric_limits<double>::infinity();
    for (const Branch& branch : branches) {
        latest = std::max(latest, branch.timing().delay);
    }
    for (Branch& branch : branches) {
        const stream::Timing own = branch.timing();
        const double frames = std::round((latest - own.delay) * own.rate_ratio);
        if (!(frames <= most_delayed_samples)) {
            refuse("aligning the branches needs a delay of {} frames, but the limit is {} samples", frames,
                   most_delayed_samples);
        }
        branch.extra_delay = static_cast<std::size_t>(frames);
    }
}

// The trial merges a signal with a delayed copy of itself.
dispatch::Trial trial_for(runtime::Engine& engine, const MergeProblem& problem) {
    constexpr std::size_t delay = 5;
    const StreamShape input{.output_type = problem.input, .block_size = 300};
    const auto definition = [](const stream::Signal& signal, std::size_t branch, std::size_t frame) {
        return signal(static_cast<std::ptrdiff_t>(frame - branch * delay));
    };
    const auto make = [&engine, input](const dispatch::Constraints& constraints) {
        return std::make_unique<Branches>(engine, input, std::vector<Branch>{{}, {nullptr, delay}}, constraints);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.input,
                                       .output_streams = 2,
                                       .usual_frames = 1000,
                                       .outputs = [](std::size_t frames) { return frames; },
                                       .answer = definition,
                                       .make = make});
}

std::vector<dispatch::Task> merge_tasks() { return {step_task(MergeProblem{.merged_channels = 2})}; }

Branches::Branches(runtime::Engine& engine, const StreamShape& input, const std::vector<Branch>& branches,
                   const dispatch::Constraints& constraints)
    : shape_(step_shape(input.output_type, input.output_frame_size(), computed_type(input.output_type, 1), 0,
                        input.block_size)),
      native_block_size_(input.block_size) {
    require_one_rate(branches);
    const auto shape_of = [&](const Branch& branch) { return branch.op ? branch.op->shape() : input; };
    for (const Branch& branch : branches) {
        const StreamShape own = shape_of(branch);
        shape_.output_channels += own.output_frame_size();
        shape_.output_type = format_of(own.output_type).parts == 2 ? own.output_type : shape_.output_type;
    }

    std::vector<stream::CrossoverAtRate> crossovers;
    std::size_t first_channel = 0;
    for (const Branch& branch : branches) {
        const StreamShape own = shape_of(branch);
        const MergeProblem problem{own.output_type, shape_.output_type, own.output_frame_size(),
                                   shape_.output_channels};
        const std::size_t capacity = most_waiting(branch, branches);
        if (math::saturating_product(capacity, problem.channels) > most_delayed_samples) {
            refuse("a branch must wait for up to {} frames of {} samples, but the limit is {} samples", capacity,
                   problem.channels, most_delayed_samples);
        }
        branches_.push_back({branch, first_channel, capacity, Merger(engine, problem, capacity, constraints)});
        first_channel += problem.channels;
        crossovers.push_back({branches_.back().merger.paths().crossover, branch.timing().rate_ratio});
        if (branch.op) {
            crossovers.push_back({branch.op->crossover(), 1});
            native_block_size_ = stream::native_block_size(*branch.op, native_block_size_);
        }
    }
    crossover_ = stream::combined_crossover(crossovers);

    for (RunningBranch& branch : branches_) {
        if (branch.op) {
            branch.output.emplace(engine, *branch.op, input.block_size, crossover_, "a branch's output for one block");
        }
    }
    start_at(0);
}

// A filter loses its native path if it is given very long taps.
std::size_t Branches::crossover() const {
    const auto has_native_path = [](const Branch& branch) { return !branch.op || branch.op->crossover() > 0; };
    return std::ranges::all_of(branches_, has_native_path) ? crossover_ : 0;
}

// The delay is that of the first branch. Aligned branches differ from it by less than a frame.
stream::Timing Branches::timing() const {
    stream::Timing whole = branches_.front().timing();
    const auto in_input_frames = [&](std::size_t frames) {
        return frames > 0 ? static_cast<double>(frames) / whole.rate_ratio : 0;
    };
    whole.delay += in_input_frames(branches_.front().extra_delay);
    for (const RunningBranch& branch : branches_) {
        const stream::Timing own = branch.timing();
        const auto for_waiting =
            static_cast<std::size_t>(std::ceil(whole.rate_ratio > 0 ? in_input_frames(branch.capacity) : 0));
        whole.history = std::max(whole.history, math::saturating_sum(own.history, for_waiting));
        whole.longest_tail = std::max(whole.longest_tail, math::saturating_sum(branch.capacity, own.longest_tail));
    }
    return whole;
}

std::vector<KernelChoice> Branches::choices() const {
    std::vector<KernelChoice> all;
    for (const RunningBranch& branch : branches_) {
        if (branch.op) {
            const std::vector<KernelChoice> own = branch.op->choices();
            all.insert(all.end(), own.begin(), own.end());
        }
        all.push_back(branch.merger.paths().choice);
    }
    return all;
}

std::string Branches::describe() const {
    std::string text = fmt::format("{} branches", branches_.size());
    for (const RunningBranch& branch : branches_) {
        text += fmt::format("\n   a branch with a delay of {:.6g} input frames, and {} output frames of extra delay:",
                            branch.timing().delay, branch.extra_delay);
        if (branch.op) {
            text += indented(branch.op->describe());
        }
        text += indented(branch.merger.paths().choice.description);
    }
    return text;
}

std::size_t Branches::output_frames(std::size_t frames) const {
    std::size_t fewest = std::numeric_limits<std::size_t>::max();
    for (const RunningBranch& branch : branches_) {
        fewest = std::min(fewest, math::saturating_sum(branch.waiting, produced_by(branch, frames)));
    }
    return fewest;
}

// Between calls, some branch has no frame waiting.
std::size_t Branches::most_outputs(std::size_t frames) const {
    std::size_t most = 0;
    for (const Branch& branch : branches_) {
        most = std::max(most, most_produced_by(branch, frames));
    }
    return most;
}

// The tail lasts until every branch has ended. Zeros follow a branch that ends earlier.
std::size_t Branches::tail_after(std::size_t frames) const {
    if (!has_input_ && frames == 0) {
        return 0;
    }
    std::size_t longest = 0;
    for (const RunningBranch& branch : branches_) {
        const std::size_t tail = branch.op ? branch.op->tail_after(frames) : 0;
        longest = std::max(longest, branch.waiting + produced_by(branch, frames) + tail);
    }
    return longest - output_frames(frames);
}

std::uint64_t Branches::first_output_at(std::uint64_t position) const {
    std::uint64_t first = std::numeric_limits<std::uint64_t>::max();
    for (const Branch& branch : branches_) {
        first = std::min(first, first_produced_at(branch, position));
    }
    return first;
}

void Branches::start_at(std::uint64_t position) {
    const std::uint64_t first = first_output_at(position);
    for (RunningBranch& branch : branches_) {
        if (branch.op) {
            branch.op->start_at(position);
        }
        branch.waiting = first_produced_at(branch, position) - first;
        branch.merger.clear();
    }
    has_input_ = false;
}

runtime::CompletionPtr Branches::submit_block(const call::View& input, std::size_t frames, const call::View& output,
                                              std::size_t outputs, runtime::WaitList after) {
    runtime::CompletionPtr done;
    for (RunningBranch& branch : branches_) {
        const std::size_t produced = produced_by(branch, frames);
        const call::View fresh = branch.op ? branch.output->view_for(produced, output.is_native) : input;
        if (branch.op) {
            branch.op->submit(input, frames, fresh, std::exchange(after, {}));
        }
        done = branch.merger.merge({fresh, produced, branch.waiting, output.advanced(branch.first_channel), outputs},
                                   std::exchange(after, {}));
        branch.waiting = branch.waiting + produced - outputs;
    }
    return done;
}

runtime::CompletionPtr Branches::submit(const call::View& input, std::size_t frames, const call::View& output,
                                        runtime::WaitList after) {
    const std::size_t block_size = output.is_native ? native_block_size_ : shape_.block_size;
    runtime::CompletionPtr done;
    for (std::size_t taken = 0, written = 0; taken < frames; taken += block_size) {
        const std::size_t count = std::min(block_size, frames - taken);
        const std::size_t outputs = output_frames(count);
        done = submit_block(input.advanced(taken * shape_.input_channels), count,
                            output.advanced(written * shape_.output_channels), outputs, std::exchange(after, {}));
        written += outputs;
    }
    has_input_ = true;
    return done;
}

runtime::CompletionPtr Branches::submit_tail(const call::View& output, runtime::WaitList after) {
    const std::size_t outputs = tail_after(0);
    runtime::CompletionPtr done;
    for (RunningBranch& branch : branches_) {
        const std::size_t tail = branch.op ? branch.op->tail_after(0) : 0;
        const call::View fresh = tail > 0 ? branch.output->view_for(tail, output.is_native) : call::View();
        if (tail > 0) {
            branch.op->submit_tail(fresh, std::exchange(after, {}));
        }
        done = branch.merger.merge({fresh, tail, branch.waiting, output.advanced(branch.first_channel), outputs},
                                   std::exchange(after, {}));
    }
    return done;
}

}  // namespace clsignal::pipeline
