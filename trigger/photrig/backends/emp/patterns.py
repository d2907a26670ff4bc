"""Input and expected-output pattern files, in the format that CMSSW calls EMPv2.

The format and the timing of packets follow L1Trigger/DemonstratorTools in CMSSW.
"""

import json
import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from photrig.arrays import IntArray
from photrig.backends.element_stream import plan_element_stream
from photrig.backends.emp.events import compute_outputs, fill_slots
from photrig.backends.emp.link_map import Link, LinkMap, read_link_map
from photrig.backends.emp.options import EmpOptions
from photrig.backends.emp.packing import PacketLayout, PortFormats, build_default_links
from photrig.backends.emp.sets import SetPorts
from photrig.design.design import Design
from photrig.design.working_points import format_column_names
from photrig.errors import InputError
from photrig.ir.operations import (
    BIT_FORMAT,
    Affine,
    Compare,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)

VALID_FIELD = "object_valid"

_METADATA_LINE = "Metadata: (strobe,) start of orbit, start of packet, end of packet, valid"
_IDLE_FRAME = f"0000 {0:016x}"

logger = logging.getLogger(__name__)


def write_pattern_files(
    design: Design, codes: IntArray, output_directory: Path, options: EmpOptions
) -> None:
    """Write the input and output pattern files, and a JSON description of their layout.

    Args:
        design: The design that gives the expected outputs.
        codes: The test vectors, shaped (objects, inputs). Those that do not fit are omitted.
        output_directory: An empty directory.
        options: The prefix of the file names, the link map, the interface and the real events.
    """
    _check_operations(design)
    stream = plan_element_stream(design, options.elements_per_cycle)
    link_map = _resolve_link_map(options, stream.cycle_count if stream else 1)
    slots, is_valid = fill_slots(design, codes, link_map.objects, options)
    is_event = options.top == "event"
    needs_flags = is_event or not is_valid.all()
    input_formats = {port.name: port.format for port in design.inputs}
    output_formats = _get_output_formats(design)
    if VALID_FIELD in {*input_formats, *output_formats}:
        raise InputError(f'the name "{VALID_FIELD}" is reserved for the flag of each slot')
    if any(link.elements for link in link_map.outputs):
        raise InputError("in the link map: only an input link can have `elements`")
    input_links = _resolve_input_links(design, link_map, needs_flags, options.elements_per_cycle)
    layouts = {"input": _build_layouts(input_links, input_formats, link_map, needs_flags)}
    if is_event:
        accept_formats = dict(list(output_formats.items())[len(design.outputs) :])
        output_map = replace(link_map, objects=1)
        links = link_map.outputs or build_default_links(accept_formats, output_map)
        layouts["output"] = [PacketLayout.from_link(k, accept_formats, output_map) for k in links]
    else:
        layouts["output"] = _build_layouts(link_map.outputs, output_formats, link_map, needs_flags)
    mapped_names = {field.name for layout in layouts["input"] for field in layout.fields}
    for name in (*design.features, *[VALID_FIELD] * is_event):
        if name not in mapped_names:
            raise InputError(f'no link carries input "{name}"; add it to the link map')
    events_per_file = min(
        _count_events_per_file(layout.link, link_map)
        for layout in layouts["input"] + layouts["output"]
    )
    event_count = min(len(slots), events_per_file * link_map.files)
    logger.info("The pattern files hold the first %d of %d events", event_count, len(slots))
    slots, is_valid = slots[:event_count], is_valid[:event_count]
    for direction, values in {
        "input": np.dstack([slots, is_valid]),
        "output": compute_outputs(design, slots, is_valid, options),
    }.items():
        events = values.tolist()
        for file_index, start in enumerate(range(0, event_count, events_per_file)):
            file_events = events[start : start + events_per_file]
            text = _format_pattern_file(options.name, layouts[direction], file_events, link_map)
            (output_directory / f"{options.name}_{direction}_{file_index}.txt").write_text(text)
    description = {
        "events": event_count,
        "events_per_file": events_per_file,
        "objects": link_map.objects,
        "inputs": list(map(_describe_layout, layouts["input"])),
        "outputs": list(map(_describe_layout, layouts["output"])),
    }
    text = json.dumps(description, indent=1) + "\n"
    (output_directory / f"{options.name}_links.json").write_text(text)


def _resolve_input_links(
    design: Design, link_map: LinkMap, needs_flags: bool, elements_per_cycle: int | None
) -> list[Link]:
    """Return the input links with a field for each port of a set, or none for the default."""
    set_ports, links = SetPorts.from_design(design), list(link_map.inputs)
    ports = {port.name: port.format for port in design.inputs}
    flagged = {**ports, VALID_FIELD: BIT_FORMAT}
    if set_ports.port_names and not links:
        lane_count = elements_per_cycle and min(elements_per_cycle, len(set_ports.port_names))
        defaults = flagged if needs_flags else ports
        links = set_ports.build_default_links(defaults, link_map, lane_count)
    return [set_ports.expand_link(link, flagged) for link in links]


def _resolve_link_map(options: EmpOptions, object_frames: int) -> LinkMap:
    """Return the user's link map, or a default one with `object_frames` for every object."""
    if options.links is None:
        slot_count = options.objects or max((1, *(options.object_counts or ())))
        tmux = math.ceil(slot_count * object_frames / LinkMap().frames_per_bx)
        return LinkMap(objects=slot_count, tmux=tmux)
    link_map = read_link_map(options.links)
    if options.objects not in (None, link_map.objects):
        raise InputError(
            f"`objects` is {options.objects}, but the link map has objects = {link_map.objects}"
        )
    return link_map


def _check_operations(design: Design) -> None:
    """Accept the operations that map one object to its outputs, which the packet layout assumes."""
    for layer in design.all_layers:
        match layer:
            case Affine() | Compare() | Product() | Requantize() | Table() | Pool():
                pass
            case _:
                reject_operation(layer, "the EMP back end")


def _get_output_formats(design: Design) -> PortFormats:
    points = [point.name for point in design.working_points]
    names = format_column_names("score", design.outputs) + format_column_names("accept", points)
    return dict(zip(names, design.output_formats, strict=True))


def _build_layouts(
    links: Sequence[Link], ports: PortFormats, link_map: LinkMap, needs_flags: bool
) -> list[PacketLayout]:
    """Lay out links of objects. They carry the valid flag by name, or by default if needed."""
    flagged = {**ports, VALID_FIELD: BIT_FORMAT}
    defaults = flagged if needs_flags else ports
    return [
        PacketLayout.from_link(link, flagged if link.fields else defaults, link_map)
        for link in links or build_default_links(defaults, link_map)
    ]


def _count_events_per_file(link: Link, link_map: LinkMap) -> int:
    period_count = (link_map.frames_per_file - link.offset) // link_map.frames_per_event
    # The last event's packet may last until the next event on its channel.
    event_count = period_count - (len(link.channels) - 1)
    if event_count < 1:
        raise InputError(
            f"no packet of channel {link.channels[0]} fits in {link_map.frames_per_file} frames; "
            "raise frames_per_file"
        )
    return event_count


def _format_pattern_file(
    name: str, layouts: Sequence[PacketLayout], events: list[list[list[int]]], link_map: LinkMap
) -> str:
    frames = {
        channel: [_IDLE_FRAME] * link_map.frames_per_file
        for layout in layouts
        for channel in layout.link.channels
    }
    for layout in layouts:
        link = layout.link
        for event_index, objects in enumerate(events):
            packet_index, channel_index = divmod(event_index, len(link.channels))
            for k, word in enumerate(layout.pack_event(objects)):
                flags = f"{packet_index == k == 0:d}{k == 0:d}{k == layout.word_count - 1:d}1"
                frame_index = link.offset + event_index * link_map.frames_per_event + k
                frames[link.channels[channel_index]][frame_index] = f"{flags} {word:016x}"
    channels = sorted(frames)
    header = "      Link  " + "".join(f"{channel:03d}".rjust(15).ljust(23) for channel in channels)
    rows = zip(*(frames[channel] for channel in channels), strict=True)
    lines = (f"Frame {index:04d}    " + "  ".join(row) for index, row in enumerate(rows))
    return "\n".join([f"ID: {name}", _METADATA_LINE, "", header, *lines, ""])


def _describe_layout(layout: PacketLayout) -> dict[str, object]:
    return {
        "channels": layout.link.channels,
        "offset": layout.link.offset,
        "words": layout.word_count,
        "stride": layout.stride,
        "fields": [
            {"name": field.name, "at": field.bit_offset, "bits": field.bits}
            for field in layout.fields
        ],
    }
