"""Convolution and correlation."""

import math
import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays
from .._dtypes import Array, DType, Samples, f64
from .._plans import placed_by_input
from ..fft._arguments import lengths_and_axes
from ._dtypes import floating, is_finite
from ._full_convolution import as_signal_and_taps, by_dot_products, by_filter, by_sums, quickest

Mode = Literal["full", "same", "valid"]
Method = Literal["auto", "direct", "fft"]
Boundary = Literal["fill", "wrap", "symm"]

# An FFT convolution's error is a few times 2^-53 of the product of the inputs' norms. Up to here it rounds away.
_LARGEST_EXACT_NORMS = 2.0**46
# On several axes, direct sums are as quick as FFTs for a kernel of this many elements, or for this many products.
_LARGEST_SUMMED_KERNEL = 9
_MOST_SUMMED_PRODUCTS = 1 << 12


def _check_mode(mode: str, first: Any, second: Any, axes: Sequence[int]) -> None:
    if mode not in ("full", "same", "valid"):
        raise ValueError("acceptable mode flags are 'valid', 'same', or 'full'.")
    excesses = [first.shape[axis] - second.shape[axis] for axis in axes] if mode == "valid" else None
    if excesses and min(excesses) < 0 < max(excesses):
        raise ValueError("For 'valid' mode, one must be at least as large as the other in every dimension")


def _kept(full: Any, first: Any, second: Any, axes: Sequence[int], mode: str) -> Any:
    """Returns the centre of the full convolution that the mode keeps."""
    if mode == "full":
        return full
    shape = list(first.shape if mode == "same" else full.shape)
    if mode == "valid":
        for axis in axes:
            shape[axis] = abs(first.shape[axis] - second.shape[axis]) + 1
    starts = [(whole - kept) // 2 for whole, kept in zip(full.shape, shape, strict=True)]
    return _arrays.as_result(full[tuple(slice(start, start + kept) for start, kept in zip(starts, shape, strict=True))])


def _by_fft(function: str, in1: Samples, in2: Samples, mode: Mode, axes: Any) -> Any:
    first, second = _arrays.as_array(in1), _arrays.as_array(in2)
    if first.ndim != second.ndim:
        raise ValueError("in1 and in2 should have the same dimensionality")
    if first.ndim == 0:
        return first * second
    if first.size == 0 or second.size == 0:
        return np.array([])
    chosen = list(range(first.ndim)) if axes is None else lengths_and_axes(first, None, axes)[1]
    if not chosen:
        raise ValueError("when provided, axes cannot be empty")
    # Along an axis on which one input has a single element, a convolution is a product.
    chosen = [axis for axis in chosen if first.shape[axis] != 1 and second.shape[axis] != 1]
    for axis, lengths in enumerate(zip(first.shape, second.shape, strict=True)):
        if axis not in chosen and 1 not in lengths and lengths[0] != lengths[1]:
            raise ValueError(f"incompatible shapes for in1 and in2: {first.shape} and {second.shape}")
    _check_mode(mode, first, second, chosen)
    if not chosen:
        return _kept(
            _arrays.on_host(first, "a product") * _arrays.on_host(second, "a product"), first, second, chosen, mode
        )
    # SciPy transforms integers in double precision, whatever the other input is.
    dtype = np.promote_types(floating(function, first), floating(function, second))
    return _kept(quickest(first, second, chosen, dtype), first, second, chosen, mode)


@placed_by_input
def fftconvolve(in1: Samples, in2: Samples, mode: Mode = "full", axes: int | Sequence[int] | None = None) -> Array:
    """Convolves two arrays, as scipy.signal.fftconvolve does. The library picks the quickest algorithm."""
    return _by_fft("fftconvolve", in1, in2, mode, axes)


@placed_by_input
def oaconvolve(in1: Samples, in2: Samples, mode: Mode = "full", axes: int | Sequence[int] | None = None) -> Array:
    """Convolves two arrays, as scipy.signal.oaconvolve does. The library picks the quickest algorithm."""
    return _by_fft("oaconvolve", in1, in2, mode, axes)


def _direct(first: Any, second: Any, axes: list[int], dtype: DType, mode: str) -> Any:
    if mode == "valid" and isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        outputs = math.prod(abs(m - n) + 1 for m, n in zip(first.shape, second.shape, strict=True))
        if 16 * outputs < min(first.size, second.size):
            return by_dot_products(first, second, dtype)
    pair = as_signal_and_taps(first, second, axes) if dtype.char in "fFdD" else None
    if pair is not None:
        return by_filter(*pair, axes[0], dtype, method="direct")
    return by_sums(_arrays.on_host(first, "this convolution"), _arrays.on_host(second, "this convolution"), dtype)


def _of_integers(first: Any, second: Any, axes: list[int], dtype: DType, mode: str) -> Any:
    """Returns the exact result, which wraps around as the dtype's own sums would."""
    wide = [_arrays.on_host(each, "an integer convolution").astype(f64) for each in (first, second)]
    if np.linalg.norm(wide[0]) * np.linalg.norm(wide[1]) > _LARGEST_EXACT_NORMS:
        return _direct(first, second, axes, dtype, mode)
    return np.rint(quickest(wide[0], wide[1], axes, f64)).astype(np.int64).astype(dtype)


def _convolved(first: Any, second: Any, mode: str, method: str) -> Any:
    """Returns the full convolution on every axis, in the inputs' common dtype. Only the mode's part need be right."""
    dtype = np.promote_types(first.dtype, second.dtype)
    axes = [axis for axis in range(first.ndim) if first.shape[axis] != 1 and second.shape[axis] != 1]
    if dtype.kind in "biu":
        return _of_integers(first, second, axes, dtype, mode)
    if dtype.char == "e":
        return _convolved(first.astype(np.float32), second.astype(np.float32), mode, method).astype(dtype)
    is_small = (
        min(first.size, second.size) <= _LARGEST_SUMMED_KERNEL or first.size * second.size <= _MOST_SUMMED_PRODUCTS
    )
    if method == "direct" or (method == "auto" and (is_small or dtype.char not in "fFdD")):
        return _direct(first, second, axes, dtype, mode)
    full = quickest(first, second, axes, floating("convolve with method='fft'", np.empty(0, dtype)))
    if _arrays.is_on_device(full) or is_finite(full):
        return full
    # An FFT spreads a NaN further than the kernel reaches.
    if method == "auto":
        return _direct(first, second, axes, dtype, mode)
    warnings.warn(
        "Use of fft convolution on input with NAN or inf gives NAN or inf. Use method='direct'",
        RuntimeWarning,
        stacklevel=4,
    )
    return full


def _checked_pair(in1: Samples, in2: Samples, mode: str, method: str) -> tuple[Any, Any]:
    first, second = _arrays.as_array(in1), _arrays.as_array(in2)
    if first.ndim != second.ndim:
        raise ValueError("in1 and in2 should have the same dimensionality")
    if method not in ("auto", "direct", "fft"):
        raise ValueError("Acceptable method flags are 'auto', 'direct', or 'fft'.")
    if first.size == 0 or second.size == 0:
        raise ValueError("in1 and in2 cannot be empty")
    _check_mode(mode, first, second, range(first.ndim))
    return first, second


def _matched(kernel: Any) -> Any:
    """Returns the kernel reversed and conjugated, which turns a correlation into a convolution."""
    flipped = kernel[(slice(None, None, -1),) * kernel.ndim + (...,)]
    return flipped.conj() if isinstance(kernel, np.ndarray) else _arrays.copy(flipped, kernel.dtype, conjugate=True)


@placed_by_input
def convolve(in1: Samples, in2: Samples, mode: Mode = "full", method: Method = "auto") -> Array:
    """Convolves two arrays, as scipy.signal.convolve does. Integers give the exact result by every method."""
    first, second = _checked_pair(in1, in2, mode, method)
    if first.ndim == 0:
        return first * second
    return _kept(_convolved(first, second, mode, method), first, second, range(first.ndim), mode)


@placed_by_input
def correlate(in1: Samples, in2: Samples, mode: Mode = "full", method: Method = "auto") -> Array:
    """Cross-correlates two arrays, as scipy.signal.correlate does. Integers give the exact result by every method."""
    first, second = _checked_pair(in1, in2, mode, method)
    if first.ndim == 0:
        return first * second.conj()
    return _kept(_convolved(first, _matched(second), mode, method), first, second, range(first.ndim), mode)


def _in_two_dimensions(
    function: str, in1: ArrayLike, in2: ArrayLike, mode: str, boundary: str, fillvalue: Any
) -> NDArray[Any]:
    image, kernel = _arrays.on_host(in1, function), _arrays.on_host(in2, function)
    if not image.ndim == kernel.ndim == 2:
        raise ValueError(f"{function} inputs must both be 2-D arrays")
    _checked_pair(image, kernel, mode, "auto")
    pad_modes = {
        "fill": "constant",
        "pad": "constant",
        "wrap": "wrap",
        "circular": "wrap",
        "symm": "symmetric",
        "symmetric": "symmetric",
    }
    if boundary not in pad_modes:
        raise ValueError("Acceptable boundary flags are 'fill', 'circular' (or 'wrap'), and 'symmetric' (or 'symm').")
    dtype, fill = np.result_type(image, kernel), np.asarray(fillvalue)
    if fill.size != 1:
        raise ValueError("`fillvalue` must be scalar or an array with one element")
    if fill.dtype.kind == "c" and dtype.kind not in "cO":
        raise ValueError("could not cast `fillvalue` directly to the output type, which is real")

    is_correlation = function == "correlate2d"
    kernel = _matched(kernel) if is_correlation else kernel
    if mode == "valid" or (pad_modes[boundary] == "constant" and fill.item() == 0):
        full = _convolved(image, kernel, mode, "auto")
    else:
        constant = {"constant_values": fill.astype(dtype).item()} if pad_modes[boundary] == "constant" else {}
        widths = [(length - 1, length - 1) for length in kernel.shape]
        padded = np.pad(image.astype(dtype), widths, pad_modes[boundary], **constant)  # type: ignore[call-overload]
        full = _kept(_convolved(padded, kernel, "valid", "auto"), padded, kernel, (0, 1), "valid")
    # For a kernel of even length, correlate2d's centre lies one sample later than that of correlate.
    if is_correlation and mode == "same":
        full = full[1 - kernel.shape[0] % 2 :, 1 - kernel.shape[1] % 2 :]
    return np.asarray(_kept(full, image, kernel, (0, 1), mode))


@placed_by_input
def convolve2d(
    in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", boundary: Boundary = "fill", fillvalue: complex = 0
) -> NDArray[Any]:
    """Convolves two 2-D arrays, as scipy.signal.convolve2d does."""
    return _in_two_dimensions("convolve2d", in1, in2, mode, boundary, fillvalue)


@placed_by_input
def correlate2d(
    in1: ArrayLike, in2: ArrayLike, mode: Mode = "full", boundary: Boundary = "fill", fillvalue: complex = 0
) -> NDArray[Any]:
    """Cross-correlates two 2-D arrays, as scipy.signal.correlate2d does."""
    return _in_two_dimensions("correlate2d", in1, in2, mode, boundary, fillvalue)
