"""lfilter and sosfilt.

Real sections run as an Iir. A longer denominator is factored into sections, where that is accurate.
Every other filter runs in direct form, one sample at a time, on the host.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._dtypes import Array, DType, Samples, cf64, f64
from .._rows import Axis, stream_rows
from ._dtypes import floating, is_finite
from ._fir import MOST_TAPS, local_fir_rows

MOST_SECTIONS = 64
# For fewer samples, the direct form is quicker than planning an Iir.
_LEAST_SAMPLES_FOR_SECTIONS = 1 << 13
# The most by which a denominator may magnify the rounding of its coefficients, if its factors are to replace it.
_WORST_CONDITION = 1e7
_MOST_FACTORED_POLES = 20


def suits_library(dtype: DType, taps: NDArray[Any], *, real: bool = True) -> bool:
    """Returns true if the library's filters take this dtype and these coefficients."""
    return dtype.char in "fFdD" and (taps.dtype.kind != "c" or not real) and is_finite(taps)


def _direct_form(
    b: NDArray[Any], a: NDArray[Any], rows: Any, dtype: DType, states: NDArray[Any] | None
) -> NDArray[Any]:
    """The order is at least 1. `states` is packed, has the shape (rows, order), and is updated."""
    rows = _arrays.on_host(rows, "a recursive filter that is not in real second-order sections")
    order = max(len(a), len(b)) - 1
    states = np.zeros((len(rows), order), dtype) if states is None else states
    y = np.empty(rows.shape, dtype)
    pieces = _arrays.pieces(rows.shape[1], rows.size * order) if rows.size * order > _arrays.PIECE else []
    if len(pieces) > 1:
        for piece in pieces:
            y[:, piece] = _direct_form(b, a, rows[:, piece], dtype, states)
        return y
    b, a = b.astype(dtype), a.astype(dtype)
    rows = np.ascontiguousarray(rows, dtype) if rows.flags.aligned else rows.astype(dtype, order="C")
    getattr(_core, "direct_form_" + dtype.char)(b, a, len(rows), rows, y, states)
    return y


@functools.lru_cache(maxsize=32)
def _all_pole_sections(denominator: bytes) -> NDArray[Any] | None:
    """Factors 1 / A(z) into sections. Returns None unless the sections are as accurate as the direct form."""
    a = np.frombuffer(denominator)
    if len(a) - 1 > _MOST_FACTORED_POLES:
        return None
    poles = np.roots(a)
    least_gain = abs(np.polyval(a, np.exp(1j * np.angle(poles)))).min()
    if abs(a).sum() > _WORST_CONDITION * least_gain or abs(poles).max() >= 1:
        return None
    pairs = [[1, 0, 0, 1, -2 * pole.real, abs(pole) ** 2] for pole in poles if pole.imag > 0]
    sections = np.array(pairs + [[1, 0, 0, 1, -pole.real, 0] for pole in poles if pole.imag == 0])
    # A cascade can still magnify the rounding between its sections, which a trial on noise shows.
    cascaded = np.random.default_rng(0).standard_normal((1, 2048))
    direct = _direct_form(np.ones(1), a, cascaded, f64, None)
    for section in sections:
        cascaded = _direct_form(section[:3], section[3:], cascaded, f64, None)
    return sections if np.linalg.norm(cascaded - direct) < 1e-9 * np.linalg.norm(direct) else None


def _fir_with_state(b: NDArray[Any], rows: Any, dtype: DType, states: NDArray[Any] | None) -> Any:
    """The initial state adds to the first outputs, and the tail is the final state."""
    if states is None:
        return local_fir_rows(rows, b, dtype, flush=False)
    full = local_fir_rows(rows, b, dtype, flush=True)
    full[:, : states.shape[1]] += states
    states[...] = full[:, rows.shape[1] :]
    return full[:, : rows.shape[1]]


def _factored(b: NDArray[Any], a: NDArray[Any], poles: NDArray[Any], rows: Any, dtype: DType, states: Any) -> Any:
    """Applies B(z) and then 1 / A(z). Double precision is needed, since the poles magnify the first step's rounding."""
    wide = cf64 if dtype.kind == "c" else f64
    y = stream_rows(_core.iir, _fir_with_state(b, rows, wide, states), wide, {}, poles)
    if states is not None:
        for lag in range(1, min(len(a) - 1, y.shape[1]) + 1):
            states[:, : len(a) - lag] -= a[lag:] * y[:, -lag, None]
    return y if wide == dtype else _arrays.copy(y, dtype)


def lfilter_rows(b: NDArray[Any], a: NDArray[Any], rows: Any, dtype: DType, states: NDArray[Any] | None) -> Any:
    """Filters each row. `states` is packed, has the shape (rows, order), and is updated."""
    if len(a) > 1 and rows.size < _LEAST_SAMPLES_FOR_SECTIONS and not _arrays.is_on_device(rows):
        return _direct_form(b, a, rows, dtype, states)
    b, a = normalised(b, a)
    order = max(len(a), len(b)) - 1
    if len(a) == 1 and order < MOST_TAPS and suits_library(dtype, b, real=False):
        return _fir_with_state(b, rows, dtype, states)
    if order == 0:
        return (_arrays.on_host(rows, "this filter") * b[0]).astype(dtype)
    padded = np.zeros((2, max(order + 1, 3)), np.result_type(b, a))
    padded[0, : len(b)], padded[1, : len(a)] = b, a
    if suits_library(dtype, padded):
        if order == 2 or (states is None and order == 1):
            return sosfilt_rows(padded.reshape(1, 6), rows, dtype, None if states is None else states[None])
        poles = _all_pole_sections(np.trim_zeros(a, "b").astype(f64).tobytes()) if a[1:].any() else None
        if poles is not None:
            return _factored(padded[0, : order + 1], padded[1, : order + 1], poles, rows, dtype, states)
    return _direct_form(b, a, rows, dtype, states)


def sosfilt_rows(sos: NDArray[Any], rows: Any, dtype: DType, states: NDArray[Any] | None) -> Any:
    """Filters each row. `states` is packed, has the shape (sections, rows, 2), and is updated."""
    if len(sos) <= MOST_SECTIONS and suits_library(dtype, sos) and (states is None or is_finite(states)):
        return stream_rows(_core.iir, rows, dtype, {}, np.ascontiguousarray(sos, f64), states=states)
    if states is None:
        states = np.zeros((len(sos), rows.shape[0], 2), dtype)
    for section, state in zip(sos, states, strict=True):
        rows = _direct_form(section[:3], section[3:], rows, dtype, state)
    return rows


def _polynomial(name: str, values: ArrayLike) -> NDArray[Any]:
    array = _arrays.on_host(values, name)
    if array.ndim > 1 or array.size == 0:
        raise ValueError(f"Parameter {name} is not a non-empty 1d array, since its shape is {array.shape}")
    return array if array.ndim else array[None]


def transfer_function(b: ArrayLike, a: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the checked numerator and denominator."""
    numerator, denominator = _polynomial("b", b), _polynomial("a", a)
    if denominator[0] == 0:
        raise ValueError("a[0] is 0, but the denominator's first coefficient must not be zero")
    return numerator, denominator


def normalised(b: NDArray[Any], a: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the coefficients divided by a[0], in at least double precision."""
    b, a = b.astype(np.promote_types(b.dtype, f64)), a.astype(np.promote_types(a.dtype, f64))
    return (b, a) if a[0] == 1 else (b / a[0], a / a[0])


def checked_sections(sos: ArrayLike) -> NDArray[Any]:
    sections = _arrays.on_host(sos, "sos")
    sections = sections.reshape(1, -1) if sections.ndim < 2 else sections
    if sections.ndim != 2:
        raise ValueError("sos array must be 2D")
    if sections.shape[1] != 6 or len(sections) == 0:
        raise ValueError(f"sos array must be shape (n_sections, 6), not {sections.shape}")
    if sections[:, 3].tolist() != [1] * len(sections):
        raise ValueError("sos[:, 3] should be all ones")
    return sections


def signal_and_axis(x: Samples, axis: int) -> tuple[Any, Axis]:
    samples = _arrays.as_array(x)
    if samples.ndim == 0:
        raise ValueError("x must be at least 1-D")
    return samples, Axis(samples, axis)


def lfilter(b: ArrayLike, a: ArrayLike, x: Samples, axis: int = -1, zi: ArrayLike | None = None) -> Any:
    """Filters `x` by the transfer function b / a, as scipy.signal.lfilter does.

    Returns the output. With an initial state `zi`, returns the output and the final state.
    """
    b, a = transfer_function(b, a)
    samples, along = signal_and_axis(x, axis)
    initial = [] if zi is None else [np.asarray(zi)]
    dtype = floating("lfilter", b, a, samples, *initial, extended=True)
    states = None
    if initial:
        _arrays.on_host(samples, "lfilter with zi")
        shape = list(samples.shape)
        shape[along.index] = max(len(a), len(b)) - 1
        given = initial[0].shape
        fits = len(given) == len(shape) and given[along.index] == shape[along.index]
        if not fits or any(length not in (1, wanted) for length, wanted in zip(given, shape, strict=True)):
            raise ValueError(f"Unexpected shape for zi: expected {tuple(shape)}, found {given}.")
        states = _arrays.copy(along.rows(np.broadcast_to(initial[0], shape)), dtype)
    if samples.size == 0:
        y = _arrays.copy(samples, dtype)
    else:
        y = along.restored(lfilter_rows(b, a, along.rows(samples), dtype, states))
    return y if states is None else (y, along.restored(states))


def sosfilt(sos: ArrayLike, x: Samples, axis: int = -1, zi: ArrayLike | None = None) -> Any:
    """Filters `x` by second-order sections, as scipy.signal.sosfilt does.

    Returns the output. With an initial state `zi`, returns the output and the final state, both as in SciPy.
    The final state is a NumPy array, also for PyOpenCL input.
    """
    sections = checked_sections(sos)
    samples, along = signal_and_axis(x, axis)
    initial = [] if zi is None else [_arrays.on_host(zi, "zi")]
    dtype = floating("sosfilt", sections, samples, *initial, extended=True)
    states = None
    if initial:
        shape = (len(sections), *samples.shape[: along.index], 2, *samples.shape[along.index + 1 :])
        if initial[0].shape != shape:
            raise ValueError(
                f"Invalid zi shape {initial[0].shape}. This input and these sections need the shape {shape}"
            )
        states = _arrays.copy(np.moveaxis(initial[0], along.index + 1, -1), dtype).reshape(len(sections), -1, 2)
    y: Array
    if samples.size == 0:
        y = _arrays.copy(samples, dtype)
    else:
        y = along.restored(sosfilt_rows(sections, along.rows(samples), dtype, states))
    if states is None:
        return y
    return y, np.moveaxis(states.reshape(len(sections), *along.others, 2), -1, along.index + 1)
