"""Scrambling, QAM and OFDM."""

import bisect
import dataclasses
from typing import Any

from .. import _core
from .._context import Context
from .._dtypes import Array, Samples, cf32, checked_count
from .._operator import Dispatched, Operator
from ._calls import BITS, SOFT_BITS, call, checked_input
from ._parameters import Carrier


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Scrambler(Operator):
    """Scrambles with the Gold sequence of the seed `c_init`. Every call starts again at the sequence's first bit."""

    c_init: int

    def _build(self, context: Context) -> Any:
        return _core.Scrambler(context._core, checked_count("c_init", self.c_init, 31))

    def scramble(self, bits: Samples, out: Array | None = None) -> Array:
        """Returns the XOR of the packed bits and the sequence."""
        x = checked_input(bits, BITS)
        return call(self, "scramble", x, out, x.shape, BITS)

    def descramble(self, soft_bits: Samples, out: Array | None = None) -> Array:
        """Returns the soft bits, negated wherever the sequence is 1."""
        x = checked_input(soft_bits, SOFT_BITS)
        return call(self, "descramble", x, out, x.shape, SOFT_BITS)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Mapper(Operator):
    """Maps bits to QAM symbols of unit mean power, and back. `bits_per_symbol` is 2, 4, 6 or 8."""

    bits_per_symbol: int

    def _build(self, context: Context) -> Any:
        return _core.Mapper(context._core, checked_count("bits_per_symbol", self.bits_per_symbol))

    def map(self, bits: Samples, symbols: int | None = None, out: Array | None = None) -> Array:
        """Returns the symbols of packed bits. Give the number of `symbols` if the last byte is padded."""
        x = checked_input(bits, BITS)
        count = 8 * x.size // self.bits_per_symbol if symbols is None else symbols
        return call(self, "map", x, out, (count,), cf32)

    def demap(self, symbols: Samples, noise_variance: float, out: Array | None = None) -> Array:
        """Returns the max-log soft bits of all symbols. `noise_variance` is the power of the complex noise."""
        x = checked_input(symbols, cf32)
        return call(self, "demap", x, out, (x.size * self.bits_per_symbol,), SOFT_BITS, noise_variance)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class OfdmModulator(Dispatched):
    """Turns a resource grid into samples: the inverse FFT, the phase compensation and the cyclic prefix."""

    carrier: Carrier

    def _build(self, context: Context) -> Any:
        return _core.OfdmModulator(context._core, vars(self.carrier))

    def modulate(self, grid: Samples, first_symbol: int = 0, out: Array | None = None) -> Array:
        """Returns the samples of a grid of the shape (symbols, subcarriers), which starts at `first_symbol`."""
        x = checked_input(grid, cf32, self.carrier.subcarriers)
        samples = self.carrier.samples_in(x.size // self.carrier.subcarriers, first_symbol)
        return call(self, "modulate", x, out, (samples,), cf32, first_symbol)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class OfdmDemodulator(Dispatched):
    """The inverse of OfdmModulator."""

    carrier: Carrier

    def _build(self, context: Context) -> Any:
        return _core.OfdmDemodulator(context._core, vars(self.carrier))

    def demodulate(self, samples: Samples, first_symbol: int = 0, out: Array | None = None) -> Array:
        """Returns the grid of whole OFDM symbols. The samples start with the cyclic prefix of `first_symbol`."""
        x = checked_input(samples, cf32)
        counts = range(x.size // self.carrier.subcarriers + 1)
        symbols = bisect.bisect_left(counts, x.size, key=lambda count: self.carrier.samples_in(count, first_symbol))
        return call(self, "demodulate", x, out, (symbols, self.carrier.subcarriers), cf32, first_symbol)
