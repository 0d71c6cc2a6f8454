"""LDPC code blocks, and the transport blocks of the DL-SCH."""

import contextlib
import dataclasses
from typing import Any

from .. import _core
from .._context import Context
from .._dtypes import Array, Samples
from .._operator import Dispatched, Operator
from ._calls import BITS, BLOCK_RESULT, SOFT_BITS, TRANSPORT_RESULT, bytes_for, call, checked_input
from ._parameters import LdpcCode, Transmission, TransportFormat


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Decoder(Dispatched):
    """An operator that decodes LDPC code blocks.

    Args:
        max_iterations: The most iterations for one code block.
        early_stop: Stops decoding a code block as soon as the block converges.
    """

    max_iterations: int = 20
    early_stop: bool = True

    def _decoder_options(self) -> dict[str, Any]:
        return {"max_iterations": self.max_iterations, "early_stop": self.early_stop}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class LdpcEncoder(Dispatched):
    """Encodes code blocks with an LDPC code of TS 38.212, 5.3.2."""

    code: LdpcCode

    def _build(self, context: Context) -> Any:
        return _core.LdpcEncoder(context._core, vars(self.code))

    def encode(self, messages: Samples, out: Array | None = None) -> Array:
        """Returns the packed codeword of each packed message. Earlier axes are a batch."""
        x = checked_input(messages, BITS, bytes_for(self.code.message_bits))
        return call(self, "encode", x, out, (*x.shape[:-1], bytes_for(self.code.codeword_bits)), BITS)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class LdpcDecoder(Decoder):
    """Decodes code blocks by layered min-sum, for at most `max_iterations` iterations."""

    code: LdpcCode

    def _build(self, context: Context) -> Any:
        return _core.LdpcDecoder(context._core, vars(self.code), self._decoder_options())

    def decode(self, soft_bits: Samples, out: Array | None = None) -> tuple[Array, Array]:
        """Returns the packed messages, and a record of `converged` and `iterations` for each block."""
        x = checked_input(soft_bits, SOFT_BITS, self.code.codeword_bits)
        batch = x.shape[:-1]
        shape = (*batch, bytes_for(self.code.message_bits))
        messages, results = call(self, "decode", x, out, shape, BITS, results=(batch, BLOCK_RESULT))
        return messages, results


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class SoftBuffer(Operator):
    """A HARQ buffer on the device, which sums the soft bits of all transmissions of one transport block."""

    format: TransportFormat

    def _build(self, context: Context) -> Any:
        return _core.SoftBuffer(context._core, vars(self.format))

    def clear(self, format: TransportFormat | None = None) -> None:
        """Empties the buffer for a new transport block, which may have another format."""
        with self._guard as instance:
            if format is None:
                instance.core.clear()
            else:
                instance.core.clear(vars(format))
                object.__setattr__(self, "format", format)
            instance.has_state = False

    reset = clear


@contextlib.contextmanager
def claimed(combined: SoftBuffer | None, x: Any) -> Any:
    """Gives the extension's HARQ buffer, or None, for a call on `x`."""
    if combined is None:
        yield None
        return
    with combined._guard as instance:
        combined._place(instance, x)
        yield instance.core
        instance.has_state = True


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class TransportEncoder(Dispatched):
    """Encodes a transport block: CRCs, segmentation, LDPC coding, rate matching and interleaving (TS 38.212, 7.2)."""

    format: TransportFormat

    def _build(self, context: Context) -> Any:
        return _core.TransportEncoder(context._core, vars(self.format))

    def encode(self, payload: Samples, transmission: Transmission, out: Array | None = None) -> Array:
        """Returns the packed coded bits of one packed payload. The output is not scrambled."""
        rate_matching = _core.Transmission(vars(transmission))
        shape = (bytes_for(transmission.coded_bits),)
        return call(self, "encode", checked_input(payload, BITS), out, shape, BITS, rate_matching)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class TransportDecoder(Decoder):
    """Decodes a transport block: rate recovery, optional HARQ combining, LDPC decoding and CRC checks."""

    format: TransportFormat

    def _build(self, context: Context) -> Any:
        return _core.TransportDecoder(context._core, vars(self.format), self._decoder_options())

    def decode(
        self,
        soft_bits: Samples,
        transmission: Transmission,
        combined: SoftBuffer | None = None,
        out: Array | None = None,
    ) -> tuple[Array, Any]:
        """Returns the packed payload, and a record of `crc_ok`, `failed_blocks` and `iterations`.

        The input must already be descrambled.
        With `combined`, the soft bits are added to that buffer, and the sum is decoded.
        """
        x, shape = checked_input(soft_bits, SOFT_BITS), (bytes_for(self.format.payload_bits),)
        rate_matching = _core.Transmission(vars(transmission))
        with claimed(combined, x) as harq:
            payload, result = call(
                self, "decode", x, out, shape, BITS, rate_matching, harq, results=((), TRANSPORT_RESULT)
            )
        return payload, result
