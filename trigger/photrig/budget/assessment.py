"""Comparison of a firmware's measurements with a budget: the timeline and the checks."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from photrig.budget.limits import REFERENCE_LATENCY, Allowance, Budget
from photrig.budget.measurement_set import MeasurementSet, SourcedValue
from photrig.budget.quantities import (
    RESOURCE_KINDS,
    FirmwareKind,
    Latency,
    MeasurementSource,
    Resources,
)
from photrig.display import Displayable

_ROUNDING_TOLERANCE = 1e-9  # Makes 18 cycles at 360 MHz fit in 50 ns.


class FitStatus(StrEnum):
    """The result of comparing a value with its limit."""

    FITS = "fits"
    EXCEEDED = "exceeded"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class BudgetCheck:
    """The comparison of one value with its limit.

    Attributes:
        name: "latency", "interval", "ii", "period" or one of `RESOURCE_KINDS`.
        used: The measured or estimated value, or None if it is unknown. For an HLS project that
            has not been built, it is an upper bound.
        limit: The largest value that fits, or None if it depends on an unknown capacity.
        unit: "ns", or empty for a number of cycles or cells.
        source: The source of `used`.
        is_enforced: Whether exceeding `limit` fails the assessment, or is only reported.
        is_optional: Whether the result may be unknown, because the reports cannot give it and the
            budget does not limit it.
    """

    name: str
    used: float | None
    limit: float | None
    unit: str
    source: MeasurementSource
    is_enforced: bool
    is_optional: bool = False

    @property
    def fit(self) -> FitStatus:
        """The result of the comparison."""
        if self.used is None or self.limit is None:
            return FitStatus.UNKNOWN
        is_within_limit = self.used <= self.limit * (1 + _ROUNDING_TOLERANCE)
        return FitStatus.FITS if is_within_limit else FitStatus.EXCEEDED

    @property
    def used_fraction(self) -> float | None:
        """`used` divided by `limit`, or None if that is undefined."""
        return _compute_fraction(self.used, self.limit)


@dataclass(frozen=True)
class TimelineStep:
    """One interval of the latency timeline. The field names are keys of report.json.

    Attributes:
        name: The name of the pipeline stage or overhead.
        ns: The duration in nanoseconds, or None if it is unknown.
        source: The source of `ns`, or None for an overhead that the budget specifies.
    """

    name: str
    ns: float | None
    source: MeasurementSource | None


@dataclass(frozen=True, repr=False)
class Assessment(Displayable):
    """The latency and resources of a firmware, compared with a budget.

    Attributes:
        measurements: The latency and resources of one instance, by source.
        budget: The limits, and the workload of each event.
        estimate_element_rates: For a design with a set, a function that returns the estimate for
            several numbers of elements per cycle. `element_rates` calls it on first use.
    """

    measurements: MeasurementSet
    budget: Budget
    estimate_element_rates: Callable[[], Iterable[MeasurementSet]] | None = field(
        default=None, compare=False
    )

    @cached_property
    def element_rates(self) -> dict[int, Assessment]:
        """The estimate of the same firmware against the same budget, by elements per cycle.

        It is empty unless the design has a set whose elements can arrive in turn.
        """
        estimates = self.estimate_element_rates() if self.estimate_element_rates else ()
        return {each.elements_per_cycle or 0: Assessment(each, self.budget) for each in estimates}

    @property
    def max_interval(self) -> int:
        """The longest initiation interval, in cycles, that keeps up with the events."""
        return math.floor(self._event_cycles / self.objects_per_instance + _ROUNDING_TOLERANCE)

    @property
    def _event_cycles(self) -> float:
        return self.measurements.clock.cycles_per_crossing * self.budget.time_multiplexing

    @cached_property
    def timeline(self) -> tuple[TimelineStep, ...]:
        """The steps from the start of the budget to the decision on an event's last object."""
        return (
            *self._iterate_overhead_steps(after=False),
            *self._iterate_queue_steps(),
            *self._iterate_algorithm_steps(),
            *self._iterate_overhead_steps(after=True),
        )

    @property
    def total_ns(self) -> float | None:
        """The duration of the timeline in nanoseconds, or None if any step's is unknown."""
        durations = [step.ns for step in self.timeline if step.ns is not None]
        return math.fsum(durations) if len(durations) == len(self.timeline) else None

    @property
    def limit_ns(self) -> float:
        """The latency limit in nanoseconds: the budget's, or else `REFERENCE_LATENCY`."""
        return (self.budget.latency or REFERENCE_LATENCY).to_ns(self.measurements.clock)

    @property
    def objects_per_instance(self) -> int:
        """The largest number of inputs that one instance receives sequentially in an event."""
        parallel_objects = self.budget.instances * (self.measurements.object_slots or 1)
        return math.ceil(self.budget.objects / parallel_objects)

    @property
    def queue_cycles(self) -> float | None:
        """The cycles for which an event's last object waits, or None if they are unknown."""
        waiting_count = self.objects_per_instance - 1
        return waiting_count and _scale_value(self.measurements.ii, waiting_count)

    @cached_property
    def checks(self) -> tuple[BudgetCheck, ...]:
        """The timing checks, starting with the latency, followed by the resource checks."""
        return (*self._iterate_timing_checks(), *map(self._build_resource_check, RESOURCE_KINDS))

    def check(self, name: str) -> BudgetCheck:
        """Return the check called `name`, such as "latency" or "lut"."""
        return next(check for check in self.checks if check.name == name)

    @property
    def fit(self) -> FitStatus:
        """The worst result of any check, enforced or not."""
        statuses = {check.fit for check in self.checks}
        worst_first = (FitStatus.EXCEEDED, FitStatus.UNKNOWN, FitStatus.FITS)
        return next(status for status in worst_first if status in statuses)

    @property
    def failed(self) -> bool:
        """Whether `photrig budget` exits with status 1. An unknown value fails unless optional."""
        if self.measurements.build_failed or self.measurements.cosimulation_passed is False:
            return True
        return any(
            (check.fit is FitStatus.UNKNOWN and not check.is_optional)
            or (check.is_enforced and check.fit is FitStatus.EXCEEDED)
            for check in self.checks
        )

    @property
    def should_fail_run(self) -> bool:
        """Whether `photrig run` fails.

        A failed co-simulation always fails it. The checks do so only if a budget was specified.
        """
        return self.measurements.cosimulation_passed is False or (
            self.budget.is_specified and self.failed
        )

    @cached_property
    def hls_assessment(self) -> Assessment | None:
        """The assessment of the HLS project's upper bounds, or None if that has been built."""
        if (estimate := self.measurements.hls_estimate) is None:
            return None
        return self._build_hls_assessment(estimate.latency, estimate.resources)

    @cached_property
    def expected_hls_assessment(self) -> Assessment | None:
        """The assessment of the HLS project's most likely values, or None if it has been built."""
        if (estimate := self.measurements.hls_estimate) is None:
            return None
        return self._build_hls_assessment(estimate.expected_latency, estimate.expected_resources)

    @property
    def timing_verified(self) -> bool:
        """Whether a vendor tool has reported the clock period of the logic."""
        period = self.measurements.period_ns
        return period.value is not None and period.source.is_vendor

    def compute_slr_fraction(self, kind: str) -> float | None:
        """Return the utilisation of the fullest super logic region (SLR), or None if unknown.

        Whole instances are distributed evenly over the SLRs.

        Args:
            kind: One of `RESOURCE_KINDS`.
        """
        device, capacity = self.measurements.device, self._get_capacity(kind)
        instances_per_slr = math.ceil(self.budget.instances / device.slr_count)
        used = _scale_value(self.measurements.get_resource_usage(kind), instances_per_slr)
        return _compute_fraction(used, capacity and capacity / device.slr_count)

    def _get_capacity(self, kind: str) -> int | None:
        device = self.measurements.device
        return getattr(device, kind) if device.lut else None

    def _build_hls_assessment(self, latency: Latency, resources: Resources) -> Assessment:
        source = MeasurementSource.ESTIMATE
        measurements = replace(
            self.measurements,
            latency={source: latency},
            resources={source: resources},
            firmware=FirmwareKind.HLS,
        )
        return Assessment(measurements, self.budget)

    def _iterate_overhead_steps(self, *, after: bool) -> Iterator[TimelineStep]:
        for overhead in self.budget.overheads:
            if overhead.after == after:
                duration_ns = overhead.latency.to_ns(self.measurements.clock)
                yield TimelineStep(overhead.name, duration_ns, None)

    def _iterate_queue_steps(self) -> Iterator[TimelineStep]:
        if (object_count := self.objects_per_instance) > 1:
            cycles, source = self.queue_cycles, self.measurements.ii.source
            wait_ns = cycles and cycles * self.measurements.clock.period_ns
            yield TimelineStep(f"queue of {object_count} objects", wait_ns, source)

    def _iterate_algorithm_steps(self) -> Iterator[TimelineStep]:
        """Yield each stage and the remainder of the last cycle, or one step without stages."""
        cycles, period_ns = self.measurements.cycles, self.measurements.clock.period_ns
        # An RTL simulation that confirms the estimated latency also confirms its stages.
        latency = self.measurements.latency.get(
            MeasurementSource.ESTIMATE if cycles.source is MeasurementSource.RTL else cycles.source
        )
        stages = latency.stages if latency and latency.cycles == cycles.value else ()
        remaining_cycles = (cycles.value or 0) - sum(stage.cycles for stage in stages)
        if cycles.value is None or not stages or remaining_cycles < -_ROUNDING_TOLERANCE:
            yield TimelineStep("algorithm", _scale_value(cycles, period_ns), cycles.source)
            return
        for stage in stages:
            yield TimelineStep(stage.name, stage.cycles * period_ns, cycles.source)
        if remaining_cycles > _ROUNDING_TOLERANCE:
            yield TimelineStep("registers", remaining_cycles * period_ns, cycles.source)

    def _iterate_timing_checks(self) -> Iterator[BudgetCheck]:
        measurements, budget, ii = self.measurements, self.budget, self.measurements.ii
        clock, has_limit = measurements.clock, budget.latency is not None
        latency_source = measurements.cycles.source
        is_optional = measurements.has_only_vivado_reports and not has_limit and budget.objects == 1
        yield BudgetCheck(
            "latency", self.total_ns, self.limit_ns, "ns", latency_source, has_limit, is_optional
        )
        busy_cycles = _scale_value(ii, self.objects_per_instance)
        event_cycles = self._event_cycles
        yield BudgetCheck(
            "interval", busy_cycles, event_cycles, "", ii.source, budget.is_specified, is_optional
        )
        # These two limits are constraints of the project, so they are enforced without a budget.
        if measurements.requested_ii:
            yield BudgetCheck("ii", ii.value, measurements.requested_ii, "", ii.source, True)
        period = measurements.period_ns
        if period.source.is_vendor or period.value is not None:
            yield BudgetCheck("period", period.value, clock.period_ns, "ns", period.source, True)

    def _build_resource_check(self, kind: str) -> BudgetCheck:
        usage = self.measurements.get_resource_usage(kind)
        allowance = self.budget.allowances.get(kind, Allowance())
        limit = allowance.compute_limit(self._get_capacity(kind))
        used = _scale_value(usage, self.budget.instances)
        is_optional = (
            self.measurements.has_only_vivado_reports and kind not in self.budget.allowances
        )
        return BudgetCheck(
            kind, used, limit, "", usage.source, self.budget.is_specified, is_optional
        )


def _scale_value(measurement: SourcedValue, factor: float) -> float | None:
    return None if measurement.value is None else measurement.value * factor


def _compute_fraction(used: float | None, limit: float | None) -> float | None:
    """Return `used` / `limit`: None if `used` is None, or is positive without a `limit`."""
    if used == 0:
        return 0.0
    return used / limit if used and limit else None
