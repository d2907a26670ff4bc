"""The record of an HLS project's interface, from which `verify` chooses its test vectors."""

from pathlib import Path
from typing import Annotated

import msgspec

from photrig.backends.element_stream import ElementStream
from photrig.backends.options import FirmwareOptions
from photrig.errors import InputError

MANIFEST_FILE = "top_function.json"


class HlsManifest(msgspec.Struct, frozen=True):
    """The interface of an export.

    Attributes:
        top, objects, min_objects, elements_per_cycle: As in `FirmwareOptions`.
        calls_per_event: The number of calls of the top function that one event takes.
    """

    top: str = "array"
    objects: int | None = None
    min_objects: int | None = None
    elements_per_cycle: int | None = None
    calls_per_event: Annotated[int, msgspec.Meta(ge=1)] = 1


def write_manifest(
    options: FirmwareOptions, project_directory: Path, stream: ElementStream | None = None
) -> None:
    """Record the interface that `options` and their `stream` select in `project_directory`."""
    manifest = HlsManifest(
        options.top,
        options.objects,
        options.min_objects,
        options.elements_per_cycle and int(options.elements_per_cycle),
        stream.cycle_count if stream else 1,
    )
    (project_directory / MANIFEST_FILE).write_bytes(msgspec.json.encode(manifest) + b"\n")


def read_manifest(project_directory: Path) -> HlsManifest:
    """Return the interface of the project in `project_directory`: "array" if it records none."""
    if not (path := project_directory / MANIFEST_FILE).is_file():
        return HlsManifest()
    try:
        return msgspec.json.decode(path.read_bytes(), type=HlsManifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not valid: {error}; export the design again") from None
