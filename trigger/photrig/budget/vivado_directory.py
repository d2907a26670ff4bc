"""The choice of one timing and one utilization report among all files of a directory."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from photrig.backends.devices import Device, find_device
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.quantities import Latency, MeasurementSource
from photrig.budget.vendor_reports import build_device
from photrig.budget.vivado_header import ReportHeader, ReportKind, VivadoStage, read_header
from photrig.budget.vivado_timing import ClockTiming, TimingReport, read_timing
from photrig.budget.vivado_utilisation import UtilisationReport, read_utilisation
from photrig.errors import InputError

MAX_FILE_COUNT = 50_000
_MAX_LISTED_PATHS = 4


@dataclass(frozen=True)
class VivadoReports:
    """The reports that describe one implementation. At least one is present.

    Attributes:
        timing: The timing report.
        utilisation: The utilization report.
        notes: Sentences about reports that were ignored.
    """

    timing: TimingReport | None
    utilisation: UtilisationReport | None
    notes: tuple[str, ...] = ()

    @property
    def header(self) -> ReportHeader:
        """The header that names the part most completely."""
        headers = [report.header for report in (self.utilisation, self.timing) if report]
        return max(headers, key=lambda header: len(header.part))

    @property
    def device(self) -> Device:
        """The built-in die, or else one with the capacity that the utilization report lists."""
        capacity = self.utilisation.capacity if self.utilisation else None
        return find_device(self.header.part) or build_device(self.header.part, capacity)

    @property
    def main_clock(self) -> ClockTiming | None:
        """The clock with the worst violation, or else that with the most endpoints."""
        clocks = self.timing.clocks if self.timing else ()
        return max(clocks, key=lambda c: (max(-c.slack_ns, 0), c.endpoint_count), default=None)

    def merge_into(self, measurements: MeasurementSet) -> MeasurementSet:
        """Return `measurements` with these reports as its Vivado source."""
        notes, latency, resources, stage = list(self.notes), None, None, None
        if self.utilisation:
            resources, stage = self.utilisation.resources, self.utilisation.header.stage
            notes.append(_describe_source("resources are", self.utilisation.header, stage))
        if self.timing and (clock := self.main_clock):
            if self.timing.header.is_partial and clock.slack_ns >= 0:
                notes.append(
                    f"{self.timing.header.path.name} covers only selected paths, so the critical "
                    f"path is unknown; their worst slack is {clock.slack_ns:.3f} ns."
                )
            else:
                stage = self.timing.stage
                latency = Latency(None, None, None, period_ns=clock.critical_path_ns)
                notes.append(_describe_source("critical path is", self.timing.header, stage))
            if len(self.timing.clocks) > 1:
                notes.append(f"Of {len(self.timing.clocks)} clocks, {clock.name} is judged.")
        elif self.timing:
            notes.append(f"{self.timing.header.path.name} has no constrained path.")
        if not (latency or resources or measurements.latency):
            latency = Latency(None, None, None)
        return replace(
            measurements.merge_source(MeasurementSource.VIVADO, latency, resources),
            vivado_stage=stage.value if stage else measurements.vivado_stage,
            notes=(*measurements.notes, *notes),
        )


def iterate_headers(directory: Path) -> Iterator[ReportHeader]:
    """Yield the header of each Vivado report under `directory`, outside hidden directories."""
    paths: list[Path] = []
    for parent, subdirectories, names in directory.walk():
        subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
        paths += (parent / name for name in names)
        if len(paths) > MAX_FILE_COUNT:
            raise InputError(
                f"{directory} has over {MAX_FILE_COUNT:,} files; pass the directory of the reports"
            )
    for path in sorted(paths):
        if path.is_file() and os.access(path, os.R_OK) and (header := read_header(path)):
            yield header


def select_reports(headers: Iterable[ReportHeader]) -> VivadoReports | None:
    """Read the reports with these `headers`, and choose those of the latest stage; None if none.

    Raises:
        InputError: A report is damaged, or the latest reports describe several implementations.
    """
    timings, utilisations, notes = [], [], []
    for header in headers:
        if header.kind is not ReportKind.UTILISATION:
            timings.append(read_timing(header))
        elif not header.is_partial:
            utilisations.append(read_utilisation(header))
    timing = _select_timing(timings) if timings else None
    if timing:
        matches = [r for r in utilisations if _is_same_design(r.header, timing.header)]
        if utilisations and not matches:
            other = utilisations[0].header
            notes.append(
                f"{other.path.name} describes {other.design} on {other.part}, not "
                f"{timing.header.design} on {timing.header.part}, and is ignored."
            )
        parent = timing.header.path.parent
        utilisations = _keep_best(matches, lambda report: report.header.path.parent == parent)
    utilisation = _select_utilisation(utilisations) if utilisations else None
    return VivadoReports(timing, utilisation, tuple(notes)) if timing or utilisation else None


def _select_timing(reports: list[TimingReport]) -> TimingReport:
    reports = _keep_best(reports, lambda report: (not report.header.is_partial, report.stage.rank))
    reports = _keep_best_per_directory(
        reports,
        lambda report: (
            report.header.is_reoptimised,
            report.header.kind is ReportKind.TIMING_SUMMARY,
        ),
    )
    return _require_unique(reports, "timing", lambda report: report.clocks)


def _select_utilisation(reports: list[UtilisationReport]) -> UtilisationReport:
    reports = _keep_best(reports, lambda r: r.header.stage.rank if r.header.stage else -1)
    reports = _keep_best_per_directory(
        reports, lambda report: (report.header.is_reoptimised, report.is_by_site_type)
    )
    return _require_unique(reports, "utilization", lambda report: report.resources)


def _keep_best[T](reports: Sequence[T], key: Callable[[T], tuple[int, ...] | int]) -> list[T]:
    keys = [key(report) for report in reports]
    return [report for report, value in zip(reports, keys, strict=True) if value == max(keys)]


def _keep_best_per_directory[T: (TimingReport, UtilisationReport)](
    reports: list[T], key: Callable[[T], tuple[int, ...]]
) -> list[T]:
    """Rank only reports of one design in one directory, since others may be from another run."""
    groups: dict[tuple[Path, str], list[T]] = {}
    for report in reports:
        groups.setdefault((report.header.path.parent, report.header.design), []).append(report)
    return [report for group in groups.values() for report in _keep_best(group, key)]


def _require_unique[T: (TimingReport, UtilisationReport)](
    reports: list[T], kind: str, get_values: Callable[[T], object]
) -> T:
    """Return the first of `reports`, which must all be copies of one result."""
    distinct = {(r.header.design, r.header.part, get_values(r)): r.header.path for r in reports}
    if len(distinct) == 1:
        return reports[0]
    paths = list(map(str, distinct.values()))
    listed = ", ".join(paths[:_MAX_LISTED_PATHS]) + ", ..." * (len(paths) > _MAX_LISTED_PATHS)
    raise InputError(
        f"{len(paths)} {kind} reports of the same stage differ ({listed}); pass a directory that "
        "has the reports of only one implementation"
    )


def _is_same_design(first: ReportHeader, second: ReportHeader) -> bool:
    """Compare the top levels and the parts, which reports spell with more or fewer suffixes."""
    shorter, longer = sorted((header.part.replace("-", "") for header in (first, second)), key=len)
    return first.design == second.design and longer.startswith(shorter)


def _describe_source(subject: str, header: ReportHeader, stage: VivadoStage | None) -> str:
    design = f"{stage} design" if stage else "design"
    return f"The {subject} from Vivado's report of the {design}, {header.path.name}."
