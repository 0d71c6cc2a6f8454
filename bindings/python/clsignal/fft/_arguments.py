"""The checks of the arguments that all of scipy.fft's transforms share."""

import operator
import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .. import _arrays
from .._dtypes import CODES_REFUSED, DType, cf32, cf64, f32, f64

Norm = Literal["backward", "ortho", "forward"] | None
Lengths = int | Sequence[int] | None

CORES = os.cpu_count() or 1
_COMPUTED = {"e": f32, "f": f32, "F": cf32, "d": f64, "D": cf64}


def samples_and_dtype(x: Any) -> tuple[Any, DType]:
    """Returns the input as an array, and the dtype in which the input is transformed."""
    array = _arrays.as_array(x)
    dtype = _COMPUTED.get(array.dtype.char)
    if dtype is not None:
        return array, dtype
    if array.dtype.names:
        raise TypeError(CODES_REFUSED)
    if array.dtype.kind in "fc":
        raise NotImplementedError(f"clsignal.fft has no extended precision, so x cannot have the dtype {array.dtype}")
    return (array if array.dtype.kind in "biu" else array.astype(f64)), f64


def checked_norm(norm: Norm) -> str:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return norm or "backward"


def thread_count(workers: int | None, plan: object = None) -> int:
    """Returns the most threads that a native call may use. A negative number counts back from all the cores."""
    if plan is not None:
        raise NotImplementedError("clsignal.fft takes no precomputed plan. It keeps its own plans in a cache")
    if workers is None:
        return 1
    if workers == 0:
        raise ValueError("workers must not be zero")
    if workers < -CORES:
        raise ValueError(f"workers value out of range: {workers} is below -{CORES}")
    return min(operator.index(workers), CORES) if workers > 0 else CORES + 1 + workers


def checked_length(length: int) -> int:
    if operator.index(length) < 1:
        raise ValueError(f"invalid number of data points ({length}) specified")
    return int(length)


def _integers(name: str, values: Any) -> list[int]:
    try:
        return list(map(operator.index, values if np.iterable(values) else [values]))
    except TypeError:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from None


def lengths_and_axes(x: Any, shape: Lengths, axes: Lengths) -> tuple[list[int | None], list[int]]:
    """Resolves the `s` and the `axes` of a transform on several axes. A length that `s` does not give is None."""
    lengths = None if shape is None else _integers("shape", shape)
    if axes is None:
        count = x.ndim if lengths is None else len(lengths)
        if count > x.ndim:
            raise ValueError("shape requires more axes than are present")
        chosen = list(range(x.ndim - count, x.ndim))
    else:
        chosen = [axis + x.ndim if axis < 0 else axis for axis in _integers("axes", axes)]
        if not all(0 <= axis < x.ndim for axis in chosen):
            raise ValueError("axes exceeds dimensionality of input")
        if len(set(chosen)) < len(chosen):
            raise ValueError("all axes must be unique")
    if lengths is not None and len(lengths) != len(chosen):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    given = [x.shape[axis] if n == -1 else n for n, axis in zip(lengths or [-1] * len(chosen), chosen, strict=True)]
    if any(length < 1 for length in given):
        raise ValueError(f"invalid number of data points ({given}) specified")
    return [None] * len(chosen) if lengths is None else list(given), chosen


def with_lengths(x: Any, lengths: Sequence[int | None], axes: Sequence[int], dtype: DType) -> Any:
    """Returns `x` cropped or padded to a length on each of the axes. None keeps the length."""
    shape = list(x.shape)
    for length, axis in zip(lengths, axes, strict=True):
        shape[axis] = checked_length(shape[axis] if length is None else length)
    return x if x.shape == tuple(shape) else _arrays.resized(x, tuple(shape), dtype)
