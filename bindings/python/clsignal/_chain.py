"""Chains of operators. A chain only records its steps, and so can be pickled, and built on any device."""

import dataclasses
from typing import Any, Literal

from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import is_on_device
from ._context import Context
from ._dtypes import (
    SAMPLE_TYPES,
    DType,
    Samples,
    checked_count,
    coefficients,
    filters_of,
    sample_dtype,
    sections_of,
    window_weights,
)
from ._filters import matrix_of
from ._multirate import frequencies_of
from ._operator import Description, snapshot, user_data
from ._stream import Stream


def _segment_options(options: dict[str, Any]) -> dict[str, Any]:
    weights = [name for name in ("window", "taps") if options.get(name) is not None]
    return options | {name: window_weights(name, options[name]).copy() for name in weights}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """A list of processing steps, which build() turns into one stream. chain() starts the list.

    Each step returns a longer chain, and leaves this chain unchanged.
    A step's `options` are the arguments of its operator's class.
    The chain supplies `dtype`, `context`, the input channels, `layout`, `block_size` and `zero_point`.
    """

    _dtype: DType
    _context: Context | None
    _before: tuple["Chain", ...]
    _step: str
    _arguments: tuple[Any, ...]

    def _append(self, step: str, *arguments: Any) -> "Chain":
        return Chain(self._dtype, self._context, (self,), step, tuple(map(snapshot, arguments)))

    def shift(self, frequency: float) -> "Chain":
        """Appends a frequency shift that moves `frequency`, in cycles per sample, to zero."""
        return self._append("shift", float(frequency))

    def filter(self, taps: ArrayLike, **options: Any) -> "Chain":
        """Appends a Fir."""
        return self._append("filter", coefficients("taps", taps), options)

    def matrix(self, taps: ArrayLike, *, diagonal: bool = False, **options: Any) -> "Chain":
        """Appends a MatrixFir, whose inputs are the chain's channels."""
        filters, size = matrix_of(taps, diagonal)
        return self._append("matrix", filters, {"outputs": size["outputs"], "diagonal": diagonal, **options})

    def iir(self, sos: ArrayLike) -> "Chain":
        """Appends an Iir."""
        return self._append("iir", sections_of(sos))

    def resample(self, taps: ArrayLike | None = None, **options: Any) -> "Chain":
        """Appends a Resampler. Taps need a pass-band gain of `up`."""
        return self._append("resample", *([] if taps is None else [coefficients("taps", taps)]), options)

    def down_convert(self, taps: ArrayLike, *, frequency: ArrayLike = 0.0, **options: Any) -> "Chain":
        """Appends a DownConverter."""
        options["frequencies"] = frequencies_of(frequency)
        return self._append("down_convert", coefficients("taps", taps), options)

    def channelize(self, taps: ArrayLike, *, channels: int, **options: Any) -> "Chain":
        """Appends a Channelizer. Each of the chain's channels gives `channels` channels."""
        return self._append("channelize", coefficients("taps", taps), {"channels": channels, **options})

    def window(self, weights: ArrayLike) -> "Chain":
        """Appends a repeating window: frame n is multiplied by weights[n % len(weights)]."""
        return self._append("window", window_weights("weights", weights))

    def fft(self, size: int) -> "Chain":
        """Appends an unscaled FFT of consecutive blocks of `size` samples of each channel."""
        return self._append("fft", checked_count("size", size))

    def stft(self, size: int, **options: Any) -> "Chain":
        """Appends an Stft. For a detector, append detect() as the next step."""
        return self._append("stft", _segment_options({"size": size, **options}))

    def istft(self, size: int, *, real: bool = False, **options: Any) -> "Chain":
        """Appends an Istft. Set `real` if the input of the Stft was real."""
        return self._append("istft", real, _segment_options({"size": size, **options}))

    def welch(self, size: int, **options: Any) -> "Chain":
        """Appends a Welch."""
        return self._append("welch", _segment_options({"size": size, **options}))

    def cross_spectra(self, size: int, **options: Any) -> "Chain":
        """Appends a CrossSpectra of every pair of the chain's channels."""
        return self._append("cross_spectra", _segment_options({"size": size, **options}))

    def map(self, source: str, *, real: bool = False, data: Samples | None = None) -> "Chain":
        """Appends the user's own function on each sample. With `real`, the output is the result's `.x`.

        `source` is OpenCL C that defines `float2 map(float2 value, ulong index, global const float* data)`.
        """
        return self._append("map", source, real, data)

    def map_with_previous(self, source: str, *, real: bool = False, data: Samples | None = None) -> "Chain":
        """Appends the user's own function of each sample and the one before. `source` is OpenCL C that defines
        `float2 map(float2 value, float2 previous, ulong frame, uint channel, global const float* data)`.
        """
        return self._append("map_with_previous", source, real, data)

    def real(self) -> "Chain":
        """Appends a step that keeps the real part of each sample."""
        return self._append("real")

    def gain(self, factor: float) -> "Chain":
        """Appends a step that multiplies each sample by `factor`."""
        return self._append("gain", float(factor))

    def fm_demodulate(self, deviation: float) -> "Chain":
        """Appends an FM discriminator. A frequency of `deviation`, in cycles per sample, gives an output of 1."""
        return self._append("fm_demodulate", float(deviation))

    def agc(self, *, level: float = 1, time_constant: float = 1000, max_gain: float = 65536) -> "Chain":
        """Appends automatic gain control, which brings each channel's RMS to `level`. `time_constant` counts frames."""
        return self._append("agc", {"level": level, "time_constant": time_constant, "max_gain": max_gain})

    def integrate(self, frames: int) -> "Chain":
        """Appends an integrator, which gives the mean of every `frames` consecutive frames."""
        return self._append("integrate", checked_count("frames", frames))

    def detect(self, kind: Literal["magnitude", "power", "power_db"]) -> "Chain":
        """Appends a detector, which replaces each sample with its magnitude, its power or its power in dB."""
        return self._append("detect", kind)

    def then(self, stream: Stream) -> "Chain":
        """Appends a copy of any stream, such as a bank of filters or another pipeline. The stream is unchanged."""
        if not isinstance(stream, Stream):
            raise TypeError(f"then takes a stream, such as a Fir, not {type(stream).__name__}")
        return self._append("then", stream._description())

    def named(self, name: str) -> "Chain":
        """Names the latest step, so that Pipeline.step() can retune the step or give it new taps."""
        return self._append("named", name)

    def build(self, *, block_size: int = 1 << 18, fuse: bool = True) -> "Pipeline":
        """Checks the whole chain, and compiles its kernels.

        Args:
            block_size: The most input frames that pass through the steps together.
            fuse: Merges neighbouring steps into one kernel where that is possible.
        """
        return Pipeline(self, dtype=self._dtype, context=self._context, block_size=block_size, fuse=fuse)

    def _device_data(self) -> Any:
        """Returns a PyOpenCL array that one of the steps reads, or None."""
        candidates = [*self._arguments, *(earlier._device_data() for earlier in self._before)]
        return next(filter(is_on_device, candidates), None)

    def _replay(self, context: Context, done: dict["Chain", _core.Chain]) -> _core.Chain:
        """Returns the extension's chain. `done` lets branches share the steps that they have in common."""
        if self not in done:
            before = [earlier._replay(context, done) for earlier in self._before]
            done[self] = self._replay_step(context, before)
        return done[self]

    def _replay_step(self, context: Context, before: list[_core.Chain]) -> Any:
        match self._step, self._arguments:
            case "start", (options,):
                return _core.chain(context._core, SAMPLE_TYPES[self._dtype], options)
            case "merge", (options,):
                return _core.merge(before, options)
            case "join_map", (source, real, data, options):
                return _core.join_map(before, source, real, {"data": user_data(data, self._dtype, context), **options})
            case "map" | "map_with_previous", (source, real, data):
                return getattr(before[0], self._step)(source, real, user_data(data, self._dtype, context))
            case "then", (description,):
                return before[0].then(_interleaved(description, context))
        return getattr(before[0], self._step)(*self._arguments)


def _interleaved(description: Description, context: Context) -> Any:
    layout = {"layout": "interleaved"} if "layout" in description.fields else {}
    with description.build(context=context, **layout)._guard as instance:
        return instance.core


def chain(
    dtype: DTypeLike, *, channels: int = 1, zero_point: float | None = None, context: Context | None = None
) -> Chain:
    """Starts a chain for input of this dtype. The arguments are those of a Stream."""
    return Chain(sample_dtype(dtype), context, (), "start", ({"channels": channels, "zero_point": zero_point},))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Join:
    """Branches that are about to join. The steps that all the branches share run once. join() makes a Join."""

    _branches: tuple[Chain, ...]

    def _joined(self, step: str, *arguments: Any) -> Chain:
        first = self._branches[0]
        return Chain(first._dtype, first._context, self._branches, step, tuple(map(snapshot, arguments)))

    def merge(self, *, align: bool = True) -> Chain:
        """Puts the branches' channels side by side. `align` delays each branch to match the slowest."""
        return self._joined("merge", {"align": align})

    def map(
        self, source: str, *, real: bool = False, data: Samples | None = None, channels: int = 0, align: bool = True
    ) -> Chain:
        """Joins the branches in the user's own function. `source` is OpenCL C that defines `float2 map(
        const float2* values, const float2* previous, ulong frame, uint channel, global const float* data)`.
        """
        return self._joined("join_map", source, real, data, {"channels": channels, "align": align})


def join(*branches: Chain) -> Join:
    """Takes 2 to 16 chains that start alike and end at the same rate."""
    if len(branches) < 2 or any(branch._context is not branches[0]._context for branch in branches):
        raise ValueError("join takes at least 2 chains, which have the same context")
    return Join(branches)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Pipeline(Stream):
    """A chain as one stream, whose intermediate results stay on the device. Chain.build() makes a Pipeline.

    The layout is "interleaved", so several channels go in without a copy as the transpose of (frames, channels).
    """

    chain: Chain
    _: dataclasses.KW_ONLY
    block_size: int = 1 << 18
    fuse: bool = True

    def _data(self) -> Any:
        return self.chain._device_data()

    def _open(self, context: Context) -> Any:
        return self.chain._replay(context, {}).build({"block_size": self.block_size, "fuse": self.fuse})

    def step(self, name: str) -> "PipelineStep":
        """Returns the step to which Chain.named() gave this name."""
        with self._guard as instance:
            instance.core.step(name)
        return PipelineStep(self, name)


@dataclasses.dataclass(frozen=True, eq=False)
class PipelineStep:
    """A named step of a pipeline. Each call acts from the pipeline's next input on, and suits one kind of step."""

    _pipeline: Pipeline
    name: str

    def set_taps(self, taps: ArrayLike, *, fade: int = 0) -> None:
        """Replaces the taps of a filter, or of every filter in a bank or a matrix."""
        self._pipeline._change(self.name, "set_taps", filters_of(taps), fade)

    def set_sections(self, sos: ArrayLike) -> None:
        """Replaces the sections of an `iir` step."""
        self._pipeline._change(self.name, "set_sections", sections_of(sos))

    def set_frequency(self, frequency: ArrayLike) -> None:
        """Retunes a `shift`, or every frequency of a `down_convert` step."""
        self._pipeline._change(self.name, "set_frequencies", frequencies_of(frequency))

    def set_ratio(self, ratio: float) -> None:
        """Changes the ratio of a `resample` step that has a `ratio`."""
        self._pipeline._change(self.name, "set_ratio", float(ratio))

    def set_gain(self, gain: float) -> None:
        """Changes the factor of a `gain` step."""
        self._pipeline._change(self.name, "set_gain", float(gain))
