"""Conversions between nanoseconds, clock cycles and bunch crossings."""

import math
import re
from dataclasses import dataclass
from typing import Self

from photrig.backends.target import BUNCH_CLOCK_MHZ
from photrig.errors import InputError

_NANOSECONDS_PER_UNIT = {"ns": 1, "us": 1000, "μs": 1000}


@dataclass(frozen=True)
class Clock:
    """The firmware's clock.

    Attributes:
        mhz: The frequency in MHz.
    """

    mhz: float

    @classmethod
    def from_reported_period(cls, period_ns: float, resolution_ns: float = 0.01) -> Self:
        """Return the clock whose period a vendor report prints as `period_ns`.

        Reports round periods to `resolution_ns`, so a period that close to that of a multiple of
        40 MHz gives that multiple: 2.78 ns is 360 MHz.
        """
        if not period_ns > 0:
            raise InputError("the clock period is missing or zero")
        nominal_mhz = 40.0 * max(round(25 / period_ns), 1)
        is_nominal = abs(1000 / nominal_mhz - period_ns) < resolution_ns
        return cls(nominal_mhz if is_nominal else 1000 / period_ns)

    @property
    def period_ns(self) -> float:
        """The period in nanoseconds."""
        return 1000 / self.mhz

    @property
    def cycles_per_crossing(self) -> float:
        """The clock cycles per bunch crossing.

        A "360 MHz" clock is locked to the beam at 9 x 40.08 MHz, so it has exactly nine.
        """
        ratio = self.mhz / BUNCH_CLOCK_MHZ
        return round(ratio) if math.isclose(ratio, round(ratio), rel_tol=0.003) else ratio

    @property
    def crossing_ns(self) -> float:
        """The time between bunch crossings in nanoseconds."""
        return self.cycles_per_crossing * self.period_ns


@dataclass(frozen=True)
class Duration:
    """A duration in the unit in which it was specified.

    Attributes:
        value: The duration in multiples of `unit`.
        unit: "ns", "bx" (bunch crossings) or "cycles".
    """

    value: float
    unit: str = "ns"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `text` such as "50ns", "12.5 us", "2bx" or "18 cycles". The default unit is ns."""
        match = re.fullmatch(r"(\d{1,9}|\d{0,9}\.\d+) ?(ns|us|μs|bx|cycles?)?", text.casefold())
        if not match:
            raise InputError(f'"{text}" is not a time such as 50ns, 1.5us, 2bx or 18cycles')
        value, unit = float(match[1]), match[2] or "ns"
        if unit in _NANOSECONDS_PER_UNIT:
            return cls(value * _NANOSECONDS_PER_UNIT[unit])
        return cls(value, "bx" if unit == "bx" else "cycles")

    def to_ns(self, clock: Clock) -> float:
        """Return the duration in nanoseconds at the frequency of `clock`."""
        return self.value * {"ns": 1, "bx": clock.crossing_ns, "cycles": clock.period_ns}[self.unit]
