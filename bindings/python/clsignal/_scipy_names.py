"""Lets clsignal.signal and clsignal.fft stand in for SciPy's modules, which have many more names."""

import importlib
from typing import Any


def from_scipy(module: str, name: str) -> Any:
    """Returns a public name of scipy.<module>. Raises AttributeError if SciPy lacks the name, or is not installed."""
    missing = f"module 'clsignal.{module}' has no attribute '{name}'"
    if name.startswith("_"):
        raise AttributeError(missing)
    try:
        return getattr(importlib.import_module(f"scipy.{module}"), name)
    except ImportError:
        raise AttributeError(f"{missing}. Names that it lacks come from SciPy, which is not installed") from None
    except AttributeError:
        raise AttributeError(f"{missing}, and neither has scipy.{module}") from None
