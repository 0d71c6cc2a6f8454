"""A stream over the chunks of a Dask array."""

import itertools
from typing import Any

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray

from .._filters import Iir
from .._stream import Stream
from ._chunks import Chunks
from ._workers import borrowed, packed_for_workers


def _process_after(operator: bytes, first_frame: int, lead_in: list[NDArray[Any]], chunk: NDArray[Any]) -> Any:
    """Starts the stream at `first_frame`, fills its history, and returns the output of the chunk."""
    with borrowed(operator) as stream:
        stream.start_at(first_frame)
        for piece in lead_in:
            stream.process(piece)
        return stream.process(chunk)


def _process_from(operator: bytes, state: NDArray[Any] | None, chunk: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
    """Returns the output of an Iir and its state after the chunk."""
    with borrowed(operator) as iir:
        iir.reset()
        if state is None:
            return iir.process(chunk), iir.state()
        # An Iir takes only a finite state. A channel whose state is not finite stays so.
        is_lost = ~np.isfinite(state).all(axis=(0, -1))
        iir.set_state(np.nan_to_num(state, posinf=0, neginf=0))
        output, state = iir.process(chunk), iir.state()
    output[is_lost], state[:, is_lost] = np.nan, np.nan
    return output, state


def _in_parallel(operator: Any, chunks: Chunks, history: int) -> list[Any]:
    process = dask.delayed(_process_after, pure=True)
    firsts = [max(0, start - history) for start in chunks.starts]
    return [process(operator, firsts[i], chunks.before(i, firsts[i]), chunk) for i, chunk in enumerate(chunks.delayed)]


def _in_sequence(operator: Any, chunks: Chunks) -> list[Any]:
    process = dask.delayed(_process_from, pure=True, nout=2)
    outputs, state = [], None
    for chunk in chunks.delayed:
        output, state = process(operator, state, chunk)
        outputs.append(output)
    return outputs


def apply(operator: Stream, array: Any) -> Any:
    """Returns a Dask array of what one process() call of a new stream would give for all of `array`.

    `array` has the shape that process() takes, and any chunks. The operator itself is neither used nor changed.
    The result has no tail. For the tail of a filter, append operator.history zeros to the array.
    """
    if not isinstance(operator, Stream):
        raise TypeError(f"operator must be a stream, such as a Fir or a Pipeline, not {type(operator).__name__}")
    chunks, description = Chunks(array), operator._description()
    packed = dask.delayed(packed_for_workers(description), pure=True)
    fresh = description.build()
    no_frames = fresh.process(np.empty((*array.shape[:-1], 0), array.dtype))
    # A filter that remembers more than a chunk hands its state on, which keeps the work and the memory bounded.
    if isinstance(fresh, Iir) and fresh.history > max(array.chunks[-1]):
        outputs = _in_sequence(packed, chunks)
    else:
        outputs = _in_parallel(packed, chunks, fresh.history)
    counts = [fresh.output_frames(end) - fresh.output_frames(start) for start, end in itertools.pairwise(chunks.starts)]
    blocks = [
        dask.array.from_delayed(output, (*no_frames.shape[:-1], count), meta=no_frames)
        for output, count in zip(outputs, counts, strict=True)
        if count > 0
    ]
    return dask.array.concatenate(blocks, axis=-1) if blocks else dask.array.from_array(no_frames)
