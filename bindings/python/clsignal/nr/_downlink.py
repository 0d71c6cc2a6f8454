"""The PDSCH's transmitter and receiver."""

import dataclasses
from typing import Any

from .. import _core
from .._context import Context
from .._dtypes import Array, Samples, cf32, checked_count
from .._operator import Dispatched
from ._calls import BITS, PDSCH_RESULT, bytes_for, call, checked_input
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
