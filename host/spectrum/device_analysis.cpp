#include "spectrum/device_analysis.hpp"

#include <algorithm>

namespace clsignal::spectrum {

DeviceAnalysis::DeviceAnalysis(runtime::Engine& engine, const Problem& problem, const Recipe& recipe)
    : problem_(problem),
      chunk_(recipe.chunk),
      frames_per_row_(recipe.frames_per_row),
      segments_per_job_(recipe.segments_per_job) {
    if (recipe.copy_rows) {
        copier_ = std::make_shared<RowCopier>(engine, *recipe.copy_rows, problem.framing.channels);
    }
    if (recipe.correlate) {
        correlate_.emplace(engine, *recipe.correlate);
    }
    if (recipe.fused) {
        // The `lanes` kernel has an FFT's parameters, but no use for some of them.
        fused_.emplace(engine, *recipe.fused,
                       dispatch::Arguments{{"zero_point", problem.framing.zero_point},
                                           {"scale_re", problem.framing.scale},
                                           {"scale_im", problem.framing.scale},
                                           {"in_sign", 1},
                                           {"transforms", 0},
                                           {"first_transform", 0},
                                           {"user_data", runtime::MemoryPtr()},
                                           {"user_offset", 0},
                                           {"response", runtime::MemoryPtr()}});
    } else if (recipe.segments) {
        prepare_separate(engine, recipe, *recipe.segments);
    } else {
        prepare_direct(engine, recipe);
    }
}

void DeviceAnalysis::prepare_direct(runtime::Engine& engine, const Recipe& recipe) {
    fft::Setup setup = frames_setup(problem_.input, problem_.framing, Detect::power, recipe.chunk, recipe.pitch);
    setup.constraints = {.family = recipe.family, .may_search = false};
    // Summing powers in the FFT kernel needs a launch for each output spectrum, which only pays for long averages.
    const bool long_averages =
        math::saturating_product(problem_.average_length(), problem_.framing.fft_size) >= 1 << 18;
    const std::size_t frames_per_row = std::min<std::size_t>(recipe.chunk / 16, 64);
    if (long_averages && engine.facts().suits_lanes() && frames_per_row > 1) {
        setup.forward.row_hooks = {"spectrum/power_sum_hooks.cl", frames_per_row};
    }
    frames_per_row_ = transform_.emplace(engine, setup).transforms_per_row();
}

void DeviceAnalysis::prepare_separate(runtime::Engine& engine, const Recipe& recipe, const dispatch::Stage& segments) {
    const Framing& framing = problem_.framing;
    const SampleFormat& format = format_of(problem_.input);
    const std::size_t batch = chunk_ * frames_per_row_ * framing.channels;
    const std::size_t distance = whole_vectors(framing.folded_size());
    std::size_t pitch = problem_.product == Product::powers ? recipe.pitch : problem_.bins();
    pitch = correlate_ ? whole_vectors(pitch) : pitch;

    segments_ = engine.allocate(batch * distance * format.parts * format.scalar_bytes(), "the segments");
    if (correlate_ || (problem_.product == Product::bins && framing.is_planar())) {
        const std::size_t bytes = batch * pitch * problem_.output_parts() * format.scalar_bytes();
        spectra_ = engine.allocate(bytes, "the segments' spectra");
        engine.clear(*spectra_, bytes);
    }
    prepare_.emplace(engine, segments, dispatch::Arguments{{"zero_point", framing.zero_point}, {"output", segments_}});
    fft::Setup setup = prepared_frames_setup(problem_.input, framing, distance, problem_.detect, batch, pitch);
    setup.constraints = {.family = recipe.family, .may_search = false};
    transform_.emplace(engine, setup);
}

std::vector<KernelChoice> DeviceAnalysis::choices(const KernelChoice& own) const {
    return transform_ ? std::vector{transform_->choices().front(), own} : std::vector{own};
}

// The FFT's row hooks know nothing of averages, so their launch must end with the present average.
std::size_t DeviceAnalysis::most_frames(std::size_t summed) const {
    const std::size_t frames = map_for(summed).frames_in(chunk_);
    return is_fft_alone() && frames_per_row_ > 1 ? std::min(frames, problem_.average_length() - summed) : frames;
}

// The segments are in the order of the output: frame after frame, except for a planar Stft.
runtime::CompletionPtr DeviceAnalysis::transform_segments(const call::View& first, std::size_t frames,
                                                          const call::View& output) {
    const std::size_t channels = problem_.framing.channels;
    const bool is_planar = problem_.product == Product::bins && problem_.framing.is_planar();
    prepare_->launch({{"input", first.memory},
                      {"in_offset", first.offset},
                      {"in_pitch", first.pitch},
                      {"frames", frames},
                      {"frame_rows", is_planar ? 1 : channels},
                      {"channel_rows", is_planar ? frames : 1}},
                     math::ceil_div(frames * channels, segments_per_job_));
    const std::size_t length = frames * problem_.bins();
    if (!is_planar || output.pitch == length) {
        return transform_->submit_forward({segments_.get()}, output, frames * channels);
    }
    const call::View spectra{spectra_.get(), 0, length};
    transform_->submit_forward({segments_.get()}, spectra, frames * channels);
    return copier_->copy(problem_.shape().output_type, spectra, output, length);
}

runtime::CompletionPtr DeviceAnalysis::submit(const call::View& first, std::size_t frames, std::size_t summed,
                                              const call::View& output) {
    if (is_fft_alone()) {
        return transform_->submit_forward(first, output, frames);
    }
    if (!fused_ && !correlate_) {
        return transform_segments(first, frames, output);
    }
    if (correlate_) {
        transform_segments(first, frames, {spectra_.get()});
    }
    const std::size_t rows = map_for(summed).rows_for(frames);
    return (fused_ ? fused_ : correlate_)
        ->launch({{"input", first.memory},
                  {"in_offset", first.offset},
                  {"in_pitch", first.pitch},
                  {"spectra", spectra_},
                  {"output", output.memory},
                  {"out_offset", output.offset},
                  {"out_pitch", problem_.output_pitch(output)},
                  {"out_step", problem_.output_step()},
                  {"rows", rows},
                  {"frames", frames},
                  {"frames_per_row", frames_per_row_},
                  {"summed", summed},
                  {"averages", problem_.average_length()}},
                 rows);
}

}  // namespace clsignal::spectrum
