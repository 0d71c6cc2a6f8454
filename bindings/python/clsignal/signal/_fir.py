"""The FIR filter behind lfilter, savgol_filter and the convolutions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._dtypes import DType, real_of
from .._rows import stream_rows
from ._dtypes import is_finite

MOST_TAPS = 1 << 22


def input_dtype(rows: Any, taps: NDArray[Any], dtype: DType) -> DType:
    """Returns the dtype in which a filter with this output takes its input. Real input need not become complex."""
    return real_of(dtype) if taps.dtype.kind == "c" and rows.dtype.kind != "c" else dtype


def fir_rows(rows: Any, taps: NDArray[Any], dtype: DType, *, flush: bool, method: str = "automatic") -> Any:
    """Filters each row with finite taps. With `flush`, the output is the full convolution."""
    taps = np.ascontiguousarray(taps, np.complex128 if taps.dtype.kind == "c" else np.float64)
    return stream_rows(_core.fir, rows, input_dtype(rows, taps, dtype), {"method": method}, taps, flush=flush)


def local_fir_rows(rows: Any, taps: NDArray[Any], dtype: DType, *, flush: bool) -> Any:
    """As fir_rows(), but a NaN or an infinity in a NumPy array spoils only the outputs whose taps reach it."""
    y = fir_rows(rows, taps, dtype, flush=flush)
    # Such a sample spoils at least len(taps) neighbouring outputs, or the last output. An FFT would spoil more.
    if isinstance(y, np.ndarray) and not is_finite(y[:, :: -len(taps)]):
        return fir_rows(rows, taps, dtype, flush=flush, method="direct")
    return y
