#include "spectrum/stft.hpp"

#include <algorithm>
#include <utility>

#include "families/spectrum.hpp"
#include "fft/options.hpp"

namespace clsignal::spectrum {

runtime::CompletionPtr ShortTime::submit(const call::View& input, std::size_t frames, const call::View& output,
                                         runtime::WaitList after) {
    call::View next = output;
    return framer_.feed(input, frames, after, [&](const call::View& first, std::size_t count) {
        return transform(first, count, std::exchange(next, next.advanced(count * problem_.output_step())));
    });
}

DirectShortTime::DirectShortTime(runtime::Engine& engine, const Problem& problem)
    : ShortTime(engine, problem),
      transform_(engine, frames_setup(problem.input, problem.framing, problem.detect,
                                      framer_.most_frames(problem.framing.usual_samples()), problem.bins())) {
    if (transform_.crossover() > 0) {
        framer_.prepare_native_path();
    }
}

std::size_t DirectShortTime::crossover() const {
    const std::size_t transforms = transform_.crossover();
    return transforms == call::always_native ? transforms : transforms * problem_.framing.hop;
}

PreparedShortTime::PreparedShortTime(runtime::Engine& engine, const Problem& problem,
                                     const dispatch::Constraints& constraints)
    : ShortTime(engine, problem) {
    const auto on_device = [&](const Recipe& recipe) {
        device_ = std::make_unique<DeviceAnalysis>(engine, problem_, recipe);
        framer_.prepare_device_path(device_->copier());
    };
    const auto natively = [&](const dispatch::Candidate& /*candidate*/) {
        native_ = NativeAnalysis::make(engine.facts(), problem_, problem_.output_step());
        framer_.prepare_native_path();
    };
    paths_ = choose_paths(engine, strategies(Product::bins), problem, constraints, on_device, natively);
}

void PreparedShortTime::transform_natively(const call::View& first, std::size_t count, const call::View& output) {
    const SampleFormat& format = format_of(problem_.input);
    for (std::size_t channel = 0; channel < problem_.framing.channels; ++channel) {
        native_->transform(
            first.address(format.bytes(), channel * first.pitch), count,
            output.address(problem_.output_parts() * format.scalar_bytes(), channel * problem_.output_pitch(output)));
    }
}

runtime::CompletionPtr PreparedShortTime::transform(const call::View& first, std::size_t count,
                                                    const call::View& output) {
    const std::size_t most = first.is_native ? frames_together(problem_) : device_->most_frames(0);
    runtime::CompletionPtr done;
    for (std::size_t frame = 0; frame < count; frame += most) {
        const call::View from = first.advanced(frame * problem_.framing.hop * problem_.framing.sample_step());
        const call::View to = output.advanced(frame * problem_.output_step());
        if (first.is_native) {
            transform_natively(from, std::min(most, count - frame), to);
        } else {
            done = device_->submit(from, std::min(most, count - frame), 0, to);
        }
    }
    return done;
}

StreamPtr make_stft(runtime::Engine& engine, SampleType input, SampleType output, const StftOptions& options) {
    fft::validate_bins(input, output, options.detect);
    const Problem problem = stft_problem(input, options);
    if (problem.is_direct()) {
        return std::make_unique<DirectShortTime>(engine, problem);
    }
    return std::make_unique<PreparedShortTime>(engine, problem, dispatch::Constraints{});
}

}  // namespace clsignal::spectrum
