"""The polyphase channelizers."""

from collections.abc import Sequence

from gnuradio.filter import pfb

from . import _blocks


class pfb_channelizer_ccf(_blocks.pfb_channelizer):
    """Replaces filter.pfb_channelizer_ccf, which has an input port for each channel and follows stream_to_streams."""

    def __init__(self, numchans: int, taps: Sequence[float], oversample_rate: float, *, device: str = "") -> None:
        super().__init__(numchans, taps, oversample_rate, False, device)

    def print_taps(self) -> None:
        """Prints the taps of each polyphase branch."""
        for number, branch in enumerate(self.taps()):
            print(f"filter[{number}]: [", *(f"{tap:.4e}" for tap in branch), "]")


class channelizer_ccf(_blocks.pfb_channelizer):
    """Replaces filter.pfb.channelizer_ccf, which has one input port.

    With no taps, the block has the original's prototype filter, whose stop band is `atten` dB down.
    """

    def __init__(
        self,
        numchans: int,
        taps: Sequence[float] | None = None,
        oversample_rate: float = 1,
        atten: float = 100,
        *,
        device: str = "",
    ) -> None:
        if taps is None or len(taps) == 0:
            taps = self.create_taps(numchans, atten)
        super().__init__(numchans, taps, oversample_rate, True, device)
        self._numchans = numchans

    @staticmethod
    def create_taps(numchans: int, atten: float = 100) -> list[float]:
        """Returns the original's prototype filter."""
        return list(pfb.channelizer_ccf.create_taps(numchans, atten))

    def declare_sample_delay(self, delay: int) -> None:
        """Delays the tags by `delay` times `numchans` input samples, as the original does."""
        super().declare_sample_delay(delay * self._numchans)
