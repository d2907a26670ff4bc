"""The input ports of a graph."""

import math
import re
from typing import Self

from photrig.errors import InputError
from photrig.ir.formats import Format, FrozenStruct, parse_scaled_format

INPUT_LAYER = "input"

MAX_INPUT_BITS = 52  # Every code is then exact as a double.


class FeaturePort(FrozenStruct, frozen=True):
    """The input port of one feature.

    Attributes:
        name: The feature's name.
        format: The port's format. It must allow every code of its width.
        fill: The replacement for a missing value, in the feature's unit.
        scale: The factor of a step that is not a power of two: see `step`.
        is_fixed: Whether the user required this format, so that no pass may change it.
        is_bit_field: Whether the port carries the bits of `mask` from an integer column. The other
            bits are dropped, so it neither rounds nor saturates.
        has_missing_code: Whether `fill` is the lowest code, which then stands for a missing value.
    """

    name: str
    format: Format
    fill: float = 0.0
    scale: float = 1.0
    is_fixed: bool = False
    is_bit_field: bool = False
    has_missing_code: bool = False

    def __post_init__(self) -> None:
        if not self.format.is_full_range:
            raise InputError(f'input "{self.name}" must allow every code of its width')
        if self.format.bits > MAX_INPUT_BITS:
            raise InputError(
                f'input "{self.name}" has {self.format.bits} bits, wider than {MAX_INPUT_BITS} bits'
            )
        if not math.isfinite(self.fill):
            raise InputError(f'`fill` of input "{self.name}" is not finite: {self.fill}')
        if not 1 <= self.scale < 2:
            raise InputError(f'`scale` of input "{self.name}" must be in [1, 2), not {self.scale}')
        is_unsigned_integer = self.scale == 1 and min(self.format.low, self.format.exponent) >= 0
        if self.is_bit_field and not (is_unsigned_integer and self.mask < 2**64):
            raise InputError(f'the bit field "{self.name}" must lie within bits 0 to 63')

    @classmethod
    def from_user_format(cls, name: str, format: Format | str) -> Self:
        """Return the fixed port `name` with `format`, whose text may have any step."""
        format, scale = (format, 1.0) if isinstance(format, Format) else parse_scaled_format(format)
        return cls(name, format, scale=scale, is_fixed=True)

    @property
    def step(self) -> float:
        """The value of one code, in the feature's unit."""
        return self.scale * self.format.step

    @property
    def mask(self) -> int:
        """The bits of its column that a bit field carries."""
        return self.format.high << self.format.exponent

    def build_formula(self, column: str) -> str:
        """Return the formula that reads this port's values from `column` as exact doubles."""
        if not self.is_bit_field:
            return column
        is_plain = re.fullmatch(r"[A-Za-z_][\w.]*(\[-?\d+\])*", column)
        return f"{column if is_plain else f'`{column}`'} & {self.mask}"
