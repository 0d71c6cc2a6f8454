"""The PDSCH's transmitter and receiver, and cell search."""

import dataclasses
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _arrays, _core
from .._context import Context
from .._dtypes import SAMPLE_TYPES, Array, Samples, cf32, checked_count, ci16, require_convertible, sample_dtype
from .._operator import Dispatched
from ._calls import BITS, CELL, PDSCH_RESULT, bytes_for, call, checked_input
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
        """Changes the allocation, the scheme and all the other parameters, from the next call on. Does not compile."""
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
