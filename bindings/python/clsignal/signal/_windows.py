"""The windows that scipy.signal.get_window names, and the windowed low-pass filter of scipy.signal.firwin."""

import functools
from collections.abc import Hashable
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import design

Window: TypeAlias = str | float | tuple[Any, ...] | ArrayLike

_NAMES: dict[design.WindowKind, tuple[str, ...]] = {
    "boxcar": ("boxcar", "box", "ones", "rect", "rectangular"),
    "hann": ("hann", "han"),
    "hamming": ("hamming", "hamm", "ham"),
    "blackman": ("blackman", "black", "blk"),
    "blackman_harris": ("blackmanharris", "blackharr", "bkh"),
    "nuttall": ("nuttall", "nutl", "nut"),
    "flat_top": ("flattop", "flat", "flt"),
    "bartlett": ("bartlett", "bart", "brt"),
    "cosine": ("cosine", "halfcosine"),
    "kaiser": ("kaiser", "ksr"),
    "gaussian": ("gaussian", "gauss", "gss"),
    "tukey": ("tukey", "tuk"),
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names}
_LONGEST_KEPT = 1 << 16


def is_named(window: Window) -> TypeGuard[Hashable]:
    """Returns true unless the window is given as its weights."""
    return isinstance(window, str | tuple | int | float)


def _named_window(window: Any, size: int, symmetric: bool) -> NDArray[np.float64]:
    name, *parameters = (
        window if isinstance(window, tuple) else (window,) if isinstance(window, str) else ("kaiser", window)
    )
    if not isinstance(name, str) or len(parameters) > 1:
        raise ValueError(f"window is {window!r}, but must be a name, a name with one parameter, or an array")
    if name.endswith(("_periodic", "_symmetric")):
        name, _, suffix = name.rpartition("_")
        symmetric = suffix == "symmetric"
    if name not in _KINDS:
        known = ", ".join(names[0] for names in _NAMES.values())
        raise ValueError(f"clsignal has no window '{name}'. Pass the weights as an array, or name one of: {known}")
    parameter = float(parameters[0]) if parameters else None
    if _KINDS[name] == "tukey" and parameter is not None:
        parameter = min(max(parameter, 0), 1)
    weights = design.make_window(_KINDS[name], size, parameter=parameter, symmetric=symmetric)
    weights.flags.writeable = False
    return weights


_kept_window = functools.lru_cache(maxsize=32)(_named_window)


def named_window(window: Any, size: int, *, symmetric: bool = False) -> NDArray[np.float64]:
    """Returns the read-only weights of a name, of a name and a parameter, or of a Kaiser window's beta."""
    return (_kept_window if size <= _LONGEST_KEPT else _named_window)(window, size, symmetric)


@functools.lru_cache(maxsize=16)
def windowed_lowpass(taps: int, factor: int, window: Any) -> NDArray[np.float64]:
    """Returns a windowed sinc with a gain of 1, whose cut-off is the Nyquist frequency divided by `factor`."""
    pulse = np.sinc((np.arange(taps) - (taps - 1) / 2) / factor) * named_window(window, taps, symmetric=True)
    pulse /= pulse.sum()
    pulse.flags.writeable = False
    return pulse
