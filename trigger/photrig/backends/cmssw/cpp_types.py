"""The C++ types that a CMSSW module passes to a model. `std::any` needs them to match exactly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from photrig.errors import InputError
from photrig.ir.formats import Format

_MAX_TYPE_NAME_LENGTH = 400
_FLOAT_LIMITS = {"float": (24, 126), "double": (53, 1022)}  # Significand bits, maximum exponent.
_INTEGER_ALIASES = {
    "bool": "uint1_t",
    "int": "int32_t",
    "unsigned": "uint32_t",
    "unsigned int": "uint32_t",
}
_MODES_PATTERN = r"(,AP_(RND|TRN)\w*(,AP_(SAT|WRAP)\w*(,0)?)?)?"


@dataclass(frozen=True)
class CppScalarType:
    """An integer, fixed-point or floating-point C++ type.

    Attributes:
        type_name: The type as it is written in C++.
        bits: The total width, or the width of the significand of a floating-point type.
        signed: Whether it has negative values.
        exponent: The least significant bit has the value 2**exponent. None for floating point.
    """

    type_name: str
    bits: int
    signed: bool = True
    exponent: int | None = None

    def can_represent(self, value_format: Format) -> bool:
        """Return whether every value of `value_format` is exact in this type."""
        if self.exponent is None:
            max_exponent = abs(value_format.exponent) + value_format.bits
            return (
                value_format.bits - value_format.signed <= self.bits
                and max_exponent <= _FLOAT_LIMITS[self.type_name][1]
            )
        shift = value_format.exponent - self.exponent
        low = -(1 << self.bits - 1) * self.signed
        return (
            shift >= 0
            and low <= value_format.low << shift <= value_format.high << shift < low + 2**self.bits
        )

    def format_conversion(self, value: str) -> str:
        """Return the C++ that converts the ap_fixed expression `value` to this type."""
        if self.type_name.startswith("ap_"):
            return value
        return f"{value}.to_double()" if self.exponent is None else f"{value}.to_int64()"


def parse_scalar_type(text: str) -> CppScalarType:
    """Parse `text` as a scalar C++ type, or raise `InputError`."""
    type_name = _normalize_type_name(text)
    if type_name in _FLOAT_LIMITS:
        return CppScalarType(type_name, _FLOAT_LIMITS[type_name][0])
    if match := re.fullmatch(
        rf"ap_(u?)fixed<([1-9]\d{{0,2}}),(-?\d{{1,3}}){_MODES_PATTERN}>", type_name
    ):
        return CppScalarType(type_name, int(match[2]), not match[1], int(match[3]) - int(match[2]))
    if match := re.fullmatch(r"ap_(u?)int<([1-9]\d{0,2})>", type_name):
        return CppScalarType(type_name, int(match[2]), not match[1], 0)
    if type_name in _INTEGER_ALIASES or re.fullmatch(r"(std::)?u?int(8|16|32|64)_t", type_name):
        sign, bits = (
            _INTEGER_ALIASES.get(type_name, type_name)
            .removeprefix("std::")
            .removesuffix("_t")
            .split("int")
        )
        return CppScalarType(type_name, int(bits), not sign, 0)
    raise InputError(
        f'"{text}" is not a number type that photrig knows; use one such as ap_fixed<18,13>, '
        "ap_ufixed<18,14,AP_RND,AP_SAT>, ap_uint<12>, int, uint16_t, bool, float or double"
    )


def parse_pointee_type(text: str) -> tuple[str, int]:
    """Split `text` into an element type and a count: "T[3]" gives ("T", 3), and "T" ("T", 1)."""
    type_name = _normalize_type_name(text)
    match = re.fullmatch(r"(.+)\[([1-9]\d*)\]", type_name)
    return (match[1], int(match[2])) if match else (type_name, 1)


def iterate_scalar_members(type_name: str, expression: str) -> Iterator[tuple[str, CppScalarType]]:
    """Yield the C++ expression and the type of each scalar in an object, in order.

    Args:
        type_name: The object's type: a scalar, or any nesting of `std::array` and `std::pair`.
        expression: The C++ expression that names the object.
    """
    if match := re.fullmatch(r"std::array<(.+),([1-9]\d*)>", type_name):
        for k in range(int(match[2])):
            yield from iterate_scalar_members(match[1], f"{expression}[{k}]")
    elif members := _parse_pair_members(type_name):
        yield from iterate_scalar_members(members[0], f"{expression}.first")
        yield from iterate_scalar_members(members[1], f"{expression}.second")
    else:
        yield expression, parse_scalar_type(type_name)


def _parse_pair_members(type_name: str) -> tuple[str, str] | None:
    if not (match := re.fullmatch(r"std::pair<(.+)>", type_name)):
        return None
    arguments = match[1]
    splits = (
        (arguments[:k], arguments[k + 1 :])
        for k, character in enumerate(arguments)
        if character == ","
    )
    return next((pair for pair in splits if pair[0].count("<") == pair[0].count(">")), None)


def _normalize_type_name(text: str) -> str:
    if len(text) > _MAX_TYPE_NAME_LENGTH:
        raise InputError(
            f"a C++ type may have at most {_MAX_TYPE_NAME_LENGTH} characters, not {len(text)}"
        )
    return re.sub(r" ?([<>,\[\]]) ?", r"\1", " ".join(text.split()))
