"""Maps an FFT on any axes of an array to the library's FFTs, which take up to three neighbouring axes."""

import math
from typing import Any

import numpy as np

from .. import _arrays, _core
from .._dtypes import DType, complex_of
from .._plans import Planned, context_for
from .._running import RunningTransform
from ._threads import in_shares


def _on_last_axes(x: Any, shape: tuple[int, ...], dtype: DType, norm: str, inverse: bool, threads: int) -> Any:
    """Runs one FFT of this shape, whose samples have this dtype, on the last axes of `x`."""
    bins = (*shape[:-1], shape[-1] // 2 + 1) if dtype.kind == "f" else shape
    batch = x.shape[: -len(shape)]
    count, points = math.prod(batch), math.prod(shape)
    result_shape = shape if inverse else bins
    y = _arrays.empty(x, (count, *result_shape), dtype if inverse else complex_of(dtype))
    context = context_for(x, dtype, count * points, points)
    if len(batch) > 1 and not _arrays.is_packed(x, x.dtype):
        x = _arrays.copy(x, complex_of(dtype) if inverse else dtype)
    arrays = _arrays.reshaped(x, (count, *x.shape[len(batch) :]))

    def transform(share: slice) -> None:
        options = {
            "shape": shape,
            "norm": norm,
            "batch": max(1, min(share.stop - share.start, _arrays.PIECE // points)),
        }
        if len(shape) == 1 and not inverse:
            # With a hop, the library leaves out the inverse, which halves the planning.
            options["hop"] = points
        source, target = arrays[share], y[share]
        # An input that needs a copy goes straight to the output, and is transformed in place.
        if dtype.kind == "c" and not _arrays.is_packed(source, dtype):
            _arrays.assign(target, source)
            source = target
        with Planned(RunningTransform, points, _core.fft, context, dtype, options) as fft:
            fft.run(source, target, inverse=inverse)

    if count > 0:
        in_shares(transform, count, count * points, context, threads)
    return _arrays.reshaped(y, batch + result_shape)


def _on_axes(x: Any, lengths: list[int], axes: list[int], dtype: DType, norm: str, inverse: bool, threads: int) -> Any:
    """Runs one FFT on up to three axes. A real FFT halves the last of those."""
    order = [axis for axis in range(x.ndim) if axis not in axes] + axes
    if order == list(range(x.ndim)):
        return _on_last_axes(x, tuple(lengths), dtype, norm, inverse, threads)
    y = _on_last_axes(x.transpose(order), tuple(lengths), dtype, norm, inverse, threads)
    return _arrays.as_result(y.transpose(np.argsort(order).tolist()))


def fourier(x: Any, lengths: list[int], axes: list[int], dtype: DType, norm: str, inverse: bool, threads: int) -> Any:
    """Runs an FFT, whose samples have this dtype, on any axes. A real FFT halves the last of `axes`."""
    if dtype.kind == "c":
        # The axes go in their order in memory, so that the FFT needs no transposed copy where they come last.
        pairs = sorted(zip(lengths, axes, strict=True), key=lambda pair: -abs(x.strides[pair[1]]))
        lengths, axes = [length for length, _ in pairs], [axis for _, axis in pairs]
    groups = [slice(max(0, end - 3), end) for end in range(len(axes), 0, -3)]
    # The real step comes first in a forward transform, and last in an inverse transform.
    for group in reversed(groups) if inverse else groups:
        samples = dtype if group is groups[0] else complex_of(dtype)
        x = _on_axes(x, lengths[group], axes[group], samples, norm, inverse, threads)
    return x
