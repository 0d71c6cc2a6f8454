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


def is_spoiled(y: Any, taps: NDArray[Any]) -> bool:
    """Returns true if a NaN or an infinity has reached the filtered rows `y`. A PyOpenCL array is not searched."""
    # Such a sample spoils at least len(taps) neighbouring outputs, or the last output. An FFT would spoil more.
    return isinstance(y, np.ndarray) and not is_finite(y[:, :: -len(taps)])


def local_fir_rows(rows: Any, taps: NDArray[Any], dtype: DType, *, flush: bool) -> Any:
    """As fir_rows(), but a NaN or an infinity in a NumPy array spoils only the outputs whose taps reach it."""
    y = fir_rows(rows, taps, dtype, flush=flush)
    if is_spoiled(y, taps):
        return fir_rows(rows, taps, dtype, flush=flush, method="direct")
    return y
