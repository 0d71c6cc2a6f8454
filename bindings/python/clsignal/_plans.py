"""The cache of the operators behind clsignal.signal, clsignal.fft and clsignal.dask, and where those operators run.

A thread takes a plan out of the cache for its call, so no two threads share a plan.
A plan whose call raises is not given back.
"""

import functools
import os
import threading
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from . import _arrays, _core
from ._context import Context, chosen_context, shared_context, usable, use
from ._dtypes import SAMPLE_TYPES, DType

LARGEST_NATIVE_CALL = 1 << 20
"""A call of up to this many samples runs on the native context, where a new plan costs no compile."""
_LONGEST_USUAL_FFT = 1 << 16
MOST_PLANS = 64
MOST_BYTES = 1 << 30
# Smaller arrays seldom grow past LARGEST_NATIVE_CALL, and their calls cannot spare the time to choose a context.
_LEAST_PLACED = 1 << 14

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def context_for(x: Any, dtype: DType, samples: int, fft_size: int = 1) -> Context:
    """Returns the context for a function's call on `x`, which computes this many samples in this dtype.

    Each FFT size compiles anew. A long size other than a power of two is a recording's own length, and seldom recurs.
    On a CPU, such a compile would cost as much as a hundred native calls.
    """
    if not isinstance(x, np.ndarray):
        context: Context = _arrays.device_arrays().context_of(x)
        return context
    if chosen_context.get() is not None:
        return usable(None)
    if samples > LARGEST_NATIVE_CALL:
        context = usable(None)
        is_one_off = context.device.kind == "cpu" and fft_size > _LONGEST_USUAL_FFT and fft_size.bit_count() > 1
        if not is_one_off and (context.device.double_precision or dtype.char not in "dD"):
            return context
    return shared_context("native")


def placed_by_input(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Keeps a call on small arrays on the native context, even where the function pads them to larger ones."""

    @functools.wraps(function)
    def placed(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        largest = 0
        for each in (*arguments, *keywords.values()):
            if type(each) is np.ndarray and each.size > largest:
                largest = each.size
        if not _LEAST_PLACED < largest <= LARGEST_NATIVE_CALL or chosen_context.get() is not None:
            return function(*arguments, **keywords)
        with use("native"):
            return function(*arguments, **keywords)

    return placed


class _Cache:
    """The idle plans by their keys, from the least recently used key on, with an estimate of each plan's bytes."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.idle: dict[Hashable, list[tuple[Any, int]]] = {}
        self.plans = 0
        self.bytes = 0

    def _remove(self, key: Hashable) -> Any:
        entries = self.idle[key]
        plan, size = entries.pop()
        if not entries:
            del self.idle[key]
        self.plans -= 1
        self.bytes -= size
        return plan

    def take(self, key: Hashable) -> Any:
        """Removes and returns an idle plan, or returns None."""
        with self.lock:
            return self._remove(key) if key in self.idle else None

    def give_back(self, key: Hashable, plan: Any, size: int) -> None:
        # The evicted plans are destroyed once the lock is free.
        evicted = []
        with self.lock:
            entries = self.idle[key] = self.idle.pop(key, [])
            entries.append((plan, size))
            self.plans += 1
            self.bytes += size
            while self.plans > MOST_PLANS or (self.bytes > MOST_BYTES and self.plans > 1):
                evicted.append(self._remove(next(iter(self.idle))))

    def clear(self) -> None:
        with self.lock:
            self.idle, self.plans, self.bytes = {}, 0, 0


cache = _Cache()
# Another thread may hold the lock at the fork, so the child starts with an empty cache.
os.register_at_fork(after_in_child=lambda: _Cache.__init__(cache))


def clear_cache() -> None:
    """Frees the plans that the functions of clsignal.signal, clsignal.fft and clsignal.dask have kept."""
    cache.clear()


def _hashable(value: Any) -> Any:
    return (value.dtype, value.shape, value.tobytes()) if type(value) is np.ndarray else value


class Planned:
    """`with Planned(...) as running` lends a RunningStream or a RunningTransform from the cache.

    `make` is a factory of the extension, and the later arguments are those of the factory.
    `length` is the length of the operator's transform or filter, from which its memory is estimated.
    """

    __slots__ = ("_bytes", "_key", "_plan", "_taps")

    def __init__(
        self,
        running: type[Any],
        length: int,
        make: Any,
        context: Context,
        dtype: DType,
        options: dict[str, Any],
        *taps: Any,
    ) -> None:
        # A Fir takes new taps in a hundredth of the time of its planning, so filters of one length share a plan.
        takes_new_taps = make is _core.fir
        coefficients = (taps[0].dtype, taps[0].size) if takes_new_taps else map(_hashable, taps)
        self._key = (make, context, dtype, *options, *map(_hashable, options.values()), *coefficients)
        # Tables and scratch take about four arrays.
        self._bytes = 4 * length * dtype.itemsize
        self._taps = taps[0].tobytes() if takes_new_taps else None
        kept = cache.take(self._key)
        self._plan = kept[0] if kept else running(make(context._core, SAMPLE_TYPES[dtype], options, *taps), context)
        if kept and kept[1] != self._taps:
            self._plan.core.set_taps(taps, 0)

    def __enter__(self) -> Any:
        return self._plan

    def __exit__(self, error: object, *details: object) -> None:
        if error is None:
            cache.give_back(self._key, (self._plan, self._taps), self._bytes)
