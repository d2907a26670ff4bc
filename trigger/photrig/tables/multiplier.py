"""The product of a raw measurement and its correction factor, in LUTs.

    product = 2^base_exponent * raw + 2^step_exponent * coarse * sum_j 4^j * digit_j

`coarse` is the middle of the raw code's bin, in half bins, so it is odd and its complement is its
negative. Each digit selects 0, 1 or 2 times ±`coarse`, which fits in the LUTs of one adder.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    Lookup,
    Operation,
    Product,
    Requantize,
    RoundingMode,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import INPUT_LAYER

MAX_FACTOR_BITS = 8
_MIN_COARSE_BITS = 3
_SATURATION_LUTS_PER_BIT = 1


@dataclass(frozen=True)
class Multiplier:
    """The precision of both factors.

    Attributes:
        base_exponent: The base-2 logarithm of the factor that the digits correct.
        step_exponent: That of the factor's step.
        factor_bits: The width of the factor's code.
        digit_lows: The lowest value of each digit, the least significant first. A digit has four
            values from -1 or -2. If `factor_bits` is odd, the last has two, from 0 or -1.
        dropped_bits: The low bits of the raw code that `coarse` omits.
    """

    base_exponent: int
    step_exponent: int
    factor_bits: int
    digit_lows: tuple[int, ...]
    dropped_bits: int

    @classmethod
    def from_events(
        cls,
        raw_codes: IntArray,
        raw_format: Format,
        factors: FloatArray,
        factor_format: Format,
        expected: FloatArray,
        weights: FloatArray,
        luts_per_error: float,
    ) -> Self:
        """Return the multiplier of least LUTs + `luts_per_error` * weighted squared error.

        Args:
            raw_codes: The raw measurement's codes, shaped (events,).
            raw_format: Their format.
            factors: The tables' sum, shaped (events,).
            factor_format: Its format.
            expected: The ideal products, shaped (events,).
            weights: The weight of each product's squared error, shaped (events,).
            luts_per_error: The LUTs that a unit of that error is worth.
        """

        def compute_cost(multiplier: Self) -> float:
            errors = multiplier.compute_products(raw_codes, factors) - expected
            luts = multiplier.estimate_luts(raw_format, factor_format)
            return luts + luts_per_error * float(weights @ errors**2)

        def select_dropped_bits(multiplier: Self) -> Self:
            counts = range(max(raw_format.bits - _MIN_COARSE_BITS, 0) + 1)
            return min((replace(multiplier, dropped_bits=k) for k in counts), key=compute_cost)

        low, median, high = np.quantile(factors, [0.01, 0.5, 0.99])
        median = max(abs(median), factor_format.step)
        shapes = list(cls._iterate_shapes(median, max(high - low, median / 16)))
        dropped_bits = select_dropped_bits(min(shapes, key=compute_cost)).dropped_bits
        shapes = [replace(shape, dropped_bits=dropped_bits) for shape in shapes]
        return select_dropped_bits(min(shapes, key=compute_cost))

    @classmethod
    def _iterate_shapes(cls, median: float, spread: float) -> Iterator[Self]:
        """Yield the multipliers whose factors can span about `spread` around `median`."""
        for base, bits in product(range(2), range(1, MAX_FACTOR_BITS + 1)):
            base_exponent = math.floor(math.log2(median)) + base
            span = max(spread, abs(median - 2.0**base_exponent))
            choices = [(-2,)] * ((bits - 1) // 2) + [(0, -1) if bits % 2 else (-1, -2)]
            if bits > 2:
                choices[-2] = (-1, -2)
            for extra_bits, lows in product(range(-1, 3), product(*choices)):
                step_exponent = math.floor(math.log2(span)) + extra_bits - bits
                if step_exponent <= base_exponent:
                    yield cls(base_exponent, step_exponent, bits, lows, 0)

    @property
    def factor_format(self) -> Format:
        """The format to which the factor is rounded and saturated."""
        low = 1 << self.base_exponent - self.step_exponent
        low += sum(digit << 2 * index for index, digit in enumerate(self.digit_lows))
        return Format(low, low + (1 << self.factor_bits) - 1, self.step_exponent)

    def estimate_luts(self, raw_format: Format, sum_format: Format) -> float:
        """Return the LUTs for a raw code of `raw_format` and a tables' sum of `sum_format`."""
        target = self.factor_format
        is_saturated = (
            sum_format.low * sum_format.step < (target.low - 0.5) * target.step
            or sum_format.high * sum_format.step >= (target.high + 0.5) * target.step
        )
        row_luts = len(self.digit_lows) * (raw_format.bits - self.dropped_bits + 3)
        return row_luts + is_saturated * _SATURATION_LUTS_PER_BIT * self.factor_bits

    def compute_products(self, raw_codes: IntArray, factors: FloatArray) -> FloatArray:
        """Return what the layers give for `raw_codes` and `factors`, all shaped (events,)."""
        target, base = self.factor_format, 2.0**self.base_exponent
        rounded = np.floor(factors / target.step + 0.5).clip(target.low, target.high) * target.step
        coarse = np.ldexp((raw_codes >> self.dropped_bits) + 0.5, self.dropped_bits)
        return base * raw_codes + (rounded - base) * coarse

    def build_layers(
        self, factor: Affine, raw_index: int, raw_format: Format, port_count: int
    ) -> tuple[Operation, ...]:
        """Return the layers from `factor` to "readout", which gives the product.

        Args:
            factor: The sum of the tables, in the product's unit per raw code.
            raw_index: The raw measurement's port.
            raw_format: The format of that port.
            port_count: The number of ports.
        """
        target, dropped_bits = self.factor_format, self.dropped_bits
        extra_bits = max(factor.exponents[0] - self.step_exponent + 1, 0)
        exponent = factor.exponents[0] - extra_bits
        weights = (tuple(weight << extra_bits for weight in factor.weights[0]),)
        bias = (factor.bias[0] << extra_bits) + (1 << self.step_exponent - 1 - exponent)
        # The bits below every table's step cannot change the floor, but would take an adder.
        bias -= bias % math.gcd(*weights[0], 1 << self.step_exponent - exponent)
        # A digit from -1 to 2 is stored negated, so that it too has two bits.
        signs = [-1 if low == -1 else 1 for low in self.digit_lows]
        codes = np.arange(target.code_count)
        digits = tuple(
            Lookup((0,), tuple((sign * ((codes >> 2 * index & 3) + low)).tolist()), 0)
            for index, (low, sign) in enumerate(zip(self.digit_lows, signs, strict=True))
        )
        top = Format(raw_format.low >> dropped_bits, raw_format.high >> dropped_bits, dropped_bits)
        row_exponent = self.step_exponent + dropped_bits - 1
        unit_exponent = min(row_exponent, self.base_exponent)
        row = [sign << 2 * k + row_exponent - unit_exponent for k, sign in enumerate(signs)]
        row.append(1 << self.base_exponent - unit_exponent)
        return (
            Affine("factor_sum", factor.sources, weights, (bias,), (exponent,)),
            Requantize("factor", ("factor_sum",), (target,), RoundingMode.FLOOR),
            Table("digits", ("factor",), digits),
            build_sparse_affine("raw", (INPUT_LAYER,), port_count, [{raw_index: 1}]),
            Requantize("raw_bin", ("raw",), (top,), RoundingMode.FLOOR),
            Affine("raw_centre", ("raw_bin",), ((2,),), (1,), (dropped_bits - 1,)),
            Product("rows", ("raw_centre", "digits"), tuple((0, 1 + k) for k in range(len(signs)))),
            Affine("readout", ("rows", "raw"), (tuple(row),), (0,), (unit_exponent,)),
        )
