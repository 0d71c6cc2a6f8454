// The entry points of host/multirate/.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "clsignal/fft.hpp"
#include "clsignal/multirate.hpp"
#include "families/operators.hpp"
#include "stream/taps.hpp"

namespace clsignal::multirate {

inline constexpr std::size_t max_channelizer_taps = 1 << 26;

std::vector<stream::PhaseStep> phase_steps_of(const DownConverterOptions& options);

/// Without taps, the ratio is reduced and the taps are designed. Complex taps give complex output.
StreamPtr make_resampler(runtime::Engine& engine, SampleType input, const std::optional<stream::Taps>& taps,
                         ResamplerOptions options);
/// Refuses an output type that does not suit the input and the taps.
StreamPtr make_resampler(runtime::Engine& engine, SampleType input, SampleType output, stream::Taps taps,
                         const ResamplerOptions& options);
/// `steps` holds each oscillator's phase increment, and replaces the frequencies in `options`.
StreamPtr make_down_converter(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                              const DownConverterOptions& options, std::span<const stream::PhaseStep> steps);
StreamPtr make_channelizer(runtime::Engine& engine, SampleType input, const stream::Taps& taps,
                           const ChannelizerOptions& options, Detect detect = Detect::none);
std::vector<dispatch::Task> resampler_tasks();
std::vector<dispatch::Task> interpolator_tasks();
std::vector<dispatch::Task> down_converter_tasks();
std::vector<dispatch::Task> channelizer_tasks();

}  // namespace clsignal::multirate
