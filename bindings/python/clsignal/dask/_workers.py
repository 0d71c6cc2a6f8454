"""What runs in a worker: its choice of a device, and its copy of an operator."""

import contextlib
import dataclasses
import fcntl
import functools
import itertools
import os
import pickle
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._context import Context, devices, shared_context
from .._operator import Description
from .._plans import cache

_opening = threading.Lock()


@functools.cache
def _slot_of(process: int) -> int:
    """Returns the lowest number that no other worker of this user holds on this host.

    The system frees a number when its process ends, so the successor of a killed worker takes over its device.
    """
    folder = Path(tempfile.gettempdir())
    for slot in itertools.count():
        path = folder / f"clsignal-{os.getuid()}-worker-{slot}.lock"
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(descriptor)
    return slot


@functools.cache
def _context_of(process: int, selector: str, options: tuple[tuple[str, Any], ...]) -> Context:
    wanted = selector or os.environ.get("CLSIGNAL_DEVICE", "")
    if wanted in ("", "gpu", "cpu"):
        suitable = [device for device in devices() if wanted in ("", device.kind)]
        # One GPU may show on two platforms, and an integrated GPU would hold the discrete ones back.
        classes = [(device.platform, device.kind, device.shares_host_memory) for device in suitable]
        peers = [device for device, each in zip(suitable, classes, strict=True) if each == classes[0]]
        if len(peers) > 1:
            selector = str(peers[_slot_of(process) % len(peers)].index)
    return shared_context(selector, options)


def worker_context() -> Context:
    """Returns the context on which this process runs the tasks of an operator that has no context.

    The workers on one host are each assigned one of the host's GPUs, round-robin.
    """
    with _opening:
        return _context_of(os.getpid(), "", ())


def packed_for_workers(description: Description, **replaced_fields: Any) -> bytes:
    """Returns an operator as bytes, so that neither the client nor the scheduler opens a device to unpack a task."""
    fields = description.fields | replaced_fields
    context = fields.pop("context")
    arguments = ("", ()) if context is None else context._arguments()
    return pickle.dumps((dataclasses.replace(description, fields=fields), arguments))


@contextlib.contextmanager
def borrowed(packed: bytes) -> Iterator[Any]:
    """Lends this thread the operator, on the worker's own device. The operator may have any state."""
    operator = cache.take(packed)
    if operator is None:
        description, arguments = pickle.loads(packed)
        with _opening:
            context = _context_of(os.getpid(), *arguments)
        operator = description.build(context=context)
    yield operator
    cache.give_back(packed, operator, 4 * len(packed))
