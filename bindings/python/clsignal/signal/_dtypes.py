"""SciPy's rules for the dtype of a result."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._dtypes import CODES_REFUSED, DType, f32, f64


def floating(function: str, *arrays: Any, extended: bool = False) -> DType:
    """Returns the common floating-point dtype of the arrays. Integers give float64, and float16 gives float32.

    Refuses extended precision unless `extended` is set.
    """
    dtype: DType = arrays[0].dtype
    for array in arrays:
        if array.dtype.names:
            raise TypeError(CODES_REFUSED)
        dtype = np.promote_types(dtype, array.dtype)
    if dtype.char in "fFdD" or (extended and dtype.char in "gG"):
        return dtype.newbyteorder("=") if not dtype.isnative else dtype
    if dtype.kind in "biu":
        return f64
    if dtype.char == "e":
        return f32
    raise NotImplementedError(f"{function}: the input type '{dtype}' is not supported")


def is_finite(array: NDArray[Any]) -> bool:
    """Returns numpy.isfinite(array).all(), in a third of the time for a short array."""
    return b"\0" not in np.isfinite(array).tobytes()
