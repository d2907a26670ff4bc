"""A comparison of raw values as a test on the ports' integer codes."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from photrig.arrays import IntArray
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.lowering.cut.conditions import Comparison

_MAX_COMMON_DENOMINATOR = 1024  # Also the relative precision of a weight that is not exact.
_STEP_TOLERANCE = 1e-12  # A step such as 0.0435 is not exact as a double.

ShiftedCode = tuple[int, int]
"""The index of a port, and a right shift of its code in bits."""


@dataclass(frozen=True)
class CodeTest:
    """The condition that a weighted sum of shifted codes reaches a threshold.

    Attributes:
        weights: Each shifted code with its non-zero integer weight.
        threshold: The lowest sum that passes.
    """

    weights: tuple[tuple[ShiftedCode, int], ...]
    threshold: int

    def compute_sums(self, codes: IntArray) -> IntArray:
        """Return the sums, shaped (rows,), for the input `codes`, shaped (rows, ports)."""
        sums = np.zeros(len(codes), np.int64)
        for (port_index, shift), weight in self.weights:
            sums += weight * (codes[:, port_index] >> shift)
        return sums


def build_code_test(
    comparison: Comparison, ports: Sequence[FeaturePort], rounded_ports: Collection[int] = ()
) -> CodeTest:
    """Return the test on codes that implies a comparison.

    Args:
        comparison: The comparison of raw values.
        ports: The port of each column.
        rounded_ports: The indices of the ports whose values may lie half a step from their code.
            Without any, the test equals the comparison.

    Raises:
        InputError: The sum is too wide for the emulator.
    """
    factors: dict[ShiftedCode, Fraction] = defaultdict(Fraction)
    for (column, mask), coefficient in comparison.margin.terms:
        port = ports[column]
        for shift, multiple in _expand_mask(mask, port.format):
            factors[column, shift] += coefficient * Fraction(port.step) * multiple
    factors = {code: factor for code, factor in sorted(factors.items()) if factor}
    unit = min(map(abs, factors.values()), default=Fraction(1))
    ratios = [_simplify_ratio(factor / unit) for factor in factors.values()]
    denominator = min(math.lcm(*(ratio.denominator for ratio in ratios)), _MAX_COMMON_DENOMINATOR)
    weights = tuple(zip(factors, (round(ratio * denominator) for ratio in ratios), strict=True))
    bound = -comparison.margin.constant / unit * denominator
    if abs(bound - round(bound)) <= min(_STEP_TOLERANCE * abs(bound), 1e-6):
        bound = Fraction(round(bound))
    limit = sum(abs(w) * (1 + (ports[i].format.max_magnitude >> k)) for (i, k), w in weights)
    sum_format = Format(-limit, limit, 0)
    max_error = Fraction(sum(abs(w) for (i, _), w in weights if i in rounded_ports), 2)
    is_strict = comparison.is_strict or max_error
    threshold = math.floor(bound + max_error) + 1 if is_strict else math.ceil(bound)
    return CodeTest(weights, sum_format.clamp_threshold(threshold))


def _expand_mask(mask: int | None, format: Format) -> list[tuple[int, int]]:
    """Return (shift, multiple) pairs, such that the masked code is sum(multiple * (code >> shift)).

    (code >> k) << k keeps the bits from k up, so each edge of the mask adds or subtracts one term.
    """
    if mask is None:
        return [(0, 1)]
    mask = mask >> format.exponent if format.exponent >= 0 else mask << -format.exponent
    mask = mask if format.signed else mask & format.high
    edges = mask ^ mask << 1
    return [
        (min(k, format.bits - 1), (1 if mask >> k & 1 else -1) << k)
        for k in range(edges.bit_length())
        if edges >> k & 1 and (format.signed or k < format.bits)
    ]


def _simplify_ratio(ratio: Fraction) -> Fraction:
    """Return a fraction with a small denominator that equals `ratio`, or else approximates it."""
    simple = ratio.limit_denominator(_MAX_COMMON_DENOMINATOR)
    if abs(simple - ratio) <= _STEP_TOLERANCE * abs(ratio):
        return simple
    return ratio.limit_denominator(max(_MAX_COMMON_DENOMINATOR // int(abs(ratio)), 1))
