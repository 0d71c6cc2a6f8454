"""The PDSCH's transmitter and receiver."""

import dataclasses
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _core
from .._context import Context
from .._dtypes import SAMPLE_TYPES, Array, Samples, cf32, checked_count, ci16, sample_dtype
from .._operator import Dispatched
from ._calls import BITS, PDSCH_RESULT, bytes_for, call, checked_input
from ._coding import Decoder, SoftBuffer, claimed
from ._parameters import Carrier, LimitedBuffer, Mcs, PdschConfig, TransportFormat

_SYMBOLS_PER_SLOT = 14


def _options_of(config: PdschConfig) -> dict[str, Any]:
    if not isinstance(config, PdschConfig):
        raise TypeError(f"config is {config!r}, but must be a PdschConfig")
    if not isinstance(config.mcs, Mcs):
        raise TypeError(f"mcs is {config.mcs!r}, but must be an Mcs, such as nr.mcs(index)")
    options = vars(config) | vars(config.mcs)
    del options["mcs"]
    if config.limited_buffer is not None:
        if not isinstance(config.limited_buffer, LimitedBuffer):
            raise TypeError(f"limited_buffer is {config.limited_buffer!r}, but must be a LimitedBuffer or None")
        options["limited_buffer"] = vars(config.limited_buffer)
    return options


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class _Pdsch(Dispatched):
    carrier: Carrier
    config: PdschConfig

    def set_config(self, config: PdschConfig) -> None:
        """Changes the allocation, the scheme and all the other parameters, from the next call on. Does not compile.

        For a retransmission, keep the first transmission's `payload_bits`, `mcs.code_rate` and `limited_buffer`.
        """
        options = _options_of(config)
        with self._guard as instance:
            self._place(instance)
            instance.core.set_config(options)
            object.__setattr__(self, "config", config)

    @property
    def format(self) -> TransportFormat:
        """The transport block's format, which gives the size of a payload and suits a SoftBuffer."""
        with self._guard as instance:
            return TransportFormat(*instance.core.format())


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PdschTransmitter(_Pdsch):
    """Turns a transport block into one slot of samples: coding, scrambling, QAM, DM-RS and OFDM."""

    def _build(self, context: Context) -> Any:
        return _core.PdschTransmitter(context._core, vars(self.carrier), _options_of(self.config))

    def transmit(
        self, payload: Samples, *, slot: int = 0, redundancy_version: int = 0, out: Array | None = None
    ) -> Array:
        """Returns the samples of one packed payload. `slot` counts from the start of a radio frame."""
        timing = _core.Slot({"number": checked_count("slot", slot), "redundancy_version": redundancy_version})
        samples = self.carrier.samples_in(_SYMBOLS_PER_SLOT, _SYMBOLS_PER_SLOT * slot)
        return call(self, "transmit", checked_input(payload, BITS), out, (samples,), cf32, timing)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PdschReceiver(_Pdsch, Decoder):
    """Recovers a transport block from one slot of samples.

    Args:
        dtype: The samples' type: complex64 or clsignal.ci16.
        tracking: Tracks and corrects the frequency offset and the timing. The slots must then come in order.
            Without tracking, the samples must be synchronised in time and in frequency.
        frequency_offset_hz: The offset at which tracking starts, correct to within half a subcarrier.
    """

    _: dataclasses.KW_ONLY
    dtype: DTypeLike = cf32
    tracking: bool = False
    frequency_offset_hz: float = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "dtype", sample_dtype(self.dtype))
        super().__post_init__()

    def _build(self, context: Context) -> Any:
        return _core.PdschReceiver(
            context._core,
            vars(self.carrier),
            _options_of(self.config),
            self._decoder_options(),
            SAMPLE_TYPES[np.dtype(self.dtype)],
            {"tracking": self.tracking, "frequency_offset_hz": self.frequency_offset_hz},
        )

    def reset(self) -> None:
        """Forgets the tracked offsets, so that the next slot starts a new stream."""
        with self._guard as instance:
            instance.core.reset()
            instance.has_state = False

    def receive(
        self,
        samples: Samples,
        *,
        slot: int = 0,
        redundancy_version: int = 0,
        slip: int = 0,
        combined: SoftBuffer | None = None,
        out: Array | None = None,
    ) -> tuple[Array, Any]:
        """Returns the packed payload, and a record of the result.

        `slot` counts from the start of a radio frame, and may run on into later frames.
        The record has `crc_ok`, `failed_blocks`, `iterations` and `snr_db`.
        With tracking, `frequency_offset_hz` and `timing_offset` (in samples) are the tracked offsets.
        The record's `slip` says how many samples after their nominal position the next slots start.
        Take the next samples from there, and pass that `slip` with them.
        With `combined`, the slot's soft bits are added to that buffer, and the sum is decoded.
        """
        dtype = np.dtype(self.dtype)
        x, shape = checked_input(samples, dtype), (bytes_for(self.format.payload_bits),)
        number = checked_count("slot", slot)
        timing = _core.Slot({"number": number, "redundancy_version": redundancy_version, "slip": operator.index(slip)})
        method = "receive_ci16" if dtype == ci16 else "receive"
        with claimed(combined, x) as harq:
            payload, result = call(self, method, x, out, shape, BITS, timing, harq, results=((), PDSCH_RESULT))
        with self._guard as instance:
            instance.has_state = bool(self.tracking)
        return payload, result
