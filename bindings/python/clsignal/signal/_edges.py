"""The ways in which SciPy's functions continue a signal beyond its ends."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays
from .._dtypes import DType

MODES = ("constant", "wrap", "edge", "smooth", "symmetric", "reflect", "antisymmetric", "antireflect", "line")
"""The names that scipy.signal.upfirdn uses."""


def _beyond(rows: NDArray[Any], positions: NDArray[Any], mode: str) -> Any:
    """Returns the values at positions that lie outside the rows."""
    length = rows.shape[1]
    first, last = rows[:, :1], rows[:, -1:]
    if mode == "wrap":
        return rows[:, positions % length]
    if mode in ("symmetric", "antisymmetric"):
        phase = positions % (2 * length)
        mirrored = rows[:, np.minimum(phase, 2 * length - 1 - phase)]
        return mirrored if mode == "symmetric" else np.where(phase < length, mirrored, -mirrored)
    if mode == "edge" or length == 1:
        return np.where(positions < 0, first, last)
    if mode == "line":
        return first + (last - first) * (positions / (length - 1))
    if mode == "smooth":
        before = first + (rows[:, 1:2] - first) * positions
        return np.where(positions < 0, before, last + (last - rows[:, -2:-1]) * (positions - length + 1))
    # A reflection has the period 2 (length - 1). A point reflection also rises by a fixed step in each period.
    periods, phase = np.divmod(positions + length - 1, 2 * (length - 1))
    phase -= length - 1
    mirrored = rows[:, abs(phase)]
    if mode == "reflect":
        return mirrored
    return np.where(phase < 0, 2 * first - mirrored, mirrored) + np.where(periods == 0, 0, 2 * periods * (last - first))


def extended(rows: Any, before: int, after: int, dtype: DType, mode: str, value: Any = 0) -> Any:
    """Returns the rows with more samples at each end. `value` is the constant of the mode "constant"."""
    count, length = rows.shape
    if before == after == 0:
        return rows
    if mode == "constant" and value == 0 and _arrays.is_on_device(rows):
        result = _arrays.zeros(rows, (count, before + length + after), dtype)
        _arrays.assign(result[:, before : before + length], rows)
        return result
    rows = _arrays.on_host(rows, "an extension of the signal with anything but zeros")
    result = np.empty((count, before + length + after), dtype)
    inside = result[:, before : before + length]
    inside[...] = rows
    if mode == "constant":
        result[:, :before] = result[:, before + length :] = value
    elif mode in ("reflect", "antireflect") and max(before, after) < length:
        # The usual case needs no table of positions.
        head, tail = inside[:, before:0:-1], inside[:, -2 : -2 - after : -1]
        result[:, :before] = head if mode == "reflect" else 2 * inside[:, :1] - head
        result[:, before + length :] = tail if mode == "reflect" else 2 * inside[:, -1:] - tail
    else:
        outside = _beyond(inside, np.concatenate((np.arange(-before, 0), np.arange(length, length + after))), mode)
        result[:, :before], result[:, before + length :] = outside[:, :before], outside[:, before:]
    return result
