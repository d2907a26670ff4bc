"""Elaboration of a design and the interface of its top level into a netlist."""

from dataclasses import dataclass
from functools import partial

from photrig.backends.element_stream import ElementStream, plan_element_stream
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.families import Family
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.event_decision import build_event_decision
from photrig.backends.rtl.layers import MAX_REPEATED_LUTS, LayerElaborator, wrap_code
from photrig.backends.rtl.netlist import (
    ZERO,
    Bits,
    ConfigRegister,
    InputPort,
    NetlistBuilder,
    count_cell_luts,
)
from photrig.backends.rtl.polarity import assign_polarities
from photrig.design.design import Design
from photrig.design.working_points import ACCEPT_LAYER
from photrig.errors import InputError
from photrig.ir.ports import INPUT_LAYER
from photrig.ir.registers import build_register_map


@dataclass(frozen=True)
class Netlist:
    """The logic of a design, without pipeline registers.

    Attributes:
        builder: The builder that holds the cells.
        outputs: The wires of each field of the output bus.
        cycles_per_event: The number of cycles in which an event arrives.
    """

    builder: NetlistBuilder
    outputs: tuple[Bits, ...]
    cycles_per_event: int


def build_netlist(
    design: Design, family: Family = Family.ULTRASCALE_PLUS, options: FirmwareOptions | None = None
) -> Netlist:
    """Map every layer of a design to LUTs, carry chains and multipliers.

    Args:
        design: The design.
        family: The FPGA family, which sets the size of a multiplier.
        options: The interface of the top level. With `top`="event", the netlist has one copy of the
            design per slot, and outputs the event's accept bits.
    """
    netlist = NetlistBuilder()
    stream = plan_element_stream(design, options.elements_per_cycle if options else None)
    if options and options.top == "event":
        outputs = _build_event_outputs(netlist, design, family, stream, options)
    else:
        outputs = _build_outputs(netlist, design, family, stream)
    wires = [tuple(map(netlist.materialize_bit, output)) for output in outputs]
    return Netlist(*assign_polarities(netlist, wires), stream.cycle_count if stream else 1)


def _build_event_outputs(
    netlist: NetlistBuilder,
    design: Design,
    family: Family,
    stream: ElementStream | None,
    options: FirmwareOptions,
) -> list[Bits]:
    min_object_counts, slot_count = resolve_min_objects(design, options), options.objects or 0
    accept_bits_by_slot = []
    for slot in range(slot_count):
        outputs = _build_outputs(netlist, design, family, stream, slot, slot_count)
        accept_bits_by_slot.append([bit for (bit,) in outputs[len(design.outputs) :]])
        if slot == 0:
            _check_event_size(sum(map(count_cell_luts, netlist.cells)), slot_count)
    netlist.current_layer = INPUT_LAYER
    first_index = len(stream.port_indices if stream else design.inputs) * slot_count
    valid_flags = [netlist.add_cell(InputPort(first_index + k, 1))[0] for k in range(slot_count)]
    accept_bits_by_point = zip(*accept_bits_by_slot, strict=True)
    return [
        (build_event_decision(netlist, accept_bits, valid_flags, min_objects),)
        for accept_bits, min_objects in zip(accept_bits_by_point, min_object_counts, strict=True)
    ]


def _check_event_size(object_luts: int, slot_count: int) -> None:
    if slot_count > 1 and slot_count * object_luts > MAX_REPEATED_LUTS:
        max_slots = max(MAX_REPEATED_LUTS // object_luts, 1)
        raise InputError(
            f"`objects`={slot_count} copies of about {object_luts:,} LUTs exceed the RTL's limit "
            f'of {MAX_REPEATED_LUTS:,} LUTs; use at most {max_slots}, or instantiate `top`="ports" '
            "once per object"
        )


def _build_outputs(
    netlist: NetlistBuilder,
    design: Design,
    family: Family,
    stream: ElementStream | None,
    slot: int = 0,
    slot_count: int = 1,
) -> list[Bits]:
    """Build one copy of a design, and return the bits of each score and then of each accept bit.

    All copies in a netlist share their configuration registers.
    """
    netlist.current_layer = INPUT_LAYER
    formats = design.formats[INPUT_LAYER]
    codes = [(ZERO,) * port.bits for port in formats]  # Nothing reads a port that is omitted.
    for field, index in enumerate(stream.port_indices if stream else range(len(formats))):
        codes[index] = netlist.add_cell(InputPort(field * slot_count + slot, formats[index].bits))
    inputs = list(map(partial(wrap_code, netlist), codes, formats, strict=True))
    config_registers = (
        wrap_code(netlist, netlist.add_cell(ConfigRegister(k, r.format.bits)), r.format)
        for k, r in enumerate(build_register_map(design.firmware_graph))
    )
    elaborator = LayerElaborator(
        netlist,
        family,
        design.formats,
        inputs,
        config_registers,
        stream.lane_count if stream else None,
    )
    scores: list[Bits] = []
    for layer in design.all_layers:
        elaborator.add_layer(layer)
        if layer.name == design.score_layer:
            codes = elaborator.build_codes(layer.name)
            scores = [tuple(map(netlist.materialize_bit, code)) for code in codes]
    return scores + elaborator.build_codes(ACCEPT_LAYER)
