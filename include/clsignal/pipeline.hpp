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

namespace detail {

/// Chain without its sample types. Each step checks what it can, and gives a longer chain.
class CLSIGNAL_API RawChain {
public:
    RawChain(Context context, SampleType input, const ChainOptions& options);

    [[nodiscard]] RawChain shift(double frequency) const;
    [[nodiscard]] RawChain filter(const RawValues& taps, const FirOptions& options) const;
    [[nodiscard]] RawChain resample(const std::optional<RawValues>& taps, const ResamplerOptions& options) const;
    [[nodiscard]] RawChain down_convert(const RawValues& taps, const DownConverterOptions& options) const;
    [[nodiscard]] RawChain channelize(const RawValues& taps, const ChannelizerOptions& options) const;
    [[nodiscard]] RawChain window(const Window& weights) const;
    [[nodiscard]] RawChain fft(std::size_t size) const;
    [[nodiscard]] RawChain stft(const StftOptions& options) const;
    [[nodiscard]] RawChain welch(const WelchOptions& options) const;
    [[nodiscard]] RawChain map(const std::string& source, SampleType output, const UserData& data) const;
    [[nodiscard]] RawChain detect(Detect kind) const;
    [[nodiscard]] RawStream build(const PipelineOptions& options) const;

private:
    template <class Step>
    [[nodiscard]] RawChain then(Step step) const;

    Context context_;
    SampleType input_;
    ChainOptions options_;
    std::shared_ptr<const pipeline::Link> last_;
};

}  // namespace detail

template <Sample In, Sample Now>
class Chain;

/// A stream like any other. Its channels and bins are interleaved.
template <Sample In, Sample Out>
class Pipeline : public detail::Stream<In, Out> {
public:
    /// Retunes the first step that shifts or down-converts, with no jump in phase.
    void set_frequency(double frequency) { detail::retune(this->raw(), {&frequency, 1}); }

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
    explicit Chain(detail::RawChain raw) : raw_(std::move(raw)) {}

    /// Brings `frequency`, in cycles per frame, to zero.
    Complex shift(double frequency) const { return Complex(raw_.shift(frequency)); }

    template <detail::TapsFor<detail::ComplexOf<In>> R = List>
    auto filter(const R& taps, const FirOptions& options = {}) const {
        using Next = std::conditional_t<detail::ComplexSample<detail::ValueOf<R>>, Complex, Chain>;
        return Next(raw_.filter(detail::raw_values(taps), options));
    }

    template <detail::TapsFor<double> R = List>
    Chain resample(const R& taps, const ResamplerOptions& options) const {
        return Chain(raw_.resample(detail::raw_values(taps), options));
    }
    Chain resample(const ResamplerOptions& options) const { return Chain(raw_.resample(std::nullopt, options)); }

    template <detail::TapsFor<double> R = List>
    Complex down_convert(const R& taps, const DownConverterOptions& options) const {
        return Complex(raw_.down_convert(detail::raw_values(taps), options));
    }

    template <detail::TapsFor<double> R = List>
    Complex channelize(const R& taps, const ChannelizerOptions& options) const {
        return Complex(raw_.channelize(detail::raw_values(taps), options));
    }

    /// Multiplies sample n of the stream by weight n modulo their number.
    Chain window(const Window& weights) const { return Chain(raw_.window(weights)); }
    /// The unscaled transform of block after block.
    Complex fft(std::size_t size) const { return Complex(raw_.fft(size)); }
    Complex stft(const StftOptions& options) const { return Complex(raw_.stft(options)); }
    Real welch(const WelchOptions& options) const { return Real(raw_.welch(options)); }

    /// OpenCL C: float2 map(float2 value, ulong index, global const float* data). A real sample is the first part.
    /// Name the type that comes out if that is another, as in map<float>.
    template <detail::BinsOf<In> Next = Now>
    Chain<In, Next> map(const std::string& source, const UserData& data = {}) const {
        return Chain<In, Next>(raw_.map(source, detail::Traits<Next>::type, data));
    }

    Real magnitude() const { return Real(raw_.detect(Detect::magnitude)); }
    Real power() const { return Real(raw_.detect(Detect::power)); }
    Real power_db() const { return Real(raw_.detect(Detect::power_db)); }

    /// Checks the whole chain, compiles it and allocates all that it needs.
    Pipeline<In, Now> build(const PipelineOptions& options = {}) const {
        return Pipeline<In, Now>(raw_.build(options));
    }

private:
    detail::RawChain raw_;
};

template <Sample In>
Chain<In> chain(const Context& context, const ChainOptions& options = {}) {
    return Chain<In>(detail::RawChain(context, detail::Traits<In>::type, options));
}

}  // namespace clsignal
