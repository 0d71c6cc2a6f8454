"""upfirdn, resample_poly and decimate."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core, design
from .._dtypes import Array, DType, Samples, coefficients
from .._plans import placed_by_input
from .._rows import Axis, stream_rows
from ._dtypes import floating
from ._edges import MODES, extended
from ._fir import input_dtype
from ._recursive import lfilter_rows, signal_and_axis, sosfilt_rows
from ._windows import Window, is_named, windowed_lowpass
from ._zero_phase import both_ways, checked_padding, sosfiltfilt_along

_BACKGROUNDS: dict[str, Any] = {"mean": np.mean, "median": np.median, "minimum": np.min, "maximum": np.max}


def _resampled(
    taps: NDArray[Any],
    rows: Any,
    dtype: DType,
    up: int,
    down: int,
    frames: int,
    mode: str,
    value: Any,
    *,
    remove_delay: bool,
) -> Any:
    """Returns the first `frames` outputs for each row, which continues beyond its ends by `mode`."""
    if rows.size == 0:
        return _arrays.zeros(rows, (rows.shape[0], frames), dtype)
    samples = input_dtype(rows, taps, dtype) if not np.iscomplexobj(value) else dtype
    # A whole number of periods of the decimation keeps the output's phase.
    periods = 0 if mode == "constant" and value == 0 else math.ceil(len(taps) / (up * down))
    rows = extended(rows, periods * down, periods * down, samples, mode, value)
    options = {"up": up, "down": down, "remove_delay": remove_delay}
    y = stream_rows(_core.resampler, rows, samples, options, taps, flush=True)
    y = y[:, periods * up :] if periods else y
    return y if y.shape[1] == frames else _arrays.resized(y, (y.shape[0], frames), dtype)


def _check_mode(name: str, mode: str, *others: str) -> None:
    if mode not in MODES + others:
        raise ValueError(f"Unknown {name} '{mode}'. It must be one of: {', '.join(others + MODES)}")


@placed_by_input
def upfirdn(
    h: ArrayLike, x: Samples, up: int = 1, down: int = 1, axis: int = -1, mode: str = "constant", cval: complex = 0
) -> Array:
    """Interpolates by `up`, filters by `h` and decimates by `down`, as scipy.signal.upfirdn does."""
    taps = _arrays.on_host(h, "h")
    if taps.ndim != 1 or taps.size == 0:
        raise ValueError("h must be 1-D with non-zero length")
    up, down = int(up), int(down)
    if up < 1 or down < 1:
        raise ValueError("Both up and down must be >= 1")
    _check_mode("mode", mode.lower())
    samples, along = signal_and_axis(x, axis)
    dtype = floating("upfirdn", taps, samples, np.float32(0))
    frames = max(0, ((along.length - 1) * up + len(taps) - 1) // down + 1)
    taps = coefficients("h", taps)
    return along.restored(
        _resampled(taps, along.rows(samples), dtype, up, down, frames, mode.lower(), cval, remove_delay=False)
    )


@placed_by_input
def resample_poly(
    x: Samples,
    up: int,
    down: int,
    axis: int = 0,
    window: Window = ("kaiser", 5.0),
    padtype: str = "constant",
    cval: complex | None = None,
) -> Array:
    """Resamples by up / down with a polyphase filter, as scipy.signal.resample_poly does."""
    for name, factor in ("up", up), ("down", down):
        if factor != int(factor):
            raise ValueError(f"{name} must be an integer")
    if up < 1 or down < 1:
        raise ValueError("up and down must be >= 1")
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no effect when padtype is {padtype}")
    _check_mode("padtype", padtype, *_BACKGROUNDS)
    samples, along = signal_and_axis(x, axis)
    divisor = math.gcd(int(up), int(down))
    up, down = int(up) // divisor, int(down) // divisor
    if up == down == 1:
        return _arrays.copy(samples, samples.dtype)

    if is_named(window):
        taps, dtype = (
            windowed_lowpass(20 * max(up, down) + 1, max(up, down), window),
            floating("resample_poly", samples),
        )
    else:
        taps = _arrays.on_host(window, "window")
        if taps.ndim != 1:
            raise ValueError("window must be 1-D")
        dtype = floating("resample_poly", taps, samples, np.float32(0))
    taps, rows, frames = coefficients("window", taps) * up, along.rows(samples), -(-along.length * up // down)
    if padtype not in _BACKGROUNDS:
        return along.restored(_resampled(taps, rows, dtype, up, down, frames, padtype, cval or 0, remove_delay=True))
    rows = _arrays.on_host(rows, f"padtype='{padtype}'").astype(dtype, copy=False)
    background = _BACKGROUNDS[padtype](rows, axis=1, keepdims=True)
    y = _resampled(taps, rows - background, dtype, up, down, frames, "constant", 0, remove_delay=True)
    return along.restored(y + background)


def _decimate_by_fir(taps: NDArray[Any], x: Any, along: Axis, dtype: DType, q: int, zero_phase: bool) -> Any:
    taps, frames = coefficients("the filter", taps), -(-along.length // q)
    return along.restored(_resampled(taps, along.rows(x), dtype, 1, q, frames, "constant", 0, remove_delay=zero_phase))


def _filter_by_system(system: Any, x: Any, along: Axis, dtype: DType, zero_phase: bool) -> Any:
    """Filters by a cascade of one zero and one pole at a time, which is accurate at any order."""
    order = max(len(system.poles), len(system.zeros))
    zeros, poles = (np.pad(np.sort(roots + 0j), (0, order - len(roots))) for roots in (system.zeros, system.poles))
    stages = [(np.array([1, -zero]), np.array([1, -pole])) for zero, pole in zip(zeros, poles, strict=True)]
    stages.append((np.array([system.gain + 0j]), np.ones(1)))
    rows, wide = along.rows(x), np.dtype(np.complex128)
    if zero_phase:
        rows = both_ways(stages, rows, wide, "odd", checked_padding("odd", None, 3 * (order + 1), along.length))
    else:
        for b, a in stages:
            rows = lfilter_rows(b, a, rows, wide, None)
    is_real = dtype.kind == "f" and np.isrealobj(np.poly(zeros) * np.poly(poles)) and np.isreal(system.gain)
    return along.restored(rows.real.astype(dtype) if is_real else rows)


@placed_by_input
def decimate(
    x: Samples, q: int, n: int | None = None, ftype: Any = "iir", axis: int = -1, zero_phase: bool = True
) -> Array:
    """Filters against aliasing and keeps every q-th sample, as scipy.signal.decimate does.

    `ftype` is "iir" for a Chebyshev filter, "fir" for a Hamming window, or a scipy.signal.dlti.
    """
    samples, along = signal_and_axis(x, axis)
    q, n = operator.index(q), None if n is None else operator.index(n)
    if q < 1:
        raise ValueError(f"q is {q}, but must be at least 1")
    dtype = floating("decimate", np.float64(0) if samples.dtype.char == "e" else samples)
    if ftype == "fir":
        taps = windowed_lowpass((20 * q if n is None else n) + 1, q, "hamming")
        return _decimate_by_fir(taps, samples, along, dtype, q, zero_phase)
    if ftype == "iir":
        sos = design.chebyshev1_lowpass(8 if n is None else n, 0.05, 0.4 / q)
        if zero_phase:
            y = sosfiltfilt_along(sos, samples, along, dtype, "odd", None)
        else:
            y = (
                along.restored(sosfilt_rows(sos, along.rows(samples), dtype, None))
                if samples.size
                else _arrays.copy(samples, dtype)
            )
    elif not hasattr(ftype, "to_zpk") or getattr(ftype, "dt", None) is None:
        raise ValueError("invalid ftype: it must be 'iir', 'fir' or a scipy.signal.dlti")
    elif len(ftype.poles) == 0:
        system = ftype.to_tf()
        taps = system.num / system.den
        return _decimate_by_fir(taps, samples, along, floating("decimate", taps, samples), q, zero_phase)
    else:
        y = _filter_by_system(ftype.to_zpk(), _arrays.on_host(samples, "decimate by a dlti"), along, dtype, zero_phase)
    return _arrays.as_result(y[(slice(None),) * along.index + (slice(None, None, q),)])
