"""The built-in FPGA dies, and TOML files that describe any other."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from photrig.backends.families import Family, find_family
from photrig.errors import InputError
from photrig.files import PathLike
from photrig.toml_files import read_toml

# The package, speed grade, temperature grade, static power grade and sample status.
_SUFFIX_PATTERN = r"-?[a-z]{3,4}\d{3,4}a?-\d[a-z]{0,3}(-[a-z]){0,2}(-es\d)?"


@dataclass(frozen=True)
class Device:
    """The resources of an FPGA die.

    Attributes:
        name: The die, such as "xcvu13p".
        package: The package and speed grade that are used if the part name has none, such as
            "-flga2577-2-e". It is empty if `name` is a full part name.
        lut: The number of LUTs. It is 0 if the capacity is unknown.
        ff: The number of flip-flops.
        dsp: The number of DSP blocks.
        bram: The number of block RAMs of 36 kbit.
        slr_count: The number of super logic regions, which divide the resources equally.
        family_name: A value of `Family`. It is needed only if `name` does not imply the family.
    """

    name: str
    package: str
    lut: int
    ff: int
    dsp: int
    bram: int
    slr_count: int = 1
    family_name: str | None = None

    def __post_init__(self) -> None:
        # The part name is written into Tcl scripts.
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", part := self.name + self.package):
            raise InputError(f"`part`={part!r} may contain only letters, digits, _ and -")
        for field_name, minimum in {"lut": 0, "ff": 0, "dsp": 0, "bram": 0, "slr_count": 1}.items():
            if not (count := getattr(self, field_name)) >= minimum:
                raise InputError(f"{part} has {field_name}={count}; expected at least {minimum}")

    @property
    def family(self) -> Family:
        """The family, which determines the primitives and the delays."""
        name = self.family_name or find_family(self.name)
        if name is None or name not in Family:
            problem = f'the unknown family "{name}"' if name else "no family"
            raise InputError(f"{self.name} has {problem}; expected one of {', '.join(Family)}")
        return Family(name)

    def expand_part(self, part: str) -> str | None:
        """Return the full name of `part`, such as "VU13P"; None if it is not this die."""
        die = re.escape(self.name.removeprefix("xc"))
        match = re.fullmatch(f"(?:xc)?{die}({_SUFFIX_PATTERN})?", part, re.IGNORECASE | re.ASCII)
        if match:
            return self.name + (match[1] or self.package)
        return part if part == self.name + self.package else None


DEVICES = {
    device.name: device
    for device in (
        Device("xcvu13p", "-flga2577-2-e", 1_728_000, 3_456_000, 12_288, 2_688, slr_count=4),
        Device("xcvu9p", "-flga2104-2-e", 1_182_240, 2_364_480, 6_840, 2_160, slr_count=3),
        Device("xcvp1802", "-lsvc4072-2MP-e-S", 3_360_896, 6_721_792, 14_352, 4_941, slr_count=4),
        Device("xcvu160", "-flgc2104-2-e", 926_400, 1_852_800, 1_560, 3_276, slr_count=3),
        Device("xcku15p", "-ffva1760-2-e", 522_720, 1_045_440, 1_968, 984),
        Device("xcku115", "-flvb2104-2-i", 663_360, 1_326_720, 5_520, 2_160, slr_count=2),
        Device("xcu250", "-figd2104-2L-e", 1_728_000, 3_456_000, 12_288, 2_688, slr_count=4),
        Device("xczu9eg", "-ffvb1156-2-e", 274_080, 548_160, 2_520, 912),
        Device("xc7vx690t", "ffg1927-2", 433_200, 866_400, 3_600, 1_470),
        Device("xc7z020", "clg400-1", 53_200, 106_400, 220, 140),
        Device("xcvc1902", "-vsva2197-2MP-e-S", 899_840, 1_799_680, 1_968, 967),
        Device("xcvm1802", "-vsva2197-2MP-e-S", 899_840, 1_799_680, 1_968, 967),
        Device("xcku5p", "-ffvb676-2-e", 216_960, 433_920, 1_824, 480),
        Device("xcku040", "-ffva1156-2-e", 242_400, 484_800, 1_920, 600),
        Device("xcu50", "-fsvh2104-2-e", 871_680, 1_743_360, 5_952, 1_344, slr_count=2),
        Device("xcu55c", "-fsvh2892-2L-e", 1_303_680, 2_607_360, 9_024, 2_016, slr_count=3),
        Device("xczu7ev", "-ffvc1156-2-e", 230_400, 460_800, 1_728, 312),
        Device("xc7vx485t", "ffg1761-2", 303_600, 607_200, 2_800, 1_030),
        Device("xc7k325t", "ffg900-2", 203_800, 407_600, 840, 445),
    )
}


class _DeviceSchema(msgspec.Struct, forbid_unknown_fields=True):
    part: str
    lut: Annotated[int, msgspec.Meta(gt=0)]
    ff: Annotated[int, msgspec.Meta(gt=0)]
    dsp: int
    bram: int
    slr_count: int = 1
    family: str | None = None


def find_device(part: str) -> Device | None:
    """Return the die of a `part` such as "xcvu13p-flga2577-2-e" or "VU13P"; None if unknown."""
    return next((device for device in DEVICES.values() if device.expand_part(part)), None)


def load_device(path: PathLike) -> Device:
    """Read the TOML file at `path`, whose keys docs/timing.md lists."""
    return read_toml(path, "part", _parse_device)


def _parse_device(document: dict[str, Any]) -> Device:
    fields = msgspec.structs.asdict(msgspec.convert(document, _DeviceSchema))
    return Device(fields.pop("part"), "", family_name=fields.pop("family"), **fields)
