"""The parameters of 5G NR, and the functions that derive one from another."""

import dataclasses
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import _core


@dataclasses.dataclass(frozen=True)
class LdpcCode:
    """One of the LDPC codes of TS 38.212, 5.3.2: base graph 1 or 2, and one of lifting_sizes()."""

    base_graph: int = 1
    lifting_size: int = 384

    @property
    def message_bits(self) -> int:
        """The bits in one message, K."""
        return (22 if self.base_graph == 1 else 10) * self.lifting_size

    @property
    def codeword_bits(self) -> int:
        """The bits in one codeword, N, without the punctured message bits."""
        return (66 if self.base_graph == 1 else 50) * self.lifting_size


@dataclasses.dataclass(frozen=True, kw_only=True)
class Carrier:
    """The numerology and the bandwidth of a carrier with the normal cyclic prefix.

    Args:
        resource_blocks: The carrier's width in blocks of 12 subcarriers.
        spacing_khz: The subcarrier spacing: 15, 30 or 60.
        fft_size: A multiple of 128. 0 means the smallest power of two that leaves 15% of the bins unused.
        center_hz: The radio frequency of 0 Hz in the samples, for the phase compensation.
    """

    resource_blocks: int
    spacing_khz: int = 30
    fft_size: int = 0
    center_hz: float = 0

    @property
    def subcarriers(self) -> int:
        """The resource elements in one OFDM symbol."""
        return 12 * self.resource_blocks

    @property
    def sample_rate_hz(self) -> float:
        """The FFT size times the subcarrier spacing."""
        return _core.Carrier(vars(self)).sample_rate_hz()

    def samples_in(self, symbols: int, first_symbol: int = 0) -> int:
        """Returns the samples in `symbols` OFDM symbols, which are numbered from the start of a subframe."""
        return _core.Carrier(vars(self)).samples_in(symbols, first_symbol)


@dataclasses.dataclass(frozen=True)
class Mcs:
    """A modulation order of 2, 4, 6 or 8 bits, and a target code rate. The default is MCS index 0."""

    bits_per_symbol: int = 2
    code_rate: float = 120 / 1024


@dataclasses.dataclass(frozen=True)
class TransportFormat:
    """What all transmissions of one transport block share.

    Args:
        payload_bits: The transport block size, without CRCs.
        code_rate: The signalled target code rate, which selects the base graph.
        buffer_limit: The limit on each code block's circular buffer, in bits. 0 means none.
            The downlink always has a limit, which buffer_limit() computes.
    """

    payload_bits: int
    code_rate: float
    buffer_limit: int = 0


@dataclasses.dataclass(frozen=True, kw_only=True)
class LimitedBuffer:
    """The cell's configuration from which the downlink limits its circular buffers (TS 38.212, 5.4.2.1).

    Args:
        resource_blocks: The width of the widest configured bandwidth part.
        table: "qam256" if any bandwidth part is configured with that MCS table.
        layers: The most MIMO layers that the cell may send to the receiver, from 1 to 4.
    """

    resource_blocks: int
    table: Literal["qam64", "qam256"] = "qam64"
    layers: int = 1


@dataclasses.dataclass(frozen=True)
class Segmentation:
    """The code, the number C of code blocks, the bits K' in each, and the length N_cb of each circular buffer."""

    code: LdpcCode
    blocks: int
    block_bits: int
    buffer_bits: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class Transmission:
    """The rate matching of one transmission of a transport block into `coded_bits` bits, G."""

    coded_bits: int
    bits_per_symbol: int = 2
    layers: int = 1
    redundancy_version: int = 0


@dataclasses.dataclass(frozen=True, kw_only=True)
class PdschConfig:
    """The allocation, the DM-RS, the scrambling and the coding of a PDSCH with one layer.

    Args:
        first_block: The allocation's lowest resource block.
        resource_blocks: The allocated blocks. 0 means up to the carrier's upper edge.
        first_symbol: The allocation's first OFDM symbol in the slot.
        symbols: The allocated symbols. 0 means up to the end of the slot.
        dmrs_symbols: The one to four symbols of the slot that carry DM-RS.
        dmrs_reference_block: The resource block at which the DM-RS sequence starts.
        cdm_groups_without_data: 1 or 2. With 1, the subcarriers between the pilots carry data.
        rnti: The RNTI that seeds the data scrambling.
        scrambling_id: The data scrambling identity, which is usually the physical cell identity.
        dmrs_id: The DM-RS scrambling identity. None means `scrambling_id`.
        n_scid: The DM-RS sequence initialisation: 0 or 1.
        mcs: The modulation order and the target code rate.
        payload_bits: The transport block size. 0 derives the size from the allocation.
        buffer_limit: As in TransportFormat.
        limited_buffer: If set, N_ref is computed for each transport block. `buffer_limit` must then be 0.
    """

    first_block: int = 0
    resource_blocks: int = 0
    first_symbol: int = 0
    symbols: int = 0
    dmrs_symbols: Sequence[int] = (2, 7, 11)
    dmrs_reference_block: int = 0
    cdm_groups_without_data: int = 2
    rnti: int = 0
    scrambling_id: int = 0
    dmrs_id: int | None = None
    n_scid: int = 0
    mcs: Mcs = dataclasses.field(default_factory=Mcs)
    payload_bits: int = 0
    buffer_limit: int = 0
    limited_buffer: LimitedBuffer | None = None


def lifting_sizes() -> list[int]:
    """Returns the standard's 51 lifting sizes, in rising order."""
    return _core.lifting_sizes()


def mcs(index: int, table: Literal["qam64", "qam256"] = "qam64") -> Mcs:
    """Returns the scheme of an MCS index, from table 5.1.3.1-1 or 5.1.3.1-2 of TS 38.214."""
    return Mcs(*_core.mcs(index, table))


def transport_block_size(scheme: Mcs, *, resource_blocks: int, elements_per_block: int, layers: int = 1) -> int:
    """Returns the transport block size in bits (TS 38.214, 5.1.3.2). `elements_per_block` counts only data."""
    allocation = {"resource_blocks": resource_blocks, "elements_per_block": elements_per_block, "layers": layers}
    return _core.transport_block_size(allocation, vars(scheme))


def segmentation(format: TransportFormat) -> Segmentation:
    """Returns how a transport block is divided into code blocks (TS 38.212, 5.2.2)."""
    base_graph, lifting_size, *sizes = _core.segmentation(vars(format))
    return Segmentation(LdpcCode(base_graph, lifting_size), *sizes)


def buffer_limit(format: TransportFormat, cell: LimitedBuffer) -> int:
    """Returns N_ref, the value for `format.buffer_limit`, which differs from one transport block to the next."""
    return _core.buffer_limit(vars(format), vars(cell))


def gold_sequence(c_init: int, bits: int) -> NDArray[np.uint8]:
    """Returns the first `bits` bits of the Gold sequence of TS 38.211, 5.2.1, packed."""
    return np.frombuffer(_core.gold_sequence(c_init, bits), np.uint8)


def pdsch_c_init(rnti: int, scrambling_id: int, codeword: int = 0) -> int:
    """Returns the scrambler's seed for a PDSCH codeword (TS 38.211, 7.3.1.1)."""
    return _core.pdsch_c_init(rnti, scrambling_id, codeword)
