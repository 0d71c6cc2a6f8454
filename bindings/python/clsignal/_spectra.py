"""Streams of spectra. Stream describes the arguments that they share with the filters."""

import dataclasses
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._context import Context
from ._dtypes import coefficients
from ._running import RunningStream
from ._stream import Layout, Stream

Scaling = Literal["spectrum", "density", "none"]
Detrend = Literal["constant", "linear"] | None
Detect = Literal["magnitude", "power", "power_db"] | None


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Segmented(Stream):
    size: int
    _: dataclasses.KW_ONLY
    hop: int = 0
    window: ArrayLike | None = None
    fft_size: int = 0
    rate: float = 1
    shift: bool = False
    channels: int = 1
    layout: Layout = "planar"
    block_size: int = 0

    def _gives_spectra(self, running: RunningStream) -> bool:
        return not self._takes_spectra(running)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Stft(_Segmented):
    """A short-time Fourier transform, which gives one spectrum as soon as each segment is complete.

    A spectrum has fft_size bins, or fft_size // 2 + 1 bins for real samples.
    The first segment starts at the first sample. flush() drops an incomplete segment.

    Args:
        size: The samples in each segment.
        hop: The samples from one segment to the next. 0 means an overlap of 50%.
        window: The `size` weights of each segment. None means a periodic Hann window.
        fft_size: The length to which each segment is padded with zeros. 0 means `size`.
        scaling: How the bins are normalised, as in SciPy.
        rate: The sample rate, for the scaling "density".
        shift: Puts zero frequency at the centre. Only for complex samples.
        detrend: Subtracts each segment's mean, or its least-squares line.
        detect: Replaces each bin with its magnitude, its power or its power in dB.
    """

    scaling: Scaling = "spectrum"
    detrend: Detrend = None
    detect: Detect = None
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.stft, context)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Istft(_Segmented):
    """The inverse of an Stft with the same arguments, by weighted overlap-add.

    `dtype` is the dtype of the output, which is that of the Stft's input. The input is complex spectra.
    Each spectrum gives `hop` samples, and flush() gives the last size - hop samples.
    """

    scaling: Scaling = "spectrum"

    def _open(self, context: Context) -> Any:
        return self._make(_core.istft, context)

    def _takes_spectra(self, running: RunningStream) -> bool:
        return True


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Welch(_Segmented):
    """Welch's estimate of each channel's power spectrum. The segments have the arguments of an Stft.

    Args:
        averages: The segments in each output spectrum. flush() gives the mean of the segments that are left over.
            0 averages the whole stream, so that only flush() gives a spectrum.
        decibels: Gives 10 log10 of each averaged power.
    """

    scaling: Scaling = "density"
    detrend: Detrend = None
    averages: int = 0
    decibels: bool = False
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        return self._make(_core.welch, context)


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrossSpectra(_Segmented):
    """The averaged cross spectrum of every pair of channels. The segments have the arguments of an Stft.

    The output channels are the pairs (i, j) of numpy.triu_indices(channels). Each is the mean of conj(X[i]) X[j].

    Args:
        averages: As for Welch.
        taps: The prototype filter of a polyphase bank of `size` branches, in place of `window` and `fft_size`.
    """

    channels: int = 2
    scaling: Scaling = "density"
    detrend: Detrend = None
    averages: int = 0
    taps: ArrayLike | None = None
    zero_point: float | None = None

    def _open(self, context: Context) -> Any:
        taps = None if self.taps is None else coefficients("taps", self.taps, real=True)
        return self._make(_core.cross_spectra, context, taps=taps)
