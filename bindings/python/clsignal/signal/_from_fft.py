"""The functions that are one FFT and its inverse, or one convolution: resample, hilbert, czt and zoom_fft."""

import numbers
import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._dtypes import Array, Samples, cf64, complex_of, f64, real_of
from .._plans import placed_by_input
from .._rows import Axis, transform_rows
from ..fft._fourier import fft, ifft, irfft, rfft
from ._dtypes import floating
from ._windows import is_named, named_window


def _spectral_weights(window: Any, length: int) -> NDArray[Any]:
    """Returns the window of resample(), with zero frequency first."""
    if callable(window):
        return np.asarray(window(np.fft.fftfreq(length)))
    if is_named(window):
        return np.fft.fftshift(named_window(window, length))
    weights = np.asarray(window)
    if weights.shape != (length,):
        raise ValueError(f"window.shape={weights.shape} != ({length},), which is the number of frequency bins")
    return weights


def _resample_real(rows: NDArray[Any], num: int, weights: NDArray[Any] | None) -> Any:
    length = rows.shape[1]
    shared = min(num, length)
    bins = rfft(rows)[:, : shared // 2 + 1]
    if weights is not None:
        bins *= ((weights + np.roll(weights[::-1], 1)) / 2)[: bins.shape[1]]
    bins *= num / length
    # The Nyquist bin of the shorter signal is a pair of bins in the longer signal.
    if shared % 2 == 0 and num != length:
        bins[:, -1] *= 2 if num < length else 0.5
    return irfft(bins, num)


def _resample_spectrum(bins: NDArray[Any], num: int) -> Any:
    length = bins.shape[1]
    shared = min(num, length)
    positive, negative = shared // 2 + 1, (shared - 1) // 2
    kept = np.zeros((len(bins), num), bins.dtype)
    kept[:, :positive], kept[:, num - negative :] = bins[:, :positive], bins[:, length - negative :]
    if shared % 2 == 0 and num < length:
        kept[:, shared // 2] += bins[:, -shared // 2]
    elif shared % 2 == 0 and num > length:
        kept[:, shared // 2] = kept[:, -shared // 2] = bins[:, shared // 2] / 2
    kept *= num / length
    return ifft(kept)


@placed_by_input
def resample(
    x: ArrayLike,
    num: int,
    t: ArrayLike | None = None,
    axis: int = 0,
    window: Any = None,
    domain: Literal["time", "freq"] = "time",
) -> Any:
    """Resamples a periodic signal to `num` samples by the FFT, as scipy.signal.resample does.

    Returns the samples. With the input's times `t`, returns the samples and their times.
    """
    if domain not in ("time", "freq"):
        raise ValueError(f"Parameter domain={domain!r} not in ('time', 'freq')")
    samples = _arrays.on_host(x, "resample")
    along, dtype = Axis(samples, axis), floating("resample", samples)
    if operator.index(num) < 1 or along.length < 1:
        raise ValueError(f"resample needs at least 1 sample, but x has {along.length} and num is {num}")
    rows = along.rows(samples).astype(dtype, copy=False)
    weights = None if window is None else _spectral_weights(window, along.length)
    if domain == "time" and dtype.kind == "f":
        y = _resample_real(rows, num, weights)
    else:
        bins = fft(rows) if domain == "time" else rows.astype(complex_of(dtype))
        y = _resample_spectrum(bins if weights is None else bins * weights, num)
    if t is None:
        return along.restored(y)
    times = np.asarray(t)
    return along.restored(y), times[0] + (times[1] - times[0]) * (along.length / num) * np.arange(num)


def hilbert(x: Samples, N: int | None = None, axis: int = -1) -> Array:
    """Returns the analytic signal of real samples, by FFTs of length `N`, as scipy.signal.hilbert does."""
    samples = _arrays.as_array(x)
    if samples.dtype.kind == "c":
        raise ValueError("x must be real.")
    along, dtype = Axis(samples, axis), floating("hilbert", samples)
    length = along.length if N is None else operator.index(N)
    if length <= 0:
        raise ValueError("N must be positive.")
    rows = along.rows(samples)
    if samples.size == 0:
        return along.restored(_arrays.zeros(rows, (rows.shape[0], length), complex_of(dtype)))
    return along.restored(
        transform_rows(_core.hilbert, rows, real_of(dtype), {"size": along.length, "fft_size": length})
    )


def _chirp_z(function: str, x: Samples, m: int | None, axis: int, contour: dict[str, Any]) -> Any:
    samples = _arrays.as_array(x)
    along = Axis(samples, axis)
    points = along.length if m is None else m
    for name, count in ("data", along.length), ("output", points):
        if not isinstance(count, numbers.Integral) or count < 1:
            raise ValueError(f"Invalid number of CZT {name} points ({count}): it must be a positive integer")
    rows = along.rows(samples)
    if samples.size == 0:
        return along.restored(_arrays.zeros(rows, (0, points), cf64))
    # SciPy's result is in double precision for any input.
    dtype = cf64 if floating(function, samples).kind == "c" else f64
    return along.restored(
        transform_rows(_core.chirp_z, rows, dtype, {"size": along.length, "points": points, **contour})
    )


def czt(x: Samples, m: int | None = None, w: complex | None = None, a: complex = 1 + 0j, *, axis: int = -1) -> Array:
    """Returns the z-transform at the `m` points a w^-k, as scipy.signal.czt does."""
    return _chirp_z("czt", x, m, axis, {"w": None if w is None else complex(w), "a": complex(a)})


def zoom_fft(
    x: Samples, fn: ArrayLike, m: int | None = None, *, fs: float = 2, endpoint: bool = False, axis: int = -1
) -> Array:
    """Returns the DFT at `m` frequencies in the band `fn`, as scipy.signal.zoom_fft does."""
    edges = np.asarray(fn, f64).ravel().tolist()
    if len(edges) not in (1, 2):
        raise ValueError("fn must be a scalar or 2-length sequence")
    low, high = [0, *edges][-2:]
    return _chirp_z("zoom_fft", x, m, axis, {"band": (low / fs, high / fs, bool(endpoint))})
