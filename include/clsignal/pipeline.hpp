// Chains of operators whose data stays on the device.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clsignal/any/chain.hpp"

namespace clsignal {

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

    /// Returns the step that Chain::named() gave this name. Throws if there is no such step.
    [[nodiscard]] PipelineStep step(std::string_view name) { return this->any().step(name); }

private:
    friend class Chain<In, Out>;
    using detail::Stream<In, Out>::Stream;
};

/// A list of processing steps from samples of type `In` to samples of type `Out`.
/// chain() starts the list, and build() turns the list into a Pipeline.
///
/// Each step returns a longer chain, and leaves this chain unchanged.
/// The chain supplies each step's input channels, `layout`, `block_size` and `zero_point`: leave those options unset.
template <Sample In, Sample Out = Computed<In>>
class [[nodiscard]] Chain {
    using Complex = Chain<In, detail::ComplexOf<In>>;
    using Real = Chain<In, detail::RealOf<In>>;
    using List = std::initializer_list<double>;
    template <class Tap>
    using AfterTaps = std::conditional_t<detail::ComplexSample<Tap>, Complex, Chain>;

public:
    /// Wraps an AnyChain whose input type is `In` and whose output type is `Out`.
    explicit Chain(AnyChain chain) : any_(std::move(chain)) {}

    /// Appends a frequency shift that moves `frequency` to zero: sample n is multiplied by exp(-2 pi i frequency n).
    /// `frequency` is in cycles per sample at this step's input, from -1 to 1.
    Complex shift(double frequency) const { return Complex(any_.shift(frequency)); }

    /// Appends a Fir with these taps. Complex taps give complex output.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto filter(const R& taps, const FirOptions& options = {}) const {
        return AfterTaps<detail::ValueOf<R>>(any_.filter(taps, options));
    }

    /// Appends a MatrixFir, whose inputs are the chain's channels. Complex taps give complex output.
    /// This form takes one flat range of weights, with a single tap for each filter.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto matrix(const R& weights, const MatrixFirOptions& options = {}) const {
        return AfterTaps<detail::ValueOf<R>>(any_.matrix(detail::spans_of_filters(weights), options));
    }
    /// Appends a MatrixFir from a range of filters. `filters[o * inputs + i]` leads from channel i to output o.
    template <detail::BankFor<detail::ComplexOf<In>> R>
    auto matrix(const R& filters, const MatrixFirOptions& options = {}) const {
        return AfterTaps<detail::ValueOf<detail::ValueOf<R>>>(any_.matrix(detail::spans_of_filters(filters), options));
    }

    /// Appends an Iir with these second-order sections.
    Chain iir(const std::vector<Section>& sections) const { return Chain(any_.iir(sections)); }

    /// Appends a Resampler with these taps, which need a pass-band gain of `options.up`.
    /// Complex taps give complex output.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto resample(const R& taps, const ResamplerOptions& options) const {
        return AfterTaps<detail::ValueOf<R>>(any_.resample(taps, options));
    }
    /// Appends a Resampler that designs its own filter, for up / down or for any `ratio`.
    Chain resample(const ResamplerOptions& options) const { return Chain(any_.resample(options)); }

    /// Appends a DownConverter, which shifts in frequency, filters with these taps and decimates.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    Complex down_convert(const R& taps, const DownConverterOptions& options) const {
        return Complex(any_.down_convert(taps, options));
    }

    /// Appends a Channelizer with this prototype filter. Each input channel gives `options.channels` channels.
    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    Complex channelize(const R& taps, const ChannelizerOptions& options) const {
        return Complex(any_.channelize(taps, options));
    }

    /// Appends a repeating window: frame n is multiplied by weight n modulo N, for N weights from 1 to 2^26.
    Chain window(const Window& weights) const { return Chain(any_.window(weights)); }
    /// Appends an unscaled FFT of consecutive blocks of `size` samples of each channel, up to 2^26.
    /// Real samples give size / 2 + 1 bins.
    Complex fft(std::size_t size) const { return Complex(any_.fft(size)); }
    /// Appends an Stft.
    /// Leave `options.detect` unset, and append a detector as the next step.
    Complex stft(const StftOptions& options) const { return Complex(any_.stft(options)); }
    /// Appends a Welch estimate of the power spectrum.
    Real welch(const WelchOptions& options) const { return Real(any_.welch(options)); }
    /// Appends a CrossSpectra of every pair of the chain's channels.
    Complex cross_spectra(const CrossSpectraOptions& options) const { return Complex(any_.cross_spectra(options)); }
    /// Appends an Istft, which turns the chain's spectra back into samples. Give the options of the Stft.
    /// `Next` must be the type that the Stft took. The default suits an Stft of the chain's own input.
    /// Otherwise name the type, as in `istft<float>` after a detector of complex input.
    template <detail::BinsOf<In> Next = Computed<In>>
    Chain<In, Next> istft(const IstftOptions& options) const {
        return Chain<In, Next>(any_.istft(options, sample_type_of<Next>));
    }

    /// Appends the user's own function on each sample. `source` is OpenCL C that defines
    /// `float2 map(float2 value, ulong index, global const float* data)`, with double2 and double in double precision.
    /// `index` counts the step's samples over all channels since the stream began. A real sample has a `.y` of zero.
    /// To change the sample type, name the new type, as in `map<float>`. A real output takes the result's `.x`.
    template <detail::BinsOf<In> Next = Out>
    Chain<In, Next> map(const std::string& source, const UserData& data = {}) const {
        return Chain<In, Next>(any_.map(source, sample_type_of<Next>, data));
    }

    /// Appends the user's own function of each sample and of the sample before it in the same channel.
    /// `source` is OpenCL C that defines, with double2 and double in double precision,
    /// `float2 map(float2 value, float2 previous, ulong frame, uint channel, global const float* data)`.
    /// `frame` counts the step's frames since the stream began. Before the first frame, the samples are zero.
    template <detail::BinsOf<In> Next = Out>
    Chain<In, Next> map_with_previous(const std::string& source, const UserData& data = {}) const {
        return Chain<In, Next>(any_.map_with_previous(source, sample_type_of<Next>, data));
    }

    /// Appends a step that keeps the real part of each sample.
    Real real() const { return Real(any_.real()); }
    /// Appends a step that multiplies each sample by `factor`.
    Chain gain(double factor) const { return Chain(any_.gain(factor)); }
    /// Appends an FM discriminator for complex samples: the frequency between each sample and the one before it.
    /// A frequency of `deviation`, in cycles per sample, gives an output of 1. `deviation` is from 1e-9 to 0.5.
    Real fm_demodulate(double deviation) const requires detail::ComplexSample<Out> {
        return Real(any_.fm_demodulate(deviation));
    }
    /// Appends automatic gain control, which brings the RMS of each channel to `options.level`.
    Chain agc(const AgcOptions& options = {}) const { return Chain(any_.agc(options)); }
    /// Appends an integrator, which writes the mean of every `frames` consecutive frames, from 1 to 2^40.
    /// flush() writes the mean of the frames that are left over, if there are any.
    Chain integrate(std::size_t frames) const { return Chain(any_.integrate(frames)); }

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

    /// Names the latest step, so that the built pipeline's step() can retune that step or give it new taps.
    /// A named step is not fused with its neighbours.
    Chain named(const std::string& name) const { return Chain(any_.named(name)); }

    /// Checks the whole chain, compiles the kernels and allocates the buffers between the steps.
    Pipeline<In, Out> build(const PipelineOptions& options = {}) const {
        return Pipeline<In, Out>(any_.build(options));
    }

    /// Returns this chain with run-time types.
    [[nodiscard]] const AnyChain& any() const { return any_; }

private:
    AnyChain any_;
};

/// Chains that are about to join, which join() returns. `Out` is complex if any of the chains gives complex samples.
template <Sample In, Sample Out>
class [[nodiscard]] Join {
public:
    /// Wraps an AnyJoin of chains whose input type is `In`.
    explicit Join(AnyJoin branches) : any_(std::move(branches)) {}

    /// Joins the branches side by side: a frame holds the channels of the first branch, then of the second, and so on.
    Chain<In, Out> merge(const MergeOptions& options = {}) const { return Chain<In, Out>(any_.merge(options)); }

    /// Joins the branches in the user's own function, which is called for each output sample.
    /// `source` is OpenCL C that defines, with double2 and double in double precision,
    /// `float2 map(const float2* values, const float2* previous, ulong frame, uint channel, global const float* data)`.
    /// `values[b]` is the sample of branch b in this frame and channel. `previous[b]` is the same for the frame before.
    /// To change the sample type, name the new type, as in `map<float>`. A real output takes the result's `.x`.
    template <detail::BinsOf<In> Next = Out>
    Chain<In, Next> map(const std::string& source, const JoinMapOptions& options = {}) const {
        return Chain<In, Next>(any_.map(source, sample_type_of<Next>, options));
    }

private:
    AnyJoin any_;
};

/// Takes 2 to 16 chains that continue one chain in different ways, as the branches of a block diagram do.
/// The steps that all the chains share run once. The branches must end at the same rate, and with equally many bins.
template <Sample In, Sample... Outs>
auto join(const Chain<In, Outs>&... branches) {
    using Out = std::conditional_t<(detail::ComplexSample<Outs> || ...), detail::ComplexOf<In>, detail::RealOf<In>>;
    return Join<In, Out>(AnyJoin({branches.any()...}));
}

/// Starts an empty Chain for input samples of type `In`.
template <Sample In>
Chain<In> chain(const Context& context, const ChainOptions& options = {}) {
    return Chain<In>(AnyChain(context, sample_type_of<In>, options));
}

}  // namespace clsignal
