"""The latency waterfall, as a plot and as text, and the plot of resource utilisation."""

from itertools import accumulate
from typing import TYPE_CHECKING

from photrig.budget.assessment import Assessment, FitStatus
from photrig.budget.quantities import RESOURCE_KINDS
from photrig.report.section import format_percentage, format_quantity
from photrig.report.style import BLUE, FOREGROUND_COLOUR, GREY, ORANGE, RED, escape_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TEXT_BAR_WIDTH = 36  # In characters.
_BAR_HEIGHT = 0.66  # In rows.
# The axis omits a limit above this multiple of the total, or the stages would be too small to see.
_MAX_LIMIT_TO_TOTAL_RATIO = 5


def draw_waterfall(assessment: Assessment, axes: Axes) -> None:
    """Draw the timeline of `assessment`, its total and its limit on `axes`."""
    steps, limit_ns = assessment.timeline, assessment.limit_ns
    axis_end_ns = _compute_axis_end(assessment)
    colours = [BLUE if step.source else GREY for step in steps]
    colours.append(FOREGROUND_COLOUR if assessment.check("latency").fit is FitStatus.FITS else RED)
    starts, lengths = zip(*_compute_bar_extents(assessment), strict=True)
    bars = axes.barh(range(len(starts)), lengths, _BAR_HEIGHT, starts, color=colours)
    labels = [format_quantity(ns) for ns in (*(step.ns for step in steps), assessment.total_ns)]
    for annotation in axes.bar_label(bars, labels, padding=3, fontsize="small"):
        annotation.set_bbox({"color": "white", "pad": 0.5})
    if limit_ns <= axis_end_ns:
        axes.axvline(limit_ns, color=RED, linestyle="--", linewidth=1.2)
    limit_name = "budget" if assessment.budget.latency else "reference"
    axes.text(
        min(limit_ns, axis_end_ns),
        1.015,
        f"{limit_name} {format_quantity(limit_ns)} ns" + " →" * (limit_ns > axis_end_ns),
        transform=axes.get_xaxis_transform(),
        color=RED,
        ha="center",
        size="small",
    )
    axes.set(xlim=(0, 1.16 * axis_end_ns), xlabel="Latency [ns]")
    _set_row_labels(axes, [*(step.name for step in steps), "total"])


def format_waterfall_bars(assessment: Assessment) -> list[str]:
    """Return a text bar for each timeline step of `assessment`, for the total and for the limit."""
    columns_per_ns = _TEXT_BAR_WIDTH / _compute_axis_end(assessment)
    bars = []
    for start, length in _compute_bar_extents(assessment):
        indent = round(start * columns_per_ns)
        width = round((start + length) * columns_per_ns) - indent
        bars.append(" " * indent + ("█" * width or "▏" * (length > 0)))
    limit_width = round(assessment.limit_ns * columns_per_ns)
    return [*bars, "░" * min(limit_width, _TEXT_BAR_WIDTH) + "→" * (limit_width > _TEXT_BAR_WIDTH)]


def draw_resource_usage(assessment: Assessment, axes: Axes) -> None:
    """Draw the utilisation of each kind of resource in `assessment` on `axes`."""
    limit_name = "allowance" if assessment.budget.allowances else "device"
    limit_fractions = [assessment.check(kind).used_fraction for kind in RESOURCE_KINDS]
    series = [(f"of the {limit_name}", BLUE, limit_fractions)]
    if assessment.measurements.device.slr_count > 1:
        slr_fractions = [assessment.compute_slr_fraction(kind) for kind in RESOURCE_KINDS]
        series.append(("of the fullest SLR", ORANGE, slr_fractions))
    height = _BAR_HEIGHT / len(series)
    for index, (label, colour, fractions) in enumerate(series):
        offset = (index - (len(series) - 1) / 2) * height
        positions = [row + offset for row in range(len(fractions))]
        percentages = [100 * (fraction or 0) for fraction in fractions]
        bars = axes.barh(positions, percentages, height, color=colour, label=label)
        axes.bar_label(bars, list(map(format_percentage, fractions)), padding=3, fontsize="small")
    axis_end = 120 * max(fraction or 1e-4 for _, _, fractions in series for fraction in fractions)
    if axis_end > 100:
        axes.axvline(100, color=RED, linestyle="--", linewidth=1.2)
    axes.set(xlim=(0, axis_end), xlabel="Utilisation [%]")
    axes.locator_params(axis="x", nbins=6)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, borderaxespad=0.2)
    _set_row_labels(axes, [kind.upper() for kind in RESOURCE_KINDS])


def _compute_bar_extents(assessment: Assessment) -> list[tuple[float, float]]:
    """Return the start and length in ns of each step and of the total. Unknown lengths are 0."""
    lengths = [step.ns or 0.0 for step in assessment.timeline]
    starts = accumulate(lengths, initial=0.0)
    return [*zip(starts, lengths, strict=False), (0.0, assessment.total_ns or 0.0)]


def _compute_axis_end(assessment: Assessment) -> float:
    known_ns, limit_ns = sum(step.ns or 0 for step in assessment.timeline), assessment.limit_ns
    if 0 < known_ns < limit_ns / _MAX_LIMIT_TO_TOTAL_RATIO:
        return known_ns
    return max(known_ns, limit_ns)


def _set_row_labels(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), map(escape_label, labels))
    axes.set_yticks([], minor=True)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(labels) - 0.3, -0.7)
