"""The latency and resources of one firmware from every source, and the precedence of sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from photrig.backends.devices import Device
from photrig.backends.target import Target
from photrig.budget.clock import Clock
from photrig.budget.quantities import (
    FirmwareKind,
    HlsEstimate,
    Latency,
    MeasurementSource,
    Resources,
)

_RecordsBySource = Mapping[MeasurementSource, Latency | Resources]


class SourcedValue(NamedTuple):
    """A measured or estimated value.

    Attributes:
        value: The value, or None if it is unknown.
        source: The source that reports it.
    """

    value: float | None
    source: MeasurementSource


@dataclass(frozen=True)
class MeasurementSet:
    """The latency and resources of one instance of the firmware, by source.

    Attributes:
        part: The FPGA's part number.
        device: The capacity of that part.
        clock: The firmware's clock.
        latency: The latency that each source reports.
        resources: The resources that each source reports.
        requested_ii: The initiation interval requested from the HLS tool, in cycles.
        cosimulation_passed: Whether the synthesised RTL passed the test bench; None if not run.
        build_failed: Whether the vendor tools failed to build the project.
        hls_estimate: The estimate for the design's HLS project, unless that has been built.
        notes: Sentences for the report.
        firmware: The firmware that the values describe, or None if its reports do not tell.
            For HLS, the sources that measure photrig's RTL are listed but never selected.
        object_slots: The number of objects in one input of the "event" interface; else None.
        external_logic: One sentence for each computation that the firmware leaves to its user.
        vivado_stage: "synthesised", "placed" or "routed", if there are Vivado reports.
        elements_per_cycle: How many of a set's elements arrive in one cycle, if that is known.
        is_extrapolated: Whether the estimate is extrapolated from other `elements_per_cycle`.
    """

    part: str
    device: Device
    clock: Clock
    latency: Mapping[MeasurementSource, Latency] = field(default_factory=dict)
    resources: Mapping[MeasurementSource, Resources] = field(default_factory=dict)
    requested_ii: int | None = None
    cosimulation_passed: bool | None = None
    build_failed: bool = False
    hls_estimate: HlsEstimate | None = None
    notes: tuple[str, ...] = ()
    firmware: FirmwareKind | None = None
    object_slots: int | None = None
    external_logic: tuple[str, ...] = ()
    vivado_stage: str | None = None
    elements_per_cycle: int | None = None
    is_extrapolated: bool = False

    @classmethod
    def from_target(cls, target: Target) -> Self:
        """Return an empty set for the part and clock of `target`."""
        return cls(target.part, target.device, Clock(target.clock_mhz))

    def merge_source(
        self,
        source: MeasurementSource,
        latency: Latency | None = None,
        resources: Resources | None = None,
    ) -> Self:
        """Return a copy that includes the `latency` and `resources` that `source` reports."""
        return replace(
            self,
            latency={**self.latency, **({source: latency} if latency else {})},
            resources={**self.resources, **({source: resources} if resources else {})},
        )

    @property
    def cycles(self) -> SourcedValue:
        """The worst-case latency in cycles."""
        return self._select_worst_case("cycles")

    @property
    def ii(self) -> SourcedValue:
        """The worst-case initiation interval in cycles."""
        return self._select_worst_case("ii")

    @property
    def period_ns(self) -> SourcedValue:
        """The critical path delay in nanoseconds, from the most reliable source."""
        return _select_most_reliable(self._filter_records(self.latency), "period_ns")

    def get_resource_usage(self, kind: str) -> SourcedValue:
        """Return the number of cells of `kind`, such as "lut", from the most reliable source."""
        return _select_most_reliable(self._filter_records(self.resources), kind)

    def is_judged_source(self, source: MeasurementSource) -> bool:
        """Return whether `source` measures the firmware that is judged."""
        is_rtl_source = source in (MeasurementSource.RTL, MeasurementSource.YOSYS)
        return not (is_rtl_source and self.firmware is FirmwareKind.HLS)

    def is_upper_bound(self, source: MeasurementSource) -> bool:
        """Return whether the values of `source` are upper bounds."""
        return source is MeasurementSource.ESTIMATE and self.firmware is FirmwareKind.HLS

    @property
    def has_only_vivado_reports(self) -> bool:
        """Whether the only source is Vivado, which reports no cycles."""
        return {*self.latency, *self.resources} == {MeasurementSource.VIVADO}

    def _filter_records(
        self, records: _RecordsBySource
    ) -> dict[MeasurementSource, Latency | Resources]:
        return {
            source: record for source, record in records.items() if self.is_judged_source(source)
        }

    def _select_worst_case(self, field_name: str) -> SourcedValue:
        """Return the largest value of any vendor tool, or else the most reliable value.

        Neither vendor value is a bound: co-simulation covers only its test vectors, and HLS
        synthesis ignores stalls.
        """
        records = self._filter_records(self.latency)
        if len(records) > 1:  # Vivado reports no cycles, and does not change those of RTL.
            records.pop(MeasurementSource.VIVADO, None)
        candidates = _list_candidates(records, field_name)
        known = [candidate for candidate in candidates if candidate.value is not None]
        if known and known[0].source.is_vendor:
            return max(known, key=lambda candidate: candidate.value or 0)
        return _select_most_reliable(records, field_name)


def _select_most_reliable(records: _RecordsBySource, field_name: str) -> SourcedValue:
    candidates = _list_candidates(records, field_name)
    known = (candidate for candidate in candidates if candidate.value is not None)
    return next(known, candidates[0])


def _list_candidates(records: _RecordsBySource, field_name: str) -> list[SourcedValue]:
    """List the values of a field, most reliable source first.

    Vendor sources exclude all others, so an estimate never replaces a vendor tool's "unknown".
    """
    available = [source for source in reversed(MeasurementSource) if source in records]
    sources = [source for source in available if source.is_vendor] or available
    candidates = [SourcedValue(getattr(records[source], field_name), source) for source in sources]
    return candidates or [SourcedValue(None, MeasurementSource.ESTIMATE)]
