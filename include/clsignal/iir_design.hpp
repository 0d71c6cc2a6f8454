// Designs of recursive filters, as second-order sections for Iir and FiltFilt.
// Frequencies are in cycles per sample, between 0 and 0.5.
//
// A design throws if an argument is out of range, or so extreme that a pole would round onto the unit circle.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/export.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// Designs a Butterworth low-pass filter with the response of scipy.signal.butter. The gain at `cutoff` is -3 dB.
/// `order` is from 1 to 32. Returns (order + 1) / 2 sections.
CLSIGNAL_API std::vector<Section> butterworth_lowpass(std::size_t order, double cutoff);

/// Designs a Butterworth high-pass filter with the response of scipy.signal.butter. The gain at `cutoff` is -3 dB.
/// `order` is from 1 to 32. Returns (order + 1) / 2 sections.
CLSIGNAL_API std::vector<Section> butterworth_highpass(std::size_t order, double cutoff);

/// Designs a Butterworth band-pass filter with the response of scipy.signal.butter. The gain at each cut-off is -3 dB.
/// `order` is the order of each skirt, from 1 to 32. Returns `order` sections.
CLSIGNAL_API std::vector<Section> butterworth_bandpass(std::size_t order, double low, double high);

/// Designs a Butterworth band-stop filter with the response of scipy.signal.butter. The gain at each cut-off is -3 dB.
/// `order` is the order of each skirt, from 1 to 32. Returns `order` sections.
CLSIGNAL_API std::vector<Section> butterworth_bandstop(std::size_t order, double low, double high);

/// Designs a Chebyshev type I low-pass filter with the response of scipy.signal.cheby1.
/// The pass-band gain ripples between 0 dB and -ripple_db, and is -ripple_db at `cutoff`.
/// `order` is from 1 to 32, and `ripple_db` from 1e-6 to 20. Returns (order + 1) / 2 sections.
CLSIGNAL_API std::vector<Section> chebyshev1_lowpass(std::size_t order, double ripple_db, double cutoff);

/// Designs the high-pass counterpart of chebyshev1_lowpass(). Returns (order + 1) / 2 sections.
CLSIGNAL_API std::vector<Section> chebyshev1_highpass(std::size_t order, double ripple_db, double cutoff);

/// Designs the band-pass counterpart of chebyshev1_lowpass(). Returns `order` sections.
CLSIGNAL_API std::vector<Section> chebyshev1_bandpass(std::size_t order, double ripple_db, double low, double high);

/// Designs the band-stop counterpart of chebyshev1_lowpass(). Returns `order` sections.
CLSIGNAL_API std::vector<Section> chebyshev1_bandstop(std::size_t order, double ripple_db, double low, double high);

/// Designs one section that removes `frequency`, as scipy.signal.iirnotch does.
/// The -3 dB points are frequency / q apart, which must be less than 0.5.
CLSIGNAL_API std::vector<Section> notch(double frequency, double q);

/// Designs one section of a parametric equaliser, with `gain_db` at `frequency` and 0 dB at 0 and at 0.5.
/// `gain_db` is from -120 to 120. `q` is above 0, and sets the width between the points of half the gain in dB.
/// A boost and a cut of the same size cancel exactly.
CLSIGNAL_API std::vector<Section> peaking(double frequency, double gain_db, double q);

/// Designs one section with `gain_db` at 0, half that gain in dB at `frequency`, and 0 dB at 0.5.
/// `gain_db` is from -120 to 120. `q` is above 0, and the default gives the steepest slope without overshoot.
CLSIGNAL_API std::vector<Section> low_shelf(double frequency, double gain_db, double q = 0.7071067811865476);

/// Designs one section with 0 dB at 0, half of `gain_db` at `frequency`, and `gain_db` at 0.5.
/// `gain_db` is from -120 to 120. `q` is above 0, and the default gives the steepest slope without overshoot.
CLSIGNAL_API std::vector<Section> high_shelf(double frequency, double gain_db, double q = 0.7071067811865476);

/// Designs one section with the magnitude of an RC low-pass filter, for de-emphasis in an FM receiver.
/// `time_constant` is in samples, and above 0: for example, 75e-6 * 48000.
/// The gain is 1 at 0, and within 0.1 dB of the analogue filter's gain up to 0.42 cycles per sample.
CLSIGNAL_API std::vector<Section> deemphasis(double time_constant);

/// Returns the complex gain of a cascade of sections at each frequency, as scipy.signal.sosfreqz does.
/// Frequencies are in cycles per sample, and may be negative.
CLSIGNAL_API std::vector<cf64> frequency_response(std::span<const Section> sections,
                                                  const std::vector<double>& frequencies);

}  // namespace clsignal
