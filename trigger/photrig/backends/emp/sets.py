"""Links that carry a set: the same fields for each of a range of elements."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from msgspec.structs import replace

from photrig.backends.element_stream import find_element_ports
from photrig.backends.emp.link_map import MAX_CHANNEL, ElementRange, Link, LinkField, LinkMap
from photrig.backends.emp.packing import (
    WORD_BITS,
    PortFormats,
    build_default_links,
    count_words,
    place_fields,
)
from photrig.design.design import Design
from photrig.errors import InputError


@dataclass(frozen=True)
class SetPorts:
    """The input ports of a set.

    Attributes:
        formats: The format of each set feature, by its name.
        port_names: The names of each element's ports, shaped (set size, set features).
    """

    formats: PortFormats
    port_names: Sequence[Sequence[str]]

    @classmethod
    def from_design(cls, design: Design) -> Self:
        """Return the set of `design`, which has no elements if the design has no set."""
        elements, names = find_element_ports(design), design.features
        formats = [design.inputs[index].format for element in elements[:1] for index in element]
        return cls(
            dict(zip(design.data.set_features, formats, strict=False)),
            [[names[index] for index in element] for element in elements],
        )

    def expand_link(self, link: Link, ports: PortFormats) -> Link:
        """Return `link` with a field for each element in place of each field of a set feature.

        The elements start at the first word after the link's other fields, which are in `ports`.
        """
        fields = [LinkField(entry) if isinstance(entry, str) else entry for entry in link.fields]
        # A port takes precedence over a set feature of the same name, unless `elements` is given.
        set_names = self.formats.keys() - (() if link.elements else ports.keys())
        element_fields = place_fields([f for f in fields if f.name in set_names], self.formats)
        location, span = f"channel {link.channels[0]}", link.elements or ElementRange()
        if not element_fields:
            if link.elements:
                raise InputError(f"{location} has `elements`, but no field is a set feature")
            return link
        indices = range(span.start, span.stop or len(self.port_names), span.step)
        if not indices or indices[-1] >= len(self.port_names):
            raise InputError(
                f"{location}: `elements` from {indices.start} to before {indices.stop} is not a "
                f"part of the set's {len(self.port_names)} elements"
            )
        fields = [field for field in fields if field.name not in set_names]
        other_bits = max((field.end_bit for field in place_fields(fields, ports)), default=0)
        element_bits = max(field.end_bit for field in element_fields)
        stride = span.stride or count_words(element_bits) * WORD_BITS
        for position, index in enumerate(indices):
            start = count_words(other_bits) * WORD_BITS + position * stride
            fields += [
                LinkField(self.port_names[index][f.column], start + f.bit_offset, f.bits)
                for f in element_fields
            ]
        return replace(link, fields=tuple(fields), elements=None)

    def build_default_links(
        self, ports: PortFormats, link_map: LinkMap, lane_count: int | None
    ) -> list[Link]:
        """Put the `ports` outside the set on the first channels, and then each lane's elements.

        A lane has one channel for each word of an element, and sends one element per frame.

        Args:
            ports: All input ports.
            link_map: The board's timing and number of objects.
            lane_count: The elements per frame. By default, the fewest that `link_map` allows.
        """
        element_ports = {name for element in self.port_names for name in element}
        others = {name: format for name, format in ports.items() if name not in element_ports}
        links, set_size = build_default_links(others, link_map), len(self.port_names)
        frame_count = max(link_map.frames_per_event // link_map.objects, 1)
        lane_count = lane_count or -(-set_size // frame_count)
        fields = place_fields(tuple(self.formats), self.formats)
        words = [
            tuple(field.name for field in word)
            for _, word in groupby(fields, lambda field: field.bit_offset // WORD_BITS)
        ]
        if (channel_count := len(links) + lane_count * len(words)) > MAX_CHANNEL + 1:
            raise InputError(
                f"the set needs {channel_count:,} channels, but there are {MAX_CHANNEL + 1:,}; "
                "lower `elements_per_cycle`, or raise tmux in a link map"
            )
        for lane in range(lane_count):
            stride = -(-set_size // lane_count) * WORD_BITS  # Keeps the lanes of an object aligned.
            span = ElementRange(lane, step=lane_count)
            for word in words:
                links.append(Link((len(links),), word, stride, elements=span))
        return links
