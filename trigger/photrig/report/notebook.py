"""The notebook views of designs and results, which `photrig.display.Displayable` calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from photrig.budget.assessment import Assessment
from photrig.design.design import Design
from photrig.display import Displayable
from photrig.errors import InputError, format_unknown_name
from photrig.metrics.performance import TriggerPerformance
from photrig.report.budget import budget_section
from photrig.report.feature_groups import format_input_count, group_ports
from photrig.report.layer_formats import (
    LAYER_COLUMNS,
    PORT_COLUMNS,
    format_layer_cells,
    format_port_cells,
    iterate_layers,
)
from photrig.report.page import render_template
from photrig.report.rate import iterate_turn_on_tables, rate_section
from photrig.report.scan import build_scan_section
from photrig.report.scan_plots import draw_layer_sensitivities, draw_width_series, list_width_series
from photrig.report.scan_result import WidthScanResult
from photrig.report.section import Section, Table
from photrig.report.study_results import RateMeasurement, VerificationResults
from photrig.report.style import BLUE, RED
from photrig.report.verdict import build_budget_verdict
from photrig.report.verification import build_verification_section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_TABLE_ROWS = 40


@dataclass(frozen=True)
class _View:
    description: str  # One line, for `repr`.
    heading: str
    tables: Sequence[Table]
    text: str
    plots: Mapping[str, Callable[[Axes], None]]  # The first is the default.


def format_description(result: Displayable) -> str:
    """Return one line that describes `result`."""
    return _build_view(result).description


def format_html(result: Displayable) -> str:
    """Return the tables of `result` as an HTML fragment, with all text escaped."""
    view = _build_view(result)
    tables = list(map(_truncate_table, view.tables))
    return render_template("notebook.html", heading=view.heading, tables=tables, text=view.text)


def draw_plot(result: Displayable, axes: Axes | None, kind: str | None) -> Axes:
    """Draw the plot `kind` of `result` on `axes`, as `Displayable.plot` describes."""
    plots = _build_view(result).plots
    if not plots:
        raise InputError("there is nothing to plot without signal events")
    if kind is not None and kind not in plots:
        raise InputError(format_unknown_name("`kind`", kind, plots))
    if axes is None:
        from matplotlib import pyplot

        _, axes = pyplot.subplots(layout="constrained")
    plots[next(iter(plots)) if kind is None else kind](axes)
    return axes


def _build_view(result: Displayable) -> _View:
    match result:
        case Design():
            return _build_design_view(result)
        case Assessment():
            return _build_assessment_view(result)
        case RateMeasurement():
            return _build_rate_view(result.performance)
        case TriggerPerformance():
            return _build_rate_view(result)
        case WidthScanResult():
            return _build_scan_view(result)
        case VerificationResults():
            return _build_verification_view(result)
    raise TypeError(f"{type(result).__name__} has no notebook view")


def _build_design_view(design: Design) -> _View:
    groups = group_ports(design)
    ports = [format_port_cells(name, design.inputs[ports[0]]) for name, ports in groups.items()]
    layers = [format_layer_cells(*layer) for layer in iterate_layers(design)]
    points = [
        [point.name, design.outputs[point.output], str(point.threshold)]
        for point in design.working_points
    ]
    tables = [
        Table(PORT_COLUMNS, ports),
        Table(LAYER_COLUMNS, layers, label_column_count=2),
        Table(["Working point", "Output", "Lowest accepted code"], points, label_column_count=2),
    ]
    heading = f"Design of {design.task.description} on {format_input_count(design)}"
    text = f'The accept bits include the cut "{design.cut.text}".' if design.cut else ""
    return _View(heading, heading, tables, text, {"layers": partial(_draw_layer_bits, design)})


def _build_assessment_view(assessment: Assessment) -> _View:
    section, verdict = budget_section(assessment), build_budget_verdict(assessment)
    description = f"{verdict.headline}; {section.summary['Resources']}"
    text = " ".join([section.text, *verdict.details])
    return _View(description, verdict.headline, section.tables, text, _index_plots(section))


def _build_rate_view(performance: TriggerPerformance) -> _View:
    section = rate_section(performance)
    tables = [*section.tables, *iterate_turn_on_tables(performance)]
    description = "; ".join(
        f"{point.name}: {section.summary[f'Accept {point.name}']}"
        for point in performance.working_points
    )
    return _View(description, section.title, tables, section.text, _index_plots(section))


def _build_scan_view(scan: WidthScanResult) -> _View:
    section = build_scan_section(scan)
    plots: dict[str, Callable[[Axes], None]] = {
        series.key: partial(draw_width_series, scan, series) for series in list_width_series(scan)
    }
    plots["layers"] = partial(draw_layer_sensitivities, scan)
    ends = {row.bits: row.value for row in (scan.rows[0], scan.rows[-1])}
    values = "".join(f"{value:.4f} at {bits} bits, " for bits, value in ends.items())
    description = f"{scan.metric} {values}{scan.float_value:.4f} in float"
    return _View(description, section.title, section.tables, section.text, plots)


def _build_verification_view(results: VerificationResults) -> _View:
    section = build_verification_section(results)
    description = ", ".join(f"{name} {result.status}" for name, result in results.items())
    plots = {"vectors": partial(_draw_vector_counts, results)}
    return _View(description, section.tiles[0].value, section.tables, section.text, plots)


def _index_plots(section: Section) -> dict[str, Callable[[Axes], None]]:
    return {plot.name: plot.draw for plot in section.plots}


def _truncate_table(table: Table) -> Table:
    if len(table.rows) <= _MAX_TABLE_ROWS:
        return table
    caption = f"{table.caption} The first {_MAX_TABLE_ROWS} of {len(table.rows):,} rows."
    return replace(table, rows=table.rows[:_MAX_TABLE_ROWS], caption=caption.lstrip())


def _draw_layer_bits(design: Design, axes: Axes) -> None:
    bit_counts = {
        name: sum(element.bits for element in formats)
        for name, _, formats in iterate_layers(design)
    }
    bars = axes.barh(list(bit_counts), list(bit_counts.values()), color=BLUE)
    axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize="small")
    axes.set(xlabel="Bits of all elements", ylim=(len(bit_counts) - 0.4, -0.6))
    axes.margins(x=0.12)


def _draw_vector_counts(results: VerificationResults, axes: Axes) -> None:
    names = [f"{name} ({result.status})" for name, result in results.items()]
    mismatches = [result.mismatches or 0 for result in results.values()]
    matches = [result.events - (result.mismatches or 0) for result in results.values()]
    axes.barh(names, matches, color=BLUE, label="Bit-exact")
    axes.barh(names, mismatches, left=matches, color=RED, label="Mismatch")
    axes.set(xlabel="Test vectors", ylim=(len(names) - 0.4, -1.2))
    axes.legend(loc="upper left", ncols=2)
