"""The SS/PBCH block: its content, its transmitter, and cell search."""

import dataclasses
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _core
from .._context import Context
from .._dtypes import cf32, checked_count, require_convertible
from .._operator import Dispatched
from ._parameters import Carrier

_SYMBOLS_PER_BLOCK = 4
_CELL = np.dtype(
    [
        ("id", np.intp),
        ("start", np.int64),
        ("frequency_offset_hz", float),
        ("snr_db", float),
        ("spacing_khz", np.intp),
        ("block_offset_hz", float),
        ("gscn", object),
        ("broadcast", object),
        ("mib", object),
        ("frame_start", object),
    ]
)


@dataclasses.dataclass(frozen=True)
class Broadcast:
    """What one SS/PBCH block tells a receiver.

    Args:
        mib_bits: The 24 bits of the BCCH-BCH message. The transmitter overwrites bits 22 to 17 from `sfn`.
        sfn: The system frame number, from 0 to 1023.
        half_frame: The half of the frame that holds the block: 0 or 1.
        ssb_index: The block's index among the candidate positions in the half frame.
        subcarrier_offset_msb: The fifth and highest bit of k_SSB.
    """

    mib_bits: int = 0
    sfn: int = 0
    half_frame: int = 0
    ssb_index: int = 0
    subcarrier_offset_msb: bool = False


@dataclasses.dataclass(frozen=True)
class Mib:
    """The fields of the master information block (TS 38.331, 6.2.2). `subcarrier_offset` is the whole of k_SSB."""

    common_spacing_khz: int
    subcarrier_offset: int
    dmrs_type_a_position: int
    coreset_zero: int
    search_space_zero: int
    cell_barred: bool
    intra_frequency_reselection: bool


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class SsbTransmitter(Dispatched):
    """Turns a Broadcast into the four OFDM symbols of an SS/PBCH block.

    Args:
        carrier: A carrier of at least 20 resource blocks.
        cell_id: The physical cell identity, from 0 to 1007.
        first_subcarrier: The lowest of the block's 240 subcarriers on the carrier.
        candidates: The candidate positions in a half frame, L_max: 4, 8, 10, 20 or 64.
    """

    carrier: Carrier
    _: dataclasses.KW_ONLY
    cell_id: int = 0
    first_subcarrier: int = 0
    candidates: int = 8

    def _build(self, context: Context) -> Any:
        return _core.SsbTransmitter(context._core, vars(self.carrier), self._fields("context", "carrier"))

    def transmit(self, broadcast: Broadcast, *, first_symbol: int = 2) -> NDArray[np.complex64]:
        """Returns the block's samples. `first_symbol` is the PSS's symbol, counted from the start of a subframe."""
        first = checked_count("first_symbol", first_symbol)
        samples = np.empty(self.carrier.samples_in(_SYMBOLS_PER_BLOCK, first), np.complex64)
        with self._guard as instance:
            self._place(instance)
            instance.core.transmit(_core.Broadcast(vars(broadcast)), samples, first)
        return samples


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class CellSearch(Dispatched):
    """Finds cells in a recording from single SS/PBCH blocks, and reads each cell's MIB.

    Args:
        sample_rate_hz: The recording's sample rate.
        spacing_khz: The subcarrier spacing of the SS/PBCH block: 15, 30, 60 or 120, or 0 for both 15 and 30.
        offset_hz: The frequency of the block's centre in the samples. Must stay 0 for a scan.
        scan: "raster" searches every point of the synchronisation raster, and "grid" every frequency.
        center_hz: The radio frequency of 0 Hz in the samples, which "raster" needs.
        max_frequency_error_hz: How far a block may be from `offset_hz` or from its raster point.
    """

    sample_rate_hz: float
    _: dataclasses.KW_ONLY
    spacing_khz: int = 30
    offset_hz: float = 0
    scan: Literal["none", "raster", "grid"] = "none"
    center_hz: float | None = None
    max_frequency_error_hz: float = 30e3

    def _build(self, context: Context) -> Any:
        return _core.CellSearch(context._core, self._fields("context"))

    def coverage(self) -> str:
        """Returns a text that says at which frequencies and spacings the search looks."""
        with self._guard as instance:
            return str(instance.core.coverage())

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
        """Ends the recording, and returns a record for each cell, by falling SNR.

        Every record has `id`, `start`, `frequency_offset_hz`, `snr_db`, `spacing_khz` and `block_offset_hz`.
        `gscn` is None unless the raster was scanned.
        `broadcast` (a Broadcast), `mib` (a Mib) and `frame_start` are None if the PBCH's CRC failed.
        At 30 kHz, `frame_start` also needs `center_hz`.
        """
        with self._guard as instance:
            found = instance.core.finish()
        records = [
            (*measured, broadcast and Broadcast(*broadcast), mib and Mib(*mib), frame_start)
            for *measured, broadcast, mib, frame_start in found
        ]
        return np.array(records, _CELL).view(np.recarray)
