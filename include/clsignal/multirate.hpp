// Streams that change the sample rate: resampling, down-conversion and channelizing. All take real taps.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/stream.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The ratio and the channels of a Resampler. The output rate is the input rate times up / down.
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
    /// The number M of output channels, from 1 to 2^20. Required. Channel k is centred on k / M cycles per sample.
    std::size_t channels = 0;
    /// The decimation factor, up to 2^20. 0 means M, which is critical sampling. M / 2 oversamples by two.
    std::size_t decimation = 0;
    /// How the output channels share a span.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// Makes a Resampler with run-time types. The output has the type computed_type_of(input).
/// The taps are f32 or f64.
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, AnyConstSpan taps,
                                      const ResamplerOptions& options);

/// Makes a Resampler with run-time types. The output has the type computed_type_of(input).
/// Reduces the ratio to its lowest terms, and designs the filter with resampling_taps().
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, const ResamplerOptions& options);

/// Makes a DownConverter with run-time types. The output has the type complex_type_of(input).
/// The taps are f32 or f64.
CLSIGNAL_API AnyStream make_down_converter(const Context& context, SampleType input, AnyConstSpan taps,
                                           const DownConverterOptions& options);

/// Makes a Channelizer with run-time types. The output has the type complex_type_of(input).
/// The taps are f32 or f64.
CLSIGNAL_API AnyStream make_channelizer(const Context& context, SampleType input, AnyConstSpan taps,
                                        const ChannelizerOptions& options);

namespace detail {

template <class In, class Out>
class MultirateStream : public Stream<In, Out> {
public:
    /// Replaces the taps from the next call on, and keeps the input history. The number of taps cannot change.
    template <TapsFor<double> R = std::initializer_list<double>>
    void set_taps(const R& taps) {
        this->any().set_taps(taps);
    }

protected:
    using Stream<In, Out>::Stream;
};

}  // namespace detail

/// A streaming polyphase resampler for the rational ratio up / down.
/// The output, with the tail from flush(), equals scipy.signal.upfirdn unless `remove_delay` is set.
template <Sample In>
class Resampler : public detail::MultirateStream<In, Computed<In>> {
    using Base = detail::MultirateStream<In, Computed<In>>;

public:
    /// Resamples with the given low-pass filter, of 1 to 2^22 real taps. The ratio is not reduced.
    /// The taps run at the upsampled rate, so they need a pass-band gain of `up`.
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    Resampler(const Context& context, const R& taps, const ResamplerOptions& options)
        : Base(make_resampler(context, sample_type_of<In>, taps, options)) {}

    /// Reduces the ratio to its lowest terms, and designs the filter with resampling_taps().
    Resampler(const Context& context, const ResamplerOptions& options)
        : Base(make_resampler(context, sample_type_of<In>, options)) {}
};

/// A streaming digital down-converter: multiplies input n by exp(-2 pi i frequency n), filters and decimates.
/// The oscillator's phase is a 64-bit integer, so the phase does not drift in a long stream.
/// Output channel `c * K + k` is input channel c at frequency k, for K frequencies.
template <Sample In>
class DownConverter : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    /// Copies the low-pass filter and compiles the kernels. The filter has 1 to 2^22 real taps, at the input rate.
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    DownConverter(const Context& context, const R& taps, const DownConverterOptions& options)
        : Base(make_down_converter(context, sample_type_of<In>, taps, options)) {}

    /// Retunes a down-converter that has one frequency, from the next input on, with no jump in phase.
    /// `frequency` is in cycles per input sample, from -1 to 1.
    void set_frequency(double frequency) { this->any().set_frequencies({&frequency, 1}); }
    /// Retunes every frequency from the next input on, with no jump in phase. The number of frequencies cannot change.
    /// Frequencies are in cycles per input sample, from -1 to 1.
    void set_frequencies(const std::vector<double>& frequencies) { this->any().set_frequencies(frequencies); }
};

/// A streaming polyphase filter bank that splits one signal into M equally spaced channels.
/// Channel k equals a DownConverter at k / M cycles per sample, with the same taps and decimation.
template <Sample In>
class Channelizer : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    /// Copies the prototype low-pass filter and compiles the kernels. The filter has 1 to 2^26 real taps.
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    Channelizer(const Context& context, const R& taps, const ChannelizerOptions& options)
        : Base(make_channelizer(context, sample_type_of<In>, taps, options)) {}
};

}  // namespace clsignal
