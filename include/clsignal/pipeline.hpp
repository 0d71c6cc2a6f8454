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

struct ChainOptions {
    std::size_t channels = 1;            ///< Interleaved.
    std::optional<double> zero_point{};  ///< Of cu8 input, if not 127.5.
};

struct PipelineOptions {
    std::size_t block_size = 1 << 18;  ///< The most input frames that pass through the steps together.
    bool fuse = true;
};

/// A Chain with run-time types. Each step returns a longer chain, and leaves this chain as it is.
/// The steps are those of Chain, which describes them.
class CLSIGNAL_API AnyChain {
public:
    AnyChain(Context context, SampleType input, const ChainOptions& options = {});

    [[nodiscard]] AnyChain shift(double frequency) const;
    [[nodiscard]] AnyChain filter(AnyConstSpan taps, const FirOptions& options = {}) const;
    [[nodiscard]] AnyChain resample(AnyConstSpan taps, const ResamplerOptions& options) const;
    [[nodiscard]] AnyChain resample(const ResamplerOptions& options) const;
    [[nodiscard]] AnyChain down_convert(AnyConstSpan taps, const DownConverterOptions& options) const;
    [[nodiscard]] AnyChain channelize(AnyConstSpan taps, const ChannelizerOptions& options) const;
    [[nodiscard]] AnyChain window(const Window& weights) const;
    [[nodiscard]] AnyChain fft(std::size_t size) const;
    [[nodiscard]] AnyChain stft(const StftOptions& options) const;
    [[nodiscard]] AnyChain welch(const WelchOptions& options) const;
    /// `output` is the real or the complex type of the chain's precision.
    [[nodiscard]] AnyChain map(const std::string& source, SampleType output, const UserData& data = {}) const;
    /// Appends the magnitude, the power or the power in dB.
    [[nodiscard]] AnyChain detect(Detect kind) const;
    /// If the step is refused, `stream` is not moved from.
    [[nodiscard]] AnyChain then(AnyStream&& stream) const;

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

template <Sample In, Sample Now>
class Chain;

/// A stream like any other. Its channels and bins are interleaved.
template <Sample In, Sample Out>
class Pipeline : public detail::Stream<In, Out> {
public:
    /// Retunes the first step that shifts or down-converts, with no jump in phase.
    void set_frequency(double frequency) { this->any().set_frequencies({&frequency, 1}); }

private:
    friend class Chain<In, Out>;
    using detail::Stream<In, Out>::Stream;
};

/// The steps so far from samples of type In to samples of type Now. A step's own `channels`, `layout`, `block_size`
/// and `zero_point` come from the chain, and must be left unset.
template <Sample In, Sample Now = Computed<In>>
class [[nodiscard]] Chain {
    using Complex = Chain<In, detail::ComplexOf<In>>;
    using Real = Chain<In, detail::RealOf<In>>;
    using List = std::initializer_list<double>;

public:
    explicit Chain(AnyChain chain) : any_(std::move(chain)) {}

    /// Brings `frequency`, in cycles per frame, to zero.
    Complex shift(double frequency) const { return Complex(any_.shift(frequency)); }

    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto filter(const R& taps, const FirOptions& options = {}) const {
        using Next = std::conditional_t<detail::ComplexSample<detail::ValueOf<R>>, Complex, Chain>;
        return Next(any_.filter(taps, options));
    }

    template <detail::TapsFor<double> R = List>
    Chain resample(const R& taps, const ResamplerOptions& options) const {
        return Chain(any_.resample(taps, options));
    }
    Chain resample(const ResamplerOptions& options) const { return Chain(any_.resample(options)); }

    template <detail::TapsFor<double> R = List>
    Complex down_convert(const R& taps, const DownConverterOptions& options) const {
        return Complex(any_.down_convert(taps, options));
    }

    template <detail::TapsFor<double> R = List>
    Complex channelize(const R& taps, const ChannelizerOptions& options) const {
        return Complex(any_.channelize(taps, options));
    }

    /// Multiplies sample n of the stream by weight n modulo their number.
    Chain window(const Window& weights) const { return Chain(any_.window(weights)); }
    /// The unscaled transform of block after block.
    Complex fft(std::size_t size) const { return Complex(any_.fft(size)); }
    Complex stft(const StftOptions& options) const { return Complex(any_.stft(options)); }
    Real welch(const WelchOptions& options) const { return Real(any_.welch(options)); }

    /// OpenCL C: float2 map(float2 value, ulong index, global const float* data). A real sample is the first part.
    /// Name the type that comes out if that is another, as in map<float>.
    template <detail::BinsOf<In> Next = Now>
    Chain<In, Next> map(const std::string& source, const UserData& data = {}) const {
        return Chain<In, Next>(any_.map(source, sample_type_of<Next>, data));
    }

    Real magnitude() const { return Real(any_.detect(Detect::magnitude)); }
    Real power() const { return Real(any_.detect(Detect::power)); }
    Real power_db() const { return Real(any_.detect(Detect::power_db)); }

    /// Appends any stream, such as a bank of filters or another pipeline, and takes ownership of the stream.
    /// The stream must be interleaved, belong to the chain's context, and take the channels that the chain has here.
    /// The stream begins anew in the pipeline. A chain that holds a stream can be built only once.
    template <class From, detail::BinsOf<In> Next>
    requires std::same_as<From, Now> || std::same_as<From, In> Chain<In, Next> then(detail::Stream<From, Next>&& stream)
    const { return Chain<In, Next>(any_.then(std::move(stream.any()))); }

    /// Checks the whole chain, compiles it and allocates all that it needs.
    Pipeline<In, Now> build(const PipelineOptions& options = {}) const {
        return Pipeline<In, Now>(any_.build(options));
    }

private:
    AnyChain any_;
};

template <Sample In>
Chain<In> chain(const Context& context, const ChainOptions& options = {}) {
    return Chain<In>(AnyChain(context, sample_type_of<In>, options));
}

}  // namespace clsignal
