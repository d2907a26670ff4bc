"""The ports of an HLS project's top function, for each value of the option `top`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from photrig.backends.element_stream import find_element_ports, plan_element_stream
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.fixed_point import FixedPointType, format_ap_int_type
from photrig.backends.hls.arrays import (
    FIRST_CYCLE_PORT,
    MAX_PARTITIONED_ELEMENTS,
    build_port_arrays,
)
from photrig.backends.hls.options import HlsOptions
from photrig.backends.identifiers import is_reserved_word
from photrig.backends.port_names import build_port_names
from photrig.design.design import Design
from photrig.design.port_table import PortDescription, describe_input_ports, describe_output_ports
from photrig.errors import InputError


@dataclass(frozen=True)
class NamedPort:
    """One feature, score or accept bit.

    Attributes:
        identifier: Its name in C++. In NAME_ports.h, its index has this name in upper case, and
            its type has this name with "_t".
        cpp_type: Its exactly-sized type.
        description: Its row of the port table.
        index: Its index in the array of features or of outputs. For a set feature, that of the
            first element.
        element_count: For a set feature, the number of elements in one call; else None.
    """

    identifier: str
    cpp_type: str
    description: PortDescription
    index: int
    element_count: int | None = None

    @property
    def extent(self) -> str:
        """The C++ array extent of a set feature, such as "[32]"; else an empty string."""
        return f"[{self.element_count}]" if self.element_count else ""


class TopInterface:
    """The names and types of the top function and of the array function that it may wrap.

    Args:
        design: The design to export.
        options: The name and interface of its top function.

    Attributes:
        options: As given.
        array_function: The name of the function that hls4ml writes.
        stream: The schedule of a set's elements, if an event takes several calls.
        arrays: The arguments of that function.
        inputs: The features. A set feature is one entry for all elements.
        scores: The scores.
        accept_bits: The accept bits.
        min_object_counts: For `top`="event", how many objects must set each accept bit.
    """

    def __init__(self, design: Design, options: HlsOptions) -> None:
        self.options = options
        self.array_function = options.name + ("" if options.top == "array" else "_array")
        self.stream = plan_element_stream(design, options.elements_per_cycle)
        self.arrays = build_port_arrays(design, self.stream)
        names, score_count = build_port_names(design, [options.name]), len(design.outputs)
        self.inputs = list(self._iterate_inputs(design, names.inputs))
        outputs = [
            NamedPort(name, FixedPointType.from_formats([port.format]).to_ap_fixed(), port, index)
            for index, (name, port) in enumerate(
                zip(names.outputs, describe_output_ports(design), strict=True)
            )
        ]
        self.scores = outputs[:score_count]
        self.accept_bits = [replace(port, cpp_type="ap_uint<1>") for port in outputs[score_count:]]
        is_event = options.top == "event"
        self.min_object_counts = resolve_min_objects(design, options) if is_event else ()
        if (count := (options.objects or 0) * self.element_count) > MAX_PARTITIONED_ELEMENTS:
            raise InputError(
                f"`objects`={options.objects} gives each set feature {count:,} codes, but an HLS "
                f"port array holds at most {MAX_PARTITIONED_ELEMENTS:,}; see `elements_per_cycle`"
            )

    @property
    def outputs(self) -> list[NamedPort]:
        """The scores and then the accept bits."""
        return self.scores + self.accept_bits

    @property
    def set_features(self) -> list[NamedPort]:
        """The `inputs` that have one code for each element."""
        return [port for port in self.inputs if port.element_count]

    @property
    def element_count(self) -> int:
        """The number of elements in one call, or 0 if there are no `set_features`."""
        return max(port.element_count or 0 for port in self.inputs)

    @property
    def parameters(self) -> dict[str, str]:
        """The C++ declaration of each parameter of the top function, by name and in order."""
        top, arrays, types = self.options.top, self.arrays, f"{self.options.name}_ports"
        is_array = top == "array"
        array_arguments = [*arrays.inputs, arrays.outputs] if is_array else [arrays.registers]
        parameters = {
            name: f"{array.type_name} {name}[{size}]"
            for array in filter(None, array_arguments)
            for name, size in array.variables.items()
        }
        if is_array:
            return parameters
        slots = f"[{self.options.objects}]" if top == "event" else ""
        inputs = {
            port.identifier: f"const {types}::{port.identifier}_t {port.identifier}{slots}"
            + port.extent
            for port in self.inputs
        }
        if top == "event":
            inputs["object_valid"] = f"const ap_uint<1> object_valid{slots}"
        if self.stream:
            inputs[FIRST_CYCLE_PORT] = f"const ap_uint<1> {FIRST_CYCLE_PORT}"
        names = [port.identifier for port in (self.accept_bits if slots else self.outputs)]
        return inputs | parameters | {name: f"{types}::{name}_t &{name}" for name in names}

    def _iterate_inputs(self, design: Design, identifiers: tuple[str, ...]) -> Iterator[NamedPort]:
        descriptions, elements = describe_input_ports(design), find_element_ports(design)
        element_count = self.stream.lane_count if self.stream else len(elements)
        leading_ports = elements[0] if elements else ()
        later_ports = {index for element in elements[1:] for index in element}
        used_names = {*identifiers, self.options.name.lower()}
        port_indices = self.stream.port_indices if self.stream else range(len(design.inputs))
        for position, index in enumerate(port_indices):
            name, row = identifiers[index], descriptions[index]
            port = NamedPort(name, format_ap_int_type([row.format]), row, position)
            if index in leading_ports:
                stem = name.removesuffix("_0")
                yield replace(
                    port,
                    identifier=name if stem in used_names or is_reserved_word(stem) else stem,
                    description=replace(row, name=row.name.removesuffix("[0]")),
                    element_count=element_count,
                )
            elif index not in later_ports:
                yield port
