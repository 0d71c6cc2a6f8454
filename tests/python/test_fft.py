import inspect

import numpy as np
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st

from clsignal import fft
from support import DISGUISES, assert_near, noise, wide


def check_beside_scipy(name, x, **options):
    before = x.copy()
    got = getattr(fft, name)(x, **options)
    assert got.dtype == getattr(scipy.fft, name)(x, **options).dtype
    if "orthogonalize" in options and x.dtype.kind == "c":
        # SciPy ignores `orthogonalize` for complex input.
        real, imaginary = (getattr(scipy.fft, name)(part, **options) for part in (wide(x).real, wide(x).imag))
        assert_near(got, real + 1j * imaginary)
    else:
        assert_near(got, getattr(scipy.fft, name)(wide(x), **options))
    assert np.array_equal(x, before)


@pytest.mark.parametrize("name", [name for name in fft.__all__ if not name.endswith("2")])
@given(
    data=st.data(), shape=st.lists(st.integers(2, 7), min_size=1, max_size=5), disguise=st.sampled_from(list(DISGUISES))
)
def test_any_axes_lengths_and_memory(name, data, shape, disguise):
    dtype = data.draw(st.sampled_from("fdh" if name.startswith(("rfft", "ihfft")) else "fdFDh"))
    axes = data.draw(st.lists(st.integers(-len(shape), -1), min_size=1, unique=True))
    lengths = data.draw(st.none() | st.lists(st.integers(2, 9), min_size=len(axes), max_size=len(axes)))
    options = {"s": lengths, "axes": axes} if name.endswith("n") else {"n": lengths and lengths[0], "axis": axes[0]}
    options["norm"] = data.draw(st.sampled_from([None, "ortho", "forward"]))
    if "dct" in name or "dst" in name:
        options |= {"type": data.draw(st.integers(1, 4)), "orthogonalize": data.draw(st.none() | st.booleans())}
    check_beside_scipy(name, DISGUISES[disguise](noise(shape, dtype)), **options)


@pytest.mark.parametrize("workers", [None, -1])
@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize(("name", "dtype"), [("fft", "F"), ("ifft", "d"), ("rfft", "f"), ("irfft", "D"), ("dct", "f")])
def test_large_arrays_are_transposed_in_tiles_and_shared_among_workers(name, dtype, axis, workers):
    check_beside_scipy(name, noise((3, 150, 333), dtype), axis=axis, workers=workers)


@pytest.mark.usefixtures("small_pieces")
def test_in_pieces():
    check_beside_scipy("fft2", noise((50, 6, 10), np.complex64))


@pytest.mark.parametrize("name", fft.__all__)
def test_the_signature_is_that_of_scipy(name):
    def parameters(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert parameters(fft) == parameters(scipy.fft)


def test_the_backend_takes_what_it_can_and_declines_the_rest():
    x = noise(100, float)
    with scipy.fft.set_backend(fft, only=True):
        assert_near(scipy.fft.rfft(x, n=64), np.fft.rfft(x, 64))
        with pytest.raises(NotImplementedError):
            scipy.fft.fft(x.astype(np.longdouble))
    with scipy.fft.set_backend(fft):
        assert scipy.fft.fft(x.astype(np.longdouble)).dtype == np.clongdouble
        assert scipy.fft.fht(x, 0.1, 0).shape == x.shape
    assert fft.fftfreq is scipy.fft.fftfreq
