"""The heavy functions of scipy.signal, with SciPy's arguments, defaults and dtypes. None of them calls SciPy.

An option that a function lacks raises NotImplementedError, which names the option.
Other names, such as butter and firwin, come from SciPy if SciPy is installed.
"""

from typing import Any

from .._scipy_names import from_scipy
from ._averaged_spectra import coherence, csd, periodogram, welch
from ._convolution import convolve, convolve2d, correlate, correlate2d, fftconvolve, oaconvolve
from ._from_fft import czt, hilbert, resample, zoom_fft
from ._polyphase import decimate, resample_poly, upfirdn
from ._recursive import lfilter, sosfilt
from ._savgol import savgol_filter
from ._short_time import istft, spectrogram, stft
from ._zero_phase import filtfilt, sosfiltfilt

__all__ = [
    "coherence",
    "convolve",
    "convolve2d",
    "correlate",
    "correlate2d",
    "csd",
    "czt",
    "decimate",
    "fftconvolve",
    "filtfilt",
    "hilbert",
    "istft",
    "lfilter",
    "oaconvolve",
    "periodogram",
    "resample",
    "resample_poly",
    "savgol_filter",
    "sosfilt",
    "sosfiltfilt",
    "spectrogram",
    "stft",
    "upfirdn",
    "welch",
    "zoom_fft",
]


def __getattr__(name: str) -> Any:
    return from_scipy("signal", name)
