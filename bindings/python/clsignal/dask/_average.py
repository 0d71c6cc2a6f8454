"""Power spectra and cross spectra of a whole recording, summed across the workers."""

from typing import Any, Literal

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray

from .._context import chosen_context
from .._dtypes import SAMPLE_TYPES, complex_of, real_of
from .._operator import Description
from .._rows import checked_axis
from .._spectra import CrossSpectra, Welch
from ..signal._averaged_spectra import Scaling
from ..signal._segments import Detrend, Segments, spectral_dtype, window_for
from ..signal._windows import Window
from ._chunks import Chunks
from ._workers import borrowed, packed_for_workers


def _sum_of_segments(operator: bytes, pieces: list[NDArray[Any]], skipped: int, segments: int) -> Any:
    """Returns the sum of the spectra of the `segments` segments in the pieces, after their first `skipped` frames."""
    with borrowed(operator) as stream:
        stream.reset()
        for piece in pieces:
            stream.process(piece[..., skipped:])
        mean = stream.flush()[..., 0]
    return mean.astype(np.promote_types(mean.dtype, np.float64)) * segments


def _mean_spectrum(description: Description, array: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
    """Each task sums the segments that end in its chunk."""
    fields, chunks = description.fields, Chunks(array)
    has_taps = fields.get("taps") is not None
    length = len(fields["taps"]) if has_taps else fields["size"]
    hop = fields.get("hop") or (fields["size"] if has_taps else length - length // 2)
    complete = [max(0, (start - length) // hop + 1) for start in chunks.starts]
    if complete[-1] == 0:
        raise ValueError(f"the recording has {array.shape[-1]} frames, but one segment needs {length}")

    linear = {"decibels": False} if "decibels" in fields else {}
    operator = dask.delayed(packed_for_workers(description, averages=0, **linear), pure=True)
    sums = []
    for i, chunk in enumerate(chunks.delayed):
        first_frame, count = complete[i] * hop, complete[i + 1] - complete[i]
        if count > 0:
            pieces, skipped = [*chunks.before(i, first_frame), chunk], max(0, first_frame - chunks.starts[i])
            total = dask.delayed(_sum_of_segments, pure=True)(operator, pieces, skipped, count)
            sums.append(dask.array.from_delayed(total, shape, np.promote_types(dtype, np.float64)))
    mean = dask.array.stack(sums).sum(axis=0) / complete[-1]
    if fields.get("decibels"):
        mean = 10 * dask.array.log10(dask.array.maximum(mean, np.finfo(dtype).tiny))
    return mean.astype(dtype)


def average(operator: Welch | CrossSpectra, array: Any) -> Any:
    """Returns the mean spectrum of all of `array`, as a Dask array of the shape (channels, bins), or (bins,).

    `array` has the shape that process() takes, and any chunks. The operator's `averages` must be 0.
    """
    if not isinstance(operator, Welch | CrossSpectra):
        raise TypeError(f"operator must be a Welch or a CrossSpectra, not {type(operator).__name__}")
    if operator.averages != 0:
        raise ValueError(f"averages is {operator.averages}, but must be 0. apply() gives a series of averages")
    description = operator._description()
    no_frames = description.build().process(np.empty((*array.shape[:-1], 0), array.dtype))
    return _mean_spectrum(description, array, no_frames.shape[:-1], no_frames.dtype)


def _segments(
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
    average: str,
) -> Segments:
    if average != "mean" or callable(detrend):
        raise NotImplementedError(f"clsignal.dask.{function} lacks average='median' and a callable detrend")
    has_codes = x.dtype.names is not None and x.dtype.newbyteorder("=") in SAMPLE_TYPES
    dtype = complex_of(x.dtype) if has_codes else spectral_dtype(function, x)
    return Segments.checked(
        window_for(window, nperseg, x.shape[-1]), noverlap, nfft, detrend, scaling, fs, dtype, onesided
    )


def _description(kind: type[Any], segments: Segments, x: Any, channels: int) -> Description:
    dtype = x.dtype if x.dtype.names else segments.dtype
    return Description(
        kind, segments.options() | {"dtype": dtype, "channels": channels, "context": chosen_context.get()}, {}
    )


def _time_last(x: Any, axis: int) -> Any:
    if not isinstance(x, dask.array.Array):
        raise TypeError(f"the recording must be a Dask array, not {type(x).__name__}")
    return dask.array.moveaxis(x, checked_axis(axis, x.ndim), -1)


def welch(
    x: Any,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Scaling = "density",
    axis: int = -1,
    average: Literal["mean"] = "mean",
) -> tuple[NDArray[Any], Any]:
    """Returns the frequencies, and the power spectrum of scipy.signal.welch as a Dask array.

    The dtypes clsignal.ci16, ci8 and cu8 are taken too, and are scaled as an operator scales them.
    """
    x = _time_last(x, axis)
    segments = _segments("welch", x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, average)
    frequencies, rows = segments.frequencies(), x.rechunk(dict.fromkeys(range(x.ndim - 1), -1)).reshape(-1, x.shape[-1])
    description = _description(Welch, segments, x, rows.shape[0])
    power = _mean_spectrum(description, rows, (rows.shape[0], len(frequencies)), real_of(segments.dtype))
    return frequencies, dask.array.moveaxis(power.reshape(*x.shape[:-1], -1), -1, axis)


def csd(
    x: Any,
    y: Any,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Scaling = "density",
    axis: int = -1,
    average: Literal["mean"] = "mean",
) -> tuple[NDArray[Any], Any]:
    """Returns the frequencies, and the cross spectrum of scipy.signal.csd as a Dask array.

    `x` and `y` have the same shape. For every pair of many channels, use average() with a CrossSpectra.
    """
    x, y = _time_last(x, axis), _time_last(y, axis)
    if x.shape != y.shape:
        raise NotImplementedError(
            f"clsignal.dask.csd needs x and y of one shape, but they have {x.shape} and {y.shape}"
        )
    pairs = dask.array.stack([x, y], axis=-2)
    segments = _segments("csd", pairs, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, average)
    frequencies, description = segments.frequencies(), _description(CrossSpectra, segments, pairs, 2)
    shape, dtype = (3, len(frequencies)), complex_of(segments.dtype)
    spectra = [_mean_spectrum(description, pairs[index], shape, dtype)[1] for index in np.ndindex(x.shape[:-1])]
    return frequencies, dask.array.moveaxis(dask.array.stack(spectra).reshape(*x.shape[:-1], -1), -1, axis)
