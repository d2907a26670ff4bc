"""The requested working points and the options of a rate study."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from photrig.errors import InputError

ORBIT_HZ = 11_246
BUNCH_SLOT_COUNT = 3564

_RATE_UNITS_IN_HZ = {"Hz": 1.0, "kHz": 1e3, "MHz": 1e6}

GoalKind = Literal["rate", "mistag", "threshold"]


@dataclass(frozen=True)
class WorkingPointGoal:
    """A working point to set.

    Attributes:
        name: The name of the working point.
        kind: The quantity that `value` specifies.
        value: The maximum rate in Hz, the maximum mistag fraction, or a score code.
    """

    name: str
    kind: GoalKind
    value: float

    def __str__(self) -> str:
        if self.kind == "rate":
            return f"{self.value / 1e3:g} kHz"
        return f"mistag {100 * self.value:g}%" if self.kind == "mistag" else f"code {self.value}"


@dataclass(frozen=True)
class RateOptions:
    """Which working points to set, and how to measure them.

    Each entry of `rate`, `mistag` and `threshold` may start with a name, as in "tight=0.1%".

    Attributes:
        rate: Working points by maximum rate, such as "10kHz". Requires `rate_sample`.
        mistag: Working points by maximum fraction of background accepted, such as "1%" or "0.01".
        threshold: Working points by integer score code, such as "-7".
        accept_output: The class whose score is compared with the threshold, if there are several.
        accept_saturated: Features that force an accept when they are at their largest code.
            None keeps the design's setting.
        rate_sample: Files or globs of minimum-bias events, or of events with weights in Hz.
        rate_weight: The weight column of `rate_sample`. By default that of the labelled events,
            if the files have it.
        weights_in_hz: Whether each weight in `rate_sample` is that event's rate in Hz.
        rate_events: The number (or total weight) of events that `rate_sample` was produced from,
            if its files omit events without objects.
        bunches: The number of colliding bunches per orbit.
        min_objects: The number of passing objects that an event needs to be accepted. None
            keeps the design's setting.
        rate_precision: The largest relative statistical error of a working point's rate.
            By default 0.1 for a rate and 0.3 for a mistag.
        turn_on: Columns to plot the efficiency against, as "pt" or, with bin edges, "pt:0,50,99".
        compare: Columns that hold other taggers or cuts, to compare with at equal rate.
        upstream_cut: A selection that other firmware applies. It counts towards the rate, but is
            not compiled into the accept bits. None keeps the design's, and "" clears it.
    """

    rate: tuple[str, ...] = ()
    mistag: tuple[str, ...] = ()
    threshold: tuple[str, ...] = ()
    accept_output: str | None = None
    accept_saturated: tuple[str, ...] | None = None
    rate_sample: tuple[str, ...] = ()
    rate_weight: str | None = None
    weights_in_hz: bool = False
    rate_events: float | None = None
    bunches: int = 2760
    min_objects: int | None = None
    rate_precision: float | None = None
    turn_on: tuple[str, ...] = ()
    compare: tuple[str, ...] = ()
    upstream_cut: str | None = None

    def __post_init__(self) -> None:
        self._check_ranges()
        for name, count in Counter(goal.name for goal in self.goals).items():
            if count > 1:
                raise InputError(f'{count} working points are named "{name}"')
        for parameter in ("rate", "rate_weight", "weights_in_hz", "rate_events", "upstream_cut"):
            if getattr(self, parameter) and not self.rate_sample:
                raise InputError(
                    f"`{parameter}` needs `rate_sample`: minimum-bias events, or "
                    "events with weights in Hz. Without a rate sample, use `mistag`"
                )
        if self.mistag and self.rate_sample:
            raise InputError("with `rate_sample`, give working points as `rate`, not `mistag`")
        if self.weights_in_hz and self.rate_events:
            raise InputError(
                f"`weights_in_hz` needs no denominator; omit `rate_events`={self.rate_events:g}"
            )

    @property
    def crossing_hz(self) -> float:
        """The rate of colliding bunches, in Hz."""
        return self.bunches * ORBIT_HZ

    @property
    def goals(self) -> tuple[WorkingPointGoal, ...]:
        """The parsed goals. An unnamed one is called "default" if alone, and else by its value."""
        kinds: tuple[GoalKind, ...] = ("rate", "mistag", "threshold")
        entries = [(kind, text) for kind in kinds for text in getattr(self, kind)]
        goals = []
        for kind, text in entries:
            name, _, value = (part.strip() for part in text.rpartition("="))
            name = name or ("default" if len(entries) == 1 else value)
            goals.append(WorkingPointGoal(name, kind, self._parse_goal_value(kind, value)))
        return tuple(goals)

    def get_precision(self, kind: GoalKind) -> float:
        """Return the largest relative statistical error allowed for a goal of this `kind`."""
        return self.rate_precision or (0.1 if kind == "rate" else 0.3)

    def _parse_goal_value(self, kind: GoalKind, text: str) -> float:
        if kind == "threshold":
            if not re.fullmatch(r"[-+]?\d{1,19}", text):
                raise InputError(f'`threshold`="{text}" is not an integer score code')
            return int(text)
        if kind == "mistag":
            fraction = _parse_quantity(text, {"": 1.0, "%": 0.01})
            if not 0 < fraction < 1:
                raise InputError(f'`mistag`="{text}" is not a fraction such as 0.01 or 1%')
            return fraction
        rate_hz = _parse_quantity(text, _RATE_UNITS_IN_HZ)
        if not rate_hz > 0:
            raise InputError(
                f'`rate`="{text}" is not a positive rate in Hz, kHz or MHz, such as 10kHz'
            )
        if rate_hz > self.crossing_hz:
            raise InputError(
                f'`rate`="{text}" is above the bunch-crossing rate, '
                f"{self.crossing_hz / 1e6:.4g} MHz with `bunches`={self.bunches}"
            )
        return rate_hz

    def _check_ranges(self) -> None:
        if not 1 <= self.bunches <= BUNCH_SLOT_COUNT:
            raise InputError(f"`bunches` must be from 1 to {BUNCH_SLOT_COUNT}, not {self.bunches}")
        if self.min_objects is not None and not 1 <= self.min_objects <= 1024:
            raise InputError(f"`min_objects` must be from 1 to 1024, not {self.min_objects}")
        if self.rate_events is not None and not 0 < self.rate_events < math.inf:
            raise InputError(f"`rate_events` must be a positive number, not {self.rate_events:g}")
        if self.rate_precision is not None and not 1e-6 <= self.rate_precision <= 1:
            raise InputError(
                f"`rate_precision` must be from 1e-6 to 1, not {self.rate_precision:g}"
            )


def _parse_quantity(text: str, unit_factors: dict[str, float]) -> float:
    """Return a number times its unit's factor, or NaN. Lower case is accepted, except "mhz"."""
    # "mhz" could mean millihertz.
    lower_case = {unit.lower(): factor for unit, factor in unit_factors.items() if unit != "MHz"}
    match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(\D*)", text)
    if not match:
        return math.nan
    return float(match[1]) * (unit_factors | lower_case).get(match[2], math.nan)
