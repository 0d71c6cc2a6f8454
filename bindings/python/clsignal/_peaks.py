"""The detector of local maxima."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _arrays, _core
from ._context import Context
from ._dtypes import Samples, require_convertible
from ._operator import Typed
from ._transform import Shape, axes_of, batch_of

_PEAK = np.dtype([("array", np.intp), ("row", np.intp), ("column", np.intp), ("value", float), ("threshold", float)])


class PeakList(NamedTuple):
    """The peaks of one call."""

    peaks: np.recarray[Any, Any]
    """The first `max_peaks` peaks, with the fields array, row, column, value and threshold.

    `array` counts the arrays of the batch in row-major order. `row` is 0 if the arrays have one axis.
    """
    found: int
    """The number of peaks in the input, including those for which the list had no room."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Peaks(Typed):
    """Finds the local maxima of spectra or maps, over a fixed or a cell-averaging (CFAR) threshold.

    Real floating-point input is searched as it is, and any other input by its power.

    Args:
        shape: The shape of one array, with one or two axes. Earlier axes of the input are a batch.
        threshold: The fixed threshold, which a peak must exceed.
        guard: For each axis, the cells on each side of a cell that the cell average leaves out.
        training: For each axis, the cells beyond the guard cells that are averaged. None means no average.
        factor: A peak must exceed the mean of its training cells times this linear factor.
        wrap: For each axis, whether its ends join.
        max_peaks: The most peaks that the list of one call holds.
    """

    shape: Shape
    _: dataclasses.KW_ONLY
    threshold: float | None = None
    guard: Shape | None = None
    training: Shape | None = None
    factor: float = 1
    wrap: bool | Sequence[bool] | None = None
    max_peaks: int = 1024
    zero_point: float | None = None

    def _build(self, context: Context) -> Any:
        per_axis = {name: axes_of(getattr(self, name)) for name in ("shape", "guard", "training", "wrap")}
        return self._make(_core.peaks, context, **per_axis)

    def process(self, x: Samples) -> PeakList:
        """Searches every array in `x`. Of a PyOpenCL array, only the list of peaks leaves the device."""
        cells, dtype = _arrays.as_array(x), np.dtype(self.dtype)
        require_convertible("x", cells.dtype, dtype)
        batch_of(cells, tuple(np.atleast_1d(self.shape).tolist()))
        with self._guard as instance:
            self._place(instance, cells)
            _arrays.launch(instance.core.process, instance.context, [_arrays.packed(cells, dtype)])
            peaks, found = instance.core.result()
        return PeakList(np.frombuffer(peaks, _PEAK).view(np.recarray), found)
