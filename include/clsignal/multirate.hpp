// Streams that change the rate: resampling, down-conversion and channelizing. All take real taps.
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

struct ResamplerOptions {
    std::size_t up = 1;
    std::size_t down = 1;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;          ///< Frames in the usual call, which steers the choice. 0 means many.
    std::optional<double> zero_point{};  ///< Of cu8 input, if not 127.5.
    bool remove_delay = false;           ///< Output 0 lies under the middle tap, not under the first.
};

struct DownConverterOptions {
    double frequency = 0;  ///< Is brought to zero. In cycles per sample, from -1 to 1.
    std::size_t decimation = 1;
    std::vector<double> frequencies{};  ///< In place of `frequency`, for one output stream each.
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;
    std::optional<double> zero_point{};
};

struct ChannelizerOptions {
    std::size_t channels = 0;
    std::size_t decimation = 0;  ///< 0 means `channels`, which is critically sampled.
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;
    std::optional<double> zero_point{};
};

/// Makes a Resampler with run-time types. The output has the type computed_type_of(input).
/// The taps are f32 or f64.
CLSIGNAL_API AnyStream make_resampler(const Context& context, SampleType input, AnyConstSpan taps,
                                      const ResamplerOptions& options);

/// Makes a Resampler with run-time types. Reduces the ratio to its lowest terms, and uses resampling_taps().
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
    /// As many new taps as there were, from the next call on. The history is kept.
    template <TapsFor<double> R = std::initializer_list<double>>
    void set_taps(const R& taps) {
        this->any().set_taps(taps);
    }

protected:
    using Stream<In, Out>::Stream;
};

}  // namespace detail

/// Upsamples, filters and downsamples, as scipy.signal.upfirdn does, and computes only the outputs that are kept.
template <Sample In>
class Resampler : public detail::MultirateStream<In, Computed<In>> {
    using Base = detail::MultirateStream<In, Computed<In>>;

public:
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    Resampler(const Context& context, const R& taps, const ResamplerOptions& options)
        : Base(make_resampler(context, sample_type_of<In>, taps, options)) {}

    /// With the ratio in its lowest terms, and the taps of resampling_taps().
    Resampler(const Context& context, const ResamplerOptions& options)
        : Base(make_resampler(context, sample_type_of<In>, options)) {}
};

/// Multiplies input n by exp(-2 pi i frequency n), filters and decimates. Output stream `channel * frequencies + k`
/// is that channel at frequency k.
template <Sample In>
class DownConverter : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    DownConverter(const Context& context, const R& taps, const DownConverterOptions& options)
        : Base(make_down_converter(context, sample_type_of<In>, taps, options)) {}

    /// From the next input on, with no jump in phase.
    void set_frequency(double frequency) { this->any().set_frequencies({&frequency, 1}); }
    /// The same for all its frequencies.
    void set_frequencies(const std::vector<double>& frequencies) { this->any().set_frequencies(frequencies); }
};

/// Channel k of M equals a down-converter at k / M with the same taps and decimation.
template <Sample In>
class Channelizer : public detail::MultirateStream<In, detail::ComplexOf<In>> {
    using Base = detail::MultirateStream<In, detail::ComplexOf<In>>;

public:
    template <detail::TapsFor<double> R = std::initializer_list<double>>
    Channelizer(const Context& context, const R& taps, const ChannelizerOptions& options)
        : Base(make_channelizer(context, sample_type_of<In>, taps, options)) {}
};

}  // namespace clsignal
