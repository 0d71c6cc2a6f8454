"""The cosine and sine transforms of scipy.fft."""

from typing import Any

from .. import _arrays, _core
from .._dtypes import Array, Samples
from .._rows import Axis, checked_axis, transform_rows
from ._arguments import Lengths, Norm, checked_norm, lengths_and_axes, samples_and_dtype, thread_count, with_lengths


def _along(make: Any, inverse: bool, x: Any, dtype: Any, axis: int, type: int, norm: str, orthogonalize: bool) -> Any:
    along = Axis(x, axis)
    # The library's "ortho" is orthogonal and its "none" is not. SciPy lets either have any norm's scale.
    base = norm if orthogonalize == (norm == "ortho") else "ortho" if orthogonalize else "none"
    options = {"size": along.length, "type": type, "norm": base}
    y = transform_rows(make, along.rows(x), dtype, options, inverse=inverse)
    if base != norm:
        period = 2 * (along.length + (0 if type != 1 else -1 if make is _core.dct else 1))
        powers = {"none": 0, "ortho": 0.5, "backward": int(inverse), "forward": int(not inverse)}
        y *= period ** (powers[base] - powers[norm])
    return along.restored(y)


def _transform(
    make: Any,
    inverse: bool,
    x: Any,
    dtype: Any,
    lengths: list[Any],
    axes: list[int],
    type: int,
    norm: Norm,
    orthogonalize: bool | None,
) -> Any:
    if type not in (1, 2, 3, 4):
        raise ValueError(f"invalid type {type}: the types are 1, 2, 3 and 4")
    scale = checked_norm(norm)
    if x.size == 0 or lengths.count(None) < len(lengths):
        x = with_lengths(x, lengths, axes, dtype)
    if x.size == 0:
        return _arrays.copy(x, dtype)
    for axis in axes:
        x = _along(
            make, inverse, x, dtype, axis, type, scale, scale == "ortho" if orthogonalize is None else orthogonalize
        )
    return x


def _on_one_axis(make: Any, inverse: bool, x: Any, n: int | None, axis: int, workers: int | None, *form: Any) -> Any:
    thread_count(workers)
    x, dtype = samples_and_dtype(x)
    return _transform(make, inverse, x, dtype, [n], [checked_axis(axis, x.ndim)], *form)


def _on_several_axes(
    make: Any, inverse: bool, x: Any, s: Lengths, axes: Lengths, workers: int | None, *form: Any
) -> Any:
    thread_count(workers)
    x, dtype = samples_and_dtype(x)
    return _transform(make, inverse, x, dtype, *lengths_and_axes(x, s, axes), *form)


def dct(
    x: Samples,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns the discrete cosine transform, as scipy.fft.dct does."""
    return _on_one_axis(_core.dct, False, x, n, axis, workers, type, norm, orthogonalize)


def dctn(
    x: Samples,
    type: int = 2,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns dct() on any axes, as scipy.fft.dctn does."""
    return _on_several_axes(_core.dct, False, x, s, axes, workers, type, norm, orthogonalize)


def idct(
    x: Samples,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns the inverse discrete cosine transform, as scipy.fft.idct does."""
    return _on_one_axis(_core.dct, True, x, n, axis, workers, type, norm, orthogonalize)


def idctn(
    x: Samples,
    type: int = 2,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns idct() on any axes, as scipy.fft.idctn does."""
    return _on_several_axes(_core.dct, True, x, s, axes, workers, type, norm, orthogonalize)


def dst(
    x: Samples,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns the discrete sine transform, as scipy.fft.dst does."""
    return _on_one_axis(_core.dst, False, x, n, axis, workers, type, norm, orthogonalize)


def dstn(
    x: Samples,
    type: int = 2,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns dst() on any axes, as scipy.fft.dstn does."""
    return _on_several_axes(_core.dst, False, x, s, axes, workers, type, norm, orthogonalize)


def idst(
    x: Samples,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns the inverse discrete sine transform, as scipy.fft.idst does."""
    return _on_one_axis(_core.dst, True, x, n, axis, workers, type, norm, orthogonalize)


def idstn(
    x: Samples,
    type: int = 2,
    s: Lengths = None,
    axes: Lengths = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """Returns idst() on any axes, as scipy.fft.idstn does."""
    return _on_several_axes(_core.dst, True, x, s, axes, workers, type, norm, orthogonalize)
