"""filtfilt and sosfiltfilt."""

import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._dtypes import Array, DType, Samples, f64
from .._plans import placed_by_input
from .._rows import Axis, transform_rows
from ._dtypes import floating
from ._edges import extended
from ._fir import is_spoiled
from ._recursive import (
    MOST_SECTIONS,
    checked_sections,
    lfilter_rows,
    normalised,
    signal_and_axis,
    suits_library,
    transfer_function,
)

PadType = Literal["odd", "even", "constant"] | None
Stage = tuple[NDArray[Any], NDArray[Any]]
"""The numerator and the denominator of one filter in a cascade. The denominator starts with 1."""

_EXTENSIONS = {"odd": "antireflect", "even": "reflect", "constant": "edge"}


def checked_padding(padtype: PadType, padlen: int | None, default: int, length: int) -> int:
    """Returns the samples that are added at each end."""
    if padtype is not None and padtype not in _EXTENSIONS:
        raise ValueError(f"Unknown value '{padtype}' given to padtype. It must be 'even', 'odd', 'constant', or None")
    pad = 0 if padtype is None else default if padlen is None else operator.index(padlen)
    if pad < 0:
        raise ValueError(f"padlen is {pad}, but must not be negative")
    if length <= pad:
        raise ValueError(f"The length of the input vector x must be greater than padlen, which is {pad}.")
    return pad


def _steady_state(b: NDArray[Any], a: NDArray[Any]) -> NDArray[Any]:
    """Returns the state of lfilter after an endless input of ones."""
    if a.sum() == 0:
        raise ValueError("the filter has a pole at 0 Hz, and so has no steady state to start from")
    terms = np.zeros(max(len(a), len(b)), np.result_type(a, b))
    terms[: len(b)] = b
    terms[: len(a)] -= a * (b.sum() / a.sum())
    return np.cumsum(terms[:0:-1])[::-1]


def both_ways(stages: Sequence[Stage], rows: Any, dtype: DType, padtype: PadType, pad: int) -> Any:
    """Filters forwards and backwards by any cascade. Each filter starts in the steady state of its first sample."""
    y = extended(_arrays.on_host(rows, "this zero-phase filter"), pad, pad, dtype, _EXTENSIONS[padtype or "odd"])
    steady_states = [_steady_state(b, a) for b, a in stages]
    for _ in "forwards", "backwards":
        for (b, a), steady_state in zip(stages, steady_states, strict=True):
            y = lfilter_rows(b, a, y, dtype, (y[:, :1] * steady_state).astype(dtype, order="C"))
        y = y[:, ::-1]
    return y[:, pad : y.shape[1] - pad]


def _by_library(make: Any, filter: NDArray[Any], rows: Any, dtype: DType, padtype: PadType, pad: int) -> Any:
    options = {"length": rows.shape[1], "edges": padtype or "odd", "pad": pad}
    return transform_rows(make, rows, dtype, options, np.ascontiguousarray(filter, f64))


def sosfiltfilt_along(
    sos: NDArray[Any], x: Any, along: Axis, dtype: DType, padtype: PadType, padlen: int | None
) -> Any:
    rows = sos.tolist()
    first_order = min(sum(row[2] == 0 for row in rows), sum(row[5] == 0 for row in rows))
    pad = checked_padding(padtype, padlen, 3 * (2 * len(sos) + 1 - first_order), along.length)
    if x.size == 0:
        return _arrays.copy(x, dtype)
    if len(sos) <= MOST_SECTIONS and suits_library(dtype, sos):
        return along.restored(_by_library(_core.sosfiltfilt, sos, along.rows(x), dtype, padtype, pad))
    return along.restored(both_ways([(row[:3], row[3:]) for row in sos], along.rows(x), dtype, padtype, pad))


def sosfiltfilt(
    sos: ArrayLike, x: Samples, axis: int = -1, padtype: PadType = "odd", padlen: int | None = None
) -> Array:
    """Filters `x` forwards and backwards by second-order sections, as scipy.signal.sosfiltfilt does."""
    sections = checked_sections(sos)
    samples, along = signal_and_axis(x, axis)
    dtype = floating("sosfiltfilt", sections, samples, extended=True)
    return sosfiltfilt_along(sections, samples, along, dtype, padtype, padlen)


@placed_by_input
def filtfilt(
    b: ArrayLike,
    a: ArrayLike,
    x: Samples,
    axis: int = -1,
    padtype: PadType = "odd",
    padlen: int | None = None,
    method: Literal["pad"] = "pad",
    irlen: None = None,
) -> Array:
    """Filters `x` forwards and backwards by b / a, as scipy.signal.filtfilt does. Gustafsson's method is refused."""
    if method not in ("pad", "gust"):
        raise ValueError("method must be 'pad' or 'gust'.")
    if method != "pad" or irlen is not None:
        raise NotImplementedError("clsignal.signal.filtfilt lacks method='gust' and its irlen")
    b, a = transfer_function(b, a)
    samples, along = signal_and_axis(x, axis)
    dtype = floating("filtfilt", b, a, samples, extended=True)
    b, a = normalised(b, a)
    pad = checked_padding(padtype, padlen, 3 * max(len(a), len(b)), along.length)
    if samples.size == 0:
        return _arrays.copy(samples, dtype)
    if max(len(a), len(b)) <= 3 and len(a) > 1:
        section = np.concatenate([np.pad(each, (0, 3 - len(each))) for each in (b, a)])
        return sosfiltfilt_along(section[None], samples, along, dtype, padtype, pad)
    rows = along.rows(samples)
    if len(a) == 1 and suits_library(dtype, b):
        y = _by_library(_core.filtfilt, b, rows, dtype, padtype, pad)
        # The library's FFTs spread a NaN further than the taps reach.
        if not is_spoiled(y, b):
            return along.restored(y)
    return along.restored(both_ways([(b, a)], rows, dtype, padtype, pad))
