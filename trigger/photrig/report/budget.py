"""The report's section on latency and resources, for HTML, the terminal and JSON."""

import textwrap
from functools import partial
from typing import Any

from photrig.budget.assessment import Assessment, BudgetCheck, FitStatus
from photrig.budget.quantities import RESOURCE_KINDS, FirmwareKind, MeasurementSource
from photrig.report.budget_plots import draw_resource_usage, draw_waterfall, format_waterfall_bars
from photrig.report.section import (
    FailureText,
    MetricTile,
    PassText,
    Section,
    Table,
    WarningText,
    format_percentage,
    format_quantity,
)
from photrig.report.style import Plot
from photrig.report.verdict import (
    build_budget_verdict,
    format_bounded_usage,
    format_check_name,
    format_check_usage,
    format_check_value,
    format_firmware_name,
)

_TERMINAL_WIDTH = 88
# The field of `Latency` or `Resources` in each column of the table of sources.
_FIELD_NAME_BY_COLUMN = {
    "Cycles": "cycles",
    "II": "ii",
    "Period (ns)": "period_ns",
    **{kind.upper(): kind for kind in RESOURCE_KINDS},
    "Carry": "carry",
    "Depth": "depth",
}


def budget_section(assessment: Assessment) -> Section:
    """Build the report's section on the latency and resources in `assessment`."""
    return Section(
        "Latency and resources",
        _format_conditions(assessment),
        plots=_build_plots(assessment),
        tables=[
            _build_timeline_table(assessment),
            _build_checks_table(assessment),
            *_build_source_tables(assessment),
            *_build_element_rate_tables(assessment),
        ],
        summary=_build_summary(assessment),
        data=_build_record(assessment),
        tiles=_build_tiles(assessment),
    )


def budget_text(assessment: Assessment) -> str:
    """Format `assessment` for the terminal: the verdict, the timeline and the checks."""
    timeline_lines = str(_build_timeline_table(assessment)).splitlines()
    bars = ["", *format_waterfall_bars(assessment)]  # The header has no bar.
    lines = (f"{line}  {bar}".rstrip() for line, bar in zip(timeline_lines, bars, strict=True))
    blocks = [
        build_budget_verdict(assessment),
        textwrap.fill(_format_conditions(assessment), _TERMINAL_WIDTH),
        "\n".join(lines),
        _build_checks_table(assessment),
        *_build_source_tables(assessment),
        *_build_element_rate_tables(assessment),
    ]
    return "\n\n".join(map(str, blocks))


def _build_plots(assessment: Assessment) -> list[Plot]:
    size = (5.4, max(3.4, 1.2 + 0.24 * len(assessment.timeline)))
    latency, lut = assessment.check("latency"), assessment.check("lut")
    latency_caption = f"Latency by stage ({_format_source(assessment, latency.source)})."
    resource_caption = f"Resources of all instances ({_format_source(assessment, lut.source)})."
    return [
        Plot("latency", latency_caption, partial(draw_waterfall, assessment), size),
        Plot("resources", resource_caption, partial(draw_resource_usage, assessment), size),
    ]


def _build_summary(assessment: Assessment) -> dict[str, str]:
    latency, lut = assessment.check("latency"), assessment.check("lut")
    resources = _format_resources(assessment, *RESOURCE_KINDS)
    is_bound = bool(lut.used) and assessment.measurements.is_upper_bound(lut.source)
    pipeline, clock_mhz = _format_pipeline(assessment), assessment.measurements.clock.mhz
    summary = {
        "Latency": f"{format_bounded_usage(assessment, latency)}; {pipeline} at "
        f"{clock_mhz:.5g} MHz ({_format_source(assessment, latency.source)})",
        "Resources": f"{'up to ' * is_bound}{resources} ({_format_source(assessment, lut.source)})",
    }
    if hls_text := _format_unjudged_hls(assessment):
        summary["In HLS"] = f"{hls_text} (not judged)"
    return summary


def _build_tiles(assessment: Assessment) -> list[MetricTile]:
    latency, lut = assessment.check("latency"), assessment.check("lut")
    logic_note = _format_resources(assessment, "ff", "dsp")
    return [
        _build_tile(
            assessment,
            "Latency",
            latency,
            format_bounded_usage(assessment, latency),
            _format_pipeline(assessment),
        ),
        _build_tile(
            assessment, "Logic", lut, f"{format_bounded_usage(assessment, lut)} LUT", logic_note
        ),
    ]


def _build_tile(
    assessment: Assessment, name: str, check: BudgetCheck, value: str, note: str
) -> MetricTile:
    value = value.replace("up to", "≤")  # A tile has room for about 13 characters.
    return MetricTile(
        f"{name} ({_format_source(assessment, check.source)})",
        value if check.fit is FitStatus.FITS else _apply_status_style(check, value),
        note,
        check.used_fraction,
    )


def _format_source(assessment: Assessment, source: MeasurementSource) -> str:
    """Name `source`. An estimate is named with its firmware, which other sources imply."""
    measurements = assessment.measurements
    if measurements.is_extrapolated:
        return "extrapolated"
    if measurements.is_upper_bound(source):
        return "HLS estimate"
    if source is MeasurementSource.ESTIMATE and measurements.firmware:
        return "RTL estimate"
    if not measurements.is_judged_source(source):
        return f"{source.description} (RTL, not judged)"
    return source.description


def _format_pipeline(assessment: Assessment) -> str:
    """List the parts that add up to the latency, and then the initiation interval."""
    measurements = assessment.measurements
    parts = [f"{format_quantity(measurements.cycles.value)} cycles"]
    if (object_count := assessment.objects_per_instance) > 1:
        cycles = format_quantity(assessment.queue_cycles)
        parts.append(f"{cycles} for the queue of {object_count} objects")
    if overheads := assessment.budget.overheads:
        overhead_ns = sum(overhead.latency.to_ns(measurements.clock) for overhead in overheads)
        parts.append(f"{format_quantity(overhead_ns)} ns of other stages")
    return f"{' + '.join(parts)}, II {format_quantity(measurements.ii.value)}"


def _format_resources(assessment: Assessment, *kinds: str, separator: str = ", ") -> str:
    return separator.join(
        f"{format_check_usage(assessment.check(kind))} {kind.upper()}" for kind in kinds
    )


def _format_unjudged_hls(assessment: Assessment) -> str:
    """Format the HLS estimate if the verdict is for RTL; else return an empty string."""
    hls_assessment = assessment.hls_assessment
    if assessment.measurements.firmware is FirmwareKind.HLS or hls_assessment is None:
        return ""
    latency = hls_assessment.check("latency")
    if latency.used is None:
        return "unknown"
    resources = _format_resources(hls_assessment, "lut", "dsp", separator=" and ")
    return f"up to {format_check_usage(latency)}, {resources}"


def _format_conditions(assessment: Assessment) -> str:
    """Describe the firmware, the part, the clock and the budget to which the values apply."""
    measurements, budget = assessment.measurements, assessment.budget
    text = (
        f"The {format_firmware_name(assessment)} on {measurements.part} at "
        f"{measurements.clock.mhz:.5g} MHz."
    )
    if budget.name:
        text += f" Budget: {budget.name}."
    if (budget.objects, budget.instances, budget.time_multiplexing) != (1, 1, 1):
        text += (
            f" Objects per event: {budget.objects}; instances: {budget.instances};"
            f" bunch crossings between events: {budget.time_multiplexing}."
        )
    if rate := measurements.elements_per_cycle:
        text += f" Elements per cycle: {rate}."
    if measurements.external_logic:
        text += " The figures exclude the logic outside the firmware that the verdict names."
    if hls_text := _format_unjudged_hls(assessment):
        text += f" The HLS project is not judged; its estimate is {hls_text}."
    return text


def _apply_status_style(check: BudgetCheck, text: str) -> str:
    if check.fit is FitStatus.FITS:
        return PassText(text)
    if check.is_optional if check.fit is FitStatus.UNKNOWN else not check.is_enforced:
        return WarningText(text)
    return FailureText(text)


def _build_checks_table(assessment: Assessment) -> Table:
    slr_count = assessment.measurements.device.slr_count
    slr_column = f"Fullest of {slr_count} SLRs"
    header = ["Check", "Source", "Used", "Limit", "Of limit", slr_column, "Result"]
    rows = [
        [
            format_check_name(check),
            _format_source(assessment, check.source),
            format_bounded_usage(assessment, check),
            format_check_value(check, check.limit),
            "" if check.used_fraction is None else format_percentage(check.used_fraction),
            format_percentage(assessment.compute_slr_fraction(check.name))
            if check.name in RESOURCE_KINDS
            else "",
            _apply_status_style(check, check.fit.value),
        ]
        for check in assessment.checks
    ]
    if slr_count == 1:
        slr_index = header.index(slr_column)
        for row in (header, *rows):
            del row[slr_index]
    caption = (
        "Cycles per event compares the time that an instance is busy with the time between events. "
        "BRAM is in blocks of 36 kbit."
    )
    return Table(header, rows, caption, label_column_count=2)


def _build_timeline_table(assessment: Assessment) -> Table:
    clock = assessment.measurements.clock
    units_ns = (clock.period_ns, 1, clock.crossing_ns)
    durations = [(step.name, step.ns) for step in assessment.timeline]
    durations += [("total", assessment.total_ns), ("limit", assessment.limit_ns)]
    rows = [
        [name, *("unknown" if ns is None else f"{ns / unit_ns:,.2f}" for unit_ns in units_ns)]
        for name, ns in durations
    ]
    return Table(["Stage", "Cycles", "ns", "BX"], rows, "BX: bunch crossings.")


def _build_source_tables(assessment: Assessment) -> list[Table]:
    """Return a table with one row per source, or no table if there is only one source.

    Sources measure different quantities, so their values are listed separately.
    """
    latency, resources = assessment.measurements.latency, assessment.measurements.resources
    cells_by_source = {
        source: {
            column: format_quantity(value, 3)
            for record in (latency.get(source), resources.get(source))
            for column, field_name in _FIELD_NAME_BY_COLUMN.items()
            if (value := getattr(record, field_name, None)) is not None
        }
        for source in MeasurementSource
        if source in latency or source in resources
    }
    if len(cells_by_source) < 2:
        return []
    columns = [
        column
        for column in _FIELD_NAME_BY_COLUMN
        if any(column in cells for cells in cells_by_source.values())
    ]
    rows = [
        [_format_source(assessment, source), *(cells.get(column, "") for column in columns)]
        for source, cells in cells_by_source.items()
    ]
    return [Table(["Source", *columns], rows, "Values for one instance, by source.")]


def _build_element_rate_tables(assessment: Assessment) -> list[Table]:
    """Return the trade between initiation interval and logic, or no table if there is no set."""
    rows = [
        [
            f"{rate}{' (selected)' * (rate == assessment.measurements.elements_per_cycle)}",
            _format_source(option, MeasurementSource.ESTIMATE),
            format_quantity(option.measurements.ii.value),
            *(format_bounded_usage(option, option.check(name)) for name in ("latency", "lut")),
            _format_exceeded_checks(option),
        ]
        for rate, option in assessment.element_rates.items()
    ]
    header = ["Elements per cycle", "Source", "II", "Latency", "LUT", "Result"]
    caption = (
        "Fewer elements per cycle need less logic and a longer initiation interval (II). Latency "
        "counts from the first element. Latency and LUTs are totals, as in the checks."
    )
    return [Table(header, rows, caption, label_column_count=2)] if rows else []


def _format_exceeded_checks(assessment: Assessment) -> str:
    exceeded = [check for check in assessment.checks if check.fit is FitStatus.EXCEEDED]
    if exceeded:
        return WarningText(f"exceeds {', '.join(check.name for check in exceeded)}")
    return (PassText if assessment.fit is FitStatus.FITS else WarningText)(assessment.fit.value)


def _build_element_rate_records(assessment: Assessment) -> list[dict[str, Any]]:
    return [
        {
            "elements_per_cycle": rate,
            "source": MeasurementSource.ESTIMATE,
            "extrapolated": option.measurements.is_extrapolated,
            "ii": option.measurements.ii.value,
            "cycles": option.measurements.cycles.value,
            "latency_ns": option.total_ns,
            **{kind: option.check(kind).used for kind in RESOURCE_KINDS},
            "result": option.fit,
        }
        for rate, option in assessment.element_rates.items()
    ]


def _build_record(assessment: Assessment) -> dict[str, Any]:
    measurements, budget = assessment.measurements, assessment.budget
    checks = {
        check.name: {
            "used": check.used,
            "limit": check.limit,
            "source": check.source,
            "result": check.fit,
            "binding": check.is_enforced,
        }
        for check in assessment.checks
    }
    return {
        "latency": dict(measurements.latency),
        "resources": dict(measurements.resources),
        "budget": {
            "firmware": measurements.firmware,
            "result": assessment.fit,
            "failed": assessment.failed,
            "timing_verified": assessment.timing_verified,
            "vivado_stage": measurements.vivado_stage,
            "cosimulation_passed": measurements.cosimulation_passed,
            "part": measurements.part,
            "clock_mhz": measurements.clock.mhz,
            "bunch_crossing_ns": measurements.clock.crossing_ns,
            "objects": budget.objects,
            "object_slots": measurements.object_slots,
            "elements_per_cycle": measurements.elements_per_cycle,
            "element_rates": _build_element_rate_records(assessment),
            "instances": budget.instances,
            "time_multiplexing": budget.time_multiplexing,
            "timeline": assessment.timeline,
            "checks": checks,
            "slr_share": {kind: assessment.compute_slr_fraction(kind) for kind in RESOURCE_KINDS},
            "hls_outlook": measurements.hls_estimate,
            "external_logic": measurements.external_logic,
            "notes": measurements.notes,
        },
    }
