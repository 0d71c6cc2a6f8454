// Chains of operators whose data stays on the device.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "clsignal/fir.hpp"
#include "clsignal/multirate.hpp"
#include "clsignal/spectrum.hpp"

namespace clsignal {

namespace pipeline {
struct Link;
}

/// The input of a chain.
struct ChainOptions {
    /// The number of interleaved input channels, from 1 to 65536.
    std::size_t channels = 1;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// How a chain is built into a Pipeline.
struct PipelineOptions {
    /// The most input frames that pass through the steps together, from 1 to 2^30.
    /// The value sets the size of the buffers between the steps. A longer call is split into blocks.
    std::size_t block_size = 1 << 18;
    /// Merges neighbouring steps into one kernel where that is possible. The output is the same, apart from rounding.
    bool fuse = true;
};

/// A list of processing steps with run-time sample types. build() turns the list into a stream.
///
/// Each step returns a longer chain, and leaves this chain unchanged.
/// The chain supplies each step's input `channels`, `layout`, `block_size` and `zero_point`: leave those options unset.
class CLSIGNAL_API AnyChain {
public:
    /// Starts an empty chain for input samples of type `input`.
    AnyChain(Context context, SampleType input, const ChainOptions& options = {});

    /// Appends a frequency shift that moves `frequency` to zero: sample n is multiplied by exp(-2 pi i frequency n).
    /// `frequency` is in cycles per sample at this step's input, from -1 to 1.
    [[nodiscard]] AnyChain shift(double frequency) const;
    /// Appends a Fir with these taps. Complex taps give complex output.
    [[nodiscard]] AnyChain filter(AnyConstSpan taps, const FirOptions& options = {}) const;
    /// Appends a Resampler with these taps, which need a pass-band gain of `options.up`.
    [[nodiscard]] AnyChain resample(AnyConstSpan taps, const ResamplerOptions& options) const;
    /// Appends a Resampler that reduces the ratio to its lowest terms, and designs its filter with resampling_taps().
    [[nodiscard]] AnyChain resample(const ResamplerOptions& options) const;
    /// Appends a DownConverter, which shifts in frequency, filters with these taps and decimates.
    [[nodiscard]] AnyChain down_convert(AnyConstSpan taps, const DownConverterOptions& options) const;
    /// Appends a Channelizer with this prototype filter. The step takes one channel, and gives `options.channels`.
    [[nodiscard]] AnyChain channelize(AnyConstSpan taps, const ChannelizerOptions& options) const;
    /// Appends a repeating window: sample n is multiplied by weight n modulo N, for N weights from 1 to 2^26.
    /// The step takes one channel.
    [[nodiscard]] AnyChain window(const Window& weights) const;
    /// Appends an unscaled FFT of consecutive blocks of `size` samples, up to 2^26. The step takes one channel.
    /// Real samples give size / 2 + 1 bins.
    [[nodiscard]] AnyChain fft(std::size_t size) const;
    /// Appends an Stft. The step takes one channel.
    /// Leave `options.detect` unset, and append a detector as the next step.
    [[nodiscard]] AnyChain stft(const StftOptions& options) const;
    /// Appends a Welch estimate of the power spectrum. The step takes one channel.
    [[nodiscard]] AnyChain welch(const WelchOptions& options) const;
    /// Appends the user's own function on each sample. `source` is OpenCL C that defines
    /// `float2 map(float2 value, ulong index, global const float* data)`, with double2 and double in double precision.
    /// `index` counts the step's samples over all channels since the stream began. A real sample has a `.y` of zero.
    /// `output` is the real or the complex type of the chain's precision. A real output takes the result's `.x`.
    [[nodiscard]] AnyChain map(const std::string& source, SampleType output, const UserData& data = {}) const;
    /// Appends a detector, which replaces each sample with its magnitude, its power or its power in dB.
    [[nodiscard]] AnyChain detect(Detect kind) const;
    /// Appends any stream, such as a bank of filters or another pipeline, and takes ownership of the stream.
    /// The stream must be interleaved, belong to the chain's context, and take the channels that the chain has here.
    /// The stream is reset. A chain that holds a stream can be built only once.
    /// If the step is refused, `stream` is not moved from.
    [[nodiscard]] AnyChain then(AnyStream&& stream) const;

    /// Checks the whole chain, compiles the kernels and allocates the buffers between the steps.
    [[nodiscard]] AnyStream build(const PipelineOptions& options = {}) const;

    /// Returns the type of the samples that the steps so far give.
    [[nodiscard]] SampleType output_type() const { return output_; }

private:
    template <class Step>
    [[nodiscard]] AnyChain with_step(Step step, SampleType output) const;

    Context context_;
    SampleType input_;
    SampleType output_;
    ChainOptions options_;
    std::shared_ptr<const pipeline::Link> last_;
};

template <Sample In, Sample Out>
class Chain;

/// A stream that runs the steps of a Chain, and keeps the data on the device between the steps.
/// Chain::build() makes a Pipeline. Channels and bins are interleaved.
template <Sample In, Sample Out>
class Pipeline : public detail::Stream<In, Out> {
public:
    /// Retunes the first step that shifts or down-converts, from the next input on, with no jump in phase.
    /// `frequency` is in cycles per sample at that step's input, from -1 to 1. Throws if there is no such step.
    void set_frequency(double frequency) { this->any().set_frequencies({&frequency, 1}); }

private:
    friend class Chain<In, Out>;
    using detail::Stream<In, Out>::Stream;
};

/// A list of processing steps from samples of type `In` to samples of type `Out`.
/// chain() starts the list, and build() turns the list into a Pipeline.
///
/// Each step returns a longer chain, and leaves this chain unchanged.
/// The chain supplies each step's input `channels`, `layout`, `block_size` and `zero_point`: leave those options unset.
template <Sample In, Sample Out = Computed<In>>
class [[nodiscard]] Chain {
    using Complex = Chain<In, detail::ComplexOf<In>>;
    using Real = Chain<In, detail::RealOf<In>>;
    using List = std::initializer_list<double>;

public:
    /// Wraps an AnyChain whose input type is `In` and whose output type is `Out`.
    explicit Chain(AnyChain chain) : any_(std::move(chain)) {}

    /// Appends a frequency shift that moves `frequency` to zero: sample n is multiplied by exp(-2 pi i frequency n).
    /// `frequency` is in cycles per sample at this step's input, from -1 to 1.
    Complex shift(double frequency) const { return Complex(any_.shift(frequency)); }

    /// Appends a Fir with these taps. Complex taps give complex output.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto filter(const R& taps, const FirOptions& options = {}) const {
        using Next = std::conditional_t<detail::ComplexSample<detail::ValueOf<R>>, Complex, Chain>;
        return Next(any_.filter(taps, options));
    }

    /// Appends a Resampler with these taps, which need a pass-band gain of `options.up`.
    template <detail::TapsFor<double> R = List>
    Chain resample(const R& taps, const ResamplerOptions& options) const {
        return Chain(any_.resample(taps, options));
    }
    /// Appends a Resampler that reduces the ratio to its lowest terms, and designs its filter with resampling_taps().
    Chain resample(const ResamplerOptions& options) const { return Chain(any_.resample(options)); }

    /// Appends a DownConverter, which shifts in frequency, filters with these taps and decimates.
    template <detail::TapsFor<double> R = List>
    Complex down_convert(const R& taps, const DownConverterOptions& options) const {
        return Complex(any_.down_convert(taps, options));
    }

    /// Appends a Channelizer with this prototype filter. The step takes one channel, and gives `options.channels`.
    template <detail::TapsFor<double> R = List>
    Complex channelize(const R& taps, const ChannelizerOptions& options) const {
        return Complex(any_.channelize(taps, options));
    }

    /// Appends a repeating window: sample n is multiplied by weight n modulo N, for N weights from 1 to 2^26.
    /// The step takes one channel.
    Chain window(const Window& weights) const { return Chain(any_.window(weights)); }
    /// Appends an unscaled FFT of consecutive blocks of `size` samples, up to 2^26. The step takes one channel.
    /// Real samples give size / 2 + 1 bins.
    Complex fft(std::size_t size) const { return Complex(any_.fft(size)); }
    /// Appends an Stft. The step takes one channel.
    /// Leave `options.detect` unset, and append a detector as the next step.
    Complex stft(const StftOptions& options) const { return Complex(any_.stft(options)); }
    /// Appends a Welch estimate of the power spectrum. The step takes one channel.
    Real welch(const WelchOptions& options) const { return Real(any_.welch(options)); }

    /// Appends the user's own function on each sample. `source` is OpenCL C that defines
    /// `float2 map(float2 value, ulong index, global const float* data)`, with double2 and double in double precision.
    /// `index` counts the step's samples over all channels since the stream began. A real sample has a `.y` of zero.
    /// To change the sample type, name the new type, as in `map<float>`. A real output takes the result's `.x`.
    template <detail::BinsOf<In> Next = Out>
    Chain<In, Next> map(const std::string& source, const UserData& data = {}) const {
        return Chain<In, Next>(any_.map(source, sample_type_of<Next>, data));
    }

    /// Appends a detector that replaces each sample x with |x|.
    Real magnitude() const { return Real(any_.detect(Detect::magnitude)); }
    /// Appends a detector that replaces each sample x with |x|^2.
    Real power() const { return Real(any_.detect(Detect::power)); }
    /// Appends a detector that replaces each sample x with 10 log10(|x|^2).
    Real power_db() const { return Real(any_.detect(Detect::power_db)); }

    /// Appends any stream, such as a bank of filters or another pipeline, and takes ownership of the stream.
    /// The stream must be interleaved, belong to the chain's context, and take the channels that the chain has here.
    /// The stream is reset. A chain that holds a stream can be built only once.
    template <class From, detail::BinsOf<In> Next>
    requires std::same_as<From, Out> || std::same_as<From, In> Chain<In, Next> then(detail::Stream<From, Next>&& stream)
    const { return Chain<In, Next>(any_.then(std::move(stream.any()))); }

    /// Checks the whole chain, compiles the kernels and allocates the buffers between the steps.
    Pipeline<In, Out> build(const PipelineOptions& options = {}) const {
        return Pipeline<In, Out>(any_.build(options));
    }

private:
    AnyChain any_;
};

/// Starts an empty Chain for input samples of type `In`.
template <Sample In>
Chain<In> chain(const Context& context, const ChainOptions& options = {}) {
    return Chain<In>(AnyChain(context, sample_type_of<In>, options));
}

}  // namespace clsignal
