"""The header that Vivado writes at the start of each report, which identifies the report."""

import re
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path

from photrig.budget.vendor_reports import build_damaged_report_error

_HEADER_BYTES = 16_384
_PATH_FILTER_OPTIONS = r" -(\w+_)?(from|to|through|cells?|group|pblocks|of_objects)\b"
_UNUSABLE_OPTIONS = r" -(hold|delay_type min|path_type (summary|end))\b"


class VivadoStage(StrEnum):
    """The last implementation step before a report. The members are in the order of the steps."""

    SYNTHESISED = "synthesised"
    PLACED = "placed"
    ROUTED = "routed"

    @property
    def rank(self) -> int:
        """The index of the step."""
        return list(VivadoStage).index(self)


class ReportKind(Enum):
    """The command that wrote a report."""

    UTILISATION = auto()
    TIMING_SUMMARY = auto()
    TIMING_PATHS = auto()


_KIND_PATTERNS = {  # The command, or else the title, which survives an edited header.
    ReportKind.UTILISATION: r"report_(accelerator_)?utilization|(Accelerator )?Utilization Design",
    ReportKind.TIMING_SUMMARY: r"report_timing_summary|Timing Summary Report",
    ReportKind.TIMING_PATHS: r"report_timing|Timing Report",
}


@dataclass(frozen=True)
class ReportHeader:
    """The identity of a Vivado report. Fields that the header omits are empty.

    Attributes:
        path: The file.
        kind: The kind of report.
        command: The Tcl command that wrote it.
        design: The name of the top level.
        part: The part name, with its speed grade.
        state: Vivado's "Design State", such as "Physopt postRoute".
    """

    path: Path
    kind: ReportKind
    command: str
    design: str
    part: str
    state: str

    @property
    def stage(self) -> VivadoStage | None:
        """The stage that `state` belongs to; None if the header has no state."""
        if re.fullmatch(r"(Fully )?Routed|.* postRoute", self.state):
            return VivadoStage.ROUTED
        if re.search("Place|Route", self.state):  # "Partially Routed" counts as placed.
            return VivadoStage.PLACED
        return VivadoStage.SYNTHESISED if self.state else None

    @property
    def is_reoptimised(self) -> bool:
        """Whether an optimisation followed the step of `stage`."""
        return self.state.startswith(("Physopt", "Optimized"))

    @property
    def is_partial(self) -> bool:
        """Whether the command selected only some of the design's cells or paths."""
        return bool(re.search(_PATH_FILTER_OPTIONS, self.command))


def read_header(path: Path) -> ReportHeader | None:
    """Identify the file at `path`; None if it is not a utilization or setup timing report.

    Raises:
        InputError: The file is a Vivado report that ends inside its header.
    """
    with path.open(encoding="latin-1") as file:
        text = file.read(_HEADER_BYTES)
    match = re.match(r"(?:Copyright .*\n)?-+\n((?:\| .*\n)+)-+\n\s*(.*)\n", text)
    if not match or "Vivado" not in match[1]:
        is_cut_off = re.fullmatch(r"(Copyright 1986.*\n?)?(-+\n?(\|.*\n?)*-*\s*.*)?", text)
        if is_cut_off and ("| Tool Version" in text or path.suffix == ".rpt"):
            raise build_damaged_report_error(path, "it ends inside its header")
        return None
    fields = dict(re.findall(r"^\| (\w[\w ]*?) *: *(.*?) *$", match[1], re.MULTILINE))
    command = fields.get("Command", "")
    for kind, pattern in _KIND_PATTERNS.items():
        if re.match(rf"({pattern})\b", command or match[2]):
            if re.search(_UNUSABLE_OPTIONS, command):
                return None
            part = _build_part_name(fields.get("Device", ""), fields.get("Speed File", ""))
            design, state = fields.get("Design", ""), fields.get("Design State", "")
            return ReportHeader(path, kind, command, design, part, state)
    return None


def _build_part_name(device: str, speed_file: str) -> str:
    """Return a name such as "xc7z020-clg400-1" from "7z020-clg400" and "-1  PRODUCTION 1.12"."""
    part = f"xc{device}" if device[:1].isdigit() else device
    has_package_without_grade = re.search(r"[a-z]{3}\d{3,4}a?$", part) and len(part) > 10
    return part + speed_file.partition(" ")[0] if has_package_without_grade else part
