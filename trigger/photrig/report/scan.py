"""The report's section on a scan over bit widths."""

from functools import partial

import msgspec

from photrig.report.rate import (
    format_counting_method,
    format_efficiency_gain,
    format_percent_estimate,
    format_rate,
    get_rate_label,
)
from photrig.report.scan_plots import draw_layer_sensitivities, draw_width_tradeoffs
from photrig.report.scan_result import WidthScanResult, WidthScanRow
from photrig.report.section import Section, Table, format_percentage, format_quantity
from photrig.report.style import Plot

_LAYERS_CAPTION = "RMS score change over the scores' standard deviation, with one layer narrowed"


def build_scan_section(scan: WidthScanResult) -> Section:
    """Build the section on the accuracy, resources and latency at each width of `scan`."""
    widths_caption = (
        "The change from the float model at each width, with paired errors, and the estimated "
        "LUTs and latency."
    )
    plots = [
        Plot("widths", widths_caption, partial(draw_width_tradeoffs, scan), (5.4, 7)),
        Plot("layers", _LAYERS_CAPTION, partial(draw_layer_sensitivities, scan)),
    ]
    text = (
        "Changes are fixed minus float on the same test events, with paired errors. Resources and "
        f"latency are estimates for {scan.part} at {scan.clock_mhz:g} MHz."
    )
    if scan.floating:
        point = scan.floating.working_points[0]
        goal = f'{point.goal}, on class "{point.output}"' if point.output else point.goal
        text += (
            f" Each width has its own threshold for {goal}. Flips are the changed decisions in "
            "signal / background, as fractions of the events that the float model accepts. "
            + format_counting_method(scan.floating.counting)
        )
        if scan.floating.counting.in_hz and scan.floating.counting.cut:
            text += " The cut is applied to the raw values here, and is not in the estimates."
    return Section(
        "Fixed against float",
        text,
        plots=plots,
        tables=[_build_width_table(scan), _build_layer_table(scan)],
        data={"scan": msgspec.to_builtins(scan)},
    )


def _build_width_table(scan: WidthScanResult) -> Table:
    header = ["Bits", scan.metric, "Change"]
    float_row = ["float", f"{scan.float_value:.4f}", ""]
    if scan.floating:
        point, in_hz = scan.floating.working_points[0], scan.floating.counting.in_hz
        header += [get_rate_label(in_hz), "Efficiency", "Change [points]", "Flips"]
        float_row += [format_rate(point.rate, in_hz), format_percent_estimate(point.efficiency)]
    header += ["LUT", "FF", "DSP", "ns"]
    float_row += [""] * (len(header) - len(float_row))
    return Table(header, [float_row, *(_format_width_row(row, scan) for row in scan.rows)])


def _format_width_row(row: WidthScanRow, scan: WidthScanResult) -> list[str]:
    error = "" if row.error is None else f" ± {row.error:.5f}"
    cells = [str(row.bits), f"{row.value:.4f}", f"{row.value - scan.float_value:+.5f}{error}"]
    if scan.floating and (point := row.working_point):
        cells += [
            format_rate(point.rate, scan.floating.counting.in_hz),
            format_percent_estimate(point.efficiency),
            format_efficiency_gain(point),
            " / ".join(map(format_percentage, (point.signal_flips, point.background_flips))),
        ]
    estimates = (row.resources.lut, row.resources.ff, row.resources.dsp, row.latency.ns)
    return [*cells, *map(format_quantity, estimates)]


def _build_layer_table(scan: WidthScanResult) -> Table:
    rows = [
        (
            str(row.bits),
            *(format_percentage(sensitivity.residual) for sensitivity in row.layers.values()),
            row.costliest,
        )
        for row in scan.rows
    ]
    return Table(("Bits", *scan.rows[0].layers, "Most sensitive"), rows, _LAYERS_CAPTION)
