// Chains of operators whose sample types are known only at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/cross_spectra.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/istft.hpp"
#include "clsignal/matrix_fir.hpp"
#include "clsignal/multirate.hpp"
#include "clsignal/spectrum.hpp"

namespace clsignal {

namespace pipeline {
struct Link;
}
namespace stream {
struct NamedStep;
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

/// The settings of automatic gain control (AGC).
/// The gain is `level` over the square root of the input's mean power, which is an exponential average.
struct AgcOptions {
    /// The RMS of the output, from 1e-15 to 1e15.
    double level = 1;
    /// The time constant of the average, from 1 to 2^24 frames.
    double time_constant = 1000;
    /// The highest gain, from 1e-15 to 1e15. The limit keeps silence from being raised to `level`.
    double max_gain = 65536;
};

/// A list of processing steps with run-time sample types. build() turns the list into a stream.
///
/// Each step returns a longer chain, and leaves this chain unchanged.
/// The chain supplies each step's input channels, `layout`, `block_size` and `zero_point`: leave those options unset.
class CLSIGNAL_API AnyChain {
public:
    /// Starts an empty chain for input samples of type `input`.
    AnyChain(Context context, SampleType input, const ChainOptions& options = {});

    /// Appends a frequency shift that moves `frequency` to zero: sample n is multiplied by exp(-2 pi i frequency n).
    /// `frequency` is in cycles per sample at this step's input, from -1 to 1.
    [[nodiscard]] AnyChain shift(double frequency) const;
    /// Appends a Fir with these taps. Complex taps give complex output.
    [[nodiscard]] AnyChain filter(AnyConstSpan taps, const FirOptions& options = {}) const;
    /// Appends a MatrixFir, whose inputs are the chain's channels. Complex taps give complex output.
    [[nodiscard]] AnyChain matrix(const std::vector<AnyConstSpan>& filters, const MatrixFirOptions& options = {}) const;
    /// Appends an Iir with these second-order sections.
    [[nodiscard]] AnyChain iir(std::span<const Section> sections) const;
    /// Appends a Resampler with these taps, which need a pass-band gain of `options.up`.
    /// Complex taps give complex output.
    [[nodiscard]] AnyChain resample(AnyConstSpan taps, const ResamplerOptions& options) const;
    /// Appends a Resampler that designs its own filter, for up / down or for any `ratio`.
    [[nodiscard]] AnyChain resample(const ResamplerOptions& options) const;
    /// Appends a DownConverter, which shifts in frequency, filters with these taps and decimates.
    [[nodiscard]] AnyChain down_convert(AnyConstSpan taps, const DownConverterOptions& options) const;
    /// Appends a Channelizer with this prototype filter. Each input channel gives `options.channels` channels.
    [[nodiscard]] AnyChain channelize(AnyConstSpan taps, const ChannelizerOptions& options) const;
    /// Appends a repeating window: frame n is multiplied by weight n modulo N, for N weights from 1 to 2^26.
    [[nodiscard]] AnyChain window(const Window& weights) const;
    /// Appends an unscaled FFT of consecutive blocks of `size` samples of each channel, up to 2^26.
    /// Real samples give size / 2 + 1 bins.
    [[nodiscard]] AnyChain fft(std::size_t size) const;
    /// Appends an Stft.
    /// Leave `options.detect` unset, and append a detector as the next step.
    [[nodiscard]] AnyChain stft(const StftOptions& options) const;
    /// Appends a Welch estimate of the power spectrum.
    [[nodiscard]] AnyChain welch(const WelchOptions& options) const;
    /// Appends a CrossSpectra of every pair of the chain's channels.
    [[nodiscard]] AnyChain cross_spectra(const CrossSpectraOptions& options) const;
    /// Appends an Istft, which turns the chain's spectra back into samples. Give the options of the Stft.
    /// `output` is the real or the complex type of the chain's precision, as the Stft's input was.
    [[nodiscard]] AnyChain istft(const IstftOptions& options, SampleType output) const;
    /// Appends the user's own function on each sample. `source` is OpenCL C that defines
    /// `float2 map(float2 value, ulong index, global const float* data)`, with double2 and double in double precision.
    /// `index` counts the step's samples over all channels since the stream began. A real sample has a `.y` of zero.
    /// `output` is the real or the complex type of the chain's precision. A real output takes the result's `.x`.
    [[nodiscard]] AnyChain map(const std::string& source, SampleType output, const UserData& data = {}) const;
    /// Appends the user's own function of each sample and of the sample before it in the same channel.
    /// `source` is OpenCL C that defines, with double2 and double in double precision,
    /// `float2 map(float2 value, float2 previous, ulong frame, uint channel, global const float* data)`.
    /// `frame` counts the step's frames since the stream began. Before the first frame, the samples are zero.
    [[nodiscard]] AnyChain map_with_previous(const std::string& source, SampleType output,
                                             const UserData& data = {}) const;
    /// Appends a step that keeps the real part of each sample.
    [[nodiscard]] AnyChain real() const;
    /// Appends a step that multiplies each sample by `factor`.
    [[nodiscard]] AnyChain gain(double factor) const;
    /// Appends an FM discriminator for complex samples: the frequency between each sample and the one before it.
    /// A frequency of `deviation`, in cycles per sample, gives an output of 1. `deviation` is from 1e-9 to 0.5.
    [[nodiscard]] AnyChain fm_demodulate(double deviation) const;
    /// Appends automatic gain control, which brings the RMS of each channel to `options.level`.
    [[nodiscard]] AnyChain agc(const AgcOptions& options = {}) const;
    /// Appends an integrator, which writes the mean of every `frames` consecutive frames, from 1 to 2^40.
    /// flush() writes the mean of the frames that are left over, if there are any.
    [[nodiscard]] AnyChain integrate(std::size_t frames) const;
    /// Appends a detector, which replaces each sample with its magnitude, its power or its power in dB.
    [[nodiscard]] AnyChain detect(Detect kind) const;
    /// Appends any stream, such as a bank of filters or another pipeline, and takes ownership of the stream.
    /// The stream must be interleaved, belong to the chain's context, and take the channels that the chain has here.
    /// The stream is reset. A chain that holds a stream can be built only once.
    /// If the step is refused, `stream` is not moved from.
    [[nodiscard]] AnyChain then(AnyStream&& stream) const;

    /// Names the latest step, so that the built pipeline's step() can retune that step or give it new taps.
    /// A named step is not fused with its neighbours.
    [[nodiscard]] AnyChain named(const std::string& name) const;

    /// Checks the whole chain, compiles the kernels and allocates the buffers between the steps.
    [[nodiscard]] AnyStream build(const PipelineOptions& options = {}) const;

    /// Returns the type of the samples that the steps so far give.
    [[nodiscard]] SampleType output_type() const { return output_; }

private:
    friend class AnyJoin;

    template <class Step>
    [[nodiscard]] AnyChain with_step(Step step, SampleType output) const;

    Context context_;
    SampleType input_;
    SampleType output_;
    ChainOptions options_;
    std::shared_ptr<const pipeline::Link> last_;
};

/// How branches merge.
struct MergeOptions {
    /// Delays each branch to match the largest delay() among the branches, to the nearest output frame.
    /// Set this to false where a branch's delay is the wanted effect, as in a reverb.
    bool align = true;
};

/// How branches join in the user's own function.
struct JoinMapOptions {
    /// The output channels, up to 65536. 0 means as many as the branch with the most channels has.
    /// Each branch must have this many channels, or one channel, which every output channel then sees.
    std::size_t channels = 0;
    /// The buffer that the function reads as `data`.
    UserData data{};
    /// As MergeOptions::align.
    bool align = true;
};

/// Chains that are about to join. Each chain is one branch, and merge() or map() continues them as one chain.
///
/// The steps that all the chains share run once. The branches begin after those steps.
/// The branches must end at the same rate, and with equally many bins. build() checks that.
class CLSIGNAL_API AnyJoin {
public:
    /// Takes 2 to 16 chains with the same context, input type and ChainOptions.
    explicit AnyJoin(std::vector<AnyChain> branches);

    /// Joins the branches side by side: a frame holds the channels of the first branch, then of the second, and so on.
    /// The samples are complex if those of any branch are.
    [[nodiscard]] AnyChain merge(const MergeOptions& options = {}) const;

    /// Joins the branches in the user's own function, which is called for each output sample.
    /// `source` is OpenCL C that defines, with double2 and double in double precision,
    /// `float2 map(const float2* values, const float2* previous, ulong frame, uint channel, global const float* data)`.
    /// `values[b]` is the sample of branch b in this frame and channel. `previous[b]` is the same for the frame before.
    /// `output` is the real or the complex type of the chain's precision. A real output takes the result's `.x`.
    [[nodiscard]] AnyChain map(const std::string& source, SampleType output, const JoinMapOptions& options = {}) const;

private:
    template <class Step>
    [[nodiscard]] AnyChain joined_by(Step step, SampleType output) const;

    std::vector<AnyChain> branches_;
};

/// A named step of a built pipeline, which AnyStream::step() returns.
///
/// Each call acts as the same call on that step's operator does, from the pipeline's next input on.
/// A call throws if the step is of another kind. Do not call while another thread uses the pipeline.
class CLSIGNAL_API PipelineStep {
public:
    /// Replaces the taps of a step that has one filter. A join keeps the alignment that it was built with.
    void set_taps(AnyConstSpan taps, const TapChange& change = {});
    /// Replaces the taps of every filter in a bank or a matrix.
    void set_taps(const std::vector<AnyConstSpan>& filters, const TapChange& change = {});
    /// Replaces the sections of an `iir` step.
    void set_sections(std::span<const Section> sections);
    /// Retunes a `shift`, or a `down_convert` of one frequency.
    /// `frequency` is in cycles per sample at the step's input.
    void set_frequency(double frequency) { set_frequencies({&frequency, 1}); }
    /// Retunes every frequency of a `down_convert` step.
    void set_frequencies(std::span<const double> frequencies);
    /// Changes the ratio of a `resample` step that has a `ratio`.
    /// Refused within a branch, since branches keep one rate.
    void set_ratio(double ratio);
    /// Changes the factor of a `gain` step, at once.
    void set_gain(double gain);

private:
    friend class AnyStream;
    PipelineStep(Context context, std::shared_ptr<stream::NamedStep> step);
    [[nodiscard]] const stream::NamedStep& step() const;

    Context context_;
    std::shared_ptr<stream::NamedStep> step_;
};

}  // namespace clsignal
