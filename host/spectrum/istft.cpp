#include "spectrum/istft.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "families/spectrum.hpp"
#include "stream/limits.hpp"

namespace clsignal::spectrum {

Synthesis::Synthesis(runtime::Engine& engine, const SynthesisProblem& problem, const dispatch::Constraints& constraints)
    : engine_(engine), problem_(problem) {
    paths_ = choose_paths(
        engine, synthesis_strategies(), problem, constraints, [&](const SynthesisRecipe& recipe) { prepare(recipe); },
        [&](const dispatch::Candidate& /*candidate*/) { native_ = NativeSynthesis::make(engine.facts(), problem_); });
}

void Synthesis::prepare(const SynthesisRecipe& recipe) {
    const std::size_t channels = problem_.framing.channels;
    const auto zeros = [&](std::size_t rows, std::string_view purpose) {
        runtime::MemoryPtr memory = engine_.allocate(rows * row_bytes(), purpose);
        engine_.clear(*memory, rows * row_bytes());
        return memory;
    };
    chunk_ = recipe.chunk;
    transform_ =
        std::make_unique<fft::Plan>(engine_, workspace_, problem_.inverse_fft(problem_.bins(), chunk_ * channels),
                                    dispatch::Constraints{.family = recipe.family, .may_search = false});
    segments_ = zeros(chunk_ * channels, "the segments");
    for (runtime::MemoryPtr& carry : carries_) {
        carry = zeros(channels, "the unfinished samples");
    }
    if (recipe.copy_rows) {
        copier_ = std::make_unique<RowCopier>(engine_, *recipe.copy_rows, channels);
        spectra_ =
            engine_.allocate(chunk_ * channels * problem_.bins() * format_of(problem_.input).bytes(), "the spectra");
    }
    stage_ = std::make_unique<dispatch::ReadyStage>(engine_, recipe.overlap_add,
                                                    dispatch::Arguments{{"segments", segments_}});
}

StreamShape Synthesis::shape() const {
    return {.input_type = problem_.input,
            .output_type = problem_.output,
            .input_channels = problem_.framing.channels,
            .output_channels = problem_.framing.channels,
            .layout = problem_.framing.layout,
            .block_size = problem_.framing.block_size,
            .input_bins = problem_.bins()};
}

// The time of a spectrum is the centre of its segment, so this delay cancels that of an Stft.
stream::Timing Synthesis::timing() const {
    const auto hop = static_cast<double>(problem_.framing.hop);
    return {.rate_ratio = hop,
            .delay = static_cast<double>(problem_.framing.size - 1) / 2 / hop,
            .history = problem_.overlap() - 1,
            .longest_tail = unfinished()};
}

std::vector<KernelChoice> Synthesis::choices() const {
    return transform_ ? std::vector{transform_->choice(), paths_.choice} : std::vector{paths_.choice};
}

std::uint64_t Synthesis::first_output_at(std::uint64_t position) const {
    require_within("the position of the first sample", output_frames(position), 0, stream::max_position);
    return output_frames(position);
}

void Synthesis::move_to_path(bool is_native) {
    if (is_native != is_on_host_ && frames_ > 0) {
        const std::size_t channels = problem_.framing.channels;
        const std::size_t bytes = unfinished() * format_of(problem_.output).bytes();
        std::vector<std::byte> rows(channels * row_bytes());
        if (is_native) {
            engine_.wait(engine_.read(*carries_[0], 0, rows.data(), rows.size()));
            for (std::size_t channel = 0; channel < channels; ++channel) {
                std::memcpy(native_->carry(channel), &rows[channel * row_bytes()], bytes);
            }
        } else {
            for (std::size_t channel = 0; channel < channels; ++channel) {
                std::memcpy(&rows[channel * row_bytes()], native_->carry(channel), bytes);
            }
            engine_.write(*carries_[0], std::move(rows));
        }
    }
    is_on_host_ = is_native;
}

// The segments are in the order of the input's spectra.
void Synthesis::invert(call::View input, std::size_t frames) {
    const std::size_t length = frames * problem_.bins();
    if (copier_ && input.pitch != length) {
        const call::View packed{spectra_.get(), 0, length};
        copier_->copy(problem_.input, input, packed, length);
        input = packed;
    }
    transform_->enqueue({.input = input,
                         .output = {segments_.get()},
                         .batch = frames * problem_.framing.channels,
                         .inverse = true,
                         .scale = problem_.framing.scale},
                        {});
}

runtime::CompletionPtr Synthesis::overlap_add(std::size_t frames, const call::View& output, std::size_t outputs,
                                              runtime::WaitList after) {
    const bool is_planar = problem_.framing.is_planar();
    const std::size_t blocks = frames + problem_.overlap() - 1;
    return stage_->launch({{"frame_rows", is_planar ? 1 : problem_.framing.channels},
                           {"channel_rows", is_planar ? frames : 1},
                           {"frames", frames},
                           {"earlier", frames_},
                           {"blocks", blocks},
                           {"carry", carries_[0]},
                           {"next_carry", carries_[1]},
                           {"output", output.memory},
                           {"out_offset", output.offset},
                           {"out_pitch", output.pitch},
                           {"outputs", outputs}},
                          blocks, after);
}

runtime::CompletionPtr Synthesis::submit(const call::View& input, std::size_t frames, const call::View& output,
                                         runtime::WaitList after) {
    move_to_path(output.is_native);
    if (output.is_native) {
        native_->add_frames(input, frames, frames_, output);
        frames_ += frames;
        return {};
    }
    const std::size_t step = problem_.framing.sample_step();
    runtime::CompletionPtr done = after.empty() ? nullptr : engine_.mark(after);
    for (std::size_t first = 0; first < frames; first += chunk_) {
        const std::size_t count = std::min(chunk_, frames - first);
        invert(input.advanced(first * problem_.bins() * step), count);
        done = overlap_add(count, output.advanced(output_frames(first) * step), output_frames(count), {});
        std::swap(carries_[0], carries_[1]);
        frames_ += count;
    }
    return done;
}

runtime::CompletionPtr Synthesis::submit_tail(const call::View& output, runtime::WaitList after) {
    move_to_path(output.is_native);
    if (!output.is_native) {
        return overlap_add(0, output, unfinished(), after);
    }
    native_->write_tail(frames_, output);
    return {};
}

StreamPtr make_istft(runtime::Engine& engine, SampleType output, const IstftOptions& options) {
    return std::make_unique<Synthesis>(engine, istft_problem(output, options), dispatch::Constraints{});
}

}  // namespace clsignal::spectrum
