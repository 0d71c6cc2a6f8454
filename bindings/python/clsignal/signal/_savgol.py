"""savgol_filter."""

import functools
import math
import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays
from .._dtypes import f32, f64
from .._plans import placed_by_input
from .._rows import Axis
from ._edges import extended
from ._fir import local_fir_rows

_EXTENSIONS = {"mirror": "reflect", "constant": "constant", "nearest": "edge", "wrap": "wrap", "interp": "constant"}


@functools.lru_cache(maxsize=32)
def _fit(length: int, degree: int, derivative: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Returns the taps, the matrix from a window's samples to their polynomial, and that from there to the output.

    The polynomials are Legendre's on the window, which keeps the least-squares problem well conditioned.
    """
    legendre, half = np.polynomial.legendre, max(length - 1, 1) / 2
    positions = (np.arange(length) - (length - 1) / 2) / half
    to_polynomial = np.linalg.pinv(legendre.legvander(positions, degree))
    derivatives = legendre.legder(np.eye(degree + 1), derivative) / math.pow(half, derivative)
    taps = (legendre.legval(0, derivatives) @ to_polynomial)[::-1]
    return taps, to_polynomial.T, legendre.legval(positions, derivatives)


@placed_by_input
def savgol_filter(
    x: ArrayLike,
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    axis: int = -1,
    mode: Literal["mirror", "constant", "nearest", "wrap", "interp"] = "interp",
    cval: float = 0.0,
) -> NDArray[Any]:
    """Smooths or differentiates by polynomials that are fitted to a sliding window, as scipy.signal.savgol_filter."""
    if mode not in _EXTENSIONS:
        raise ValueError("mode must be 'mirror', 'constant', 'nearest' 'wrap' or 'interp'.")
    length, degree, derivative = map(operator.index, (window_length, polyorder, deriv))
    if not 0 <= degree < length:
        raise ValueError("polyorder must be less than window_length, and not negative.")
    samples = _arrays.on_host(x, "savgol_filter")
    if samples.dtype.kind == "c":
        raise TypeError("savgol_filter takes real samples. Filter the real and the imaginary part separately")
    along, dtype = Axis(samples, axis), f32 if samples.dtype.char == "f" else f64
    if mode == "interp" and length > along.length:
        raise ValueError("If mode is 'interp', window_length must be less than or equal to the size of x.")
    if samples.size == 0:
        return samples.astype(dtype)

    taps, to_polynomial, to_output = _fit(length, degree, derivative)
    scale, half = math.pow(delta, -derivative), length // 2
    rows = along.rows(samples)
    before, after = (0, 0) if mode == "interp" or (mode == "constant" and cval == 0) else (length - 1 - half, half)
    full = local_fir_rows(
        extended(rows, before, after, dtype, _EXTENSIONS[mode], cval), taps * scale, dtype, flush=True
    )
    y = full[:, before + half : before + half + along.length]
    if mode == "interp" and half > 0:
        y[:, :half] = scale * (rows[:, :length] @ to_polynomial @ to_output[:, :half])
        y[:, -half:] = scale * (rows[:, -length:] @ to_polynomial @ to_output[:, -half:])
    return np.asarray(along.restored(y))
