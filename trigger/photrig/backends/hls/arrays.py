"""The C++ arrays between layers, and the limits of AMD's compilers on their sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from photrig.backends.element_stream import ElementStream
from photrig.backends.fixed_point import (
    FixedPointType,
    convert_to_integer_formats,
    format_ap_int_type,
)
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import BIT_FORMAT
from photrig.ir.ports import INPUT_LAYER
from photrig.ir.registers import build_register_map

MAX_PARTITIONED_ELEMENTS = 4096  # Above it, ARRAY_PARTITION fails with XFORM 203-103.
MAX_RESHAPED_BITS = 65_536  # Above it, ARRAY_RESHAPE fails with XFORM 203-133.

FIRST_CYCLE_PORT = "first"


@dataclass(frozen=True)
class CppArray:
    """The elements of one layer or port, in as many C++ variables as the limits require.

    Attributes:
        name: The name of the first variable. Any others have the suffixes 2, 3, ...
        type_name: The name of the elements' common type.
        formats: The format of each element.
        holds_values: Whether that type is an `ap_fixed` of values, or an `ap_int` of codes.
        is_input: Whether it is an input of the top function, which is reshaped into one word.
        stored_indices: The indices of the elements that it holds, if not all.
    """

    name: str
    type_name: str
    formats: tuple[Format, ...]
    holds_values: bool = False
    is_input: bool = False
    stored_indices: tuple[int, ...] | None = None

    @property
    def size(self) -> int:
        """The number of elements that it holds."""
        return len(self.stored_indices or self.formats)

    @property
    def element_type(self) -> str:
        """The C++ type that `type_name` stands for."""
        if self.holds_values:
            return self._value_type.to_ap_fixed()
        return format_ap_int_type(self.formats)

    @cached_property
    def variables(self) -> dict[str, int]:
        """The number of elements of each C++ variable, by name."""
        size, count = self._max_variable_size, self.size
        return {
            f"{self.name}{start // size + 1 if start else ''}": min(size, count - start)
            for start in range(0, count, size)
        }

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {index: k for k, index in enumerate(self.stored_indices or range(self.size))}

    @cached_property
    def _value_type(self) -> FixedPointType:
        return FixedPointType.from_formats(self.formats)

    @cached_property
    def _max_variable_size(self) -> int:
        if not self.is_input:
            return MAX_PARTITIONED_ELEMENTS
        bits = FixedPointType.from_formats(convert_to_integer_formats(self.formats)).bits
        return min(MAX_PARTITIONED_ELEMENTS, MAX_RESHAPED_BITS // bits)

    def format_element(self, index: int) -> str:
        """Return the C++ expression of the element at `index`."""
        variable_index, offset = divmod(self._positions[index], self._max_variable_size)
        return f"{list(self.variables)[variable_index]}[{offset}]"

    def format_pragmas(self) -> list[str]:
        """Return the pragmas that partition its variables into registers."""
        return [
            f"#pragma HLS ARRAY_PARTITION variable={name} complete dim=0" for name in self.variables
        ]

    def format_declarations(self, specifiers: str = "") -> list[str]:
        """Return the lines that declare and partition its variables, with any `specifiers`."""
        lines = [f"{specifiers}{self.type_name} {name}[{n}];" for name, n in self.variables.items()]
        return lines + self.format_pragmas()

    def format_read(self, index: int) -> str:
        """Return an expression for the code of the element at `index`. It needs no logic."""
        if index not in self._positions:  # Only an unused copy reads an element that is absent.
            return "0"
        if not self.holds_values:
            return self.format_element(index)
        return f"get_code({self.format_element(index)}, {self.compute_shift(index)})"

    def format_write(self, index: int, code: str) -> str:
        """Return a statement that sets the element at `index` from the `ap_int` named `code`."""
        if not self.holds_values:
            return f"{self.format_element(index)} = {code};"
        return f"set_code({self.format_element(index)}, {self.compute_shift(index)}, {code});"

    def compute_shift(self, index: int) -> int:
        """Return the offset of the lowest bit of the element at `index` in an array of values."""
        return self.formats[index].exponent - self._value_type.exponent


@dataclass(frozen=True)
class PortArrays:
    """The arguments of the array function.

    Attributes:
        features: The input codes.
        registers: The constants of a reloadable design, or None.
        outputs: The scores and then the accept bits, as values.
        stream: The schedule of a set's elements, if an event takes several calls.
        first_cycle: With `stream`, the flag that marks an event's first call; else None.
    """

    features: CppArray
    registers: CppArray | None
    outputs: CppArray
    stream: ElementStream | None = None
    first_cycle: CppArray | None = None

    @property
    def inputs(self) -> list[CppArray]:
        """The arguments before `outputs`, in order."""
        return [array for array in (self.features, self.first_cycle, self.registers) if array]


def build_port_arrays(design: Design, stream: ElementStream | None = None) -> PortArrays:
    """Return the arguments of the array function of `design`, whose elements follow `stream`.

    Raises:
        InputError: Its features or its outputs do not fit in one array.
    """
    features = CppArray(
        "features",
        "input_t",
        design.formats[INPUT_LAYER],
        is_input=True,
        stored_indices=stream.port_indices if stream else None,
    )
    outputs = CppArray("outputs", "result_t", design.output_formats, holds_values=True)
    for array in (features, outputs):
        if len(array.variables) > 1:
            raise InputError(
                f"the design has {array.size:,} {array.name}, but an HLS port array holds "
                f"at most {MAX_PARTITIONED_ELEMENTS:,} elements and {MAX_RESHAPED_BITS:,} bits"
            )
    formats = tuple(register.format for register in build_register_map(design.firmware_graph))
    registers = CppArray("registers", "input2_t", formats, is_input=True) if formats else None
    flag = CppArray(FIRST_CYCLE_PORT, "flag_t", (BIT_FORMAT,), is_input=True) if stream else None
    return PortArrays(features, registers, outputs, stream, flag)


def build_local_array(name: str, formats: Sequence[Format]) -> CppArray:
    """Return the array `name` of codes with `formats`, whose type is not in defines.h."""
    return CppArray(name, format_ap_int_type(formats), tuple(formats))


def build_layer_array(
    layer_name: str, formats: Sequence[Format], *, holds_values: bool
) -> CppArray:
    """Return the array LAYER_out, for the elements with `formats` of the layer `layer_name`.

    `holds_values` is as in `CppArray`.
    """
    return CppArray(f"{layer_name}_out", f"{layer_name}_out_t", tuple(formats), holds_values)
