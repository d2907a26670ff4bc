"""The Verilog and VHDL syntax of the expressions that a netlist needs."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class HdlSyntax:
    """The format strings of one language. Every value is a vector, even a single bit.

    Attributes:
        name: The name of the back end.
        suffix: The extension of source files.
        instantiates_luts: Whether each LUT that synthesis might remap is an explicit instance.
        comment_prefix: The start of a line comment.
        literal_template: A constant, from {width} and {value}, or from its binary {digits}.
        bit_select_template: The single bit {low} of {signal}.
        slice_template: The bits {low} to {high} of {signal}.
        invert_template: The bitwise inverse of an expression.
        concat_separator: The separator of the parts of a concatenation.
        concat_template: A concatenation, from the joined parts.
        multiply_template: The signed product of two expressions.
    """

    name: str
    suffix: str
    instantiates_luts: bool
    comment_prefix: str
    literal_template: str
    bit_select_template: str
    slice_template: str
    invert_template: str
    concat_separator: str
    concat_template: str
    multiply_template: str

    def format_constant(self, value: int, width: int) -> str:
        """Return the literal of `value` in `width` bits, in two's complement."""
        value %= 1 << width
        return self.literal_template.format(width=width, value=value, digits=f"{value:0{width}b}")

    def format_slice(self, signal: str, low: int, width: int) -> str:
        """Return the expression of `width` bits of `signal`, from bit `low` up."""
        template = self.bit_select_template if width == 1 else self.slice_template
        return template.format(signal=signal, low=low, high=low + width - 1)

    def format_concatenation(self, parts: Sequence[str]) -> str:
        """Return the concatenation of `parts`, which start with the least significant."""
        if len(parts) == 1:
            return parts[0]
        return self.concat_template.format(self.concat_separator.join(reversed(parts)))


VERILOG = HdlSyntax(
    name="verilog",
    suffix=".v",
    instantiates_luts=True,
    comment_prefix="//",
    literal_template="{width}'h{value:x}",
    bit_select_template="{signal}[{low}]",
    slice_template="{signal}[{high}:{low}]",
    invert_template="~{}",
    concat_separator=", ",
    concat_template="{{{}}}",
    multiply_template="$signed({}) * $signed({})",
)

VHDL = HdlSyntax(
    name="vhdl",
    suffix=".vhd",
    instantiates_luts=False,
    comment_prefix="--",
    literal_template="""unsigned'("{digits}")""",
    bit_select_template="{signal}({high} downto {low})",
    slice_template="{signal}({high} downto {low})",
    invert_template="(not {})",
    concat_separator=" & ",
    concat_template="({})",
    multiply_template="unsigned(signed({}) * signed({}))",
)
