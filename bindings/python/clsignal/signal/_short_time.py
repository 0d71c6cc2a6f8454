"""spectrogram, stft and istft."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _core
from .._dtypes import Array, Samples, complex_of, real_of
from .._plans import placed_by_input
from .._rows import Axis, checked_axis, stream_rows
from ._dtypes import floating
from ._edges import extended
from ._segments import Detrend, Segments, spectral_dtype, window_for
from ._windows import Window, is_named

Spectra = tuple[NDArray[Any], NDArray[Any], Array]
"""The frequencies, the times of the segments, and the spectra with time on their last axis."""

_EXTENSIONS = {"even": "reflect", "odd": "antireflect", "constant": "edge", "zeros": "constant"}
_DETECTORS = {"psd": "power", "complex": None, "magnitude": "magnitude", "angle": None, "phase": None}


def _library_scaling(scaling: str) -> str:
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"Parameter scaling={scaling!r} not in ['spectrum', 'psd']")
    return "density" if scaling == "psd" else scaling


def spectrogram(
    x: Samples,
    fs: float = 1.0,
    window: Window = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    mode: Literal["psd", "complex", "magnitude", "angle", "phase"] = "psd",
) -> Spectra:
    """Returns the frequencies, the times and the spectrum of each segment, as scipy.signal.spectrogram does."""
    if mode not in _DETECTORS:
        raise ValueError(f"unknown value for mode {mode}, must be one of {list(_DETECTORS)}")
    samples = _arrays.as_array(x)
    if samples.size == 0:
        return np.empty(samples.shape), np.empty(samples.shape), np.empty(samples.shape)
    along, dtype = Axis(samples, axis), spectral_dtype("spectrogram", samples)
    weights = window_for(window, nperseg, along.length)
    overlap = len(weights) // 8 if noverlap is None else noverlap
    segments = Segments.checked(weights, overlap, nfft, detrend, scaling, fs, dtype, return_onesided)
    spectra = segments.spectra(along.rows(samples), _DETECTORS[mode])
    if mode == "psd":
        segments.double_one_sided(spectra)
    elif mode in ("angle", "phase"):
        spectra = np.angle(_arrays.on_host(spectra, f"mode='{mode}'"))
        spectra = np.unwrap(spectra) if mode == "phase" else spectra
    times = (np.arange(spectra.shape[1]) * segments.hop + len(weights) / 2) / segments.rate
    return segments.frequencies(), times, along.restored_spectra(spectra)


@placed_by_input
def stft(
    x: Samples,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = False,
    return_onesided: bool = True,
    boundary: Literal["even", "odd", "constant", "zeros"] | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> Spectra:
    """Returns the frequencies, the times and the short-time Fourier transform, as scipy.signal.stft does."""
    if boundary is not None and boundary not in _EXTENSIONS:
        raise ValueError(f"Unknown boundary option '{boundary}', must be one of: {[*_EXTENSIONS, None]}")
    samples, scale = _arrays.as_array(x), _library_scaling(scaling)
    if samples.size == 0:
        return np.empty(samples.shape), np.empty(samples.shape), np.empty(samples.shape)
    along, dtype = Axis(samples, axis), spectral_dtype("stft", samples)
    weights = window_for(window, nperseg, along.length)
    segments = Segments.checked(weights, noverlap, nfft, detrend, scale, fs, dtype, return_onesided)
    size, rows = len(weights), along.rows(samples)
    edge = 0 if boundary is None else size // 2
    filling = (size - along.length - 2 * edge) % segments.hop % size if padded else 0
    if boundary in (None, "zeros"):
        rows = extended(rows, edge, edge + filling, dtype, "constant")
    else:
        rows = extended(extended(rows, edge, edge, dtype, _EXTENSIONS[boundary]), 0, filling, dtype, "constant")
    spectra = segments.spectra(rows)
    times = (np.arange(spectra.shape[1]) * segments.hop + (size / 2 if boundary is None else 0)) / segments.rate
    return segments.frequencies(), times, along.restored_spectra(spectra)


def istft(
    Zxx: Samples,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> tuple[NDArray[Any], Array]:
    """Returns the times and the signal of a short-time Fourier transform, as scipy.signal.istft does.

    A window and an overlap that break the NOLA condition raise ValueError, where SciPy warns.
    """
    spectra = _arrays.as_array(Zxx)
    if spectra.ndim < 2:
        raise ValueError("Input stft must be at least 2d!")
    time_axis, freq_axis = checked_axis(time_axis, spectra.ndim), checked_axis(freq_axis, spectra.ndim)
    if time_axis == freq_axis:
        raise ValueError("Must specify differing time and frequency axes!")
    frames, bins = spectra.shape[time_axis], spectra.shape[freq_axis]
    implied = 2 * (bins - 1) if input_onesided else bins
    size = implied if nperseg is None else int(nperseg)
    if nfft is None:
        nfft = size if input_onesided and size == implied + 1 else implied
    if not is_named(window) and np.ndim(window) == 1 and np.size(window) != size:
        raise ValueError(f"window must have length of {size}, but has {np.size(window)} weights")
    complex_dtype = complex_of(floating("istft", spectra))
    dtype = real_of(complex_dtype) if input_onesided else complex_dtype
    segments = Segments.checked(
        window_for(window, size, size), noverlap, nfft, None, _library_scaling(scaling), fs, dtype, True
    )
    if spectra.size == 0:
        raise ValueError(f"Zxx has the shape {spectra.shape}, and so no spectra")

    others = [axis for axis in range(spectra.ndim) if axis not in (time_axis, freq_axis)]
    rows = _arrays.reshaped(
        spectra.transpose([*others, time_axis, freq_axis]), (spectra.size // (frames * bins), frames, bins)
    )
    rows = _arrays.resized(rows, (rows.shape[0], frames, nfft // 2 + 1 if input_onesided else nfft), complex_dtype)
    options = segments.options()
    del options["detrend"]
    y = stream_rows(_core.istft, rows, dtype, options, flush=True)
    y = _arrays.reshaped(y, (*(spectra.shape[axis] for axis in others), y.shape[1]))
    if boundary:
        y = y[..., size // 2 : y.shape[-1] - size // 2]
    times = np.arange(y.shape[-1]) / segments.rate
    return times, _arrays.as_result(_arrays.moved_axis(y, y.ndim - 1, time_axis - (freq_axis < time_axis)))
