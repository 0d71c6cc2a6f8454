"""Parts of a 5G NR downlink. These operators need an OpenCL device.

Bits are packed into uint8 with the most significant bit first, as numpy.packbits packs them.
A soft bit is an int8 that holds 5 ln(P(0) / P(1)).
A failed decode is a result, not an exception.
For PyOpenCL input, the outputs and the records of results are PyOpenCL arrays.
"""

from ._broadcast import Broadcast, CellSearch, Mib, SsbTransmitter
from ._coding import LdpcDecoder, LdpcEncoder, SoftBuffer, TransportDecoder, TransportEncoder
from ._downlink import PdschReceiver, PdschTransmitter
from ._modulation import Mapper, OfdmDemodulator, OfdmModulator, Scrambler
from ._parameters import (
    Carrier,
    LdpcCode,
    LimitedBuffer,
    Mcs,
    PdschConfig,
    Segmentation,
    Transmission,
    TransportFormat,
    buffer_limit,
    gold_sequence,
    lifting_sizes,
    mcs,
    pdsch_c_init,
    segmentation,
    transport_block_size,
)
from ._polar import PolarCode, PolarDecoder, PolarEncoder

__all__ = [
    "Broadcast",
    "Carrier",
    "CellSearch",
    "LdpcCode",
    "LdpcDecoder",
    "LdpcEncoder",
    "LimitedBuffer",
    "Mapper",
    "Mcs",
    "Mib",
    "OfdmDemodulator",
    "OfdmModulator",
    "PdschConfig",
    "PdschReceiver",
    "PdschTransmitter",
    "PolarCode",
    "PolarDecoder",
    "PolarEncoder",
    "Scrambler",
    "Segmentation",
    "SoftBuffer",
    "SsbTransmitter",
    "Transmission",
    "TransportDecoder",
    "TransportEncoder",
    "TransportFormat",
    "buffer_limit",
    "gold_sequence",
    "lifting_sizes",
    "mcs",
    "pdsch_c_init",
    "segmentation",
    "transport_block_size",
]
