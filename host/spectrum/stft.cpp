#include "spectrum/stft.hpp"
#include "families/spectrum.hpp"
#include "fft/options.hpp"

#include <utility>

namespace clsignal::spectrum {

ShortTime::ShortTime(runtime::Engine& engine, SampleType input, const Framing& framing, Detect detect)
    : block_size_(framing.block_size),
      framer_(engine, input, framing),
      transform_(engine, frames_setup(input, framing, detect, framer_.most_frames(framing.usual_samples()),
                                      framing.bins(input))) {
    if (transform_.crossover() > 0) {
        framer_.prepare_native_path();
    }
}

std::size_t ShortTime::crossover() const {
    const std::size_t transforms = transform_.crossover();
    return transforms == call::always_native ? transforms : transforms * transform_.problem().from.distance;
}

StreamShape ShortTime::shape() const {
    const fft::Problem& problem = transform_.problem();
    return {.input_type = problem.input,
            .output_type = problem.output,
            .bins = problem.to.distance,
            .block_size = block_size_};
}

runtime::CompletionPtr ShortTime::submit(const call::View& input, std::size_t frames, const call::View& output,
                                         runtime::WaitList after) {
    call::View next = output;
    return framer_.feed(input, frames, after, [&](const call::View& first, std::size_t count) {
        const call::View rows = std::exchange(next, next.advanced(count * transform_.problem().to.distance));
        return transform_.submit_forward(first, rows, count);
    });
}

StreamPtr make_stft(runtime::Engine& engine, SampleType input, SampleType output, const StftOptions& options) {
    fft::validate_bins(input, output, options.detect);
    return std::make_unique<ShortTime>(engine, input, framing_for(input, options), options.detect);
}

}  // namespace clsignal::spectrum
