// Opens the context for a job on one recording.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "clsignal/context.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

inline bool is_native(const clsignal::Context& context) { return context.device().name == "native"; }

/// Whether the user has chosen a device, a kernel family or tuning, by the option or by a variable.
inline bool has_own_choice(const std::string& selector) {
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr && *std::getenv(name) != '\0'; };
    return !selector.empty() || is_set("CLSIGNAL_DEVICE") || is_set("CLSIGNAL_KERNELS") || is_set("CLSIGNAL_TUNE");
}

/// Starting an OpenCL runtime and compiling kernels takes a second or more.
/// So a job that one core finishes sooner runs natively, unless the user has made a choice.
/// So does a live source with which one core keeps up ten times over, since that source must not wait for a compiler.
/// `effort` is the job's work for each input sample, relative to the work of one FFT.
/// `seconds` is how much of one core's time the job may take natively.
inline clsignal::Context context_for(const std::string& selector, const Description& input, double effort = 1,
                                     double seconds = 1) {
    // One core transforms about this many samples in a second, with the conversions before and after.
    constexpr double samples_per_second = 1e8;
    constexpr double live_seconds = 10;
    const double frames = input.likely_frames() ? static_cast<double>(*input.likely_frames())
                                                : live_seconds * input.rate_hz.value_or(HUGE_VAL);
    const bool is_small =
        frames * static_cast<double>(input.channels) * std::max(1.0, effort) <= seconds * samples_per_second;
    return clsignal::Context(is_small && !has_own_choice(selector) ? "native" : selector);
}

}  // namespace tool
