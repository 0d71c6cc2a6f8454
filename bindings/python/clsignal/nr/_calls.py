"""The one call that every NR operator makes, and the dtypes of its arrays."""

from typing import Any

import numpy as np

from .. import _arrays
from .._dtypes import DType, require_convertible
from .._operator import Operator

BITS, SOFT_BITS = np.dtype(np.uint8), np.dtype(np.int8)
# These records have the layouts of the C++ structs.
BLOCK_RESULT = np.dtype([("converged", bool), ("iterations", np.uint32)], align=True)
TRANSPORT_RESULT = np.dtype([("crc_ok", bool), ("failed_blocks", np.uint32), ("iterations", np.uint32)], align=True)
PDSCH_RESULT = np.dtype(
    [
        ("crc_ok", bool),
        ("failed_blocks", np.uint32),
        ("iterations", np.uint32),
        ("snr_db", np.float32),
        ("frequency_offset_hz", np.float32),
        ("timing_offset", np.float32),
        ("slip", np.int64),
    ],
    align=True,
)
POLAR_RESULT = np.dtype([("crc_ok", bool)])


def bytes_for(bits: int) -> int:
    return (bits + 7) // 8


def checked_input(values: Any, dtype: DType, last_axis: int | None = None) -> Any:
    """Returns the values as a packed array. Wider integers on the host are taken if each value fits `dtype`."""
    array = np.frombuffer(values, dtype) if isinstance(values, bytes) else _arrays.as_array(values)
    if array.ndim == 0 or last_axis not in (None, array.shape[-1]):
        raise ValueError(
            f"the input has the shape {array.shape}, but its last axis must have {last_axis or 'some'} elements"
        )
    if isinstance(array, np.ndarray) and array.dtype.kind in "iu" and dtype.kind in "iu":
        if array.dtype != dtype and not np.array_equal(array.astype(dtype), array):
            raise ValueError(f"the input has values that do not fit {dtype}")
    else:
        require_convertible("the input", array.dtype, dtype)
    return _arrays.packed(array, dtype)


def call(
    operator: Operator,
    method: str,
    x: Any,
    out: Any,
    shape: tuple[int, ...],
    dtype: DType,
    *arguments: Any,
    results: tuple[tuple[int, ...], DType] | None = None,
) -> Any:
    """Runs a method from `x` to an output of this shape. With the shape and dtype of `results`, returns those too."""
    x, out = _arrays.output_for(x, out, shape, dtype)
    target = out if _arrays.is_packed(out, dtype) else _arrays.empty(x, shape, dtype)
    records = [_arrays.empty(x, *results)] if results else []
    with operator._guard as instance:
        operator._place(instance, x)
        _arrays.launch(getattr(instance.core, method), instance.context, [x, target, *records], *arguments)
    if target is not out:
        _arrays.assign(out, target)
    if not records:
        return out
    return out, records[0] if _arrays.is_on_device(x) else records[0].view(np.recarray)[()]
