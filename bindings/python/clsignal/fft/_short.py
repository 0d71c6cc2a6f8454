"""Short FFTs on the last axis of a NumPy array, which cost less than the general path's bookkeeping."""

import math
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _core
from .._context import chosen_context, shared_context
from .._dtypes import SAMPLE_TYPES, complex_of, real_of
from .._plans import cache
from ._arguments import checked_length, checked_norm, samples_and_dtype

_LONGEST = 1 << 15


def is_short(x: Any, n: int | None, axis: int) -> TypeGuard[NDArray[Any]]:
    if type(x) is not np.ndarray or axis != -1 or not 0 < x.size <= _LONGEST or x.dtype.char not in "fFdD":
        return False
    return x.ndim > 0 and (n is None or (type(n) is int and n <= _LONGEST)) and chosen_context.get() is None


def _plan(x: NDArray[Any], n: int | None, norm: Any, real: bool, inverse: bool) -> tuple[Any, ...]:
    """Returns the native FFT's method, and the shape and the dtype of its input and of its output."""
    dtype = samples_and_dtype(x)[1]
    if real and not inverse and dtype.kind == "c":
        raise TypeError("x must be a real sequence")
    length = checked_length(n if n is not None else 2 * (x.shape[-1] - 1) if real and inverse else x.shape[-1])
    samples = (*x.shape[:-1], length), real_of(dtype) if real else complex_of(dtype)
    bins = (*x.shape[:-1], length // 2 + 1 if real else length), complex_of(dtype)
    options = {"shape": [length], "norm": checked_norm(norm), "batch": math.prod(x.shape[:-1])}
    fft = _core.fft(shared_context("native")._core, SAMPLE_TYPES[samples[1]], options)
    return (fft.inverse, *bins, *samples) if inverse else (fft.forward, *samples, *bins)


def short_fft(x: NDArray[Any], n: int | None, norm: Any, real: bool, inverse: bool) -> NDArray[Any]:
    key = (x.shape, x.dtype, n, norm, real, inverse)
    plan = cache.take(key) or _plan(x, n, norm, real, inverse)
    method, input_shape, input_dtype, output_shape, output_dtype = plan
    if x.shape != input_shape:
        x = _arrays.resized(x, input_shape, input_dtype)
    y = np.empty(output_shape, output_dtype)
    method(np.ascontiguousarray(x, input_dtype), y)
    cache.give_back(key, plan, 0)
    return y
