"""Filters of whole arrays. Transform describes the arguments that they share."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._context import Context
from ._dtypes import coefficients, sections_of
from ._transform import Shape, Transform, axes_of

Edges = Literal["zeros", "odd", "even", "constant", "wrap"]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Sliding(Transform):
    kernel: ArrayLike
    _: dataclasses.KW_ONLY
    shape: Shape
    mode: Literal["full", "same", "valid"] = "full"
    edges: Edges = "zeros"
    batch: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        kernel = coefficients("kernel", self.kernel, None)
        make = _core.correlation if isinstance(self, Correlation) else _core.convolution
        return self._make(make, context, kernel, kernel=None, shape=axes_of(self.shape), kernel_shape=kernel.shape)

    def set_kernel(self, kernel: ArrayLike) -> None:
        """Replaces the kernel with another of the same shape."""
        if np.shape(kernel) != np.shape(self.kernel):
            raise ValueError(
                f"kernel has the shape {np.shape(kernel)}, but must keep the shape {np.shape(self.kernel)}"
            )
        self._change(None, "set_kernel", coefficients("kernel", kernel, None))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Convolution(_Sliding):
    """Convolves arrays of one shape with a kernel, as scipy.signal.convolve does. For long signals, Fir is faster.

    Args:
        kernel: An array with as many axes as `shape`. A complex kernel needs a complex dtype.
        shape: The shape of one input array, with one to three axes.
        mode: Which part of the result is kept.
        edges: How the input continues beyond its ends.
    """


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Correlation(_Sliding):
    """Cross-correlates arrays of one shape with a kernel, as scipy.signal.correlate does. See Convolution."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class FiltFilt(Transform):
    """Filters signals of one length forwards and then backwards, which gives no delay.

    Args:
        filter: Real taps, or second-order sections in the shape (sections, 6).
        length: The samples of one signal.
        edges: How each signal is extended before it is filtered.
        pad: The samples that are added at each end. None means SciPy's default.
    """

    filter: ArrayLike
    _: dataclasses.KW_ONLY
    length: int
    edges: Edges = "odd"
    pad: int | None = None
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        if np.ndim(self.filter) == 2:
            return self._make(_core.sosfiltfilt, context, sections_of(self.filter), filter=None)
        return self._make(_core.filtfilt, context, coefficients("filter", self.filter, real=True), filter=None)
