"""Streams and spectra over Dask arrays, for recordings beyond one machine's memory or one device.

Each function only builds a graph, which any of Dask's schedulers then runs. Each worker opens its own device.
"""

from ._apply import apply
from ._average import average, csd, welch
from ._workers import worker_context

__all__ = ["apply", "average", "csd", "welch", "worker_context"]
