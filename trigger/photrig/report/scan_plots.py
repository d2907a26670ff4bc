"""Plots of accuracy, resources and latency against bit width."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

from photrig.report.scan_result import WidthScanResult
from photrig.report.style import BLUE, COLOURS, GREY, ORANGE, PURPLE, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class WidthSeries(NamedTuple):
    """One quantity of a scan.

    Attributes:
        key: Its name as a kind of plot.
        label: The axis label.
        values: Its value at each width.
        errors: Their standard errors, if any.
        colour: The colour of the line.
    """

    key: str
    label: str
    values: Sequence[float]
    errors: Sequence[float] | None
    colour: str


def list_width_series(scan: WidthScanResult) -> list[WidthSeries]:
    """Return the quantities that `scan` has measured."""
    rows = scan.rows
    points = [row.working_point for row in rows if row.working_point]
    metric_changes = [row.value - scan.float_value for row in rows]
    efficiency_changes = [100 * point.efficiency_gain for point in points]
    flips = [100 * (point.signal_flips or 0) for point in points]
    series = [
        WidthSeries(
            "metric", f"Δ {scan.metric}", metric_changes, [row.error or 0 for row in rows], BLUE
        ),
        WidthSeries(
            "efficiency", "Δ eff. [%]", efficiency_changes, [100 * p.error for p in points], BLUE
        ),
        WidthSeries("flips", "Signal flips [%]", flips, None, RED),
        WidthSeries("luts", "LUT (est.)", [row.resources.lut or 0 for row in rows], None, ORANGE),
        WidthSeries("latency", "ns (est.)", [row.latency.ns or 0 for row in rows], None, PURPLE),
    ]
    return [entry for entry in series if entry.values]


def draw_width_series(scan: WidthScanResult, series: WidthSeries, axes: Axes) -> None:
    """Draw `series`, one of the quantities of `scan`, against the width on `axes`."""
    widths = [row.bits for row in scan.rows]
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.errorbar(widths, series.values, series.errors, fmt="o-", ms=4, lw=1.2, color=series.colour)
    axes.set_ylabel(series.label, loc="center")
    _set_width_axis(axes, widths)


def draw_width_tradeoffs(scan: WidthScanResult, axes: Axes) -> None:
    """Replace `axes` with one panel for each quantity of `scan`, on a common axis of bit widths."""
    figure, all_series = axes.figure, list_width_series(scan)
    axes.remove()
    for panel, series in zip(
        figure.subplots(len(all_series), sharex=True), all_series, strict=True
    ):
        draw_width_series(scan, series, panel)
        panel.yaxis.label.set_fontsize("small")
        panel.label_outer()
    figure.align_ylabels()


def draw_layer_sensitivities(scan: WidthScanResult, axes: Axes) -> None:
    """Draw on `axes` the score change that each layer of `scan` causes at each width."""
    widths = [row.bits for row in scan.rows]
    axes.set_yscale("log")
    for layer, colour in zip(scan.rows[0].layers, cycle(COLOURS)):
        residuals = [row.layers[layer].residual or math.nan for row in scan.rows]
        axes.plot(widths, residuals, "o-", ms=4, color=colour, label=layer)
    axes.set_ylabel("RMS score change / std. dev.")
    _set_width_axis(axes, widths)
    axes.legend()


def _set_width_axis(axes: Axes, widths: list[int]) -> None:
    axes.set(xlabel="Bits", xticks=widths)
    axes.set_xticks([], minor=True)
