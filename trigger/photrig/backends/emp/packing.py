"""The bit layout of a link's fields, and the packing of codes into 64-bit words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Self

from photrig.backends.emp.link_map import Link, LinkField, LinkMap
from photrig.errors import InputError, format_unknown_name
from photrig.ir.formats import Format

WORD_BITS = 64

PortFormats = Mapping[str, Format]  # In the order of the columns of codes.


@dataclass(frozen=True)
class PackedField:
    """The position of one port's code within an object.

    Attributes:
        name: The name of the port.
        column: Its index in a row of codes.
        bit_offset: The index of its lowest bit.
        bits: Its width.
    """

    name: str
    column: int
    bit_offset: int
    bits: int

    @property
    def end_bit(self) -> int:
        """The index of the first bit above the field."""
        return self.bit_offset + self.bits


@dataclass(frozen=True)
class PacketLayout:
    """The layout of the packet that a link carries for each event.

    Attributes:
        link: The link.
        fields: The fields of one object, by increasing offset.
        stride: The distance from one object to the next, in bits.
        word_count: The length of the packet, in words.
    """

    link: Link
    fields: tuple[PackedField, ...]
    stride: int
    word_count: int

    @classmethod
    def from_link(cls, link: Link, ports: PortFormats, link_map: LinkMap) -> Self:
        """Lay out a link, and check that its packets fit between two events.

        Args:
            link: The link. Without fields, it carries all ports.
            ports: The formats of all inputs, or of all outputs.
            link_map: The board's timing and number of objects.
        """
        fields = place_fields(link.fields or tuple(ports), ports)
        fields.sort(key=lambda field: field.bit_offset)
        location = f"channel {link.channels[0]}"
        for first, second in pairwise(fields):
            if first.end_bit > second.bit_offset:
                raise InputError(f'{location}: "{first.name}" and "{second.name}" overlap')
        object_bits = fields[-1].end_bit
        stride = count_words(object_bits) * WORD_BITS if link.stride is None else link.stride
        if stride < object_bits:
            raise InputError(
                f"{location}: an object needs {object_bits} bits, but the stride is {stride}"
            )
        word_count = count_words(stride * link_map.objects)
        if word_count > (capacity := link_map.frames_per_event * len(link.channels) - link.gap):
            raise InputError(
                f"{location}: a packet needs {word_count} frames, but {capacity} are available; "
                "move fields to another link, add channels or raise tmux"
            )
        return cls(link, tuple(fields), stride, word_count)

    def pack_event(self, objects: Sequence[Sequence[int]]) -> list[int]:
        """Return the words for the codes of one event's `objects`, in two's complement."""
        packet = sum(
            codes[field.column] % (1 << field.bits) << k * self.stride + field.bit_offset
            for k, codes in enumerate(objects)
            for field in self.fields
        )
        return [(packet >> WORD_BITS * k) % (1 << WORD_BITS) for k in range(self.word_count)]


def build_default_links(ports: PortFormats, link_map: LinkMap) -> list[Link]:
    """Assign `ports` in order to channels from 0 up, using the fewest that `link_map` allows."""
    channel_bits = max(link_map.frames_per_event // link_map.objects, 1) * WORD_BITS
    groups = groupby(
        place_fields(tuple(ports), ports), lambda field: field.bit_offset // channel_bits
    )
    return [Link((channel,), tuple(field.name for field in fields)) for channel, fields in groups]


def place_fields(entries: Sequence[str | LinkField], ports: PortFormats) -> list[PackedField]:
    """Return the positions of `entries`, which name `ports`.

    A field without an offset follows the previous one, without crossing a word boundary.
    """
    packed_fields: list[PackedField] = []
    columns = {name: column for column, name in enumerate(ports)}
    for field in (LinkField(entry) if isinstance(entry, str) else entry for entry in entries):
        if field.name not in ports:
            raise InputError(f"in the link map: {format_unknown_name('field', field.name, ports)}")
        required_bits = ports[field.name].bits
        if (bits := field.bits or required_bits) < required_bits:
            raise InputError(f'field "{field.name}" needs {required_bits} bits, but has {bits}')
        next_offset = packed_fields[-1].end_bit if packed_fields else 0
        if next_offset % WORD_BITS + bits > WORD_BITS:
            next_offset = count_words(next_offset) * WORD_BITS
        bit_offset = next_offset if field.at is None else field.at
        packed_fields.append(PackedField(field.name, columns[field.name], bit_offset, bits))
    return packed_fields


def count_words(bit_count: int) -> int:
    """Return the number of words that hold `bit_count` bits."""
    return -(-bit_count // WORD_BITS)
