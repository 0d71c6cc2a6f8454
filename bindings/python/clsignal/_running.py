"""The extension's streams and transforms, run on arrays of any strides and dtype, in pieces."""

from typing import Any

from . import _arrays, _core
from ._context import Context
from ._dtypes import DTYPES


class RunningStream:
    """A stream on arrays of the shape (channels, frames), or (channels, frames, bins) for spectra."""

    def __init__(self, core: _core.Stream, context: Context) -> None:
        shape = core.shape()
        self.core = core
        self.context = context
        self.input_dtype, self.output_dtype = DTYPES[shape.input_type], DTYPES[shape.output_type]
        self.input_channels, self.output_channels = shape.input_channels, shape.output_channels
        self.input_bins, self.bins = shape.input_bins, shape.bins
        self.planar = shape.planar

    def _in_memory_order(self, array: Any) -> Any:
        return array if self.planar else _arrays.moved_axis(array, 0, 1)

    def new_output(self, like: Any, channels: int, frames: int, *, with_bins: bool) -> Any:
        """Returns an array that the stream can write without a copy."""
        leading = (channels, frames) if self.planar else (frames, channels)
        shape = (*leading, self.bins) if with_bins else leading
        return self._in_memory_order(_arrays.empty(like, shape, self.output_dtype))

    def process(self, x: Any, y: Any) -> int:
        """Writes the output for `x` to the first frames of `y`. Returns the number of those frames."""
        samples = max(x.size, y.size)
        if samples <= _arrays.PIECE:
            return self._process_piece(x, y)
        written = 0
        for piece in _arrays.pieces(x.shape[1], samples):
            written += self._process_piece(x[:, piece], y[:, written:])
        return written

    def _process_piece(self, x: Any, y: Any) -> int:
        frames = self.core.output_frames(x.shape[1])
        # A planar output may have longer rows than the call needs. A slice of such rows would not be packed.
        if frames != y.shape[1] and not (self.planar and _arrays.is_packed(y, self.output_dtype)):
            y = y[:, :frames]
        source = _arrays.packed(self._in_memory_order(x), self.input_dtype)
        _arrays.launch_into(self.core.process, self.context, [source], self._in_memory_order(y), self.output_dtype)
        return frames

    def flush(self, y: Any) -> None:
        """Writes the tail to `y`, which has exactly the tail's frames."""
        _arrays.launch_into(self.core.flush, self.context, [], self._in_memory_order(y), self.output_dtype)


class RunningTransform:
    """A transform on arrays whose first axis is the batch."""

    def __init__(self, core: _core.Transform, context: Context) -> None:
        shape = core.shape()
        self.core = core
        self.context = context
        self.input_dtype, self.output_dtype = DTYPES[shape.input_type], DTYPES[shape.output_type]
        self.input_shape, self.output_shape = tuple(shape.input), tuple(shape.output)
        self.has_inverse = shape.has_inverse

    def run(self, x: Any, y: Any, *, inverse: bool = False) -> None:
        method, takes, gives = self.core.forward, self.input_dtype, self.output_dtype
        if inverse:
            method, takes, gives = self.core.inverse, gives, takes
        samples = max(x.size, y.size)
        if samples <= _arrays.PIECE or x.shape[0] == 1:
            _arrays.launch_into(method, self.context, [_arrays.packed(x, takes)], y, gives)
            return
        for piece in _arrays.pieces(x.shape[0], samples):
            _arrays.launch_into(method, self.context, [_arrays.packed(x[piece], takes)], y[piece], gives)
