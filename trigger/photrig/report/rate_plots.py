"""Plots of efficiency against rate, and of turn-on curves."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from photrig.arrays import FloatArray
from photrig.metrics.intervals import IntervalEstimate
from photrig.metrics.performance import TriggerPerformance, TurnOnCurve
from photrig.report.style import COLOURS, FOREGROUND_COLOUR, GREY, Plot, escape_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def build_rate_plots(performance: TriggerPerformance) -> list[Plot]:
    """Build the efficiency plot and the turn-on plots of `performance`, if it has any curves."""
    if not performance.curves:
        return []
    caption = "Signal efficiency as the threshold varies. Bands and bars are 68% intervals."
    plots = [Plot("efficiency", caption, partial(draw_efficiency_curves, performance))]
    point_names = [point.name for point in performance.working_points]
    curves_by_column = zip(*(point.turn_ons for point in performance.working_points), strict=True)
    for number, curves in enumerate(curves_by_column, 1):
        caption = f"Signal efficiency against {curves[0].column}."
        draw = partial(_draw_turn_on_curves, point_names, curves)
        plots.append(Plot(f"turn-on-{number}", caption, draw))
    return plots


def draw_efficiency_curves(performance: TriggerPerformance, axes: Axes) -> None:
    """Draw the curves and the working points of `performance` on `axes`."""
    in_hz = performance.counting.in_hz
    rate_scale = 1e-3 if in_hz else 1
    axes.set_xscale("log")
    for curve, colour in zip(performance.curves, cycle(COLOURS)):
        rates = _stack_estimates(curve.rates) * rate_scale
        is_positive = rates[0] > 0
        x, x_low, x_high = rates[:, is_positive]
        y, y_low, y_high = _stack_estimates(curve.efficiencies)[:, is_positive]
        axes.plot(x, y, ".-", ms=4, color=colour, label=escape_label(curve.tagger))
        band_x, band_y = np.append(x_low, x_high[::-1]), np.append(y_high, y_low[::-1])
        axes.fill(band_x, band_y, color=colour, alpha=0.2, linewidth=0)
    for point, marker in zip(performance.working_points, cycle("osD^v")):
        if point.efficiency and point.rate.value > 0:
            rate = _stack_estimates([point.rate]) * rate_scale
            efficiency = _stack_estimates([point.efficiency])
            axes.errorbar(
                rate[0],
                efficiency[0],
                xerr=_compute_error_bars(rate),
                yerr=_compute_error_bars(efficiency),
                fmt=marker,
                ms=5,
                color=FOREGROUND_COLOUR,
                label=escape_label(point.name),
            )
    axes.set(xlabel="Rate [kHz]" if in_hz else "Mistag fraction", ylim=(0, 1.05))
    axes.set_ylabel("Signal efficiency")
    axes.legend(loc="best")


def _draw_turn_on_curves(
    point_names: Sequence[str], curves: Sequence[TurnOnCurve], axes: Axes
) -> None:
    for name, curve, colour in zip(point_names, curves, cycle(COLOURS)):
        edges = [(turn_on_bin.low, turn_on_bin.high) for turn_on_bin in curve.bins]
        low, high = np.reshape(edges, (-1, 2)).T
        efficiencies = _stack_estimates([turn_on_bin.efficiency for turn_on_bin in curve.bins])
        axes.errorbar(
            (low + high) / 2,
            efficiencies[0],
            xerr=(high - low) / 2,
            yerr=_compute_error_bars(efficiencies),
            fmt="o",
            ms=4,
            lw=1.2,
            color=colour,
            label=escape_label(name),
        )
    if (saturation := curves[0].saturation) is not None and saturation < axes.get_xlim()[1]:
        axes.axvline(saturation, color=GREY, linestyle="--", label="input saturates")
    axes.set(xlabel=escape_label(curves[0].column), ylabel="Signal efficiency", ylim=(0, 1.05))
    axes.legend(loc="best")


def _stack_estimates(estimates: Sequence[IntervalEstimate]) -> FloatArray:
    """Return the values, lower bounds and upper bounds, shaped (3, estimates)."""
    rows = [(estimate.value, estimate.low, estimate.high) for estimate in estimates]
    return np.reshape(rows, (-1, 3)).T


def _compute_error_bars(stacked_estimates: FloatArray) -> FloatArray:
    """Return the lower and upper errors, shaped (2, estimates)."""
    return np.abs(stacked_estimates[1:] - stacked_estimates[0])
