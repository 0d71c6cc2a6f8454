// A streaming operator whose sample types are known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/any/buffer.hpp"
#include "clsignal/any/span.hpp"
#include "clsignal/choice.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"
#include "clsignal/owned.hpp"

namespace clsignal {

namespace stream {
class FrontEnd;
}
class PipelineStep;

/// What a stream takes and gives. A frame holds the samples of all channels at one time.
struct StreamShape {
    /// The type of the samples that the stream takes.
    SampleType input_type = SampleType::cf32;
    /// The type of the samples that the stream gives.
    SampleType output_type = SampleType::cf32;
    /// The signals in the input.
    std::size_t input_channels = 1;
    /// The signals in the output. A filter bank or a channelizer gives several for each input channel.
    std::size_t output_channels = 1;
    /// The values of each channel in an output frame: the bins of a spectrum, or 1 for a signal in time.
    std::size_t bins = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call. 0 means unknown.
    std::size_t block_size = 0;
    /// The values of each channel in an input frame: the bins of a spectrum, or 1 for a signal in time.
    std::size_t input_bins = 1;

    /// Returns the samples in one input frame.
    [[nodiscard]] std::size_t input_frame_size() const { return input_channels * input_bins; }
    /// Returns the samples in one output frame.
    [[nodiscard]] std::size_t output_frame_size() const { return output_channels * bins; }
};

/// How a filter passes to new taps.
struct TapChange {
    /// The input frames over which the output cross-fades linearly from the old taps to the new taps.
    /// 0 switches at once. Only Fir, OverlapSave and MatrixFir can fade.
    std::size_t fade = 0;
};

/// A filter, resampler, spectrum or pipeline that keeps its state from call to call.
///
/// Sizes count samples over all channels. Positions, delays and the history count frames.
/// However the input is divided into calls, the output is the same, apart from rounding.
/// A refused call changes nothing.
/// A stream is move-only, and serves one thread at a time.
class CLSIGNAL_API AnyStream {
public:
    /// Consumes all of `input`, writes output_size(input.size) samples, and returns that count. Blocks.
    std::size_t process(AnyConstSpan input, AnySpan output);

    /// Writes the tail, returns its size, and resets the stream. Blocks.
    /// A filter's tail is the output that would still follow if the input fell silent.
    std::size_t flush(AnySpan output);

    /// Queues process() on device buffers, to start once the events in `after` are complete. Does not block.
    Queued enqueue(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after = {});

    /// Queues flush() into a device buffer. Does not block.
    Queued enqueue_flush(const AnyBuffer& output, const std::vector<Event>& after = {});

    /// Starts a new stream. After a failure on the device, the stream refuses input until it is reset.
    void reset();

    /// Starts a new stream whose first input is frame `position` of a longer recording.
    /// Oscillator phases, decimation phases and the boundaries of spectra are those of the whole recording.
    /// A filter takes the earlier input as zeros. A spectrum that would begin before `position` is left out.
    /// Input and output positions must stay below 2^63.
    void start_at(std::uint64_t position);

    /// Replaces the taps from the next call on, and keeps the input history.
    /// A Fir or an OverlapSave takes any number of taps. A multirate operator takes as many taps as it already has.
    /// Throws if the operator has no taps of its own.
    void set_taps(AnyConstSpan taps, const TapChange& change = {});

    /// Replaces the taps of every filter in a bank. The number of filters cannot change.
    void set_taps(const std::vector<AnyConstSpan>& filters, const TapChange& change = {});

    /// Retunes every oscillator from the next input on, with no jump in phase.
    /// Takes one frequency for each oscillator, in cycles per sample, from -1 to 1.
    /// Throws if the operator has no oscillator.
    void set_frequencies(std::span<const double> frequencies);

    /// Replaces the sections of an Iir from the next call on. The number of sections cannot change.
    /// Throws for any other operator.
    void set_sections(std::span<const Section> sections);

    /// Returns the state of an Iir, as scipy.signal.sosfilt's `zi` of shape (sections, channels, 2). Blocks.
    /// The imaginary parts are zero for real samples. Throws for any other operator.
    [[nodiscard]] std::vector<cf64> state();

    /// Replaces the state of an Iir. The values are arranged as state() gives them. Throws for any other operator.
    void set_state(std::span<const cf64> state);

    /// Changes the ratio of a Resampler that was made with a `ratio`. Throws for any other operator.
    /// The next output keeps its time, and the later outputs follow at the new spacing.
    void set_ratio(double ratio);

    /// Returns the step of a pipeline that AnyChain::named() gave this name. Throws if there is no such step.
    /// any/chain.hpp defines PipelineStep.
    [[nodiscard]] PipelineStep step(std::string_view name);

    /// Returns the sample types, the channels and the layout of the input and the output.
    [[nodiscard]] StreamShape shape() const;

    /// Returns the output frames for each input frame, in the long run.
    [[nodiscard]] double rate_ratio() const;

    /// Returns the group delay in input frames: output frame j shows the input at time j / rate_ratio() - delay().
    /// For N symmetric taps the delay is (N - 1) / 2. For other taps it is the mean over frequency, weighted by power.
    /// The time of a spectrum is the centre of its segment, so a spectrum's delay is negative.
    [[nodiscard]] double delay() const;

    /// Returns how many earlier input frames a call's output can depend on.
    /// After start_at() and this much input, the output equals that of a stream which began at frame 0.
    [[nodiscard]] std::size_t history() const;

    /// Returns the number of the next output frame, counted from the start of the whole recording.
    [[nodiscard]] std::uint64_t output_position() const;

    /// Returns exactly how many samples the next call writes for this much input.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const;

    /// Returns the least input for which the next call writes at least `output_size` samples.
    /// Throws if no amount of input gives that much.
    [[nodiscard]] std::size_t input_size_for(std::size_t output_size) const;

    /// Returns exactly how many samples flush() would write now.
    [[nodiscard]] std::size_t tail_size() const;

    /// Returns exactly how many samples flush() would write after this much more input.
    [[nodiscard]] std::size_t tail_size_after(std::size_t input_size) const;

    /// Returns an output size that suffices for this much input at every position in the stream.
    [[nodiscard]] std::size_t max_output_size(std::size_t input_size) const;

    /// Returns an output size that suffices for flush() at every position, with the present taps.
    [[nodiscard]] std::size_t max_tail_size() const;

    /// Returns the kernels that run, in the order of the signal's flow.
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    friend struct detail::Access;
    explicit AnyStream(std::unique_ptr<stream::FrontEnd> front_end);

    detail::Owned<stream::FrontEnd> front_end_;
};

}  // namespace clsignal
