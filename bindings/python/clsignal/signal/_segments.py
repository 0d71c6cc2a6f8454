"""How the spectral functions cut a signal into windowed segments, from SciPy's arguments."""

import dataclasses
import warnings
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _core
from .._dtypes import DType, cf32, coefficients, complex_of, real_of
from .._rows import stream_rows
from ._dtypes import floating
from ._windows import Window, is_named, named_window

Detrend: TypeAlias = Literal["constant", "linear", False] | Callable[[NDArray[Any]], Any] | None
_TRENDS = {"constant": "constant", "c": "constant", "linear": "linear", "l": "linear"}


def window_for(window: Window, nperseg: int | None, length: int, name: str = "the input") -> NDArray[Any]:
    """Returns the weights of one segment. A named window shrinks to a signal that is shorter, with a warning."""
    if nperseg is not None and int(nperseg) < 1:
        raise ValueError(f"Parameter nperseg={nperseg} is too small: nperseg must be a positive integer")
    if is_named(window):
        size = 256 if nperseg is None else int(nperseg)
        if size > length:
            message = (
                f"nperseg={size} is greater than signal length of {name}, which is {length}, using nperseg={length}"
            )
            warnings.warn(message, UserWarning, stacklevel=4)
        return named_window(window, min(size, length))
    weights = _arrays.on_host(window, "window")
    if weights.ndim != 1:
        raise ValueError("window must be 1-D")
    if len(weights) > length:
        raise ValueError("window is longer than input signal")
    if nperseg is not None and int(nperseg) != len(weights):
        raise ValueError("value specified for nperseg is different from length of window")
    if weights.dtype.kind == "c":
        raise NotImplementedError("clsignal.signal lacks complex windows")
    return coefficients("window", weights)


def spectral_dtype(function: str, *arrays: Any) -> DType:
    """Returns the dtype in which the samples are transformed. Integers of up to 16 bits give single precision."""
    spectra = floating(function, *arrays, np.empty(0, cf32))
    return spectra if any(array.dtype.kind == "c" for array in arrays) else real_of(spectra)


@dataclasses.dataclass(slots=True)
class Segments:
    """The options of an Stft or a Welch. `dtype` is complex for a two-sided spectrum."""

    window: NDArray[Any]
    hop: int
    fft_size: int
    detrend: Any
    scaling: str
    rate: float
    dtype: DType

    @classmethod
    def checked(
        cls,
        window: NDArray[Any],
        noverlap: int | None,
        nfft: int | None,
        detrend: Detrend,
        scaling: str,
        fs: float,
        dtype: DType,
        onesided: bool,
    ) -> "Segments":
        size = len(window)
        overlap, fft_size = size // 2 if noverlap is None else int(noverlap), size if nfft is None else int(nfft)
        if fft_size < size:
            raise ValueError(f"nfft must be greater than or equal to nperseg. They are {fft_size} and {size}")
        if overlap >= size:
            raise ValueError(f"noverlap must be less than nperseg. They are {overlap} and {size}")
        if scaling not in ("density", "spectrum"):
            raise ValueError(f"Parameter scaling={scaling!r} not in ['spectrum', 'density']")
        if detrend and not callable(detrend) and detrend not in _TRENDS:
            raise ValueError("Trend type must be 'linear' or 'constant'.")
        trend = detrend if callable(detrend) else _TRENDS[detrend] if detrend else None
        return cls(
            window, size - overlap, fft_size, trend, scaling, float(fs), dtype if onesided else complex_of(dtype)
        )

    def options(self) -> dict[str, Any]:
        return {
            "size": len(self.window),
            "hop": self.hop,
            "window": self.window,
            "fft_size": self.fft_size,
            "scaling": self.scaling,
            "rate": self.rate,
            "detrend": self.detrend,
        }

    def frequencies(self) -> NDArray[Any]:
        if self.dtype.kind == "f":
            return np.arange(self.fft_size // 2 + 1) * (self.rate / self.fft_size)
        return np.fft.fftfreq(self.fft_size, 1 / self.rate)

    def double_one_sided(self, power: Any) -> None:
        """Adds the power of the negative frequencies to each bin on the last axis that has a counterpart there."""
        if self.dtype.kind == "f":
            _arrays.on_host(power, "a one-sided spectrogram")[..., 1 : (self.fft_size + 1) // 2] *= 2

    def spectra(self, rows: Any, detect: str | None = None) -> Any:
        """Returns the spectrum of each segment, in the shape (rows, segments, bins)."""
        options = self.options() | {"detect": detect}
        if callable(self.detrend):
            rows = _arrays.on_host(rows, "a callable detrend")
            segments = np.lib.stride_tricks.sliding_window_view(rows, len(self.window), axis=1)[:, :: self.hop]
            rows = np.asarray(self.detrend(segments.astype(np.result_type(rows, np.float32)))).reshape(len(rows), -1)
            options |= {"detrend": None, "hop": len(self.window)}
        return stream_rows(_core.stft, rows, self.dtype, options)
