#include "spectrum/stft.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/fail.hpp"
#include "fft/options.hpp"
#include "fir/problem.hpp"
#include "stream/make.hpp"

namespace clsignal::spectrum {

Framing framing_for(SampleType input, const StftOptions& options) {
    constexpr std::size_t largest = 1 << 26;
    require_within("size", options.size, 1, largest);
    require_within("hop", options.hop, 0, fir::max_block_size);
    require_within("fft_size", options.fft_size == 0 ? options.size : options.fft_size, options.size, largest);
    require_within("block_size", options.block_size, 0, fir::max_block_size);
    if (!(options.rate > 0 && std::isfinite(options.rate))) {
        refuse("rate is {}, but must be above zero", options.rate);
    }
    std::vector<double> window =
        options.window.weights.empty() ? make_window<double>(WindowKind::hann, options.size) : options.window.weights;
    if (window.size() != options.size) {
        refuse("window has {} weights, but size is {}", window.size(), options.size);
    }
    read_finite(detail::raw_values(window), "window", input);
    double gain = 1;
    if (options.scaling != Scaling::none) {
        gain = options.scaling == Scaling::spectrum
                   ? std::reduce(window.begin(), window.end())
                   : std::sqrt(options.rate * std::inner_product(window.begin(), window.end(), window.begin(), 0.0));
    }
    if (gain == 0) {
        refuse("window sums to zero, so no scaling can be made of it");
    }
    if (std::ranges::count(window, 1.0) == std::ssize(window)) {
        window.clear();
    }
    return {.size = options.size,
            .hop = options.hop > 0 ? options.hop : options.size - options.size / 2,
            .fft_size = std::max(options.size, options.fft_size),
            .window = std::move(window),
            .scale = 1 / gain,
            .shift = options.shift,
            .block_size = options.block_size,
            .zero_point = checked_zero_point(options.zero_point, input)};
}

Framer::Framer(runtime::Engine& engine, SampleType input, const Framing& framing)
    : engine_(engine), framing_{.size = framing.size, .hop = framing.hop}, sample_bytes_(format_of(input).bytes()) {
    for (runtime::MemoryPtr& seam : seams_) {
        seam = engine.allocate(2 * framing.size * sample_bytes_, "unfinished frames");
    }
}

std::size_t Framer::frames_for(std::size_t samples) const {
    const std::size_t most = std::numeric_limits<std::size_t>::max() - position_;
    return framing_.frames_in(position_ + std::min(samples, most)) - framing_.frames_in(position_);
}

runtime::CompletionPtr Framer::feed(const stream::Port& input, std::size_t samples, runtime::WaitList after,
                                    const Consumer& consume) {
    runtime::CompletionPtr done = after.empty() ? nullptr : engine_.mark(after);
    const auto copy = [&](const runtime::Memory& from, std::size_t offset, const runtime::Memory& to, std::size_t place,
                          std::size_t count) {
        done = engine_.copy(from, offset * sample_bytes_, to, place * sample_bytes_, count * sample_bytes_);
    };
    const std::uint64_t start = framing_.frames_in(position_) * framing_.hop;
    const std::uint64_t end = position_ + samples;
    const std::size_t frames = frames_for(samples);
    const std::size_t kept = position_ - std::min(position_, start);
    const std::size_t across = std::min(frames, (kept + framing_.hop - 1) / framing_.hop);
    if (kept > 0) {
        copy(*input.memory, input.offset, *seams_[0], kept, std::min(samples, framing_.size));
    }
    if (across > 0) {
        done = consume({seams_[0].get()}, across);
    }
    if (frames > across) {
        done = consume({input.memory, input.offset + (start + across * framing_.hop - position_)}, frames - across);
    }
    const std::uint64_t next_start = start + frames * framing_.hop;
    if (next_start >= position_ && next_start < end) {
        copy(*input.memory, input.offset + (next_start - position_), *seams_[0], 0, end - next_start);
    } else if (next_start < position_ && frames > 0) {
        copy(*seams_[0], next_start - start, *seams_[1], 0, end - next_start);
        std::swap(seams_[0], seams_[1]);
    }
    position_ = end;
    return done ? done : engine_.mark({});
}

fft::Setup frames_setup(SampleType input, const Framing& framing, Detect detect, std::size_t batch, std::size_t pitch) {
    FftOptions options{.shape = {framing.fft_size},
                       .batch = batch,
                       .bins = {.distance = pitch},
                       .frame = {framing.size},
                       .hop = framing.hop,
                       .window = framing.window,
                       .shift = framing.shift,
                       .detect = detect};
    fft::Setup setup = fft::fft_setup(input, computed_type(input, detect == Detect::none ? 2 : 1), options);
    setup.forward_scale = framing.scale;
    setup.zero_point = framing.zero_point;
    setup.takes_host_calls = false;
    return setup;
}

ShortTime::ShortTime(runtime::Engine& engine, SampleType input, const Framing& framing, Detect detect)
    : framing_(framing),
      framer_(engine, input, framing),
      transform_(
          engine.shared_from_this(),
          frames_setup(input, framing, detect, (framing.usual_samples() - 1) / framing.hop + 1, framing.bins(input))) {}

stream::Shape ShortTime::shape() const {
    const fft::Problem& problem = transform_.problem();
    return {.input_bytes = format_of(problem.input).bytes(),
            .output_bytes = format_of(problem.output).bytes(),
            .output_streams = problem.to.distance,
            .block_size = framing_.block_size};
}

runtime::CompletionPtr ShortTime::submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                         runtime::WaitList after) {
    fft::Place next{output.memory, output.offset};
    return framer_.feed(input, frames, after, [&](const fft::Place& first, std::size_t count) {
        const fft::Place rows =
            std::exchange(next, {next.memory, next.offset + count * transform_.problem().to.distance});
        return transform_.submit(first, rows, count);
    });
}

}  // namespace clsignal::spectrum

clsignal::detail::RawStream clsignal::detail::make_stft(const Context& context, SampleType input, SampleType output,
                                                        const StftOptions& options) {
    fft::require_matching_detector(options.detect, output);
    return stream::as_stream(
        context, std::make_unique<spectrum::ShortTime>(*Access::engine(context), input,
                                                       spectrum::framing_for(input, options), options.detect));
}
