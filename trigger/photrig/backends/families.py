"""AMD's FPGA families: their primitives, speed grades and maximum clock frequencies."""

import re
from enum import StrEnum
from typing import NamedTuple


class Family(StrEnum):
    """A group of dies with the same primitives and delays.

    ARTIX_7 includes Spartan-7 and the Zynq-7000 dies up to the 7020. KINTEX_7 includes Virtex-7
    and the larger Zynq-7000 dies.
    """

    ARTIX_7 = "artix-7"
    KINTEX_7 = "kintex-7"
    ULTRASCALE = "ultrascale"
    ULTRASCALE_PLUS = "ultrascale+"
    VERSAL = "versal"

    @property
    def is_7_series(self) -> bool:
        """Whether the family has CARRY4 and DSP48E1 cells."""
        return self in (Family.ARTIX_7, Family.KINTEX_7)

    @property
    def carry_width(self) -> int:
        """The number of adder columns in one carry cell: CARRY4, CARRY8 or LOOKAHEAD8."""
        return 4 if self.is_7_series else 8

    @property
    def dsp_port_widths(self) -> tuple[int, int]:
        """The widths in bits of a DSP block's two signed multiplier inputs, the wider first."""
        return (25, 18) if self.is_7_series else (27, 24) if self is Family.VERSAL else (27, 18)


class ClockLimits(NamedTuple):
    """The maximum frequencies of one speed grade.

    Attributes:
        buffer_mhz: That of a global clock buffer, in MHz.
        dsp_mhz: That of a DSP block with all its registers enabled, in MHz.
    """

    buffer_mhz: int
    dsp_mhz: int


# By family and speed grade. docs/timing.md gives the sources, and marks the extrapolated values.
CLOCK_LIMITS = {
    Family.ARTIX_7: {
        "-1": ClockLimits(464, 464),
        "-2": ClockLimits(628, 558),
        "-3": ClockLimits(628, 628),
    },
    Family.KINTEX_7: {
        "-1": ClockLimits(611, 541),
        "-2": ClockLimits(710, 650),
        "-3": ClockLimits(816, 747),
    },
    Family.ULTRASCALE: {
        "-1": ClockLimits(624, 603),
        "-2": ClockLimits(725, 725),
        "-3": ClockLimits(834, 834),
    },
    Family.ULTRASCALE_PLUS: {
        "-1LV": ClockLimits(667, 600),
        "-2LV": ClockLimits(725, 644),
        "-1": ClockLimits(667, 645),
        "-2": ClockLimits(775, 775),
        "-3": ClockLimits(891, 891),
    },
    Family.VERSAL: {
        "-1L": ClockLimits(680, 680),
        "-2L": ClockLimits(800, 760),
        "-1M": ClockLimits(984, 984),
        "-2M": ClockLimits(1070, 1070),
        "-2H": ClockLimits(1150, 1150),
        "-3H": ClockLimits(1150, 1150),
    },
}

_DIE_PATTERNS = {  # Without the prefix "xc". The first match applies.
    Family.ARTIX_7: r"7[as]\d|7z0[012]\d",
    Family.KINTEX_7: r"7[kvz]",
    Family.ULTRASCALE_PLUS: r"[kvas]u\d+p|zu\d|ux?\d|k2\d",
    Family.ULTRASCALE: r"[kv]u\d",
    Family.VERSAL: r"2?v[cehmpr]?\d",
}


def find_family(part: str) -> Family | None:
    """Return the family of an AMD `part` such as "xcvu13p" or "7z020-clg400"; None if unknown."""
    die = re.sub(r"^x[acq]r?", "", part.lower())
    return next((family for family, start in _DIE_PATTERNS.items() if re.match(start, die)), None)


def find_speed_grade(part: str, family: Family) -> str | None:
    """Return the speed grade of `part` as a key of `CLOCK_LIMITS`; None if `family` lacks it.

    Suffixes that do not change the delays are dropped: "-2L" is "-2" before Versal, and "-2MP" is
    "-2M".
    """
    if not (match := re.search(r"-\d[A-Z]{0,3}(?=-|$)", part.upper())):
        return None
    grades = [grade for grade in CLOCK_LIMITS[family] if match[0].startswith(grade)]
    return max(grades, key=len, default=None)
