// Streams that change the sample rate: resampling, down-conversion and channelizing.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/stream.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The filter that a Resampler designs. The band ends at the lower of the input's and the output's Nyquist frequencies.
/// Each level is flat over a part of that band, and attenuates every image and alias from the end of the band on.
enum class ResamplerQuality {
    low,     ///< Flat over 80% of the band, and 60 dB down.
    medium,  ///< Flat over 85% of the band, and 80 dB down.
    high,    ///< Flat over 90% of the band, and 100 dB down.
    best     ///< Flat over 95% of the band, and 140 dB down. In single precision, rounding noise is at about -130 dB.
};

/// The ratio and the channels of a Resampler. The output rate is the input rate times `ratio`, or times up / down.
struct ResamplerOptions {
    /// The interpolation factor, from 1 to 65536.
    std::size_t up = 1;
    /// The decimation factor, from 1 to 65536.
    std::size_t down = 1;
    /// The number of channels, from 1 to 65536. Each channel is resampled separately.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// Compensates the filter's group delay, so that output and input are aligned as in scipy.signal.resample_poly.
    /// The compensation assumes symmetric taps.
    bool remove_delay = false;
    /// The output rate over the input rate: any real number from 2^-16 to 2^16. Excludes `up`, `down` and taps.
    std::optional<double> ratio{};
    /// The filter to design. Excludes taps. With this field, the reduced `up` and `down` are at most 4096.
    /// Unset means `high` for a `ratio`, and resampling_taps() for `up` and `down`.
    std::optional<ResamplerQuality> quality{};
    /// How far set_ratio() may depart from `ratio`, as a fraction of `ratio`, from 0 to 0.5. Unset means 0.01.
    /// Only for a resampler with a `ratio`.
    std::optional<double> max_drift{};
};

/// The centre frequencies, the decimation and the channels of a DownConverter.
struct DownConverterOptions {
    /// The input frequency that is shifted to zero, in cycles per input sample, from -1 to 1.
    double frequency = 0;
    /// The decimation factor D, from 1 to 2^20. The filter keeps outputs 0, D, 2D and so on.
    std::size_t decimation = 1;
    /// Up to 4096 centre frequencies to extract in one pass, in cycles per input sample, from -1 to 1.
    /// Each frequency gives one output channel for each input channel. If the list is set, `frequency` must stay 0.
    std::vector<double> frequencies{};
    /// The number of input channels, from 1 to 65536. Each channel is down-converted separately.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// The number of channels and the decimation of a Channelizer.
struct ChannelizerOptions {
    /// The number M of output channels for each input channel, from 1 to 2^20. Required.
    /// Channel k is centred on k / M cycles per sample.
    std::size_t channels = 0;
    /// The decimation factor, up to 2^20. 0 means M, which is critical sampling. M / 2 oversamples by two.
    std::size_t decimation = 0;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// The number of input channels, from 1 to 65536. There may be up to 2^24 output channels in all.
    std::size_t input_channels = 1;
};

/// Makes a Resampler with run-time types. `output` is computed_type_of(input) or complex_type_of(input).
/// The taps are f32 or f64. If the output is complex, they may also be cf32 or cf64.
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, SampleType output, AnyConstSpan taps,
                                      const ResamplerOptions& options);

/// Makes a Resampler with run-time types.
/// The output has the type computed_type_of(input) for real taps, and complex_type_of(input) for complex taps.
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, AnyConstSpan taps,
                                      const ResamplerOptions& options);

/// Makes a Resampler with run-time types. The output has the type computed_type_of(input).
/// Reduces up / down to its lowest terms, and designs the filter.
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, const ResamplerOptions& options);

/// Makes a DownConverter with run-time types. The output has the type complex_type_of(input).
/// The taps are f32, f64, cf32 or cf64.
CLSIGNAL_API AnyStream make_down_converter(const Context& context, SampleType input, AnyConstSpan taps,
                                           const DownConverterOptions& options);

/// Makes a Channelizer with run-time types. The output has the type complex_type_of(input).
/// The taps are f32, f64, cf32 or cf64.
CLSIGNAL_API AnyStream make_channelizer(const Context& context, SampleType input, AnyConstSpan taps,
                                        const ChannelizerOptions& options);

namespace detail {

template <class In, class Out>
class MultirateStream : public Stream<In, Out> {
public:
    /// Replaces the taps from the next call on, and keeps the input history. The number of taps cannot change.
    /// The first complex taps after real taps compile a kernel.
    template <TapsFor<Out> R = std::initializer_list<double>>
    void set_taps(const R& taps) {
        this->any().set_taps(taps);
    }

protected:
    using Stream<In, Out>::Stream;
};

}  // namespace detail

/// A streaming polyphase resampler, for the rational ratio up / down or for any real `ratio`.
/// With taps, the output and the tail from flush() equal scipy.signal.upfirdn unless `remove_delay` is set.
/// For complex taps on real input, name a complex `Out`.
template <Sample In, detail::FilteredFrom<In> Out = Computed<In>>
class Resampler : public detail::MultirateStream<In, Out> {
    using Base = detail::MultirateStream<In, Out>;

public:
    /// Resamples by up / down with the given filter, of 1 to 2^22 taps. The ratio is not reduced.
    /// The taps run at the upsampled rate, so they need a pass-band gain of `up`.
    template <detail::TapsFor<Out> R = std::initializer_list<double>>
    Resampler(const Context& context, const R& taps, const ResamplerOptions& options)
        : Base(make_resampler(context, sample_type_of<In>, sample_type_of<Out>, taps, options)) {}

    /// Reduces up / down to its lowest terms, and designs the filter.
    Resampler(const Context& context, const ResamplerOptions& options) requires std::same_as<Out, Computed<In>>
        : Base(make_resampler(context, sample_type_of<In>, options)) {}

    /// Changes the ratio. The next output keeps its time, and the later outputs follow at the new spacing.
    /// Never compiles or allocates.
    /// The resampler must have been made with a `ratio`, and the new ratio must be within `max_drift` of that one.
    void set_ratio(double ratio) { this->any().set_ratio(ratio); }
};

/// A streaming digital down-converter: multiplies input n by exp(-2 pi i frequency n), filters and decimates.
/// The oscillator's phase is a 64-bit integer, so the phase does not drift in a long stream.
/// Output channel `c * K + k` is input channel c at frequency k, for K frequencies.
template <Sample In>
class DownConverter : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    /// Copies the low-pass filter and compiles the kernels. The filter has 1 to 2^22 taps, at the input rate.
    template <detail::TapsFor<cf64> R = std::initializer_list<double>>
    DownConverter(const Context& context, const R& taps, const DownConverterOptions& options)
        : Base(make_down_converter(context, sample_type_of<In>, taps, options)) {}

    /// Retunes a down-converter that has one frequency, from the next input on, with no jump in phase.
    /// `frequency` is in cycles per input sample, from -1 to 1.
    void set_frequency(double frequency) { this->any().set_frequencies({&frequency, 1}); }
    /// Retunes every frequency from the next input on, with no jump in phase. The number of frequencies cannot change.
    /// Frequencies are in cycles per input sample, from -1 to 1.
    void set_frequencies(const std::vector<double>& frequencies) { this->any().set_frequencies(frequencies); }
};

/// A streaming polyphase filter bank that splits each input channel into M equally spaced channels.
/// Output channel `c * M + k` equals a DownConverter of input channel c at k / M cycles per sample, with the same taps
/// and decimation.
template <Sample In>
class Channelizer : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    /// Copies the prototype low-pass filter and compiles the kernels. The filter has 1 to 2^26 taps.
    template <detail::TapsFor<cf64> R = std::initializer_list<double>>
    Channelizer(const Context& context, const R& taps, const ChannelizerOptions& options)
        : Base(make_channelizer(context, sample_type_of<In>, taps, options)) {}
};

}  // namespace clsignal
