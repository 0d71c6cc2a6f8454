// The parts of the catalogue, one for each operator family, and what their problems have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "dispatch/fixture.hpp"

namespace clsignal::catalogue {

/// The input samples in a call, unless the problem gives another number.
inline constexpr std::size_t long_call = 1 << 22;

inline dispatch::Samples random_taps(std::size_t count, SampleType type = SampleType::f32) {
    return dispatch::Samples::noise(type, count, 1);
}

inline Layout layout_from(Settings& settings) {
    return static_cast<Layout>(settings.choice("layout", {"interleaved", "planar"}));
}

/// The frames in the usual call, which by default has `long_call` samples over all the channels.
inline std::size_t usual_frames_from(Settings& settings, std::size_t channels) {
    return settings.number("block", long_call / std::clamp<std::size_t>(channels, 1, long_call));
}

std::vector<Entry> fir_entries();
std::vector<Entry> iir_entries();
std::vector<Entry> zero_phase_entries();
std::vector<Entry> fft_entries();
std::vector<Entry> derived_entries();
std::vector<Entry> multirate_entries();
std::vector<Entry> spectrum_entries();
std::vector<Entry> peaks_entries();
std::vector<Entry> pipeline_entries();
std::vector<Entry> nr_entries();

}  // namespace clsignal::catalogue
