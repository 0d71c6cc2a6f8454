"""periodogram, welch, csd and coherence."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._dtypes import Array, Samples
from .._plans import Planned, context_for
from .._rows import Axis, checked_axis, stream_rows
from .._running import RunningStream
from ._segments import Detrend, Segments, spectral_dtype, window_for
from ._windows import Window

Scaling = Literal["density", "spectrum"]
Average = Literal["mean", "median"]

# From this length on, each pair of rows is worth a call of its own, which never stores the segments' spectra.
_LONG_ROW = 1 << 14


def _check_average(average: str) -> None:
    if average not in ("mean", "median"):
        raise ValueError(f'average must be "median" or "mean", got {average}')


def _averaged(products: Any, segments: Segments, average: str) -> Any:
    """Averages periodograms in the shape (rows, segments, bins)."""
    products = _arrays.on_host(products, "average='median' or a callable detrend")
    if average == "mean":
        estimate = products.mean(axis=1, dtype=np.promote_types(products.dtype, np.float64)).astype(products.dtype)
    else:
        estimate = np.median(products.real, axis=1).astype(products.dtype)
        if products.dtype.kind == "c":
            estimate.imag = np.median(products.imag, axis=1)
        # For noise, a periodogram is exponentially distributed. This is the expected median of that many.
        odd_count = (products.shape[1] - 1) // 2 * 2 + 1
        estimate /= sum(1 / n for n in range(odd_count // 2 + 1, odd_count + 1))
    segments.double_one_sided(estimate)
    return estimate


def _welch(
    function: str,
    x: Any,
    fs: float,
    window: Window,
    nperseg: Any,
    noverlap: Any,
    nfft: Any,
    detrend: Detrend,
    onesided: bool,
    scaling: str,
    axis: int,
    average: str,
) -> tuple[NDArray[Any], Any]:
    _check_average(average)
    if x.size == 0:
        return np.empty(x.shape), np.empty(x.shape)
    along = Axis(x, axis)
    weights = window_for(window, nperseg, along.length)
    segments = Segments.checked(weights, noverlap, nfft, detrend, scaling, fs, spectral_dtype(function, x), onesided)
    if average == "mean" and not callable(segments.detrend):
        spectra = stream_rows(_core.welch, along.rows(x), segments.dtype, segments.options(), flush=True)
        power = _arrays.reshaped(spectra, spectra.shape[::2])
    else:
        power = _averaged(segments.spectra(along.rows(x), "power"), segments, average)
    return segments.frequencies(), along.restored(power)


def welch(
    x: Samples,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Scaling = "density",
    axis: int = -1,
    average: Average = "mean",
) -> tuple[NDArray[Any], Array]:
    """Returns the frequencies and Welch's estimate of the power spectrum, as scipy.signal.welch does."""
    return _welch(
        "welch",
        _arrays.as_array(x),
        fs,
        window,
        nperseg,
        noverlap,
        nfft,
        detrend,
        return_onesided,
        scaling,
        axis,
        average,
    )


def periodogram(
    x: Samples,
    fs: float = 1.0,
    window: Window | None = "boxcar",
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Scaling = "density",
    axis: int = -1,
) -> tuple[NDArray[Any], Array]:
    """Returns the frequencies and the power spectrum of the whole signal, as scipy.signal.periodogram does."""
    samples = _arrays.as_array(x)
    if samples.size == 0:
        return np.empty(samples.shape), np.empty(samples.shape)
    along = Axis(samples, axis)
    length = along.length if nfft is None else min(nfft, along.length)
    if getattr(window, "size", length) != length:
        raise ValueError("the size of the window must be the same size of the input on the specified axis")
    samples = samples[(slice(None),) * along.index + (slice(length),)]
    window = "boxcar" if window is None else window
    return _welch("periodogram", samples, fs, window, length, 0, nfft, detrend, return_onesided, scaling, axis, "mean")


def _spectra_of_pairs(first: NDArray[Any], second: NDArray[Any], segments: Segments) -> NDArray[Any]:
    """Returns the mean products xx, xy and yy of each pair of rows, in the shape (3, rows, bins)."""
    context = context_for(first, segments.dtype, first.size)
    options = segments.options() | {"channels": 2, "layout": "planar"}
    with Planned(RunningStream, 2 * segments.fft_size, _core.cross_spectra, context, segments.dtype, options) as stream:
        spectra = np.empty((len(first), 3, 1, stream.bins), stream.output_dtype)
        for x, y, products in zip(first, second, spectra, strict=True):
            for piece in _arrays.pieces(len(x), 2 * len(x)):
                stream.process(np.stack((x[piece], y[piece]), dtype=segments.dtype), products[:, :0])
            stream.flush(products)
    return spectra[:, :, 0].swapaxes(0, 1)


def _cross(
    function: str,
    x: NDArray[Any],
    y: NDArray[Any],
    fs: float,
    window: Window,
    nperseg: Any,
    noverlap: Any,
    nfft: Any,
    detrend: Detrend,
    onesided: bool,
    scaling: str,
    axis: int,
    average: str,
) -> tuple[NDArray[Any], list[Any]]:
    """Returns the frequencies, and the cross spectrum. For coherence, the two power spectra follow."""
    _check_average(average)
    x_last, y_last = (np.moveaxis(each, checked_axis(axis, each.ndim), -1) for each in (x, y))
    try:
        others = np.broadcast_shapes(x_last.shape[:-1], y_last.shape[:-1])
    except ValueError:
        raise ValueError("x and y cannot be broadcast together.") from None
    dtype, length = spectral_dtype(function, x, y), max(x_last.shape[-1], y_last.shape[-1])
    if x.size == 0 or y.size == 0:
        nothing = np.moveaxis(np.empty((*others, min(x_last.shape[-1], y_last.shape[-1]))), -1, axis)
        return nothing, [nothing] * 3
    weights = window_for(window, nperseg, length, "x and y")
    segments = Segments.checked(weights, noverlap, nfft, detrend, scaling, fs, dtype, onesided)
    padded = (_arrays.resized(each, (*each.shape[:-1], length), each.dtype) for each in (x_last, y_last))
    first, second = (np.broadcast_to(each, (*others, length)).reshape(-1, length) for each in padded)

    if average == "mean" and not callable(segments.detrend) and (length >= _LONG_ROW or len(first) == 1):
        xx, xy, yy = _spectra_of_pairs(first, second, segments)
        estimates = [xy, xx.real, yy.real]
    else:
        X, Y = segments.spectra(first), segments.spectra(second)
        products = [X.conj() * Y] + ([abs(X) ** 2, abs(Y) ** 2] if function == "coherence" else [])
        estimates = [_averaged(each, segments, average) for each in products]
    return segments.frequencies(), [np.moveaxis(each.reshape(*others, -1), -1, axis) for each in estimates]


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Scaling = "density",
    axis: int = -1,
    average: Average = "mean",
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the frequencies and the cross spectrum conj(X) Y by Welch's method, as scipy.signal.csd does."""
    if x is y:
        return welch(x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average)
    first, second = _arrays.on_host(x, "csd"), _arrays.on_host(y, "csd")
    frequencies, spectra = _cross(
        "csd", first, second, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average
    )
    return frequencies, spectra[0]


def coherence(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    axis: int = -1,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the frequencies and the magnitude-squared coherence, as scipy.signal.coherence does."""
    first, second = _arrays.on_host(x, "coherence"), _arrays.on_host(y, "coherence")
    frequencies, (xy, xx, yy) = _cross(
        "coherence", first, second, fs, window, nperseg, noverlap, nfft, detrend, True, "density", axis, "mean"
    )
    return frequencies, abs(xy) ** 2 / xx / yy
