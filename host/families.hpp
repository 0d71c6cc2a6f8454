// The entry points of the operator families. docs/architecture.md says which folders may include which.
//
// Each make_ function throws an error that names a bad option or sample type.
// Each _tasks function gives the self-test a few small problems that between them reach all the strategies.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "call/array_operator.hpp"
#include "clsignal/convolution.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/multirate.hpp"
#include "clsignal/spectral_filter.hpp"
#include "clsignal/spectrum.hpp"
#include "dispatch/task.hpp"
#include "stream/operator.hpp"
#include "stream/taps.hpp"

namespace clsignal {

using StreamPtr = std::unique_ptr<stream::Operator>;
using ArrayOperatorPtr = std::unique_ptr<call::ArrayOperator>;

namespace fft {

enum class KernelUse { convolve, correlate };

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType samples, SampleType bins,
                                const FftOptions& options);
ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, const SpectralFilterOptions& options);
ArrayOperatorPtr make_linear_convolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                                         ConvolutionOptions options, KernelUse use);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace fft

namespace fir {

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const FirOptions& options);
StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const OverlapSaveOptions& options);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace fir

namespace multirate {

inline constexpr std::size_t max_channelizer_taps = 1 << 26;

/// Refuses complex taps, which the multirate kernels cannot apply.
stream::Taps read_real_taps(AnyConstSpan taps, SampleType input, std::size_t most_taps = stream::max_taps);
std::vector<stream::PhaseStep> phase_steps_of(const DownConverterOptions& options);

/// Without taps, the ratio is reduced and the taps are designed.
StreamPtr make_resampler(runtime::Engine& engine, SampleType input, const std::optional<stream::Taps>& taps,
                         ResamplerOptions options);
/// `steps` holds each oscillator's phase increment, and replaces the frequencies in `options`.
StreamPtr make_down_converter(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                              const DownConverterOptions& options, std::span<const stream::PhaseStep> steps);
StreamPtr make_channelizer(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                           const ChannelizerOptions& options, Detect detect = Detect::none);
std::vector<dispatch::Task> resampler_tasks();
std::vector<dispatch::Task> down_converter_tasks();
std::vector<dispatch::Task> channelizer_tasks();

}  // namespace multirate

namespace spectrum {

StreamPtr make_stft(runtime::Engine& engine, SampleType input, SampleType output, const StftOptions& options);
StreamPtr make_welch(runtime::Engine& engine, SampleType input, const WelchOptions& options);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace spectrum

namespace nr::core {

std::vector<dispatch::Task> ldpc_tasks();
/// Covers the NR kernels other than LDPC.
std::vector<dispatch::Task> receiver_tasks();

}  // namespace nr::core
}  // namespace clsignal
