// Zero-phase filtering in bounded memory. The library's FiltFilt needs the whole recording in one allocation.
// The scratch file holds a pad, the samples and another pad. Each pass filters that file in place, block by block.
#include <algorithm>

#include "clsignal/aligned.hpp"
#include "clsignal/iir.hpp"
#include "tool/flow/stage.hpp"
#include "tool/scratch_file.hpp"

namespace tool {
namespace {

// SciPy's default: three times the length of the filter's numerator or denominator.
std::size_t usual_pad_frames(const Filter& filter) {
    if (filter.sections.empty()) {
        return 3 * filter.responses[0].size();
    }
    const auto zeros_at = [&](std::size_t index) {
        return std::ranges::count(filter.sections, 0.0,
                                  [=](const clsignal::Section& section) { return section[index]; });
    };
    return 3 * (2 * filter.sections.size() + 1 - static_cast<std::size_t>(std::min(zeros_at(2), zeros_at(5))));
}

template <class T>
class ZeroPhaseStage final : public Stage {
public:
    ZeroPhaseStage(const SegmentInput& input, Consume consume)
        : channels_(input.segment.channels),
          block_frames_(input.block_frames()),
          start_(usual_pad_frames(*input.segment.zero_phase)),
          end_(start_),
          dc_gain_(gains_of(*input.segment.zero_phase, {0})[0]),
          forwards_(make_one_pass(input, false)),
          backwards_(make_one_pass(input, true)),
          block_(block_frames_ * channels_),
          filtered_(block_.size()),
          consume_(std::move(consume)) {}

    std::span<std::byte> acquire() override { return std::as_writable_bytes(std::span(block_)); }

    void commit(std::size_t bytes) override {
        store(end_, std::span(block_).first(bytes / sizeof(T)));
        end_ += bytes / sizeof(T) / channels_;
    }

    // A recording that is too short for SciPy's pad gets the longest pad that it can give.
    void finish() override {
        if (end_ == start_) {
            return;
        }
        const std::uint64_t pad = std::min(start_, end_ - start_ - 1);
        reflect(start_, start_ + 1, pad);
        reflect(end_ - 1, end_ - 1 - pad, pad);
        filter(forwards_, start_ - pad, end_ + pad, false);
        filter(backwards_, start_, end_ + pad, true);
        for (std::uint64_t first = start_; first < end_; first += block_frames_) {
            consume_(std::as_bytes(load(first, std::min<std::uint64_t>(block_frames_, end_ - first))));
        }
    }

private:
    std::span<T> load(std::uint64_t first, std::size_t frames) {
        const std::span<T> samples = std::span(block_).first(frames * channels_);
        file_.read_at(first * channels_ * sizeof(T), std::as_writable_bytes(samples));
        return samples;
    }

    std::vector<T> frame_at(std::uint64_t index) {
        const std::span<T> frame = load(index, 1);
        return {frame.begin(), frame.end()};
    }

    void store(std::uint64_t first, std::span<const T> samples) {
        file_.write_at(first * channels_ * sizeof(T), std::as_bytes(samples));
    }

    void reverse_frames(std::span<T> samples) const {
        std::ranges::reverse(samples);
        for (std::size_t at = 0; channels_ > 1 && at < samples.size(); at += channels_) {
            std::ranges::reverse(samples.subspan(at, channels_));
        }
    }

    // Makes each sample sign * sample + gain * offset, with the offset of the sample's channel.
    void add_offsets(std::span<T> samples, T sign, T gain, const std::vector<T>& offsets) const {
        for (std::size_t at = 0; at < samples.size(); at += channels_) {
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                samples[at + channel] = sign * samples[at + channel] + gain * offsets[channel];
            }
        }
    }

    // The odd extension: x[edge - k] = 2 x[edge] - x[edge + k], for the `frames` frames from `first` on.
    void reflect(std::uint64_t edge, std::uint64_t first, std::uint64_t frames) {
        const std::vector<T> pivot = frame_at(edge);
        for (std::uint64_t done = 0; done < frames; done += block_frames_) {
            const std::size_t count = std::min<std::uint64_t>(block_frames_, frames - done);
            const std::span<T> samples = load(first + done, count);
            reverse_frames(samples);
            add_offsets(samples, -1, 2, pivot);
            store(2 * edge - (first + done + count - 1), samples);
        }
    }

    // A pass starts in the steady state of its first frame: it filters the differences from that frame.
    void filter(clsignal::AnyStream& stream, std::uint64_t first, std::uint64_t end, bool backwards) {
        const std::vector<T> initial = frame_at(backwards ? end - 1 : first);
        T dc_gain{};
        if constexpr (std::is_floating_point_v<T>) {
            dc_gain = static_cast<T>(dc_gain_.real());
        } else {
            dc_gain = T(backwards ? std::conj(dc_gain_) : dc_gain_);
        }
        for (std::uint64_t done = 0; done < end - first; done += block_frames_) {
            const std::size_t count = std::min<std::uint64_t>(block_frames_, end - first - done);
            const std::uint64_t at = backwards ? end - done - count : first + done;
            const std::span<T> samples = load(at, count);
            const std::span<T> output = std::span(filtered_).first(samples.size());
            if (backwards) {
                reverse_frames(samples);
            }
            add_offsets(samples, 1, -1, initial);
            stream.process(samples, output);
            add_offsets(output, 1, dc_gain, initial);
            if (backwards) {
                reverse_frames(output);
            }
            store(at, output);
        }
    }

    std::size_t channels_;
    std::size_t block_frames_;
    std::uint64_t start_;  // The frames of the recording lie from start_ to end_ in the file.
    std::uint64_t end_;
    std::complex<double> dc_gain_;
    clsignal::AnyStream forwards_;
    clsignal::AnyStream backwards_;
    ScratchFile file_;
    clsignal::AlignedVector<T> block_;
    clsignal::AlignedVector<T> filtered_;
    Consume consume_;
};

}  // namespace

// Backwards, complex taps are conjugated, so that both passes take the same side of the spectrum.
clsignal::AnyStream make_one_pass(const SegmentInput& input, bool backwards) {
    const Filter& filter = *input.segment.zero_phase;
    const clsignal::AnyChain start(input.context, input.type, {input.segment.channels});
    const clsignal::PipelineOptions options{input.block_frames()};
    if (!filter.sections.empty()) {
        return start.iir(filter.sections).build(options);
    }
    Taps taps = filter.responses[0];
    if (backwards) {
        std::ranges::transform(taps, taps.begin(), [](std::complex<double> tap) { return std::conj(tap); });
    }
    return (has_imaginary_parts(taps) ? start.filter(taps) : start.filter(real_parts(taps))).build(options);
}

std::unique_ptr<Stage> make_zero_phase_stage(const SegmentInput& input, Consume consume) {
    switch (input.type) {
        case clsignal::SampleType::f32:
            return std::make_unique<ZeroPhaseStage<float>>(input, std::move(consume));
        case clsignal::SampleType::f64:
            return std::make_unique<ZeroPhaseStage<double>>(input, std::move(consume));
        case clsignal::SampleType::cf32:
            return std::make_unique<ZeroPhaseStage<clsignal::cf32>>(input, std::move(consume));
        default:
            return std::make_unique<ZeroPhaseStage<clsignal::cf64>>(input, std::move(consume));
    }
}

}  // namespace tool
