"""The calls of every transform."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _arrays
from ._context import Context
from ._dtypes import Array, DType, Samples, require_convertible
from ._operator import Typed
from ._running import RunningTransform

Shape = int | Sequence[int]


def axes_of(shape: Shape | None) -> list[int] | None:
    """Returns one length or several as a list."""
    return None if shape is None else np.atleast_1d(shape).tolist()


def batch_of(x: Any, shape: tuple[int, ...]) -> tuple[int, ...]:
    """Returns the axes of `x` that come before `shape`."""
    if x.shape[-len(shape) :] != shape:
        raise ValueError(f"x has the shape {x.shape}, but its last axes must have the shape {shape}")
    return tuple(x.shape[: -len(shape)])


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Transform(Typed):
    """An operator on whole arrays, which keeps no state. It acts on the last axes, and any others are a batch.

    Most transforms share these arguments:
        dtype: The input's sample type, which sets the precision. Input of another dtype is converted.
        context: Where the transform runs. None means the default device.
        batch: The arrays in the usual call, which guides the choice of kernels. 0 means unknown.
        zero_point: The code that stands for zero in cu8 input. None means 127.5.
    """

    def _open(self, context: Context) -> Any:
        raise NotImplementedError("Transform is a base class")

    def _build(self, context: Context) -> RunningTransform:
        return RunningTransform(self._open(context), context)

    def forward(self, x: Samples, out: Array | None = None) -> Array:
        """Transforms or filters every array in `x`.

        A call on a PyOpenCL array is only queued, and returns a PyOpenCL array. `out` may be `x` itself.
        """
        return self._run(_arrays.as_array(x), out, inverse=False)

    def inverse(self, x: Samples, out: Array | None = None) -> Array:
        """Runs the inverse of an FFT, a Dct or a Dst on every array in `x`."""
        return self._run(_arrays.as_array(x), out, inverse=True)

    def _run(self, x: Any, out: Any, *, inverse: bool) -> Any:
        with self._guard as instance:
            self._place(instance, x)
            running = instance.built
            # The usual short call cannot afford the general bookkeeping.
            if (
                out is None
                and not inverse
                and type(x) is np.ndarray
                and x.shape == running.input_shape
                and x.dtype == running.input_dtype
            ):
                out = np.empty(running.output_shape, running.output_dtype)
                running.core.forward(np.ascontiguousarray(x), out)
                return out
            if inverse and not running.has_inverse:
                raise ValueError(f"this {type(self).__name__} has no inverse")
            sides = [(running.input_shape, running.input_dtype), (running.output_shape, running.output_dtype)]
            (input_shape, input_dtype), (output_shape, output_dtype) = sides[::-1] if inverse else sides
            if x.dtype != input_dtype:
                require_convertible("x", x.dtype, input_dtype)
            batch = batch_of(x, input_shape)
            x, out = _arrays.output_for(x, out, batch + output_shape, output_dtype)
            result = out if _arrays.is_packed(out, output_dtype) else _arrays.empty(x, out.shape, output_dtype)
            count = math.prod(batch)
            arrays = _arrays.reshaped(x, (count, *input_shape))
            running.run(arrays, _arrays.reshaped(result, (count, *output_shape)), inverse=inverse)
            if result is not out:
                _arrays.assign(out, result)
        return out

    @property
    def output_shape(self) -> tuple[int, ...]:
        """The shape of one output array of forward()."""
        with self._guard as instance:
            return tuple(instance.built.output_shape)

    @property
    def output_dtype(self) -> DType:
        """The dtype of the output of forward()."""
        with self._guard as instance:
            dtype: DType = instance.built.output_dtype
        return dtype
