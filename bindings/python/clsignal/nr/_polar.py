"""The polar codes of the PBCH and the PDCCH."""

import dataclasses
from typing import Any, Literal

from .. import _core
from .._context import Context
from .._dtypes import Array, Samples, checked_count
from .._operator import Dispatched
from ._calls import BITS, POLAR_RESULT, SOFT_BITS, bytes_for, call, checked_input


@dataclasses.dataclass(frozen=True)
class PolarCode:
    """A polar code with CRC 24C and rate matching (TS 38.212, 5.3.1 and 5.4.1). The default is the PBCH's code.

    Args:
        message_bits: The bits in one message, without the CRC: from 1 to 140.
        coded_bits: The bits in one codeword after rate matching: from message_bits + 24 to 8192.
        channel: For "pdcch", the CRC covers 24 ones before the message.
    """

    message_bits: int = 32
    coded_bits: int = 864
    channel: Literal["pbch", "pdcch"] = "pbch"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PolarEncoder(Dispatched):
    """Encodes messages: CRC 24C, input interleaving, polar coding and rate matching."""

    code: PolarCode

    def _build(self, context: Context) -> Any:
        return _core.PolarEncoder(context._core, vars(self.code))

    def encode(self, messages: Samples, out: Array | None = None, *, rnti: int = 0) -> Array:
        """Returns the packed codeword of each packed message. Earlier axes are a batch. `rnti` masks the CRC."""
        x = checked_input(messages, BITS, bytes_for(self.code.message_bits))
        shape = (*x.shape[:-1], bytes_for(self.code.coded_bits))
        return call(self, "encode", x, out, shape, BITS, checked_count("rnti", rnti))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PolarDecoder(Dispatched):
    """Decodes code blocks by CRC-aided successive cancellation, with a list of 1 to 8 paths."""

    code: PolarCode
    _: dataclasses.KW_ONLY
    list_size: int = 8

    def _build(self, context: Context) -> Any:
        return _core.PolarDecoder(context._core, vars(self.code), {"list_size": self.list_size})

    def decode(self, soft_bits: Samples, out: Array | None = None, *, rnti: int = 0) -> tuple[Array, Array]:
        """Returns the packed messages, and a record of `crc_ok` for each block."""
        x = checked_input(soft_bits, SOFT_BITS, self.code.coded_bits)
        batch = x.shape[:-1]
        shape = (*batch, bytes_for(self.code.message_bits))
        mask = checked_count("rnti", rnti)
        messages, results = call(self, "decode", x, out, shape, BITS, mask, results=(batch, POLAR_RESULT))
        return messages, results
