"""The FFT of vectors."""

from collections.abc import Sequence
from typing import ClassVar

from . import _blocks


class _Fft(_blocks.fft):
    _is_real: ClassVar[bool]

    def __init__(
        self,
        fft_size: int,
        forward: bool,
        window: Sequence[float],
        shift: bool = False,
        nthreads: int = 1,
        *,
        device: str = "",
    ) -> None:
        """Makes an unscaled FFT of each vector. An empty window is rectangular. `nthreads` is only stored."""
        super().__init__(_blocks.fft_kind(fft_size, self._is_real, forward, shift), window, device)
        self.set_nthreads(nthreads)


class fft_vcc(_Fft):
    """Replaces fft.fft_vcc."""

    _is_real = False


class fft_vfc(_Fft):
    """Replaces fft.fft_vfc, which gives the whole complex spectrum of a real vector."""

    _is_real = True
