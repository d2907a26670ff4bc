"""One fixed-point type for a whole array, as QKeras and hls4ml require, and its C++ name."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from photrig.ir.formats import Format


@dataclass(frozen=True)
class FixedPointType:
    """A binary fixed-point type.

    Attributes:
        bits: The total width, including the sign bit.
        exponent: The least significant bit has the value 2**exponent.
        signed: Whether it is in two's complement.
    """

    bits: int
    exponent: int
    signed: bool

    @classmethod
    def from_formats(cls, formats: Iterable[Format]) -> Self:
        """Return the narrowest type that represents every value of all `formats`."""
        formats = list(formats)
        signed = any(element.signed for element in formats)
        exponent = min(element.exponent for element in formats)
        integer_bits = max(f.exponent + f.bits + (signed and not f.signed) for f in formats)
        return cls(integer_bits - exponent, exponent, signed)

    @property
    def integer_bits(self) -> int:
        """The number of bits above the binary point, including the sign bit."""
        return self.bits + self.exponent

    def to_ap_fixed(self, *modes: str) -> str:
        """Return the C++ type, with any rounding and overflow `modes`, such as "AP_SAT"."""
        parameters = ",".join([str(self.bits), str(self.integer_bits), *modes])
        return f"ap_{'' if self.signed else 'u'}fixed<{parameters}>"

    def to_ap_int(self) -> str:
        """Return the C++ integer type of the same width and signedness."""
        return f"ap_{'' if self.signed else 'u'}int<{self.bits}>"


def convert_to_integer_formats(formats: Iterable[Format]) -> tuple[Format, ...]:
    """Return the code intervals of `formats` with a step of 1."""
    return tuple(Format(element.low, element.high, 0) for element in formats)


def format_ap_int_type(formats: Iterable[Format]) -> str:
    """Return the narrowest `ap_int` or `ap_uint` type that holds the codes of all `formats`."""
    return FixedPointType.from_formats(convert_to_integer_formats(formats)).to_ap_int()
