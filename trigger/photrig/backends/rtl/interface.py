"""The data ports of the RTL's top level, and the codes within them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from photrig.arrays import IntArray
from photrig.backends.element_stream import ElementStream, find_element_ports, plan_element_stream
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.options import FirmwareOptions
from photrig.backends.port_names import build_port_names
from photrig.backends.rtl.address_decoder import count_address_bits
from photrig.design.design import Design
from photrig.design.port_table import PortDescription, describe_input_ports, describe_output_ports
from photrig.ir.formats import Format
from photrig.ir.registers import WORD_BITS, build_register_map

_OBJECT_VALID = PortDescription("valid flag", Format(0, 1, 0), 1.0, "1 if the slot holds an object")
_LAST_CYCLE = PortDescription("last flag", Format(0, 1, 0), 1.0, "1 in the last cycle of an event")


@dataclass(frozen=True)
class BusField:
    """A code within a port. The field names are keys of interface.json.

    Attributes:
        name: The name of the input or output.
        low: The index of its lowest bit.
        high: The index of its highest bit.
        signed: Whether the code is in two's complement.
        exponent: The base-2 logarithm of `step`, or None if that is not an integer.
        step: The value of one code, in the feature's or the score's unit.
        value_range: The lowest and the highest value, in the same unit.
        note: What else the firmware's integrator must know about it.
    """

    name: str
    low: int
    high: int
    signed: bool
    exponent: int | None
    step: float
    value_range: tuple[float, float]
    note: str

    @property
    def width(self) -> int:
        """The number of bits."""
        return self.high - self.low + 1


@dataclass(frozen=True)
class Port:
    """A data port of the top level.

    Attributes:
        name: Its identifier.
        fields: Its adjacent codes, with the first in the lowest bits.
        slot_count: The number of times that `fields` repeat: once per object.
        is_scalar: Whether it is one bit rather than a vector.
    """

    name: str
    fields: tuple[BusField, ...]
    slot_count: int = 1
    is_scalar: bool = False

    @classmethod
    def from_descriptions(
        cls, name: str, descriptions: Sequence[PortDescription], slot_count: int = 1
    ) -> Self:
        """Return the port `name`, with `slot_count` times one field for each of `descriptions`."""
        fields, low = [], 0
        for row in descriptions:
            high, (mantissa, exponent) = low + row.format.bits - 1, math.frexp(row.step)
            scale = exponent - 1 if mantissa == 0.5 else None, row.step, row.value_range
            fields.append(BusField(row.name, low, high, row.format.signed, *scale, row.note))
            low = high + 1
        return cls(name, tuple(fields), slot_count)

    @property
    def width(self) -> int:
        """The number of bits."""
        return (self.fields[-1].high + 1) * self.slot_count


@dataclass(frozen=True)
class Bus:
    """The concatenation of `ports`, with the first in the lowest bits."""

    ports: tuple[Port, ...]

    def iterate_port_offsets(self) -> Iterator[tuple[Port, int]]:
        """Yield each port, and the index of its lowest bit in the bus."""
        offset = 0
        for port in self.ports:
            yield port, offset
            offset += port.width

    @cached_property
    def fields(self) -> tuple[BusField, ...]:
        """The codes of all ports and slots, with their bit indices in the bus."""
        return tuple(
            replace(field, low=field.low + shift, high=field.high + shift)
            for port, offset in self.iterate_port_offsets()
            for shift in range(offset, offset + port.width, port.width // port.slot_count)
            for field in port.fields
        )

    @property
    def width(self) -> int:
        """The number of bits."""
        return self.fields[-1].high + 1

    def pack(self, codes: IntArray) -> list[int]:
        """Return the value of the bus for each row of `codes`, shaped (rows, fields)."""
        words = np.zeros((self.width // 64 + 2, len(codes)), "<u8")
        for field, column in zip(self.fields, codes.T, strict=True):
            bits = (column & (1 << field.width) - 1).astype(np.uint64)
            index, shift = divmod(field.low, 64)
            words[index] |= bits << shift
            if shift + field.width > 64:
                words[index + 1] |= bits >> 64 - shift
        return [int.from_bytes(row.tobytes(), "little") for row in words.T]

    def unpack(self, word: int) -> list[int]:
        """Return the code of each field in the bus value `word`."""
        return [
            (word >> f.low) % (1 << f.width) - ((f.signed & word >> f.high) << f.width)
            for f in self.fields
        ]


@dataclass(frozen=True)
class RtlInterface:
    """The ports of the top level.

    Attributes:
        inputs: The input data ports.
        outputs: The output data ports.
        config_word_count: The length of the register image. If it is 0, there are no cfg ports.
        element_fields: For each set element that has ports, the indices of its fields among those
            of the input ports.
        stream: The schedule of the elements if they take several cycles. The last input port is
            then in_last.
    """

    inputs: Bus
    outputs: Bus
    config_word_count: int
    element_fields: tuple[tuple[int, ...], ...]
    stream: ElementStream | None
    word_bits = WORD_BITS

    @classmethod
    def from_design(cls, design: Design, options: FirmwareOptions | None = None) -> Self:
        """Return the ports of `design` for the interface of `options`, by default "array"."""
        stream = plan_element_stream(design, options.elements_per_cycle if options else None)
        indices = stream.port_indices if stream else range(len(design.inputs))
        if options is None or options.top == "array":
            rows = describe_input_ports(design)
            input_ports = [Port.from_descriptions("in_data", [rows[k] for k in indices])]
            output_ports = [Port.from_descriptions("out_data", describe_output_ports(design))]
        else:
            input_ports, output_ports = _build_named_ports(design, options, indices)
        if stream:
            input_ports.append(
                replace(Port.from_descriptions("in_last", [_LAST_CYCLE]), is_scalar=True)
            )
        fields = {index: field for field, index in enumerate(indices)}
        elements = stream.elements[: stream.lane_count] if stream else find_element_ports(design)
        element_fields = tuple(tuple(fields[index] for index in element) for element in elements)
        word_count = sum(r.word_count for r in build_register_map(design.firmware_graph))
        return cls(
            Bus(tuple(input_ports)), Bus(tuple(output_ports)), word_count, element_fields, stream
        )

    @property
    def address_bits(self) -> int:
        """The width of cfg_address."""
        return count_address_bits(self.config_word_count)

    @property
    def data_ports(self) -> tuple[Port, ...]:
        """The input and then the output data ports."""
        return self.inputs.ports + self.outputs.ports


def _build_named_ports(
    design: Design, options: FirmwareOptions, input_indices: Sequence[int]
) -> tuple[list[Port], list[Port]]:
    """Return the input and output ports of the "ports" or the "event" interface."""
    reserved_names = [options.name] + ["in_last"] * (len(input_indices) < len(design.inputs))
    names, score_count = build_port_names(design, reserved_names), len(design.outputs)
    rows = describe_input_ports(design)
    inputs = [(names.inputs[index], rows[index]) for index in input_indices]
    outputs = list(zip(names.outputs, describe_output_ports(design), strict=True))
    scores, accept_bits = outputs[:score_count], outputs[score_count:]
    if options.top == "event":
        inputs.append(("object_valid", _OBJECT_VALID))
        scores = []
        accept_bits = list(
            zip(names.accept_bits, _describe_decisions(design, options), strict=True)
        )
    return (
        [Port.from_descriptions(name, [row], options.objects or 1) for name, row in inputs],
        [Port.from_descriptions(name, [row]) for name, row in scores]
        + [replace(Port.from_descriptions(n, [row]), is_scalar=True) for n, row in accept_bits],
    )


def _describe_decisions(design: Design, options: FirmwareOptions) -> Iterator[PortDescription]:
    """Yield the description of each accept bit of the "event" interface."""
    points = design.working_points
    per_object = tuple(msgspec.structs.replace(point, min_objects=1) for point in points)
    rows = describe_output_ports(design.replace(working_points=per_object))[len(design.outputs) :]
    for row, point, count in zip(rows, points, resolve_min_objects(design, options), strict=True):
        rated = f" (rated for {point.min_objects})" if count != point.min_objects else ""
        yield replace(row, note=f"1 if {count} or more{rated} valid objects have: {row.note}")
