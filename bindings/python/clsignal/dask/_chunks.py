"""The chunks of a recording along time, and the frames before each chunk that its task needs."""

import bisect
import itertools
import math
from typing import Any

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray


def _last_frames(chunk: NDArray[Any], count: int) -> NDArray[Any]:
    # A view would keep the whole chunk in memory.
    return np.array(chunk[..., chunk.shape[-1] - count :])


class Chunks:
    """A Dask array as delayed chunks of all channels. Chunk i has the frames from starts[i] to starts[i + 1]."""

    def __init__(self, array: Any) -> None:
        if not isinstance(array, dask.array.Array) or array.ndim == 0:
            raise TypeError("the recording must be a Dask array, with time on its last axis")
        if any(math.isnan(length) for length in array.shape):
            raise ValueError("the recording's chunks have unknown sizes. Call compute_chunk_sizes() first")
        whole_frames = array.rechunk(dict.fromkeys(range(array.ndim - 1), -1))
        self.delayed: list[Any] = whole_frames.to_delayed().ravel().tolist()
        self.starts: list[int] = [0, *itertools.accumulate(whole_frames.chunks[-1])]

    def before(self, index: int, first_frame: int) -> list[Any]:
        """Returns the delayed pieces that hold the frames from `first_frame` up to the start of chunk `index`."""
        if first_frame >= self.starts[index]:
            return []
        earliest = bisect.bisect_right(self.starts, first_frame) - 1
        partial = dask.delayed(_last_frames, pure=True)(self.delayed[earliest], self.starts[earliest + 1] - first_frame)
        return [partial, *self.delayed[earliest + 1 : index]]
