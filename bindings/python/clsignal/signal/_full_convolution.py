"""The ways to compute a full convolution, from which the modes "same" and "valid" are cut."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays
from .._dtypes import DType
from .._rows import Axis
from ..fft._fourier import fft, fftn, ifft, ifftn, irfft, irfftn, rfft, rfftn
from ._dtypes import is_finite
from ._fir import MOST_TAPS, fir_rows


def by_sums(first: NDArray[Any], second: NDArray[Any], dtype: DType) -> NDArray[Any]:
    """Adds a shifted copy of the larger array for each element of the smaller one. Exact for integers and objects."""
    larger, smaller = (first, second) if first.size >= second.size else (second, first)
    larger, smaller = larger.astype(dtype, copy=False), smaller.astype(dtype, copy=False)
    full = np.zeros([m + n - 1 for m, n in zip(first.shape, second.shape, strict=True)], dtype)
    with np.errstate(all="ignore"):
        for index in np.ndindex(smaller.shape):
            shifted = tuple(slice(start, start + length) for start, length in zip(index, larger.shape, strict=True))
            full[shifted] += larger * smaller[index]
    return full


def by_dot_products(first: NDArray[Any], second: NDArray[Any], dtype: DType) -> NDArray[Any]:
    """Computes only the part that the mode "valid" keeps, one output at a time. The rest of the result is zero."""
    larger, smaller = (first, second) if first.size >= second.size else (second, first)
    larger, flipped = larger.astype(dtype, copy=False), np.flip(smaller).astype(dtype).ravel()
    full = np.zeros([m + n - 1 for m, n in zip(first.shape, second.shape, strict=True)], dtype)
    valid = full[tuple(slice(n - 1, m) for m, n in zip(larger.shape, smaller.shape, strict=True))]
    with np.errstate(all="ignore"):
        for index in np.ndindex(valid.shape):
            covered = tuple(slice(start, start + length) for start, length in zip(index, smaller.shape, strict=True))
            valid[index] = larger[covered].ravel() @ flipped
    return full


@functools.lru_cache(maxsize=256)
def _quick_length(least: int) -> int:
    """Returns the shortest length from `least` on that is a small odd factor times a power of two."""
    return min(odd << max(1, (math.ceil(least / odd) - 1).bit_length()) for odd in (1, 3, 5, 9, 15))


def by_spectra(first: Any, second: Any, axes: list[int], dtype: DType) -> NDArray[Any]:
    """Multiplies the FFTs of the whole arrays. The axes that are not convolved broadcast."""
    what = "a convolution with anything but one short filter"
    full = [first.shape[axis] + second.shape[axis] - 1 for axis in axes]
    padded = [_quick_length(length) for length in full]
    first, second = (_arrays.on_host(each, what).astype(dtype, copy=False) for each in (first, second))
    forward: Any
    inverse: Any
    size: list[Any]
    if axes == [first.ndim - 1]:
        (forward, inverse), size = (fft, ifft) if dtype.kind == "c" else (rfft, irfft), [padded[0]]
    else:
        (forward, inverse), size = (fftn, ifftn) if dtype.kind == "c" else (rfftn, irfftn), [padded, axes]
    with np.errstate(all="ignore"):
        circular: NDArray[Any] = inverse(forward(first, *size) * forward(second, *size), *size)
    kept = [slice(None)] * first.ndim
    for axis, length in zip(axes, full, strict=True):
        kept[axis] = slice(length)
    return circular[tuple(kept)]


def as_signal_and_taps(first: Any, second: Any, axes: list[int]) -> tuple[Any, NDArray[Any]] | None:
    """Returns one array, and the other as the finite taps of a Fir. Returns None if neither array is one filter."""
    if len(axes) == 1:
        for signal, taps in (first, second), (second, first):
            is_filter = isinstance(taps, np.ndarray) and taps.size == taps.shape[axes[0]] <= MOST_TAPS
            if is_filter and (taps.size <= signal.size or _arrays.is_on_device(signal)) and is_finite(taps):
                return signal, taps.ravel()
    return None


def by_filter(signal: Any, taps: NDArray[Any], axis: int, dtype: DType, method: str = "automatic") -> Any:
    along = Axis(signal, axis)
    return along.restored(fir_rows(along.rows(signal), taps, dtype, flush=True, method=method))


def by_flattening(image: NDArray[Any], kernel: NDArray[Any], dtype: DType) -> Any:
    """Convolves on every axis at once. Padded to the result's width, the rows of both arrays are one long signal."""
    full = tuple(m + n - 1 for m, n in zip(image.shape, kernel.shape, strict=True))
    signals = []
    for array in image, kernel:
        last = int(np.ravel_multi_index([length - 1 for length in array.shape], full))
        signals.append(_arrays.resized(array, (len(array), *full[1:]), dtype).ravel()[: last + 1])
    return quickest(signals[0], signals[1], [0], dtype).reshape(full)


def quickest(first: Any, second: Any, axes: list[int], dtype: DType) -> Any:
    """Streams the longer array through the shorter one if that is a filter, and otherwise multiplies their spectra."""
    if not axes:
        return np.multiply(_arrays.on_host(first, "a product"), _arrays.on_host(second, "a product"), dtype=dtype)
    if len(axes) == first.ndim > 1 and isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        kernel, image = sorted((first, second), key=len)
        if len(kernel) <= len(image) // 32 or image.size + kernel.size <= 1 << 12:
            return by_flattening(image, kernel, dtype)
    # A filter's plan costs milliseconds for each length of taps, which only short taps or a long signal repay.
    shorter, longer = sorted((first.size, second.size))
    if shorter <= max(64, longer // 32) or _arrays.is_on_device(first) or _arrays.is_on_device(second):
        pair = as_signal_and_taps(first, second, axes)
        if pair is not None:
            return by_filter(*pair, axes[0], dtype)
    return by_spectra(first, second, axes, dtype)
