"""Streaming FIR and IIR filters. Stream describes the arguments that they share."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._context import Context
from ._dtypes import cf64, coefficients, filters_of, is_complex, sections_of
from ._stream import Layout, Stream

Method = Literal["automatic", "direct", "overlap_save", "partitioned"]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Fir(Stream):
    """A FIR filter with optional decimation: y[n] = sum over k of taps[k] x[n - k], from a state of zeros.

    Args:
        taps: The impulse response. Complex taps give complex output.
        decimation: The factor D. The filter keeps outputs 0, D, 2D and so on.
        method: Forces one algorithm. Every method gives the same output, apart from rounding.
    """

    taps: ArrayLike
    _: dataclasses.KW_ONLY
    decimation: int = 1
    method: Method = "automatic"
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.fir, context, coefficients("taps", self.taps), taps=None)

    def set_taps(self, taps: ArrayLike, *, fade: int = 0) -> None:
        """Replaces the taps, and keeps the input history. The output cross-fades over `fade` input frames."""
        self._change(None, "set_taps", [coefficients("taps", taps)], fade)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class OverlapSave(Stream):
    """A FIR filter, or a bank of FIR filters that share each forward FFT.

    Output channel c * F + f is input channel c through filter f, for a bank of F filters.

    Args:
        taps: One filter, or a list of filters. Shorter filters are padded with zeros.
        fft_size: The length of each segment's FFT, a power of two. 0 lets the library choose.
        decimation: The decimation factor.
        method: Forces one algorithm.
    """

    taps: ArrayLike
    _: dataclasses.KW_ONLY
    fft_size: int = 0
    decimation: int = 1
    method: Method = "automatic"
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.overlap_save, context, filters_of(self.taps), taps=None)

    def set_taps(self, taps: ArrayLike, *, fade: int = 0) -> None:
        """Replaces the taps of every filter. The output cross-fades over `fade` input frames."""
        self._change(None, "set_taps", filters_of(taps), fade)


def matrix_of(taps: Any, diagonal: bool) -> tuple[list[NDArray[Any]], dict[str, int]]:
    """Returns the filters of a matrix in row-major order, and the matrix's `outputs` and `inputs`."""
    rows = [[entry] for entry in taps] if diagonal else list(taps)
    if not rows or any(np.isscalar(row) or len(row) != len(rows[0]) for row in rows):
        raise ValueError("taps must have the shape (outputs, inputs) or (outputs, inputs, taps)")
    filters = [coefficients("a filter", np.atleast_1d(entry)) for row in rows for entry in row]
    return filters, {"outputs": len(rows), "inputs": len(rows) if diagonal else len(rows[0])}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class MatrixFir(Stream):
    """A FIR filter for each output and input: output o is the sum over i of input i through taps[o][i].

    Args:
        taps: The shape (outputs, inputs, taps), or (outputs, inputs) for the weights of a beamformer or a mixer.
        diagonal: If true, output c is input c through taps[c].
        decimation: The decimation factor.
        method: Forces one algorithm.
    """

    taps: ArrayLike
    _: dataclasses.KW_ONLY
    diagonal: bool = False
    decimation: int = 1
    method: Method = "automatic"
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        filters, size = matrix_of(self.taps, self.diagonal)
        return self._make(_core.matrix_fir, context, filters, taps=None, **size)

    def set_taps(self, taps: ArrayLike, *, fade: int = 0) -> None:
        """Replaces every filter. The output cross-fades over `fade` input frames."""
        filters, size = matrix_of(taps, self.diagonal)
        if size != matrix_of(self.taps, self.diagonal)[1]:
            raise ValueError(
                f"taps has {size['outputs']} outputs and {size['inputs']} inputs, but the matrix cannot change its size"
            )
        self._change(None, "set_taps", filters, fade)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Iir(Stream):
    """A recursive filter, as scipy.signal.sosfilt computes it. flush() gives no frames.

    Args:
        sos: 1 to 64 second-order sections with real coefficients, in the shape (sections, 6).
    """

    sos: ArrayLike
    _: dataclasses.KW_ONLY
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.iir, context, sections_of(self.sos), sos=None)

    def set_sections(self, sos: ArrayLike) -> None:
        """Replaces the sections from the next call on. Their number cannot change."""
        self._change(None, "set_sections", sections_of(sos))

    def state(self) -> NDArray[Any]:
        """Returns the state as sosfilt's `zi`: the shape (sections, channels, 2), with the input's axis of channels."""
        with self._guard as instance:
            self._place(instance)
            state = np.frombuffer(instance.core.state(), cf64).reshape(-1, self.channels, 2)
            state = state if instance.built.has_channel_axis else state[:, 0]
            return state if is_complex(instance.built.output_dtype) else state.real.copy()

    def set_state(self, zi: ArrayLike) -> None:
        """Replaces the state. `zi` has the shape that state() gives."""
        state = coefficients("zi", zi, None).astype(cf64)
        shape = (len(sections_of(self.sos)), self.channels, 2)
        if state.shape != shape and (self.channels > 1 or state.shape != shape[::2]):
            raise ValueError(f"zi has the shape {state.shape}, but must have the shape {shape}")
        with self._guard as instance:
            self._place(instance)
            instance.core.set_state(state)
            instance.has_state = True
