"""The filters and the resamplers, with a class for each combination of types that GNU Radio has."""

from collections.abc import Sequence
from typing import ClassVar

from . import _blocks

Taps = Sequence[complex]

_TYPE_OF_LETTER = {"c": _blocks.sample_type.cf32, "f": _blocks.sample_type.f32, "s": _blocks.sample_type.i16}


def _filter_types(letters: str) -> _blocks.filter_types:
    return _blocks.filter_types(*(_TYPE_OF_LETTER[letter] for letter in letters))


def _typed_taps(block: _blocks.filter_block, letters: str) -> list[complex]:
    taps = block._present_taps()
    return taps if letters.endswith("c") else [tap.real for tap in taps]


class _FirFilter(_blocks.fir_filter):
    _letters: ClassVar[str]
    _may_wait: ClassVar[bool] = False

    def __init__(self, decimation: int, taps: Taps, *, device: str = "") -> None:
        """Makes a FIR filter that keeps every `decimation`-th output."""
        super().__init__(_filter_types(self._letters), decimation, taps, self._may_wait, device)

    def taps(self) -> list[complex]:
        """Returns the present taps."""
        return _typed_taps(self, self._letters)


class _FftFilter(_FirFilter):
    _may_wait = True

    def __init__(self, decimation: int, taps: Taps, nthreads: int = 1, *, device: str = "") -> None:
        """Makes a FIR filter that keeps every `decimation`-th output. `nthreads` is only stored."""
        super().__init__(decimation, taps, device=device)
        self._nthreads = nthreads

    def set_nthreads(self, n: int) -> None:
        """Stores the number of threads, which has no effect."""
        self._nthreads = n

    def nthreads(self) -> int:
        """Returns the stored number of threads."""
        return self._nthreads


class _FreqXlatingFirFilter(_blocks.freq_xlating_fir_filter):
    _letters: ClassVar[str]

    def __init__(
        self, decimation: int, taps: Taps, center_freq: float, sampling_freq: float, *, device: str = ""
    ) -> None:
        """Makes a block that shifts `center_freq` to 0 Hz, filters and decimates. Both frequencies are in Hz."""
        super().__init__(_filter_types(self._letters), decimation, taps, center_freq, sampling_freq, device)

    def taps(self) -> list[complex]:
        """Returns the present taps, which are not shifted in frequency."""
        return _typed_taps(self, self._letters)


class _RationalResampler(_blocks.rational_resampler):
    _letters: ClassVar[str]

    def __init__(
        self, interpolation: int, decimation: int, taps: Taps = (), fractional_bw: float = 0.0, *, device: str = ""
    ) -> None:
        """Makes a resampler by `interpolation / decimation`. With no taps, the block designs the original's filter."""
        super().__init__(_filter_types(self._letters), interpolation, decimation, taps, fractional_bw, device)

    def taps(self) -> list[complex]:
        """Returns the present taps."""
        return _typed_taps(self, self._letters)


class fir_filter_ccc(_FirFilter):
    _letters = "ccc"


class fir_filter_ccf(_FirFilter):
    _letters = "ccf"


class fir_filter_fcc(_FirFilter):
    _letters = "fcc"


class fir_filter_fff(_FirFilter):
    _letters = "fff"


class fir_filter_fsf(_FirFilter):
    _letters = "fsf"


class fir_filter_scc(_FirFilter):
    _letters = "scc"


class fft_filter_ccc(_FftFilter):
    _letters = "ccc"


class fft_filter_ccf(_FftFilter):
    _letters = "ccf"


class fft_filter_fff(_FftFilter):
    _letters = "fff"


class freq_xlating_fir_filter_ccc(_FreqXlatingFirFilter):
    _letters = "ccc"


class freq_xlating_fir_filter_ccf(_FreqXlatingFirFilter):
    _letters = "ccf"


class freq_xlating_fir_filter_fcc(_FreqXlatingFirFilter):
    _letters = "fcc"


class freq_xlating_fir_filter_fcf(_FreqXlatingFirFilter):
    _letters = "fcf"


class freq_xlating_fir_filter_scc(_FreqXlatingFirFilter):
    _letters = "scc"


class freq_xlating_fir_filter_scf(_FreqXlatingFirFilter):
    _letters = "scf"


class rational_resampler_ccc(_RationalResampler):
    _letters = "ccc"


class rational_resampler_ccf(_RationalResampler):
    _letters = "ccf"


class rational_resampler_fcc(_RationalResampler):
    _letters = "fcc"


class rational_resampler_fff(_RationalResampler):
    _letters = "fff"


class rational_resampler_fsf(_RationalResampler):
    _letters = "fsf"


class rational_resampler_scc(_RationalResampler):
    _letters = "scc"
