"""The complex, real and Hermitian FFTs of scipy.fft."""

from typing import Any

from .. import _arrays
from .._dtypes import Array, Samples, complex_of, real_of
from .._rows import checked_axis
from ._arguments import (
    Lengths,
    Norm,
    checked_length,
    checked_norm,
    lengths_and_axes,
    samples_and_dtype,
    thread_count,
    with_lengths,
)
from ._axes import fourier
from ._short import is_short, short_fft

_SWAPPED_NORM = {"backward": "forward", "ortho": "ortho", "forward": "backward"}


def _complex(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int, *, inverse: bool) -> Any:
    if not axes:
        return x
    x = with_lengths(x, given, axes, complex_of(dtype))
    return fourier(x, [x.shape[axis] for axis in axes], axes, complex_of(dtype), norm, inverse, threads)


def _forward(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    return _complex(x, dtype, given, axes, norm, threads, inverse=False)


def _inverse(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    return _complex(x, dtype, given, axes, norm, threads, inverse=True)


def _from_real(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    if dtype.kind == "c":
        raise TypeError("x must be a real sequence")
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    x = with_lengths(x, given, axes, dtype)
    return fourier(x, [x.shape[axis] for axis in axes], axes, dtype, norm, False, threads)


def _to_real(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    last = checked_length(2 * (x.shape[axes[-1]] - 1) if given[-1] is None else given[-1])
    x = with_lengths(x, [*given[:-1], last // 2 + 1], axes, complex_of(dtype))
    return fourier(x, [*(x.shape[axis] for axis in axes[:-1]), last], axes, real_of(dtype), norm, True, threads)


def _from_hermitian(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    conjugate = _arrays.copy(x, complex_of(dtype), conjugate=True)
    return _to_real(conjugate, dtype, given, axes, _SWAPPED_NORM[norm], threads)


def _to_hermitian(x: Any, dtype: Any, given: list[Any], axes: list[int], norm: str, threads: int) -> Any:
    bins = _from_real(x, dtype, given, axes, _SWAPPED_NORM[norm], threads)
    _arrays.assign(bins, bins, conjugate=True)
    return bins


def _on_one_axis(transform: Any, x: Any, n: int | None, axis: int, norm: Norm, threads: int) -> Any:
    x, dtype = samples_and_dtype(x)
    return transform(x, dtype, [n], [checked_axis(axis, x.ndim)], checked_norm(norm), threads)


def _on_several_axes(transform: Any, x: Any, s: Lengths, axes: Lengths, norm: Norm, threads: int) -> Any:
    x, dtype = samples_and_dtype(x)
    return transform(x, dtype, *lengths_and_axes(x, s, axes), checked_norm(norm), threads)


def fft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns the discrete Fourier transform, as scipy.fft.fft does."""
    threads = thread_count(workers, plan)
    if is_short(x, n, axis):
        return short_fft(x, n, norm, real=False, inverse=False)
    return _on_one_axis(_forward, x, n, axis, norm, threads)


def fft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns fft() on two axes, as scipy.fft.fft2 does."""
    return _on_several_axes(_forward, x, s, axes, norm, thread_count(workers, plan))


def fftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns fft() on any axes, as scipy.fft.fftn does."""
    return _on_several_axes(_forward, x, s, axes, norm, thread_count(workers, plan))


def ifft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns the inverse discrete Fourier transform, as scipy.fft.ifft does."""
    threads = thread_count(workers, plan)
    if is_short(x, n, axis):
        return short_fft(x, n, norm, real=False, inverse=True)
    return _on_one_axis(_inverse, x, n, axis, norm, threads)


def ifft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns ifft() on two axes, as scipy.fft.ifft2 does."""
    return _on_several_axes(_inverse, x, s, axes, norm, thread_count(workers, plan))


def ifftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns ifft() on any axes, as scipy.fft.ifftn does."""
    return _on_several_axes(_inverse, x, s, axes, norm, thread_count(workers, plan))


def rfft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns the non-negative frequencies of the transform of real samples, as scipy.fft.rfft does."""
    threads = thread_count(workers, plan)
    if is_short(x, n, axis):
        return short_fft(x, n, norm, real=True, inverse=False)
    return _on_one_axis(_from_real, x, n, axis, norm, threads)


def rfft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns rfft() on two axes, as scipy.fft.rfft2 does."""
    return _on_several_axes(_from_real, x, s, axes, norm, thread_count(workers, plan))


def rfftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns rfft() on any axes, as scipy.fft.rfftn does."""
    return _on_several_axes(_from_real, x, s, axes, norm, thread_count(workers, plan))


def irfft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns the real samples that have these non-negative frequencies, as scipy.fft.irfft does."""
    threads = thread_count(workers, plan)
    if is_short(x, n, axis):
        return short_fft(x, n, norm, real=True, inverse=True)
    return _on_one_axis(_to_real, x, n, axis, norm, threads)


def irfft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns irfft() on two axes, as scipy.fft.irfft2 does."""
    return _on_several_axes(_to_real, x, s, axes, norm, thread_count(workers, plan))


def irfftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns irfft() on any axes, as scipy.fft.irfftn does."""
    return _on_several_axes(_to_real, x, s, axes, norm, thread_count(workers, plan))


def hfft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns the real spectrum of half of a Hermitian signal, as scipy.fft.hfft does."""
    return _on_one_axis(_from_hermitian, x, n, axis, norm, thread_count(workers, plan))


def hfft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns hfft() on two axes, as scipy.fft.hfft2 does."""
    return _on_several_axes(_from_hermitian, x, s, axes, norm, thread_count(workers, plan))


def hfftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns hfft() on any axes, as scipy.fft.hfftn does."""
    return _on_several_axes(_from_hermitian, x, s, axes, norm, thread_count(workers, plan))


def ihfft(
    x: Samples,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns half of the Hermitian signal that has this real spectrum, as scipy.fft.ihfft does."""
    return _on_one_axis(_to_hermitian, x, n, axis, norm, thread_count(workers, plan))


def ihfft2(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns ihfft() on two axes, as scipy.fft.ihfft2 does."""
    return _on_several_axes(_to_hermitian, x, s, axes, norm, thread_count(workers, plan))


def ihfftn(
    x: Samples,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Returns ihfft() on any axes, as scipy.fft.ihfftn does."""
    return _on_several_axes(_to_hermitian, x, s, axes, norm, thread_count(workers, plan))
