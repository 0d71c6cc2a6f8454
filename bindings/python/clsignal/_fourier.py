"""FFTs, and the transforms that derive from the FFT. Transform describes the arguments that they share."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._context import Context
from ._dtypes import Samples, is_complex
from ._spectra import Detect
from ._transform import Shape, Transform, axes_of

Norm = Literal["backward", "ortho", "forward", "none"]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Fourier(Transform):
    shape: Shape
    _: dataclasses.KW_ONLY
    norm: Norm = "backward"
    frame: Shape | None = None
    window: ArrayLike | None = None
    shift: bool = False
    detect: Detect = None
    load: str | None = None
    store: str | None = None
    data: Samples | None = None
    batch: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        if is_complex(np.dtype(self.dtype)) != isinstance(self, Fft):
            raise TypeError(f"dtype is {self.dtype}, but Fft takes complex samples, and RealFft takes real samples")
        return self._make(_core.fft, context, shape=axes_of(self.shape), frame=axes_of(self.frame))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Fft(_Fourier):
    """The FFT of complex samples, of any size on one to three axes, as numpy.fft.fftn computes it.

    A transform with integer input, a `frame`, a `window` or a detector has no inverse.

    Args:
        shape: The transform's length on each axis.
        norm: Which direction is scaled, as in NumPy. "none" scales neither.
        frame: The shape of one input array, which is padded with zeros up to `shape`.
        window: The weights that multiply each input array.
        shift: Puts zero frequency at the centre of each axis.
        detect: Replaces each bin with its magnitude, its power or its power in dB.
        load: OpenCL C for a function that changes each input value.
        store: OpenCL C for a function that changes each output value.
        data: The array that those functions read as `data`.
    """


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class RealFft(_Fourier):
    """The FFT of real samples, as numpy.fft.rfftn computes it, with the arguments of Fft.

    A last axis of n samples gives n // 2 + 1 bins.
    """


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class SpectralFilter(Transform):
    """A forward FFT, the user's own function on each bin, and the inverse FFT. The filtering is circular.

    Args:
        shape: The FFT's length on each of one to three axes.
        spectrum: OpenCL C for `float2 spectrum(float2 value, uint bin, ulong transform, global const float* data)`.
        load: OpenCL C for a function that changes each input sample.
        store: OpenCL C for a function that changes each output sample.
        data: The array that those functions read as `data`.
    """

    shape: Shape
    _: dataclasses.KW_ONLY
    spectrum: str
    load: str | None = None
    store: str | None = None
    data: Samples | None = None
    batch: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.spectral_filter, context, shape=axes_of(self.shape))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Trigonometric(Transform):
    size: int
    _: dataclasses.KW_ONLY
    type: int = 2
    norm: Norm = "backward"
    batch: int = 0
    zero_point: float | None = None


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Dct(_Trigonometric):
    """The discrete cosine transform of `size` samples, of `type` 1 to 4, as scipy.fft.dct and idct compute it."""

    def _open(self, context: Context) -> Any:
        return self._make(_core.dct, context)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Dst(_Trigonometric):
    """The discrete sine transform of `size` samples, of `type` 1 to 4, as scipy.fft.dst and idst compute it."""

    def _open(self, context: Context) -> Any:
        return self._make(_core.dst, context)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class ChirpZ(Transform):
    """The z-transform at the points z = a w^-k, as scipy.signal.czt and zoom_fft compute it.

    Args:
        size: The samples of one input array.
        points: The points of one output array. 0 means `size`.
        w: The ratio of each point to the next. None means exp(-2 pi i / points), as in a DFT.
        a: The first point.
        band: The lowest and the highest frequency of a zoom FFT, in cycles per sample, in place of `w` and `a`.
        endpoint: If true, a zoom FFT's last point lies at the band's end, and not one step before.
        detect: Replaces each point with its magnitude, its power or its power in dB.
    """

    size: int
    _: dataclasses.KW_ONLY
    points: int = 0
    w: complex | None = None
    a: complex = 1
    band: tuple[float, float] | None = None
    endpoint: bool = False
    detect: Detect = None
    batch: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        if self.band is None:
            if self.endpoint:
                raise ValueError("endpoint needs a band")
            return self._make(_core.chirp_z, context, endpoint=None)
        return self._make(_core.chirp_z, context, band=(*self.band, bool(self.endpoint)), endpoint=None)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Hilbert(Transform):
    """The analytic signal of real samples, as scipy.signal.hilbert computes it.

    Args:
        size: The samples of one input array.
        fft_size: The length to which the input is padded or cropped. 0 means `size`.
        detect: "magnitude" gives the envelope. "power" gives its square, and "power_db" that square in dB.
    """

    size: int
    _: dataclasses.KW_ONLY
    fft_size: int = 0
    detect: Detect = None
    batch: int = 0

    def _open(self, context: Context) -> Any:
        return self._make(_core.hilbert, context)
