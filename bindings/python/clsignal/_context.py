"""Devices and contexts, and the choice of a context where the caller names none."""

import contextlib
import contextvars
import dataclasses
import functools
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any, Literal

from . import _core, _runtimes

Kernels = Literal["automatic", "lanes", "group", "clfft", "native"]
Tuning = Literal["automatic", "off", "stored", "missing", "again"]


class NoOpenCLWarning(RuntimeWarning):
    """There is no OpenCL device, so the default context is `native`, which uses one core."""


@dataclasses.dataclass(frozen=True)
class Device:
    """The name and the limits of a device. Pass a Device to Context to open the device."""

    index: int
    name: str
    platform: str
    driver: str
    kind: Literal["gpu", "cpu", "other"]
    compute_units: int
    memory_bytes: int
    max_allocation_bytes: int
    local_memory_bytes: int
    double_precision: bool
    shares_host_memory: bool


def copy_of(record: Any, source: object) -> Any:
    """Returns an instance of the dataclass `record`, with the attributes of an object of the extension."""
    return record(*(getattr(source, field.name) for field in dataclasses.fields(record)))


class _Process:
    """What this process knows about OpenCL, which does not survive a fork."""

    has_used_opencl = False
    has_lost_opencl = False
    has_warned = False
    forks = 0


def _start_opencl() -> None:
    _runtimes.register()
    _Process.has_used_opencl = True


def devices() -> list[Device]:
    """Returns the usable OpenCL devices, with GPUs first. The list is empty if there is no OpenCL runtime."""
    if _Process.has_lost_opencl:
        return []
    _start_opencl()
    return [copy_of(Device, device) for device in _core.devices()]


def _default_selector() -> str:
    if _Process.has_lost_opencl:
        return "native"
    if os.environ.get("CLSIGNAL_DEVICE") or devices():
        return os.environ.get("CLSIGNAL_DEVICE", "")
    if not _Process.has_warned:
        _Process.has_warned = True
        warnings.warn(
            "clsignal found no OpenCL device, and runs on one core. Install your GPU's driver, or a runtime for the "
            "CPU such as Debian's pocl-opencl-icd. Setting CLSIGNAL_DEVICE=native silences this warning.",
            NoOpenCLWarning,
            stacklevel=3,
        )
    return "native"


def _selector_of(selector: str | int | Device | None) -> str:
    if isinstance(selector, Device):
        return "native" if selector.name == "native" else str(selector.index)
    return "" if selector is None else str(selector)


class Context:
    """An open device, with its command queue and its compiled programs. Threads may share a context.

    Args:
        selector: "gpu", "cpu", a Device or its index, or part of a device's or a platform's name.
            "native" opens no OpenCL device, and runs every call on the calling thread.
            None opens the device that CLSIGNAL_DEVICE names, or else the best device, or else "native".
        kernels: Forces one family of kernels.
        tuning: When to use stored tuning records, and when to measure.
        tuning_seconds: The time budget for measuring one problem.

    A context pickles as these arguments.
    """

    device: Device
    """The device's name and limits."""

    def __init__(
        self,
        selector: str | int | Device | None = None,
        *,
        kernels: Kernels = "automatic",
        tuning: Tuning = "automatic",
        tuning_seconds: float = 20,
    ) -> None:
        self._selector: str | None = _selector_of(selector)
        self._options = {"kernels": kernels, "tuning": tuning, "tuning_seconds": tuning_seconds}
        wanted = self._selector or _default_selector()
        if wanted.lower() != "native":
            if _Process.has_lost_opencl:
                raise NotImplementedError(
                    "OpenCL does not work in a process that was forked after its first use. "
                    "Use the native context, or multiprocessing's start method 'spawn'"
                )
            _start_opencl()
        self._take(_core.open_context(wanted, self._options))

    @classmethod
    def from_queue(
        cls, queue: Any, *, kernels: Kernels = "automatic", tuning: Tuning = "automatic", tuning_seconds: float = 20
    ) -> "Context":
        """Returns a context that runs on a pyopencl.CommandQueue. Such a context cannot be pickled."""
        context = cls.__new__(cls)
        context._selector = None
        context._options = {"kernels": kernels, "tuning": tuning, "tuning_seconds": tuning_seconds}
        if type(queue).__name__ != "CommandQueue":
            raise TypeError(f"queue must be a pyopencl.CommandQueue, not {type(queue).__name__}")
        _start_opencl()
        context._take(_core.adopt_queue(queue.int_ptr, context._options))
        return context

    def _take(self, core: _core.Context) -> None:
        self._core = core
        self._forks = _Process.forks
        self.device = copy_of(Device, core.device)
        self._is_native = self.device.name == "native"

    @property
    def _is_lost(self) -> bool:
        """True for an OpenCL context that a forked child has inherited."""
        return self._forks != _Process.forks and not self._is_native

    @functools.cached_property
    def queue(self) -> Any:
        """The context's queue as a pyopencl.CommandQueue, for making arrays on the context's device."""
        import pyopencl

        return pyopencl.CommandQueue.from_int_ptr(self._core.queue_address)

    def finish(self) -> None:
        """Blocks until all the work queued so far is done."""
        self._core.finish()

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_context, self._arguments()

    def _arguments(self) -> tuple[str, tuple[tuple[str, Any], ...]]:
        """Returns the arguments of shared_context() that open an equal context."""
        if self._selector is None:
            raise TypeError("a context from a queue cannot be pickled, since the queue belongs to this process")
        return self._selector, tuple(self._options.items())

    def __repr__(self) -> str:
        return f"<clsignal.Context on {self.device.name}>"


@functools.lru_cache(maxsize=32)
def shared_context(selector: str, options: tuple[tuple[str, Any], ...] = ()) -> Context:
    """Returns this process's context for these arguments, so that each program compiles once."""
    return Context(selector or None, **dict(options))


@functools.lru_cache(maxsize=16)
def context_of_queue(queue: Any) -> Context:
    """Returns this process's context on a PyOpenCL queue."""
    return Context.from_queue(queue)


chosen_context: contextvars.ContextVar[Context | None] = contextvars.ContextVar("clsignal", default=None)


@contextlib.contextmanager
def use(context: Context | str | int | Device) -> Iterator[Context]:
    """Chooses a context, or a selector as Context takes it, for the `with` block on this thread.

    The functions of clsignal.signal and clsignal.fft then run there, on NumPy arrays of any size.
    So do the operators that the block makes without a context.
    """
    chosen = context if isinstance(context, Context) else shared_context(_selector_of(context))
    token = chosen_context.set(chosen)
    try:
        yield chosen
    finally:
        chosen_context.reset(token)


def usable(context: Context | None) -> Context:
    """Returns the context to run on: `context`, or else the choice of use(), or else the default."""
    context = context or chosen_context.get() or shared_context("")
    return shared_context("native") if context._is_lost else context


def _after_fork() -> None:
    _Process.forks += 1
    # PyOpenCL may have started the runtime without clsignal's knowledge.
    _Process.has_lost_opencl = _Process.has_used_opencl or "pyopencl" in sys.modules
    shared_context.cache_clear()
    context_of_queue.cache_clear()


os.register_at_fork(after_in_child=_after_fork)
