"""Fixed-point formats: an exact interval of integer codes and the size of one step."""

import math
import re
from typing import Self

import msgspec

from photrig.errors import InputError

MAX_BITS = 62  # Leaves the emulator's 64-bit integers room to round and to compare.
MAX_EXPONENT = 400

_STEP_FACTOR = r"(?:2\^-?\d{1,4}|pi|\d*\.?\d+(?:e[-+]?\d{1,3})?)"


class FrozenStruct(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Base class of the immutable, JSON-serializable parts of a design."""


class Format(FrozenStruct, frozen=True, array_like=True):
    """A fixed-point format: the values code * 2**exponent for each integer code in an interval.

    Attributes:
        low: The lowest code.
        high: The highest code, inclusive.
        exponent: The base-2 logarithm of the step between codes.
    """

    low: int
    high: int
    exponent: int

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise InputError(f"the interval from `low` {self.low} to `high` {self.high} is empty")
        if self.bits > MAX_BITS:
            raise InputError(f"a value needs {self.bits} bits; the limit is {MAX_BITS}")
        if abs(self.exponent) > MAX_EXPONENT:
            raise InputError(f"a step of 2^{self.exponent} exceeds the limit of 2^±{MAX_EXPONENT}")

    @classmethod
    def from_bits(cls, bits: int, exponent: int = 0, *, signed: bool = True) -> Self:
        """Return the format that holds every code of a given width.

        Args:
            bits: The width in bits, including the sign.
            exponent: The base-2 logarithm of the step.
            signed: Whether the codes are in two's complement.
        """
        low = -(1 << (bits - 1)) if signed else 0
        return cls(low, low + (1 << bits) - 1, exponent)

    @classmethod
    def parse(cls, text: str) -> Format:
        """Parse `text` such as "u12:0.25" (12 bits unsigned, step 0.25), "s16:2^-8" or "u8"."""
        format, scale = parse_scaled_format(text)
        if scale != 1:
            raise InputError(
                f'the step of "{text}" is not a power of two; only an input may have such a step'
            )
        return format

    @property
    def signed(self) -> bool:
        """Whether any code is negative."""
        return self.low < 0

    @property
    def bits(self) -> int:
        """The minimum width that holds every code, including the sign; at least 1."""
        if self.signed:
            return 1 + max(~self.low, self.high).bit_length()
        return max(self.high.bit_length(), 1)

    @property
    def code_count(self) -> int:
        """The number of codes."""
        return self.high - self.low + 1

    @property
    def max_magnitude(self) -> int:
        """The largest absolute value of a code; at least 1."""
        return max(-self.low, self.high, 1)

    @property
    def step(self) -> float:
        """The value of one code."""
        return math.ldexp(1, self.exponent)

    @property
    def is_full_range(self) -> bool:
        """Whether every bit pattern of width `bits` is a valid code."""
        return self.code_count == 1 << self.bits

    def clamp_threshold(self, threshold: float) -> int:
        """Return the code from `low` to `high` + 1 that accepts the same codes as `threshold`."""
        return int(min(max(threshold, self.low), self.high + 1))


def parse_scaled_format(text: str) -> tuple[Format, float]:
    """Parse a format with any step, such as "u12:0.25", "s8:0.0435" or "s11:pi/720".

    Args:
        text: The sign and width, and optionally a step: numbers, powers of two and "pi", joined
            by "*" and "/".

    Returns:
        The format with the step rounded down to a power of two, and the factor from 1 up to 2 by
        which the step exceeds that power.
    """
    pattern = rf"([su])([1-9]\d?)(?::({_STEP_FACTOR}(?:[*/]{_STEP_FACTOR})*))?"
    if not (match := re.fullmatch(pattern, text.lower())):
        raise InputError(
            f'"{text}" is not a format; write u12:0.25 for 12 bits unsigned in steps of 0.25, '
            "s16:2^-8 for 16 bits signed in steps of 2^-8, or s11:pi/720"
        )
    sign, bits, step_text = match.groups()
    step = 1.0
    for operator, factor_text in re.findall(r"([*/]?)([^*/]+)", step_text or ""):
        factor = _parse_step_factor(factor_text)
        step = step / (factor or math.nan) if operator == "/" else step * factor
    if not 0 < step < math.inf:
        raise InputError(f'the step of "{text}" must be from 2^-{MAX_EXPONENT} to 2^{MAX_EXPONENT}')
    mantissa, exponent = math.frexp(step)
    return Format.from_bits(int(bits), exponent - 1, signed=sign == "s"), 2 * mantissa


def _parse_step_factor(text: str) -> float:
    if text.startswith("2^"):
        return math.ldexp(1, min(int(text[2:]), 1023))
    return math.pi if text == "pi" else float(text)
