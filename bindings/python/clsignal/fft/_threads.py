"""The threads that share a batch of transforms on the native context, when the caller asks for `workers`."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from .._context import Context
from ._arguments import CORES

# A thread takes about 50 microseconds to wake and to report.
_LEAST_SAMPLES_PER_THREAD = 1 << 16


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="clsignal")


os.register_at_fork(after_in_child=_pool.cache_clear)


def in_shares(work: Callable[[slice], None], count: int, samples: int, context: Context, threads: int) -> None:
    """Calls `work` on shares of a batch of `count` arrays. An OpenCL device takes the whole batch as one share."""
    shares = min(threads, count, samples // _LEAST_SAMPLES_PER_THREAD) if context._is_native else 1
    if shares <= 1:
        work(slice(0, count))
        return
    first, *others = (slice(count * share // shares, count * (share + 1) // shares) for share in range(shares))
    running = [_pool().submit(work, share) for share in others]
    work(first)
    for future in running:
        future.result()
