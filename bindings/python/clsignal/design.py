"""Windows and filter design, without SciPy. Frequencies are in cycles per sample, between 0 and 0.5.

Taps are float64. Recursive filters are second-order sections in the shape (sections, 6), as SciPy's `sos`.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._dtypes import cf64, checked_count, coefficients, sections_of

__all__ = [
    "butterworth_bandpass",
    "butterworth_bandstop",
    "butterworth_highpass",
    "butterworth_lowpass",
    "chebyshev1_bandpass",
    "chebyshev1_bandstop",
    "chebyshev1_highpass",
    "chebyshev1_lowpass",
    "deemphasis",
    "equiripple",
    "frequency_response",
    "high_shelf",
    "kaiser_bandpass",
    "kaiser_highpass",
    "kaiser_lowpass",
    "low_shelf",
    "make_window",
    "notch",
    "peaking",
    "resampling_taps",
    "root_raised_cosine",
]

Floats = NDArray[np.float64]
WindowKind = Literal[
    "boxcar",
    "hann",
    "hamming",
    "blackman",
    "blackman_harris",
    "nuttall",
    "flat_top",
    "bartlett",
    "cosine",
    "kaiser",
    "gaussian",
    "tukey",
]


def _sections(memory: bytearray) -> Floats:
    return np.frombuffer(memory).reshape(-1, 6)


def make_window(kind: WindowKind, size: int, *, parameter: float | None = None, symmetric: bool = False) -> Floats:
    """Returns a window's weights. A symmetric window is for filter design, and a periodic one for spectral analysis.

    `parameter` is beta for "kaiser", the standard deviation for "gaussian", and the tapered fraction for "tukey".
    """
    return np.frombuffer(_core.make_window(kind, checked_count("size", size), parameter, bool(symmetric)))


def kaiser_lowpass(cutoff: float, *, transition: float = 0, attenuation_db: float = 80) -> Floats:
    """Designs a low-pass FIR filter with a Kaiser window. The gain is 0.5 at `cutoff`.

    `transition` is the width of the transition band, and 0 means a fifth of the cut-off.
    """
    return np.frombuffer(_core.kaiser_lowpass(cutoff, transition, attenuation_db))


def kaiser_highpass(cutoff: float, *, transition: float = 0, attenuation_db: float = 80) -> Floats:
    """Designs the high-pass counterpart of kaiser_lowpass()."""
    return np.frombuffer(_core.kaiser_highpass(cutoff, transition, attenuation_db))


def kaiser_bandpass(low: float, high: float, *, transition: float = 0, attenuation_db: float = 80) -> Floats:
    """Designs the band-pass counterpart of kaiser_lowpass()."""
    return np.frombuffer(_core.kaiser_bandpass(low, high, transition, attenuation_db))


def resampling_taps(up: int, down: int) -> Floats:
    """Designs the low-pass filter that scipy.signal.resample_poly uses, with a pass-band gain of `up`."""
    return np.frombuffer(_core.resampling_taps(checked_count("up", up), checked_count("down", down)))


def root_raised_cosine(samples_per_symbol: float, *, rolloff: float = 0.35, symbols: int = 12) -> Floats:
    """Designs a root-raised-cosine pulse of unit energy that lasts `symbols` symbols."""
    return np.frombuffer(_core.root_raised_cosine(samples_per_symbol, rolloff, checked_count("symbols", symbols)))


def equiripple(taps: int, bands: ArrayLike) -> Floats:
    """Designs `taps` symmetric taps by the Parks-McClellan algorithm. Each band is (low, high, gain, weight)."""
    rows = coefficients("bands", bands, 2, real=True)
    if rows.shape[1] != 4:
        raise ValueError(f"bands has the shape {rows.shape}, but each band must be (low, high, gain, weight)")
    return np.frombuffer(_core.equiripple(checked_count("taps", taps), rows))


def butterworth_lowpass(order: int, cutoff: float) -> Floats:
    """Designs a Butterworth low-pass filter, whose gain is -3 dB at `cutoff`."""
    return _sections(_core.butterworth_lowpass(checked_count("order", order), cutoff))


def butterworth_highpass(order: int, cutoff: float) -> Floats:
    """Designs a Butterworth high-pass filter, whose gain is -3 dB at `cutoff`."""
    return _sections(_core.butterworth_highpass(checked_count("order", order), cutoff))


def butterworth_bandpass(order: int, low: float, high: float) -> Floats:
    """Designs a Butterworth band-pass filter. `order` is the order of each skirt."""
    return _sections(_core.butterworth_bandpass(checked_count("order", order), low, high))


def butterworth_bandstop(order: int, low: float, high: float) -> Floats:
    """Designs a Butterworth band-stop filter. `order` is the order of each skirt."""
    return _sections(_core.butterworth_bandstop(checked_count("order", order), low, high))


def chebyshev1_lowpass(order: int, ripple_db: float, cutoff: float) -> Floats:
    """Designs a Chebyshev type I low-pass filter, whose gain is -ripple_db at `cutoff`."""
    return _sections(_core.chebyshev1_lowpass(checked_count("order", order), ripple_db, cutoff))


def chebyshev1_highpass(order: int, ripple_db: float, cutoff: float) -> Floats:
    """Designs a Chebyshev type I high-pass filter, whose gain is -ripple_db at `cutoff`."""
    return _sections(_core.chebyshev1_highpass(checked_count("order", order), ripple_db, cutoff))


def chebyshev1_bandpass(order: int, ripple_db: float, low: float, high: float) -> Floats:
    """Designs a Chebyshev type I band-pass filter. `order` is the order of each skirt."""
    return _sections(_core.chebyshev1_bandpass(checked_count("order", order), ripple_db, low, high))


def chebyshev1_bandstop(order: int, ripple_db: float, low: float, high: float) -> Floats:
    """Designs a Chebyshev type I band-stop filter. `order` is the order of each skirt."""
    return _sections(_core.chebyshev1_bandstop(checked_count("order", order), ripple_db, low, high))


def notch(frequency: float, q: float) -> Floats:
    """Designs one section that removes `frequency`. The -3 dB points are frequency / q apart."""
    return _sections(_core.notch(frequency, q))


def peaking(frequency: float, gain_db: float, q: float) -> Floats:
    """Designs one section of a parametric equaliser, with `gain_db` at `frequency`."""
    return _sections(_core.peaking(frequency, gain_db, q))


def low_shelf(frequency: float, gain_db: float, q: float = 0.5**0.5) -> Floats:
    """Designs one section with `gain_db` below `frequency`. The default `q` is the steepest without overshoot."""
    return _sections(_core.low_shelf(frequency, gain_db, q))


def high_shelf(frequency: float, gain_db: float, q: float = 0.5**0.5) -> Floats:
    """Designs one section with `gain_db` above `frequency`."""
    return _sections(_core.high_shelf(frequency, gain_db, q))


def deemphasis(time_constant: float) -> Floats:
    """Designs one section for de-emphasis in an FM receiver. `time_constant` is in samples."""
    return _sections(_core.deemphasis(time_constant))


def frequency_response(taps_or_sos: ArrayLike, frequencies: ArrayLike) -> NDArray[Any]:
    """Returns the complex gain of taps, or of sections in the shape (sections, 6), at each frequency."""
    points = coefficients("frequencies", frequencies, None, real=True)
    if np.ndim(taps_or_sos) == 2:
        response = _core.iir_response(sections_of(taps_or_sos), points)
    else:
        response = _core.fir_response(coefficients("taps", taps_or_sos), points)
    return np.frombuffer(response, cf64).reshape(np.shape(frequencies))
