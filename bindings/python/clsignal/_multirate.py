"""Streams that change the sample rate. Stream describes the arguments that they share."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._context import Context
from ._dtypes import coefficients
from ._stream import Layout, Stream


def frequencies_of(frequency: ArrayLike) -> list[float]:
    """Returns one frequency or several as a list."""
    frequencies: list[float] = coefficients("frequency", np.atleast_1d(frequency), real=True).tolist()
    if not frequencies:
        raise ValueError("frequency is an empty list")
    return frequencies


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Resampler(Stream):
    """A polyphase resampler, for the rational ratio up / down or for any real `ratio`.

    Args:
        taps: The filter at the rate after interpolation, as for scipy.signal.upfirdn. None designs a filter.
        up: The interpolation factor.
        down: The decimation factor.
        ratio: The output rate over the input rate. Excludes `up`, `down` and `taps`.
        max_drift: How far set_ratio() may depart from `ratio`, as a fraction. None means 0.01.
        quality: The filter to design, from 60 dB ("low") to 140 dB ("best") of attenuation.
            None means "high" for a `ratio`, and the filter of scipy.signal.resample_poly for up / down.
        remove_delay: Compensates the filter's group delay, so that output and input are aligned.
    """

    taps: ArrayLike | None = None
    _: dataclasses.KW_ONLY
    up: int = 1
    down: int = 1
    ratio: float | None = None
    max_drift: float | None = None
    quality: Literal["low", "medium", "high", "best"] | None = None
    remove_delay: bool = False
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        taps = [] if self.taps is None else [coefficients("taps", self.taps)]
        return self._make(_core.resampler, context, *taps, taps=None)

    def set_ratio(self, ratio: float) -> None:
        """Changes the ratio of a resampler that has a `ratio`. The next output keeps its time."""
        self._change(None, "set_ratio", float(ratio))

    def set_taps(self, taps: ArrayLike) -> None:
        """Replaces the taps with equally many others."""
        self._change(None, "set_taps", [coefficients("taps", taps)], 0)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class DownConverter(Stream):
    """A digital down-converter: multiplies input n by exp(-2 pi i frequency n), filters and decimates.

    Output channel c * K + k is input channel c at frequency k, for K frequencies.

    Args:
        taps: The low-pass filter.
        frequency: The frequency that is shifted to zero, in cycles per input sample, or a list of such frequencies.
        decimation: The decimation factor.
    """

    taps: ArrayLike
    _: dataclasses.KW_ONLY
    frequency: ArrayLike = 0.0
    decimation: int = 1
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        taps, frequencies = coefficients("taps", self.taps), frequencies_of(self.frequency)
        return self._make(_core.down_converter, context, taps, taps=None, frequency=None, frequencies=frequencies)

    def set_frequency(self, frequency: ArrayLike) -> None:
        """Retunes every oscillator from the next input on, with no jump in phase."""
        self._change(None, "set_frequencies", frequencies_of(frequency))

    def set_taps(self, taps: ArrayLike) -> None:
        """Replaces the taps with equally many others."""
        self._change(None, "set_taps", [coefficients("taps", taps)], 0)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Channelizer(Stream):
    """A polyphase filter bank that splits each input channel into M equally spaced channels.

    Output channel c * M + k is input channel c around k / M cycles per sample.

    Args:
        taps: The prototype low-pass filter.
        channels: The number M.
        decimation: The decimation factor. 0 means M, and M / 2 oversamples by two.
        input_channels: The number of input channels.
    """

    taps: ArrayLike
    _: dataclasses.KW_ONLY
    channels: int
    decimation: int = 0
    input_channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.channelizer, context, coefficients("taps", self.taps), taps=None)

    def set_taps(self, taps: ArrayLike) -> None:
        """Replaces the taps with equally many others."""
        self._change(None, "set_taps", [coefficients("taps", taps)], 0)
