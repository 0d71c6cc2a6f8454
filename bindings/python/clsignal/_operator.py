"""What every operator shares: its description, its place on a device, and the guard against a second thread."""

import copy
import dataclasses
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _arrays, _core
from ._context import Context, Device, copy_of, usable
from ._dtypes import SAMPLE_TYPES, DType, checked_count, coefficients, complex_of, real_of, sample_dtype, window_weights

Changes = dict[tuple[str | None, str], tuple[Any, ...]]
"""The arguments of the latest call of each setter, by the name of a pipeline's step and the setter's name."""


@dataclasses.dataclass(frozen=True)
class KernelChoice:
    """The kernel that the library chose for one part of an operator, and the reason for the choice."""

    problem: str
    strategy: str
    family: str
    parameters: dict[str, int]
    fallback: bool
    tuned_for: str
    description: str


@dataclasses.dataclass(frozen=True)
class Description:
    """An operator without its device and its state."""

    kind: type[Any]
    fields: dict[str, Any]
    changes: Changes

    def build(self, **replaced_fields: Any) -> Any:
        operator = self.kind(**{**self.fields, **replaced_fields})
        for (step, setter), arguments in self.changes.items():
            operator._change(step, setter, *arguments)
        return operator


class Instance:
    """An operator as it is built on one context."""

    def __init__(self, built: Any, context: Context, changes: Changes) -> None:
        self.built = built
        self.core = getattr(built, "core", built)
        self.context = context
        self.changes = changes
        self.has_state = False

    def apply(self, step: str | None, setter: str, arguments: tuple[Any, ...]) -> None:
        getattr(self.core if step is None else self.core.step(step), setter)(*arguments)


def snapshot(value: Any) -> Any:
    """Returns a copy of taps or of a list, which the caller may go on to change. A copied array is read-only."""
    if isinstance(value, np.ndarray):
        value = np.array(value)
        value.flags.writeable = False
        return value
    return copy.deepcopy(value) if isinstance(value, list | tuple) else value


def user_data(data: Any, dtype: DType, context: Context) -> _core.Buffer | None:
    """Returns the buffer that the user's own OpenCL C reads as `data`. A PyOpenCL array is shared, not copied."""
    if data is None:
        return None
    data = _arrays.as_array(data)
    wanted = complex_of(dtype) if data.dtype.kind == "c" else real_of(dtype)
    if not _arrays.is_on_device(data):
        return context._core.upload(np.ascontiguousarray(coefficients("data", data, None), wanted))
    if not _arrays.is_packed(data, wanted):
        raise ValueError(f"data is a PyOpenCL array, and so must be contiguous and of the dtype {wanted}")
    data.finish()
    buffer: _core.Buffer = _arrays.device_arrays().view(context, data).buffer(SAMPLE_TYPES[wanted])
    return buffer


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Operator:
    """An operator serves one thread at a time. A call from a second thread raises BusyError.

    An operator pickles as its description: its arguments and its later settings, without its state.

    Args:
        context: Where the operator runs. None means the default device.
            An operator without a context moves to the device of a PyOpenCL array that starts its input.
    """

    context: Context | None = None
    _guard: _core.Exclusive = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        if not (self.context is None or isinstance(self.context, Context)):
            raise TypeError(f"context must be a clsignal.Context, not {type(self.context).__name__}")
        for name, value in self._fields().items():
            object.__setattr__(self, name, snapshot(value))
        data = self._data()
        follows_data = self.context is None and _arrays.is_on_device(data)
        context = _arrays.device_arrays().context_of(data) if follows_data else usable(self.context)
        object.__setattr__(self, "_guard", _core.Exclusive(Instance(self._build(context), context, {})))

    def _data(self) -> Any:
        """Returns an array that the user's own OpenCL C reads, or None."""
        return getattr(self, "data", None)

    def _build(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} is a base class")

    def _fields(self, *left_out: str) -> dict[str, Any]:
        names = (field.name for field in dataclasses.fields(self) if field.init)
        return {name: getattr(self, name) for name in names if name not in left_out}

    def _place(self, instance: Instance, array: Any = None) -> None:
        """Builds the operator anew where its context is lost to a fork, or cannot reach a PyOpenCL array."""
        if instance.context._is_lost:
            context, cause = usable(instance.context), "was in mid-stream on an OpenCL device when the process forked"
        elif (
            self.context is None
            and _arrays.is_on_device(array)
            and not _arrays.device_arrays().can_reach(instance.context, array)
        ):
            context, cause = _arrays.device_arrays().context_of(array), "is in mid-stream in another OpenCL context"
        else:
            return
        if instance.has_state:
            raise ValueError(f"the operator {cause}. Call reset() first")
        moved = Instance(self._build(context), context, instance.changes)
        for (step, setter), arguments in instance.changes.items():
            moved.apply(step, setter, arguments)
        vars(instance).update(vars(moved))

    def _change(self, step: str | None, setter: str, *arguments: Any) -> None:
        """Calls a setter, and records the call for the description."""
        if setter == "set_taps":
            arguments = (arguments[0], checked_count("fade", arguments[1]))
        arguments = snapshot(arguments)
        with self._guard as instance:
            self._place(instance)
            instance.apply(step, setter, arguments)
            # A new operator has no earlier taps to fade from.
            instance.changes[step, setter] = (arguments[0], 0) if setter == "set_taps" else arguments

    def _description(self) -> Description:
        with self._guard as instance:
            return Description(type(self), self._fields(), dict(instance.changes))

    def __reduce__(self) -> tuple[Any, ...]:
        return Description.build, (self._description(),)

    def __repr__(self) -> str:
        return f"<clsignal.{type(self).__name__}>"

    @property
    def device(self) -> Device:
        """The device that the operator runs on."""
        with self._guard as instance:
            device: Device = instance.context.device
        return device


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Dispatched(Operator):
    """An operator whose kernels the library chooses."""

    def describe(self) -> str:
        """Returns a text that says what runs, on which device, and why. The wording may change."""
        with self._guard as instance:
            return str(instance.core.describe())

    def choices(self) -> list[KernelChoice]:
        """Returns the kernels that run, in the order of the signal's flow."""
        with self._guard as instance:
            return [copy_of(KernelChoice, choice) for choice in instance.core.choices()]


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Typed(Dispatched):
    """An operator on samples of one dtype.

    Args:
        dtype: The input's sample type, which sets the precision. Input of another dtype is converted.
    """

    dtype: DTypeLike

    def __post_init__(self) -> None:
        object.__setattr__(self, "dtype", sample_dtype(self.dtype))
        super().__post_init__()

    def _make(self, make: Any, context: Context, *taps: Any, **replaced: Any) -> Any:
        """Calls a factory of the extension, with the operator's fields as its options.

        A field that is replaced with None is left out.
        """
        dtype = np.dtype(self.dtype)
        options = {**self._fields("context", "dtype"), **replaced}
        if options.get("window") is not None:
            shape = options.get("frame") or options.get("shape")
            options["window"] = window_weights("window", options["window"], tuple(shape) if shape else None)
        options["data"] = user_data(options.get("data"), dtype, context)
        return make(context._core, SAMPLE_TYPES[dtype], {k: v for k, v in options.items() if v is not None}, *taps)
