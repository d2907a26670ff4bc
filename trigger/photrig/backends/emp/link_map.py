"""The link map: which bits of which 64-bit words on which channels carry each input and output."""

from collections import Counter
from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta

from photrig.errors import InputError
from photrig.files import PathLike
from photrig.ir.formats import FrozenStruct
from photrig.toml_files import read_toml

MAX_FRAMES = 2**14
MAX_CHANNEL = 999

FrameCount = Annotated[int, Meta(ge=0, le=MAX_FRAMES)]
PositiveCount = Annotated[int, Meta(ge=1, le=MAX_FRAMES)]
BitOffset = Annotated[int, Meta(ge=0, le=64 * MAX_FRAMES)]


class LinkField(FrozenStruct, frozen=True):
    """The position of one port's code in a packet.

    Attributes:
        name: The name of an input or output.
        at: The offset within its object, in bits; bit 64 is the second word's lowest. By default,
            the field follows the previous one.
        bits: The width. By default, that of the port.
    """

    name: str
    at: BitOffset | None = None
    bits: PositiveCount | None = None


class ElementRange(FrozenStruct, frozen=True):
    """The elements of a set that a link carries.

    Attributes:
        start: The index of the first.
        stop: The index above the last. By default, the set's size.
        step: The distance between two indices.
        stride: The distance from one element to the next, in bits. By default, whole words.
    """

    start: FrameCount = 0
    stop: PositiveCount | None = None
    step: PositiveCount = 1
    stride: PositiveCount | None = None


class Link(FrozenStruct, frozen=True):
    """A link that carries one packet per event.

    Attributes:
        channels: The channel numbers. Events are assigned to them round-robin.
        fields: The fields of each object. By default, all ports.
        stride: The distance from one object to the next, in bits. By default, whole words.
        offset: The frame at which the first packet starts.
        gap: The minimum number of idle frames between two packets on a channel.
        elements: The elements for which `fields` that name a set feature repeat. By default, all.
    """

    channels: Annotated[tuple[Annotated[int, Meta(ge=0, le=MAX_CHANNEL)], ...], Meta(min_length=1)]
    fields: tuple[str | LinkField, ...] = ()
    stride: BitOffset | None = None
    offset: FrameCount = 0
    gap: FrameCount = 0
    elements: ElementRange | None = None


class LinkMap(FrozenStruct, frozen=True):
    """The links and timing of a board.

    Attributes:
        inputs: The input links. By default, all inputs are packed from channel 0 up.
        outputs: The output links, with the same default.
        tmux: The number of bunch crossings from one event to the next.
        frames_per_bx: The number of frames per bunch crossing.
        objects: The number of objects per event.
        frames_per_file: The length of a pattern file, in frames.
        files: The maximum number of pattern files in each direction.
    """

    inputs: tuple[Link, ...] = ()
    outputs: tuple[Link, ...] = ()
    tmux: PositiveCount = 1
    frames_per_bx: PositiveCount = 9
    objects: PositiveCount = 1
    frames_per_file: PositiveCount = 1024
    files: PositiveCount = 8

    def __post_init__(self) -> None:
        for links in (self.inputs, self.outputs):
            for channel, use_count in Counter(c for link in links for c in link.channels).items():
                if use_count > 1:
                    raise InputError(
                        f"channel {channel} is used {use_count} times in one direction"
                    )

    @property
    def frames_per_event(self) -> int:
        """The number of frames from one event to the next."""
        return self.tmux * self.frames_per_bx


def read_link_map(path: PathLike) -> LinkMap:
    """Read and validate the TOML link map at `path`."""
    return read_toml(path, "link map", partial(msgspec.convert, type=LinkMap))
