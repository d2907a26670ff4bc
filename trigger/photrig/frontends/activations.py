"""The element-wise functions of an imported network."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import assert_never

import numpy as np

from photrig.arrays import FloatArray


class Rounding(Enum):
    """How a quantizer rounds to an integer. The modes named HALF round to nearest."""

    HALF_TO_EVEN = auto()
    HALF_TO_CEILING = auto()
    HALF_TO_FLOOR = auto()
    HALF_FROM_ZERO = auto()
    HALF_TO_ZERO = auto()
    CEILING = auto()
    FLOOR = auto()
    FROM_ZERO = auto()
    TO_ZERO = auto()

    @property
    def is_nearest(self) -> bool:
        """Whether it rounds to the nearest integer."""
        return self.name.startswith("HALF")

    def split_by_sign(self) -> tuple[Rounding, Rounding]:
        """Return the modes, none relative to zero, for negative and for other values."""
        return {
            Rounding.HALF_FROM_ZERO: (Rounding.HALF_TO_FLOOR, Rounding.HALF_TO_CEILING),
            Rounding.HALF_TO_ZERO: (Rounding.HALF_TO_CEILING, Rounding.HALF_TO_FLOOR),
            Rounding.FROM_ZERO: (Rounding.FLOOR, Rounding.CEILING),
            Rounding.TO_ZERO: (Rounding.CEILING, Rounding.FLOOR),
        }.get(self, (self, self))

    def round_values(self, values: FloatArray) -> FloatArray:
        """Return `values`, of any shape, rounded to integers."""
        match self:
            case Rounding.HALF_TO_EVEN:
                return np.rint(values)
            case Rounding.HALF_TO_CEILING:
                return np.floor(values + 0.5)
            case Rounding.HALF_TO_FLOOR:
                return np.ceil(values - 0.5)
            case Rounding.CEILING:
                return np.ceil(values)
            case Rounding.FLOOR:
                return np.floor(values)
        negative, positive = (mode.round_values(values) for mode in self.split_by_sign())
        return np.where(values < 0, negative, positive)


@dataclass(frozen=True)
class Clip:
    """Limits each value to an interval. A ReLU has the limits 0 and infinity.

    Attributes:
        low: The lower limit, which may be infinite.
        high: The upper limit, which may be infinite.
    """

    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True)
class Quantizer:
    """Rounds each value to an integer code, and then saturates or wraps it.

    Attributes:
        low: The lowest code of each element, shaped (elements,).
        high: The highest code of each element, shaped (elements,).
        rounding: The rounding mode.
        wraps: Whether a code out of range is reduced modulo the number of codes.
    """

    low: FloatArray
    high: FloatArray
    rounding: Rounding
    wraps: bool = False


class Sigmoid(Enum):
    """An S-shaped function. Its value is the scale s in (1 + tanh(x / s)) / 2 or tanh(x / s)."""

    TANH = 1
    LOGISTIC = 2


@dataclass(frozen=True)
class Softmax:
    """Marks the softmax at the end of a network, which the importers remove."""


type Activation = Clip | Quantizer | Sigmoid


def apply_activation(activation: Activation, sums: FloatArray) -> FloatArray:
    """Return `activation` of `sums`, both shaped (events, elements)."""
    match activation:
        case Clip(low, high):
            return sums.clip(low, high)
        case Quantizer(low, high, rounding, wraps):
            codes = rounding.round_values(sums)
            return (codes - low) % (high - low + 1) + low if wraps else codes.clip(low, high)
        case Sigmoid():
            values = np.tanh(sums / activation.value)
            return values if activation is Sigmoid.TANH else (1 + values) / 2
        case _:
            assert_never(activation)


def compute_activation_slopes(activation: Activation, sums: FloatArray) -> FloatArray:
    """Return the derivative of `activation` at `sums`, both shaped (events, elements).

    For a quantizer, which is a step function, it is the mean slope over the events.
    """
    match activation:
        case Clip(low, high):
            return ((low < sums) & (sums < high)).astype(np.float64)
        case Quantizer():
            spreads = sums.std(axis=0)
            code_spreads = apply_activation(activation, sums).std(axis=0)
            return np.broadcast_to(code_spreads / np.where(spreads > 0, spreads, 1), sums.shape)
        case Sigmoid():
            return (1 - np.tanh(sums / activation.value) ** 2) / activation.value**2
        case _:
            assert_never(activation)
