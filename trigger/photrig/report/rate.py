"""The report's section on working points: rates, efficiencies, turn-ons and comparisons."""

import math
import textwrap
from collections.abc import Iterator

import msgspec

from photrig.events.cut_formulas import subtract_cut
from photrig.metrics.intervals import IntervalEstimate
from photrig.metrics.performance import (
    CountingConvention,
    TaggerComparison,
    TriggerPerformance,
    WorkingPointResult,
)
from photrig.metrics.turn_on import is_significantly_lower
from photrig.report.rate_plots import build_rate_plots
from photrig.report.section import MetricTile, Section, Table

_TERMINAL_WIDTH = 100


def rate_section(performance: TriggerPerformance) -> Section:
    """Build the report's section on the working points in `performance`."""
    points, in_hz = performance.working_points, performance.counting.in_hz
    suffix = ", per event" if performance.counting.min_objects else ""
    summary = {
        f"Accept {point.name}": _format_working_point(point, in_hz) + suffix for point in points
    }
    warnings = [warning for point in points for warning in _iterate_warnings(point)]
    if cut := performance.counting.compiled_cut:
        summary["Cut"] = f"{cut}, in the accept bits"
    if cut := performance.counting.upstream_cut:
        summary["Upstream cut"] = f"{cut}, not in this firmware"
    if warnings:
        summary["Warning"] = " ".join(warnings)
    tables = (_build_working_point_table(performance), _build_comparison_table(performance))
    return Section(
        "Rates" if in_hz else "Working points",
        " ".join([format_counting_method(performance.counting), *warnings]),
        plots=build_rate_plots(performance),
        tables=[table for table in tables if table.rows],
        summary=summary,
        data={"rates": msgspec.to_builtins(performance)},
        tiles=[_build_tile(point, in_hz) for point in points if point.efficiency and point.goal],
    )


def format_rate_section(section: Section, *extra_tables: Table) -> str:
    """Format the tables of `section`, any `extra_tables` and then its text, for the terminal."""
    tables = [f"{table.caption}\n{table}".lstrip() for table in (*section.tables, *extra_tables)]
    text = textwrap.fill(section.text, _TERMINAL_WIDTH, break_on_hyphens=False)
    return "\n\n".join([*tables, text])


def iterate_turn_on_tables(performance: TriggerPerformance) -> Iterator[Table]:
    """Yield the turn-on curves in `performance` as tables, one for each binned variable."""
    points = performance.working_points
    for curves in zip(*(point.turn_ons for point in points), strict=True):
        # A variable has the same bins at every working point.
        rows = [
            [f"{bins[0].low:g} to {bins[0].high:g}", f"{bins[0].events:,}"]
            + [format_percent_estimate(turn_on_bin.efficiency) for turn_on_bin in bins]
            for bins in zip(*(curve.bins for curve in curves), strict=True)
        ]
        header = [curves[0].column, "Events", *(point.name for point in points)]
        yield Table(header, rows, f"Signal efficiency against {curves[0].column}")


def format_counting_method(counting: CountingConvention) -> str:
    """Describe how rates and efficiencies are measured under `counting`."""
    if counting.in_hz:
        sentences = [
            "Each rate threshold is set on half of the rate sample and measured on the other half."
        ]
    else:
        sentences = [
            "The mistag is the fraction of the background that passes.",
            "New thresholds are set on half of the background and measured on the other half."
            if counting.from_arrays
            else "Thresholds are set on training and validation events and measured on test "
            "events.",
        ]
    if counting.crossing_hz:
        sentences.append(f"The whole sample corresponds to {counting.crossing_hz / 1e6:.4g} MHz.")
    if counting.min_objects:
        sentences.append(f"An event passes if {counting.min_objects} or more of its objects pass.")
    elif counting.in_hz:
        option = "rate_event_id" if counting.from_arrays else "--event-id"
        sentences.append(f"Each row is counted as an event; if rows are objects, pass {option}.")
    if counting.signal_min_objects != counting.min_objects:
        unit = "event" if counting.signal_min_objects else "row"
        sentences.append(f"Unlike the rate, the efficiency is counted per {unit}.")
    if counting.weight:
        sentences.append(f'The background is weighted by "{counting.weight}".')
    if cut := counting.compiled_cut:
        sentences.append(f'The accept bits include the cut "{cut}", in signal and background.')
    if cut := counting.upstream_cut:
        sentences.append(f'The cut "{cut}" must be applied upstream of this firmware.')
    if counting.cut and counting.cut != counting.compiled_cut:
        treatment = "count as rejected" if counting.in_hz else "are excluded"
        cut = counting.cut if counting.in_hz else subtract_cut(counting.cut, counting.compiled_cut)
        sentences.append(f'Rows that fail "{cut}" {treatment}, in signal and background.')
    if counting.may_omit_events:
        sentences.append(
            "Rates are normalised to the number of events in the rate sample's files; if those "
            "omit events without objects, pass --rate-events."
        )
    return " ".join([*sentences, "Intervals have 68% coverage."])


def get_rate_label(in_hz: bool) -> str:
    """Return "Rate" if the background rate is in hertz (`in_hz`), and otherwise "Mistag"."""
    return "Rate" if in_hz else "Mistag"


def format_rate(rate: IntervalEstimate, in_hz: bool) -> str:
    """Format `rate` with its interval: in kHz if `in_hz`, and otherwise as a percentage."""
    return _format_estimate(rate.scale(1e-3), " kHz") if in_hz else format_percent_estimate(rate)


def format_percent_estimate(fraction: IntervalEstimate | None) -> str:
    """Format `fraction` with its interval as a percentage, or return "-" for None."""
    return "-" if fraction is None else _format_estimate(fraction.scale(100), "%")


def format_efficiency_gain(comparison: TaggerComparison) -> str:
    """Format the efficiency difference of `comparison` and its error, in percentage points."""
    return f"{100 * comparison.efficiency_gain:+.2f} ± {100 * comparison.error:.2f}"


def _format_estimate(estimate: IntervalEstimate, unit: str) -> str:
    """Format as "9.8 +0.9 -0.8 kHz", rounded to about two digits of the interval's width."""
    upper_error, lower_error = estimate.high - estimate.value, estimate.value - estimate.low
    decimals = max(0, 1 - math.floor(math.log10(upper_error + lower_error or 1)))
    value, upper, lower = (
        f"{number:z,.{decimals}f}" for number in (estimate.value, upper_error, lower_error)
    )
    return f"{value} ± {upper}{unit}" if upper == lower else f"{value} +{upper} -{lower}{unit}"


def _format_working_point(point: WorkingPointResult, in_hz: bool) -> str:
    score_name = f"code of {point.output}" if point.output else "code"
    text = f"{score_name} >= {point.threshold}: {_format_labelled_rate(point, in_hz)}"
    if point.efficiency:
        text += f", efficiency {format_percent_estimate(point.efficiency)}"
    return text


def _format_labelled_rate(point: WorkingPointResult, in_hz: bool) -> str:
    return f"{get_rate_label(in_hz).lower()} {format_rate(point.rate, in_hz)}"


def _build_tile(point: WorkingPointResult, in_hz: bool) -> MetricTile:
    note = f"{point.name}: {_format_labelled_rate(point, in_hz)}"
    value = f"{point.efficiency.value:.1%}" if point.efficiency else "-"
    return MetricTile(f"Efficiency at {point.goal}", value, note)


def _build_working_point_table(performance: TriggerPerformance) -> Table:
    in_hz = performance.counting.in_hz
    rows = [
        (
            point.name,
            point.goal or "-",
            f"{point.output} >= {point.threshold}" if point.output else str(point.threshold),
            format_rate(point.rate, in_hz),
            f"{point.rate.passed:,} of {point.events:,}",
            format_percent_estimate(point.efficiency),
            format_percent_estimate(point.saturated),
        )
        for point in performance.working_points
    ]
    header = ("Working point", "Goal", "Threshold", get_rate_label(in_hz), "Passed", "Efficiency")
    return Table((*header, "If saturated"), rows, label_column_count=2)


def _build_comparison_table(performance: TriggerPerformance) -> Table:
    in_hz = performance.counting.in_hz
    rows = [
        (
            point.name,
            _format_cut(comparison),
            format_rate(comparison.rate, in_hz),
            format_percent_estimate(comparison.efficiency),
            format_rate(comparison.reference_rate, in_hz),
            format_percent_estimate(comparison.reference_efficiency),
            format_efficiency_gain(comparison),
        )
        for point in performance.working_points
        for comparison in point.comparisons
    ]
    rate_label = get_rate_label(in_hz)
    header = (
        *("Working point", "Cut", rate_label, "Efficiency"),
        *(f"Design's {rate_label.lower()}", "Design's efficiency", "Cut - design [points]"),
    )
    caption = f"Other taggers, with the design set to the same {rate_label.lower()}"
    return Table(header, rows, caption, label_column_count=2)


def _format_cut(comparison: TaggerComparison) -> str:
    is_condition = comparison.threshold == 0 and set(comparison.tagger) & set("<=>")
    if comparison.threshold is None or is_condition:
        return comparison.tagger
    return f"{comparison.tagger} > {comparison.threshold:.6g}"


def _iterate_warnings(point: WorkingPointResult) -> Iterator[str]:
    if point.goal and not point.rate.passed:
        yield f'"{point.name}" passes no background: too many of the highest scores may be tied.'
    if point.goal and point.rate.passed == point.events:
        yield f'"{point.name}" accepts everything: the whole sample is within its goal.'
    if point.min_objects:
        yield f'"{point.name}" needs {point.min_objects} or more passing objects instead.'
    for curve in point.turn_ons:
        if curve.falls_from is not None:
            yield (
                f'The efficiency of "{point.name}" falls from {curve.column} = '
                f"{curve.falls_from:g} upwards."
            )
    efficiency, saturated = point.efficiency, point.saturated
    if efficiency and saturated and is_significantly_lower(saturated, efficiency):
        yield (
            f'"{point.name}" accepts only {saturated.value:z.0%} of the signal with a saturated '
            "input; use --accept-saturated to accept those events."
        )
