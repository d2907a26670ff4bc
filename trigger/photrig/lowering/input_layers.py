"""The layers that shift and scale the ports: to the clip, to ramps, and for a linear path."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from photrig.ir.operations import Affine, RegisterBounds
from photrig.ir.ports import INPUT_LAYER, FeaturePort

LINEAR_LAYER = "linear"  # Unclipped ports, which the readout of a regression reads.
TAIL_LAYER = "tails"  # Ramps, from 0 to 1.

_POWER_OF_TWO_STEP_GAIN_BITS = 3  # Each half width is 2^k divided by 4, 5, 6 or 7.


class PortScaling(NamedTuple):
    """The function (x - origin) / unit of one feature x.

    Attributes:
        feature: The index of its port.
        origin: In the feature's unit.
        unit: In the feature's unit; it may be negative.
    """

    feature: int
    origin: float
    unit: float


def build_scaling_layer(
    name: str,
    ports: Sequence[FeaturePort],
    scalings: Sequence[PortScaling],
    bits: int,
    max_fraction_bits: int,
) -> Affine:
    """Return the layer with one element for each of `scalings`.

    Args:
        name: The layer's name.
        ports: The design's ports.
        scalings: The functions. A gain of 1, 3, 5 or 7 times 2^k is exact, and any other is
            rounded to `bits`.
        bits: The width to which the range from -1 to 1 will be rounded.
        max_fraction_bits: The most bits to add below a port's step, for an origin between codes.
    """
    weights, offsets, exponents = np.zeros((len(scalings), len(ports)), np.int64), [], []
    for row, (feature, origin, unit) in zip(weights, scalings, strict=True):
        port = ports[feature]
        mantissa, power = math.frexp(port.step / unit)
        short_gain = math.ldexp(mantissa, _POWER_OF_TWO_STEP_GAIN_BITS)
        is_short = port.scale == 1 and math.isclose(short_gain, round(short_gain))
        gain_bits = _POWER_OF_TWO_STEP_GAIN_BITS if is_short else bits
        gain = Fraction(round(math.ldexp(mantissa, gain_bits)), 1 << gain_bits)
        exponent = power - gain.denominator.bit_length() + 1
        fraction_bits = min(max(exponent + bits - 1, 0), max_fraction_bits)
        row[feature] = weight = gain.numerator << fraction_bits
        offsets.append(-round(origin * weight / port.step))
        exponents.append(exponent - fraction_bits)
    return build_affine(name, (INPUT_LAYER,), weights, offsets, exponents)


def build_linear_layer(port_count: int, features: Sequence[int], shifts: Sequence[int]) -> Affine:
    """Return the layer that passes on the codes of some ports. It is only wires.

    Args:
        port_count: The number of ports.
        features: The indices of those to pass on.
        shifts: The left shift of each, in bits.
    """
    weights = np.eye(port_count, dtype=np.int64)[list(features)] << np.array(shifts)[:, None]
    zeros = [0] * len(features)
    return build_affine(LINEAR_LAYER, (INPUT_LAYER,), weights, zeros, zeros)


def build_affine(
    name: str,
    sources: tuple[str, ...],
    weights: ArrayLike,
    bias: ArrayLike,
    exponents: ArrayLike,
    registers: RegisterBounds | None = None,
) -> Affine:
    """Return an `Affine` from integer arrays.

    Args:
        name, sources, weights, bias, exponents, registers: See `Affine`.
    """
    rows, bias, exponents = (np.asarray(array).tolist() for array in (weights, bias, exponents))
    return Affine(name, sources, tuple(map(tuple, rows)), tuple(bias), tuple(exponents), registers)
