"""Runs an operator along one axis of an array. Each 1-D slice along that axis is a *row*, and a channel."""

import math
import operator
from typing import Any

import numpy as np

from . import _arrays
from ._dtypes import DType, cf64
from ._plans import Planned, context_for
from ._running import RunningStream, RunningTransform

_MOST_CHANNELS = 1 << 16
_SHORT_ROW = 1 << 16


def checked_axis(axis: int, axes: int) -> int:
    """Returns an axis as a number that is not negative."""
    if not -axes <= operator.index(axis) < axes:
        raise np.exceptions.AxisError(axis, axes)
    return int(axis % axes)


class Axis:
    """Converts between an array and its rows along one axis."""

    def __init__(self, x: Any, axis: int) -> None:
        self.index = checked_axis(axis, x.ndim)
        self.length: int = x.shape[self.index]
        self.others: tuple[int, ...] = x.shape[: self.index] + x.shape[self.index + 1 :]

    def rows(self, x: Any) -> Any:
        """Returns an array with the same other axes, in the shape (rows, length)."""
        if x.ndim == 1:
            return x[None]
        moved = _arrays.moved_axis(x, self.index, x.ndim - 1)
        return _arrays.reshaped(moved, (math.prod(self.others), x.shape[self.index]))

    def restored(self, rows: Any) -> Any:
        """Undoes rows(). A third axis of `rows` becomes the last axis of the result."""
        if not self.others:
            return _arrays.as_result(rows[0])
        unfolded = _arrays.reshaped(rows, self.others + rows.shape[1:])
        return _arrays.as_result(_arrays.moved_axis(unfolded, len(self.others), self.index))

    def restored_spectra(self, spectra: Any) -> Any:
        """Takes the shape (rows, frames, bins). Puts the bins on this axis, and the frames on a new last axis."""
        unfolded = _arrays.reshaped(spectra, self.others + spectra.shape[1:])
        return _arrays.as_result(_arrays.moved_axis(unfolded, len(self.others) + 1, self.index))


def _are_interleaved(rows: Any) -> bool:
    return (
        1 < rows.shape[0] <= _MOST_CHANNELS
        and isinstance(rows, np.ndarray)
        and abs(rows.strides[0]) < abs(rows.strides[1])
    )


def _stream_one_row(make: Any, rows: Any, dtype: DType, options: dict[str, Any], taps: Any, flush: bool) -> Any:
    """As stream_rows(), for one short row in time on the host. Such a call cannot afford the general bookkeeping."""
    with Planned(RunningStream, taps.size, make, context_for(rows, dtype, rows.size), dtype, options, taps) as stream:
        core = stream.core
        core.start_at(0)
        frames = core.output_frames(rows.size)
        y = np.empty((1, frames + (core.tail_frames_after(rows.size) if flush else 0)), stream.output_dtype)
        core.process(np.ascontiguousarray(rows, dtype), y)
        if flush:
            core.flush(y[0, frames:])
    return y


def stream_rows(
    make: Any, rows: Any, dtype: DType, options: dict[str, Any], *taps: Any, flush: bool = False, states: Any = None
) -> Any:
    """Passes each row through a new stream. Returns the shape (rows, frames), or (rows, frames, bins) for spectra.

    There is at least one row. With `flush`, the output includes the tail.
    `states` is the state of an Iir in the shape (sections, rows, 2), and is updated.
    """
    count = rows.shape[0]
    if count == 1 and taps and states is None and type(rows) is np.ndarray and rows.size <= _SHORT_ROW:
        return _stream_one_row(make, rows, dtype, options, taps[0], flush)
    transform_size = max(options.get("size", 0), options.get("fft_size", 0))
    interleaved = _are_interleaved(rows) and count * transform_size <= _arrays.PIECE
    fitting = _arrays.PIECE // max(rows.size // count, transform_size, 1)
    group_size = count if interleaved else max(1, min(fitting, _MOST_CHANNELS))
    context = context_for(rows, dtype, rows.size, transform_size)
    layout = "interleaved" if interleaved else "planar"
    gives_spectra = transform_size > 0 and rows.ndim == 2
    y = None
    for group in _arrays.slices(count, group_size):
        channels = group.stop - group.start
        length = channels * max(transform_size, taps[0].size if taps else 0)
        settings = {**options, "channels": channels, "layout": layout}
        with Planned(RunningStream, length, make, context, dtype, settings, *taps) as stream:
            stream.core.start_at(0)
            if states is not None:
                stream.core.set_state(np.ascontiguousarray(states[:, group], cf64))
            if y is None:
                frames = stream.core.output_frames(rows.shape[1])
                total = frames + (stream.core.tail_frames_after(rows.shape[1]) if flush else 0)
                y = stream.new_output(rows, count, total, with_bins=gives_spectra)
            whole = channels == count
            stream.process(rows if whole else rows[group], y if whole else y[group])
            if total > frames:
                stream.flush(y[group, frames:])
            if states is not None:
                final = np.frombuffer(stream.core.state(), cf64).reshape(-1, channels, 2)
                states[:, group] = final if states.dtype.kind == "c" else final.real
    return y


def transform_rows(
    make: Any, rows: Any, dtype: DType, options: dict[str, Any], *taps: Any, inverse: bool = False
) -> Any:
    """Transforms each row, by an operator that has the options `channels` and `layout`. There is at least one row."""
    count, length = rows.shape
    if count == 1 and type(rows) is np.ndarray and length <= _SHORT_ROW:
        with Planned(RunningTransform, length, make, context_for(rows, dtype, length), dtype, options, *taps) as one:
            y = np.empty((1, *one.output_shape), one.output_dtype)
            (one.core.inverse if inverse else one.core.forward)(np.ascontiguousarray(rows, dtype), y)
        return y
    interleaved = _are_interleaved(rows) and rows.size <= _arrays.PIECE
    settings = {**options, "channels": count if interleaved else 1}
    if "length" not in options:
        settings["batch"] = 1 if interleaved else max(1, min(count, _arrays.PIECE // length))
    context = context_for(rows, dtype, rows.size, int(options.get("fft_size") or options.get("size", 1)))
    with Planned(RunningTransform, length * settings["channels"], make, context, dtype, settings, *taps) as transform:
        points = math.prod(transform.output_shape) // settings["channels"]
        if interleaved:
            y = np.empty((points, count), transform.output_dtype).T
            transform.run(rows.T[None], y.T[None], inverse=inverse)
        else:
            y = _arrays.empty(rows, (count, points), transform.output_dtype)
            transform.run(rows, y, inverse=inverse)
    return y
