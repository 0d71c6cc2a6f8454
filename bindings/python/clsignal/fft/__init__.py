"""The transforms of scipy.fft, with SciPy's arguments and dtypes, on NumPy arrays and PyOpenCL arrays.

`overwrite_x` permits nothing more: the input is never changed.
`workers` limits the threads of a call on the native context. An OpenCL device uses all its cores.
Other names, such as fftfreq, come from SciPy if SciPy is installed.

The module is also a backend for scipy.fft.set_backend and scipy.fft.set_global_backend.
"""

from typing import Any

from .._scipy_names import from_scipy
from ._fourier import (
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._trigonometric import dct, dctn, dst, dstn, idct, idctn, idst, idstn

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftn",
]

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Runs a function for scipy.fft. NotImplemented leaves the call to the next backend."""
    if method.__name__ not in __all__:
        return NotImplemented
    try:
        return globals()[method.__name__](*args, **kwargs)
    except NotImplementedError:
        return NotImplemented


def __getattr__(name: str) -> Any:
    return from_scipy("fft", name)
