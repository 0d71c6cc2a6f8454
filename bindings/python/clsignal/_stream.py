"""The calls of every stream."""

import dataclasses
from typing import Any, Literal

import numpy as np

from . import _arrays
from ._context import Context
from ._dtypes import Array, DType, Samples, checked_count, require_convertible
from ._operator import Typed
from ._running import RunningStream

Layout = Literal["planar", "interleaved"]
_ON_HOST = np.empty(0)
_SHORT_SIGNAL = 1 << 16


class _Running(RunningStream):
    # flush() has no input, and so follows the latest input.
    has_channel_axis = False
    latest_input: Any = _ON_HOST
    is_one_signal = False

    def is_short_signal(self, x: Any) -> bool:
        """Returns true for the usual short call, which cannot afford the general bookkeeping."""
        is_plain = self.is_one_signal and type(x) is np.ndarray and x.ndim == 1 and x.dtype == self.input_dtype
        return is_plain and x.size <= _SHORT_SIGNAL and not self.context._is_lost

    def process_short_signal(self, x: Any) -> Any:
        self.has_channel_axis, self.latest_input = False, _ON_HOST
        y = np.empty(self.core.output_frames(x.size), self.output_dtype)
        self.core.process(np.ascontiguousarray(x), y)
        return y


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Stream(Typed):
    """A filter, resampler, spectrum or pipeline that keeps its state from call to call.

    However the input is divided into calls, the output is the same, apart from rounding.

    Time is the last axis. Signals have the shape (channels, frames), and spectra (channels, bins, frames).
    One input channel needs no axis. One output channel then has no axis either.

    Most streams share these arguments:
        dtype: The input's sample type, which sets the precision. Input of another dtype is converted.
        context: Where the stream runs. None means the default device.
        channels: The number of input channels.
        layout: The order in memory that needs no copy. "planar" is a C-contiguous (channels, frames) array.
            "interleaved" is the transpose of a C-contiguous (frames, channels) array. The shapes do not change.
        block_size: The frames in the usual call, which guides the choice of kernels. 0 means long calls.
        zero_point: The code that stands for zero in cu8 input. None means 127.5.
    """

    def _open(self, context: Context) -> Any:
        raise NotImplementedError("Stream is a base class")

    def _build(self, context: Context) -> _Running:
        running = _Running(self._open(context), context)
        running.has_channel_axis = running.input_channels > 1
        has_spectra = self._takes_spectra(running) or self._gives_spectra(running)
        running.is_one_signal = running.input_channels == running.output_channels == 1 and not has_spectra
        return running

    def _takes_spectra(self, running: RunningStream) -> bool:
        return running.input_bins > 1

    def _gives_spectra(self, running: RunningStream) -> bool:
        return running.bins > 1

    def process(self, x: Samples, out: Array | None = None) -> Array:
        """Consumes all of `x`, and returns the output that is complete so far.

        A call on a PyOpenCL array is only queued, and returns a PyOpenCL array.
        `out` may have more frames than the call writes. The result is then a view of its first frames.
        After a KeyboardInterrupt, the stream has consumed part of `x`, and so needs reset().
        """
        samples = _arrays.as_array(x)
        with self._guard as instance:
            running = instance.built
            if out is None and running.is_short_signal(samples):
                instance.has_state = True
                return running.process_short_signal(samples)
            self._place(instance, samples)
            running = instance.built
            if samples.dtype != running.input_dtype:
                require_convertible("x", samples.dtype, running.input_dtype)
            if out is not None:
                samples = _arrays.checked_output(out, samples, running.output_dtype)
            frames, has_channel_axis = self._as_frames(running, samples)
            count = running.core.output_frames(frames.shape[1])
            result, target = self._output(running, samples, count, has_channel_axis, out)
            running.has_channel_axis = has_channel_axis
            running.latest_input = (
                _ON_HOST if type(samples) is np.ndarray else _arrays.empty(samples, (0,), samples.dtype)
            )
            instance.has_state = True
            running.process(frames, target)
        return _arrays.as_result(result) if out is None else result

    def flush(self, out: Array | None = None) -> Array:
        """Returns the tail, and resets the stream. The tail has the kind and the axes of the latest output.

        A filter's tail is the output that would still follow if the input fell silent.
        """
        with self._guard as instance:
            self._place(instance, out)
            running = instance.built
            like = running.latest_input
            if out is not None:
                like = _arrays.empty(out, (0,), running.output_dtype) if _arrays.is_on_device(out) else _ON_HOST
                _arrays.checked_output(out, like, running.output_dtype)
            result, target = self._output(
                running, like, running.core.tail_frames_after(0), running.has_channel_axis, out
            )
            running.flush(target)
            instance.has_state = False
        return _arrays.as_result(result) if out is None else result

    def _as_frames(self, running: RunningStream, x: Any) -> tuple[Any, bool]:
        """Returns the input as RunningStream takes it, and whether the input had an axis of channels."""
        bins = (running.input_bins,) if self._takes_spectra(running) else ()
        has_channel_axis = x.ndim == len(bins) + 2
        expected = (running.input_channels, *bins) if has_channel_axis or running.input_channels > 1 else bins
        if x.ndim == 0 or x.shape[:-1] != expected:
            wanted = ", ".join([*map(str, (running.input_channels, *bins)), "frames"])
            raise ValueError(f"x has the shape {x.shape}, but must have the shape ({wanted}), with time last")
        frames = x if has_channel_axis else x[None]
        return _arrays.moved_axis(frames, 1, 2) if bins else frames, has_channel_axis

    def _output(
        self, running: RunningStream, like: Any, frames: int, has_channel_axis: bool, out: Any
    ) -> tuple[Any, Any]:
        """Returns the output in the caller's shape, and the same memory as RunningStream takes it."""
        with_bins = self._gives_spectra(running)
        has_channel_axis = has_channel_axis or running.output_channels > 1
        if out is None:
            target = running.new_output(like, running.output_channels, frames, with_bins=with_bins)
            result = _arrays.moved_axis(target, 1, 2) if with_bins else target
            return result if has_channel_axis else result[0], target
        shape = (running.output_channels,) * has_channel_axis + (running.bins,) * with_bins + (frames,)
        if out.ndim != len(shape) or out.shape[:-1] != shape[:-1] or out.shape[-1] < frames:
            raise ValueError(f"out has the shape {out.shape}, but the output has the shape {shape}")
        result = out if out.shape == shape else out[..., :frames]
        target = result if has_channel_axis else result[None]
        return result, _arrays.moved_axis(target, 1, 2) if with_bins else target

    def reset(self) -> None:
        """Starts a new stream."""
        self.start_at(0)

    def start_at(self, position: int) -> None:
        """Starts a new stream whose first input is frame `position` of a longer recording.

        Oscillator phases, decimation phases and the boundaries of spectra are those of the whole recording.
        """
        position = checked_count("position", position)
        with self._guard as instance:
            instance.has_state = False
            self._place(instance)
            instance.core.start_at(position)
            instance.has_state = position != 0

    def _ask(self, query: str, *counts: int) -> Any:
        counts = tuple(checked_count("frames", count) for count in counts)
        with self._guard as instance:
            return getattr(instance.core, query)(*counts)

    def output_frames(self, frames: int) -> int:
        """Returns exactly how many frames the next call gives for this many input frames."""
        return int(self._ask("output_frames", frames))

    def max_output_frames(self, frames: int) -> int:
        """Returns a length of `out` that suffices for this many input frames, at every position in the stream."""
        return int(self._ask("max_output_frames", frames))

    def input_frames_for(self, frames: int) -> int:
        """Returns the least input for which the next call gives at least this many frames."""
        return int(self._ask("input_frames_for", frames))

    @property
    def tail_frames(self) -> int:
        """The frames that flush() would give now."""
        return int(self._ask("tail_frames_after", 0))

    @property
    def output_position(self) -> int:
        """The number of the next output frame, counted from the start of the recording."""
        return int(self._ask("output_position"))

    @property
    def rate_ratio(self) -> float:
        """The output frames for each input frame, in the long run."""
        return float(self._ask("rate_ratio"))

    @property
    def delay(self) -> float:
        """The group delay in input frames: output frame j shows the input at time j / rate_ratio - delay."""
        return float(self._ask("delay"))

    @property
    def history(self) -> int:
        """How many earlier input frames the output of a call can depend on. 2^64 - 1 means all of them."""
        return int(self._ask("history"))

    @property
    def output_dtype(self) -> DType:
        """The dtype of the output."""
        with self._guard as instance:
            dtype: DType = instance.built.output_dtype
        return dtype

    @property
    def output_channels(self) -> int:
        """The number of output channels."""
        return int(self._ask("shape").output_channels)

    @property
    def bins(self) -> int:
        """The bins of each output spectrum, or 1 for a signal in time."""
        return int(self._ask("shape").bins)
