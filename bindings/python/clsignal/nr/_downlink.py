"""The PDSCH's transmitter and receiver, and cell search."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _arrays, _core
from .._context import Context
from .._dtypes import Array, Samples, cf32, checked_count, require_convertible
from .._operator import Dispatched
from ._calls import BITS, CELL, PDSCH_RESULT, bytes_for, call, checked_input
from ._coding import Decoder, SoftBuffer, claimed
from ._parameters import Carrier, Mcs, PdschConfig, TransportFormat

_SYMBOLS_PER_SLOT = 14


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Pdsch(Dispatched):
    carrier: Carrier
    config: PdschConfig

    def _config_options(self) -> dict[str, Any]:
        if not isinstance(self.config.mcs, Mcs):
            raise TypeError(f"mcs is {self.config.mcs!r}, but must be an Mcs, such as nr.mcs(index)")
        options = vars(self.config) | vars(self.config.mcs)
        del options["mcs"]
        return options

    @property
    def format(self) -> TransportFormat:
        """The transport block's format, which gives the size of a payload and suits a SoftBuffer."""
        with self._guard as instance:
            return TransportFormat(*instance.core.format())


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PdschTransmitter(_Pdsch):
    """Turns a transport block into one slot of samples: coding, scrambling, QAM, DM-RS and OFDM."""

    def _build(self, context: Context) -> Any:
        return _core.PdschTransmitter(context._core, vars(self.carrier), self._config_options())

    def transmit(
        self, payload: Samples, *, slot: int = 0, redundancy_version: int = 0, out: Array | None = None
    ) -> Array:
        """Returns the samples of one packed payload. `slot` counts from the start of a radio frame."""
        timing = _core.Slot({"number": checked_count("slot", slot), "redundancy_version": redundancy_version})
        samples = self.carrier.samples_in(_SYMBOLS_PER_SLOT, _SYMBOLS_PER_SLOT * slot)
        return call(self, "transmit", checked_input(payload, BITS), out, (samples,), cf32, timing)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PdschReceiver(_Pdsch, Decoder):
    """Recovers a transport block from one slot of samples, which are synchronised in time and in frequency."""

    def _build(self, context: Context) -> Any:
        return _core.PdschReceiver(context._core, vars(self.carrier), self._config_options(), self._decoder_options())

    def receive(
        self,
        samples: Samples,
        *,
        slot: int = 0,
        redundancy_version: int = 0,
        combined: SoftBuffer | None = None,
        out: Array | None = None,
    ) -> tuple[Array, Any]:
        """Returns the packed payload, and a record of `crc_ok`, `failed_blocks`, `iterations` and `snr_db`.

        With `combined`, the slot's soft bits are added to that buffer, and the sum is decoded.
        """
        x, shape = checked_input(samples, cf32), (bytes_for(self.format.payload_bits),)
        timing = _core.Slot({"number": checked_count("slot", slot), "redundancy_version": redundancy_version})
        with claimed(combined, x) as harq:
            payload, result = call(self, "receive", x, out, shape, BITS, timing, harq, results=((), PDSCH_RESULT))
        return payload, result


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class CellSearch(Dispatched):
    """Finds cells in a recording from their PSS and SSS.

    Args:
        sample_rate_hz: The recording's sample rate.
        spacing_khz: The subcarrier spacing of the SS/PBCH block: 15, 30 or 60.
        offset_hz: The frequency of the block's centre in the samples, correct to within one subcarrier.
    """

    sample_rate_hz: float
    _: dataclasses.KW_ONLY
    spacing_khz: int = 30
    offset_hz: float = 0

    def _build(self, context: Context) -> Any:
        return _core.CellSearch(context._core, self._fields("context"))

    def process(self, samples: ArrayLike) -> None:
        """Searches the next samples of the recording."""
        x = _arrays.on_host(samples, "CellSearch")
        require_convertible("samples", x.dtype, cf32)
        if x.ndim != 1:
            raise ValueError(f"samples has the shape {x.shape}, but must be 1-D")
        with self._guard as instance:
            self._place(instance)
            for piece in _arrays.pieces(x.size, x.size):
                instance.core.process(_arrays.packed(x[piece], cf32))

    def finish(self) -> np.recarray[Any, Any]:
        """Ends the recording. Returns the cells by falling SNR: `id`, `start`, `frequency_offset_hz` and `snr_db`."""
        with self._guard as instance:
            return np.frombuffer(instance.core.finish(), CELL).view(np.recarray)
