"""The NumPy dtypes of the library's sample types, and the arrays of coefficients that the extension takes."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._core import SampleType


class DeviceArray(Protocol):
    """A pyopencl.array.Array."""

    @property
    def base_data(self) -> Any: ...


Samples: TypeAlias = ArrayLike | DeviceArray
"""Anything that numpy.asarray takes, or a PyOpenCL array."""
Array: TypeAlias = NDArray[Any] | Any
"""A NumPy array, or a PyOpenCL array if the input was one."""
DType: TypeAlias = np.dtype[Any]

ci16: DType = np.dtype([("re", np.int16), ("im", np.int16)])
"""Complex samples of two signed 16-bit codes. Operators read each part as code / 32768."""
ci8: DType = np.dtype([("re", np.int8), ("im", np.int8)])
"""Complex samples of two signed 8-bit codes. Operators read each part as code / 128."""
cu8: DType = np.dtype([("re", np.uint8), ("im", np.uint8)])
"""Complex samples of two unsigned 8-bit codes. Operators read each part as (code - zero_point) / 128."""

CODES_REFUSED = "SciPy's functions take no complex integer codes. Use an operator, such as clsignal.Welch"

f32, cf32, f64, cf64 = (np.dtype(character) for character in "fFdD")
DTYPES: dict[SampleType, DType] = {
    SampleType.f32: f32,
    SampleType.cf32: cf32,
    SampleType.f64: f64,
    SampleType.cf64: cf64,
    SampleType.i16: np.dtype(np.int16),
    SampleType.ci16: ci16,
    SampleType.ci8: ci8,
    SampleType.cu8: cu8,
}
SAMPLE_TYPES = {dtype: sample_type for sample_type, dtype in DTYPES.items()}


def sample_dtype(dtype: DTypeLike) -> DType:
    """Returns the dtype in the machine's byte order. Refuses a dtype that no operator takes."""
    native = np.dtype(dtype).newbyteorder("=")
    if native not in SAMPLE_TYPES or dtype is None:
        raise TypeError(
            f"dtype is {dtype}, but must be float32, complex64, float64, complex128, int16, "
            "clsignal.ci16, clsignal.ci8 or clsignal.cu8"
        )
    return native


def real_of(dtype: DType) -> DType:
    """Returns the real dtype in which samples of this dtype are computed."""
    return f64 if dtype.char in "dD" else f32


def complex_of(dtype: DType) -> DType:
    """Returns the complex dtype in which samples of this dtype are computed."""
    return cf64 if dtype.char in "dD" else cf32


def is_complex(dtype: DType) -> bool:
    return dtype.kind in "cV"


def require_convertible(name: str, given: DType, wanted: DType) -> None:
    """Refuses a conversion that loses more than precision, such as one from complex to real."""
    if wanted.names or given.names:
        allowed = given.newbyteorder("=") == wanted.newbyteorder("=")
    else:
        allowed = np.can_cast(given, wanted, "same_kind" if wanted.kind in "fc" else "safe")
    if not allowed:
        hint = ". View pairs of integer codes as clsignal.ci16, ci8 or cu8" if wanted.names else ""
        raise TypeError(f"{name} would be converted from {given} to {wanted}, which changes its values{hint}")


def checked_count(name: str, value: int, bits: int = 63) -> int:
    """Returns an integer that the extension takes as a count."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}, but must be an integer")
    if not 0 <= value < 1 << bits:
        raise ValueError(f"{name} is {value}, but must be from 0 to 2^{bits} - 1")
    return int(value)


def window_weights(name: str, weights: ArrayLike, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """Returns a window as a flat array of float64. The window has one axis, unless `shape` says otherwise."""
    if isinstance(weights, str):
        raise TypeError(f"{name} is '{weights}', but must be an array of weights. design.make_window makes one")
    array = coefficients(name, weights, None if shape else 1, real=True)
    if array.size == 0 or shape not in (None, array.shape):
        raise ValueError(f"{name} has the shape {array.shape}, but needs one weight for each sample")
    return array.ravel()


def coefficients(name: str, values: ArrayLike, axes: int | None = 1, *, real: bool = False) -> NDArray[Any]:
    """Returns the values as a packed array of float64 or complex128, with this many axes."""
    array = np.asarray(values)
    dtype = cf64 if array.dtype.kind == "c" and not real else f64
    require_convertible(name, array.dtype, dtype)
    if axes is not None and array.ndim != axes:
        raise ValueError(f"{name} has the shape {array.shape}, but must be {axes}-D")
    return np.ascontiguousarray(array, dtype)


def sections_of(sos: ArrayLike) -> NDArray[Any]:
    """Returns second-order sections as float64, with one section in each row."""
    sections = coefficients("sos", np.atleast_2d(sos), 2, real=True)
    if sections.shape[1] != 6:
        raise ValueError(f"sos has the shape {sections.shape}, but must have the shape (sections, 6)")
    if isinstance(sos, tuple) and len(sos) == 2 and sections[1, 0] == 1 and (sections[:, 3] != 1).any():
        raise ValueError("sos looks like a pair (b, a) of order 5. Design the filter with output='sos'")
    return sections


def filters_of(taps: Any) -> list[NDArray[Any]]:
    """Returns the filters of one list of taps, or of nested lists, in row-major order. Their lengths may differ."""
    if np.isscalar(taps) or len(taps) == 0 or np.isscalar(taps[0]):
        return [coefficients("taps", taps)]
    return [each for row in taps for each in filters_of(row)]
