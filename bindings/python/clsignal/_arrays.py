"""The few operations that NumPy arrays and PyOpenCL arrays both need, and the call into the extension.

An array is *packed* if its elements follow each other in row-major order. The extension takes only packed arrays.
"""

import importlib
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._context import Context
from ._dtypes import DType, cf32, cf64, f32, f64, require_convertible

PIECE = 1 << 24
"""A longer call is split into pieces of about this many samples, between which Ctrl-C takes effect."""
_LEAST_TILED = 1 << 14


def device_arrays() -> Any:
    """Returns the module for PyOpenCL arrays."""
    return importlib.import_module("clsignal._pyopencl")


def is_on_device(array: object) -> bool:
    if type(array) is np.ndarray:
        return False
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(array, module.Array)


def as_array(values: Any) -> Any:
    """Returns a PyOpenCL array as it is, and anything else as a NumPy array."""
    return values if type(values) is np.ndarray or is_on_device(values) else np.asarray(values)


def on_host(values: Any, what: str) -> NDArray[Any]:
    """Returns a NumPy array. Refuses a PyOpenCL array, since `what` would have to move it off its device."""
    if type(values) is np.ndarray:
        return values
    if is_on_device(values):
        raise NotImplementedError(f"{what} takes no PyOpenCL array. Copy the array to the host with get()")
    return np.asarray(values)


def empty(like: Any, shape: tuple[int, ...], dtype: DType) -> Any:
    """Returns a packed array in the same memory, host or device, as `like`."""
    return np.empty(shape, dtype) if isinstance(like, np.ndarray) else device_arrays().empty(like, shape, dtype)


def zeros(like: Any, shape: tuple[int, ...], dtype: DType) -> Any:
    return np.zeros(shape, dtype) if isinstance(like, np.ndarray) else device_arrays().zeros(like, shape, dtype)


def _copied_in_tiles(target: NDArray[Any], source: NDArray[Any]) -> bool:
    """Copies and returns true if the arrays are large matrices of one dtype, of which one is transposed."""
    size = target.itemsize
    if target.ndim < 2 or source.dtype != target.dtype or target.dtype not in (f32, cf32, f64, cf64):
        return False
    if source.strides[-2] != size:
        target, source = target.swapaxes(-1, -2), source.swapaxes(-1, -2)
    rows, columns = target.shape[-2:]
    is_transposed = (
        source.strides[-2] == size == target.strides[-1] and source.strides[-1] % size == target.strides[-2] % size == 0
    )
    if not is_transposed or min(rows, columns) < 16 or rows * columns < _LEAST_TILED:
        return False
    for matrix in np.ndindex(target.shape[:-2]):
        _core.copy_transposed(source[matrix], target[matrix])
    return True


def assign(target: Any, source: Any, *, conjugate: bool = False) -> None:
    """Copies between arrays of equal shape, with any strides and dtypes."""
    if not isinstance(target, np.ndarray):
        device_arrays().assign(target, source, conjugate)
    elif conjugate and source.dtype.kind == "c":
        np.conjugate(source, out=target)
    elif target.size < _LEAST_TILED or not _copied_in_tiles(target, source):
        target[...] = source


def copy(array: Any, dtype: DType, *, conjugate: bool = False) -> Any:
    """Returns a packed copy."""
    result = empty(array, array.shape, dtype)
    assign(result, array, conjugate=conjugate)
    return result


def is_packed(array: Any, dtype: DType) -> bool:
    if array.dtype != dtype:
        return False
    return bool(array.flags.c_contiguous if isinstance(array, np.ndarray) else device_arrays().is_packed(array))


def packed(array: Any, dtype: DType) -> Any:
    """Returns the array itself if it is packed and has this dtype, and otherwise such a copy."""
    return array if is_packed(array, dtype) else copy(array, dtype)


def as_result(array: Any) -> Any:
    """Returns a view as the caller gets it. PyOpenCL can do little with an array that is not contiguous."""
    return array if type(array) is np.ndarray or array.flags.forc else copy(array, array.dtype)


def reshaped(array: Any, shape: tuple[int, ...]) -> Any:
    """Returns a view where the strides allow one, and otherwise a copy."""
    if isinstance(array, np.ndarray):
        return array.reshape(shape)
    return array if array.shape == shape else device_arrays().reshaped(packed(array, array.dtype), shape)


def moved_axis(array: Any, source: int, destination: int) -> Any:
    """Returns numpy.moveaxis(array, source, destination), for axes that are not negative."""
    if source == destination:
        return array
    order = list(range(array.ndim))
    order.insert(destination, order.pop(source))
    return array.transpose(order)


def resized(array: Any, shape: tuple[int, ...], dtype: DType) -> Any:
    """Returns the array cropped, or padded with zeros, at the end of each axis. A padded array has this dtype."""
    common = tuple(map(slice, map(min, array.shape, shape)))
    cropped = array[common]
    if cropped.shape == shape:
        return cropped
    padded = zeros(array, shape, dtype)
    assign(padded[common], cropped)
    return padded


def checked_output(out: Any, source: Any, dtype: DType) -> Any:
    """Checks a caller's `out` before anything is computed. Returns `source`, or a copy if `out` may overlap it."""
    if is_on_device(source) != is_on_device(out) or not (is_on_device(out) or isinstance(out, np.ndarray)):
        raise TypeError("out must be a NumPy array for NumPy input, and a PyOpenCL array for PyOpenCL input")
    require_convertible("the output", dtype, out.dtype)
    if isinstance(out, np.ndarray):
        if not out.flags.writeable:
            raise ValueError("out is read-only")
        overlaps = np.may_share_memory(out, source)
    else:
        overlaps = out.size > 0 and source.size > 0 and out.base_data.int_ptr == source.base_data.int_ptr
    return copy(source, source.dtype) if overlaps else source


def output_for(source: Any, out: Any, shape: tuple[int, ...], dtype: DType) -> tuple[Any, Any]:
    """Returns the source as checked_output() does, and the caller's `out` of exactly this shape, or a new array."""
    if out is None:
        return source, empty(source, shape, dtype)
    source = checked_output(out, source, dtype)
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the output has the shape {shape}")
    return source, out


def launch(method: Callable[..., Any], context: Context, arrays: Sequence[Any], *arguments: Any) -> None:
    """Runs a method of the extension on packed arrays. A call on device arrays is only queued."""
    if isinstance(arrays[0], np.ndarray):
        method(*arrays, *arguments)
    else:
        device_arrays().launch(method, context, arrays, arguments)


def launch_into(method: Callable[..., Any], context: Context, inputs: Sequence[Any], target: Any, dtype: DType) -> None:
    """Runs a method that writes `dtype`, into a target with any strides and dtype."""
    result = target if is_packed(target, dtype) else empty(target, target.shape, dtype)
    launch(method, context, [*inputs, result])
    if result is not target:
        assign(target, result)


def slices(length: int, step: int) -> list[slice]:
    """Divides an axis into slices of `step` elements. The last slice may be shorter."""
    return [slice(first, min(first + step, length)) for first in range(0, length, step)]


def pieces(length: int, samples: int) -> list[slice]:
    """Divides an axis, along which a call has `samples` samples in all, into pieces of about PIECE samples."""
    return slices(length, max(1, math.ceil(length / math.ceil(max(samples, 1) / PIECE))))
