"""PyOpenCL arrays, which stay on their device. Only a caller who has such an array causes this module's import."""

import functools
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools

from . import _core
from ._context import Context, context_of_queue
from ._dtypes import DType, is_complex

_MOST_AXES = 8
_kernel_arguments = threading.Lock()


def queue_of(array: Any) -> Any:
    if array.queue is None:
        raise ValueError("the PyOpenCL array has no queue. Give it one with with_queue()")
    if not (array.base_data is None or isinstance(array.base_data, cl.MemoryObjectHolder)):
        raise NotImplementedError("the PyOpenCL array is in shared virtual memory, but must be in a buffer")
    return array.queue


def context_of(array: Any) -> Context:
    """Returns the context that runs on the array's queue."""
    return context_of_queue(queue_of(array))


def can_reach(context: Context, array: Any) -> bool:
    """Returns true if the context's kernels can read the array."""
    return not context._is_native and bool(context.queue.context == array.context)


def empty(like: Any, shape: tuple[int, ...], dtype: DType) -> Any:
    return pyopencl.array.Array(queue_of(like), shape, dtype, allocator=like.allocator)


def zeros(like: Any, shape: tuple[int, ...], dtype: DType) -> Any:
    array = empty(like, shape, dtype)
    if array.size:
        array.add_event(cl.enqueue_fill_buffer(array.queue, array.base_data, np.uint8(0), 0, array.nbytes))
    return array


def is_packed(array: Any) -> bool:
    expected = array.dtype.itemsize
    for length, stride in zip(array.shape[::-1], array.strides[::-1], strict=True):
        if length != 1 and stride != expected:
            return bool(array.size == 0)
        expected *= length
    return True


def reshaped(packed: Any, shape: tuple[int, ...]) -> Any:
    """Returns a view of a packed array. Unlike Array.reshape, the function ignores the strides of axes of length 1."""
    if packed.size == 0:
        return empty(packed, shape, packed.dtype)
    return pyopencl.array.Array(
        packed.queue,
        shape,
        packed.dtype,
        allocator=packed.allocator,
        data=packed.base_data,
        offset=packed.offset,
        events=packed.events,
    )


def _defines(side: str, dtype: DType) -> list[str]:
    part = dtype["re"] if dtype.names else np.finfo(dtype).dtype if dtype.kind == "c" else dtype
    if not dtype.isnative or part.char in "egO":
        raise TypeError(f"a PyOpenCL array cannot have the dtype {dtype}")
    name = (
        pyopencl.tools.dtype_to_ctype(np.uint8 if part.kind == "b" else part)
        .replace("unsigned ", "u")
        .replace("signed ", "")
    )
    return [f"-D{side}={'uint' if name == 'unsigned' else name}", f"-D{side}_PARTS={1 + is_complex(dtype)}"]


@functools.lru_cache(maxsize=64)
def _copy_kernel(context: Any, source: DType, target: DType) -> Any:
    text = Path(__file__).with_name("strided_copy.cl").read_text(encoding="utf-8")
    return cl.Program(context, text).build(_defines("SOURCE", source) + _defines("TARGET", target)).strided_copy


def _order_after(queue: Any, arrays: Sequence[Any]) -> list[Any]:
    """Returns the events that a call on `queue` must wait for: those of the arrays, and the work on their queues."""
    other_queues = {queue_of(array) for array in arrays} - {queue}
    markers = [cl.enqueue_marker(other) for other in other_queues]
    for other in other_queues:
        other.flush()
    return markers + [event for array in arrays for event in array.events]


def _finish_with(done: Any, arrays: Sequence[Any]) -> None:
    # An input gets the event too, so that nothing overwrites the input while the call reads it.
    for array in arrays:
        array.add_event(done)


def assign(target: Any, source: Any, conjugate: bool) -> None:
    """Queues a copy between arrays of equal shape and any strides."""
    if target.size == 0:
        return
    if target.ndim > _MOST_AXES:
        raise NotImplementedError(f"a PyOpenCL array has {target.ndim} axes, but may have at most {_MOST_AXES}")
    unused = [1] * (_MOST_AXES - target.ndim)
    geometry = [*unused, *target.shape]
    for array in source, target:
        geometry += [array.offset, *unused, *array.strides]
    kernel = _copy_kernel(target.context, source.dtype, target.dtype)
    after = _order_after(target.queue, [source, target])
    with _kernel_arguments:
        kernel.set_args(source.base_data, target.base_data, np.array(geometry, np.int64).tobytes(), np.int32(conjugate))
        done = cl.enqueue_nd_range_kernel(target.queue, kernel, (target.size,), None, wait_for=after)
    _finish_with(done, [source, target])


def view(context: Context, array: Any) -> _core.DeviceArray:
    """Returns the memory of a packed array."""
    if context._is_native:
        raise NotImplementedError("the native context takes no PyOpenCL array. Make the operator without a context")
    if not can_reach(context, array):
        raise ValueError("the PyOpenCL array is in another OpenCL context. Make the operator on Context.from_queue()")
    queue_of(array)
    return context._core.view(array.base_data.int_ptr if array.size else 0, array.offset, array.nbytes)


def launch(method: Callable[..., Any], context: Context, arrays: Sequence[Any], arguments: Sequence[Any]) -> None:
    """Queues a method of the extension on packed arrays."""
    views = [view(context, array) for array in arrays]
    waiting = _order_after(context.queue, arrays)
    done = method(*views, *arguments, [context._core.event(event.int_ptr) for event in waiting])
    if done.address:
        _finish_with(cl.Event.from_int_ptr(done.address), arrays)
