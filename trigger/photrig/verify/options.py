"""The options that every verifier receives."""

from dataclasses import dataclass
from pathlib import Path

from photrig.backends.options import FirmwareOptions


@dataclass(frozen=True)
class VerificationOptions(FirmwareOptions):
    """The name, target and interface of the export to verify, and any existing project.

    Attributes:
        hls_project: The directory of an exported HLS project, for the verifiers that read one.
    """

    hls_project: Path | None = None
