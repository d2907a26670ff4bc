"""The results of a rate study. Field names are keys of report.json.

A rate is in Hz if `CountingConvention.in_hz` is set, and otherwise a mistag fraction.
"""

import msgspec

from photrig.display import Displayable
from photrig.metrics.intervals import IntervalEstimate


class TaggerComparison(msgspec.Struct, frozen=True):
    """A tagger compared with the reference tagger at the same rate.

    Attributes:
        tagger: The tagger's name.
        threshold: The lowest score code that it accepts or, for a column, the value to exceed.
            None if that value is not finite.
        rate: Its rate.
        efficiency: Its signal efficiency.
        reference_rate: The reference's rate.
        reference_efficiency: The reference's signal efficiency.
        error: The standard error of the difference between the efficiencies.
        signal_flips: The signal weight on which the two disagree, as a fraction of the weight that
            the reference accepts. None if it accepts nothing.
        background_flips: The same for background.
    """

    tagger: str
    threshold: int | float | None
    rate: IntervalEstimate
    efficiency: IntervalEstimate
    reference_rate: IntervalEstimate
    reference_efficiency: IntervalEstimate
    error: float
    signal_flips: float | None
    background_flips: float | None

    @property
    def efficiency_gain(self) -> float:
        """The tagger's efficiency minus the reference's."""
        return self.efficiency.value - self.reference_efficiency.value


class TurnOnBin(msgspec.Struct, frozen=True):
    """One bin of a turn-on curve.

    Attributes:
        low: The inclusive lower edge, in the column's unit.
        high: The exclusive upper edge.
        events: The number of signal events in the bin.
        efficiency: The fraction of their weight that is accepted.
    """

    low: float
    high: float
    events: int
    efficiency: IntervalEstimate


class TurnOnCurve(msgspec.Struct, frozen=True):
    """The signal efficiency as a function of a column.

    Attributes:
        column: The column's name.
        bins: The bins that have a positive total weight, in ascending order.
        saturation: The value of the largest code, if the column is an input of the design.
        falls_from: The value from which the efficiency stays significantly below its peak, if any.
    """

    column: str
    bins: tuple[TurnOnBin, ...]
    saturation: float | None
    falls_from: float | None


class WorkingPointResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """A working point and its measured performance.

    Attributes:
        name: The working point's name.
        goal: The requested rate or mistag, as text. None if the threshold was given.
        threshold: The lowest score code that is accepted.
        rate: The measured rate.
        events: The number of events that the rate was measured on.
        output: The name of the score that the threshold applies to, if there are several.
        pass_fraction: The rate as a fraction of the bunch-crossing rate, for minimum-bias events.
        efficiency: The signal efficiency, if there are signal events.
        saturated: The efficiency for signal with an input at its largest code, if there is any.
        turn_ons: One curve for each requested column.
        comparisons: One entry for each other tagger.
        min_objects: The passing objects that an event needs, if `CountingConvention` has another
            number.
    """

    name: str
    goal: str | None
    threshold: int
    rate: IntervalEstimate
    events: int
    output: str | None = None
    pass_fraction: float | None = None
    efficiency: IntervalEstimate | None = None
    saturated: IntervalEstimate | None = None
    turn_ons: tuple[TurnOnCurve, ...] = ()
    comparisons: tuple[TaggerComparison, ...] = ()
    min_objects: int | None = None


class EfficiencyCurve(msgspec.Struct, frozen=True):
    """A tagger's efficiency as a function of its rate.

    Attributes:
        tagger: The tagger's name.
        rates: The rate at each of a series of descending thresholds.
        efficiencies: The signal efficiency at the same thresholds.
    """

    tagger: str
    rates: tuple[IntervalEstimate, ...]
    efficiencies: tuple[IntervalEstimate, ...]


class CountingConvention(msgspec.Struct, frozen=True):
    """How rates and efficiencies were counted.

    Attributes:
        in_hz: Whether rates are in Hz, as opposed to fractions of the background.
        crossing_hz: The rate in Hz that a whole minimum-bias sample represents.
        min_objects: The passing objects that an event needs for the rate. None counts single rows.
        signal_min_objects: The same for efficiencies, as signal files may have another layout.
        weight: The weight column of the background or rate sample.
        cut: The formula that selects its rows, whether in the firmware or not.
        may_omit_events: Whether the denominator is only the event IDs that occur in the files.
        compiled_cut: The part of `cut` that is in the accept bits.
        upstream_cut: The part of `cut` that other firmware must apply.
        from_arrays: Whether the events were passed as arrays, which have no saved split.
    """

    in_hz: bool
    crossing_hz: float | None
    min_objects: int | None
    signal_min_objects: int | None
    weight: str | None
    cut: str | None
    may_omit_events: bool
    compiled_cut: str | None = None
    upstream_cut: str | None = None
    from_arrays: bool = False


class TriggerPerformance(Displayable, msgspec.Struct, frozen=True):
    """The complete result of a rate study.

    Attributes:
        counting: How rates and efficiencies were counted.
        working_points: One result for each working point.
        curves: One curve for each tagger. Empty without signal events.
    """

    counting: CountingConvention
    working_points: tuple[WorkingPointResult, ...]
    curves: tuple[EfficiencyCurve, ...]
