"""The figure kinds that a study file can name. Their fields are the keys of `[[figures]]`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle
from statistics import fmean
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any, override

import msgspec
import numpy as np

from photrig.errors import InputError, format_unknown_name
from photrig.report.style import COLOURS, Plot
from photrig.studies.results import (
    ROC_EFFICIENCY_GRID,
    StudyResult,
    compute_mean_and_std,
    group_results,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FilterValue = bool | int | float | str

_LEGEND_LINE_LENGTH = 60  # The number of characters that fit above the axes.
_LEGEND_LINE_INCHES = 0.19

_AXIS_LABELS = {
    "accuracy": "Test accuracy",
    "auc": "Test AUC",
    "rms": "Test RMS error",
    "significance": "Gain in S/√B at 70% efficiency",
    "size": "Training events",
    "components": "Principal components",
    "shift": "Shift of the inputs [standard deviations]",
    "seconds": "CPU time to fit [s]",
    "squeezing_db": "Strongest squeezer [dB]",
    "path_mm": "Optical path [mm]",
    "transit_ns": "Optical transit time [ns]",
    "acquisition_ns": "Acquisition time [ns]",
    "adc_bits": "ADC bits",
    "loss": "Optical loss",
    "noise": "Electronic noise [vacuum variances]",
}


class Figure(
    msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True, kw_only=True
):
    """Base class of the figure kinds.

    A subclass passes its kind as `tag`, implements `draw`, and is listed in
    `photrig.studies.plan.FIGURE_KINDS`.

    Attributes:
        name: The file name of the plot, without the extension.
        caption: The caption in the report.
        where: The values to select, by setting. A key does not affect models that lack it.
            "unset" matches an omitted parameter, and "largest" the largest size that was run.
    """

    name: Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,63}\Z")]
    caption: str = ""
    where: dict[str, FilterValue | list[FilterValue]] = {}

    def check(self, measured_columns: Sequence[str], setting_keys: Sequence[str]) -> None:
        """Raise InputError if the figure needs a column that the selected runs lack.

        Args:
            measured_columns: The names of the runs' metrics and statistics.
            setting_keys: The names of their model parameters and grid axes.
        """

    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        """Plot the selected `results`, of which there is at least one, on `axes`."""
        raise NotImplementedError

    def parse_filters(self) -> dict[str, list[FilterValue | None]]:
        """Return `where` with a list for every key, and None in place of "unset"."""
        lists = {key: v if isinstance(v, list) else [v] for key, v in self.where.items()}
        return {key: [None if v == "unset" else v for v in lists[key]] for key in lists}

    def select_results(self, results: Sequence[StudyResult]) -> list[StudyResult]:
        """Return the `results` that were not skipped and that match `where`."""
        completed = [result for result in results if not result.skip_reason]
        filters = self.parse_filters()
        if "size" in filters:
            max_size = max((result.run.size for result in completed), default=None)
            filters["size"] = [max_size if size == "largest" else size for size in filters["size"]]
        return [
            result
            for result in completed
            if all(value in filters.get(key, [value]) for key, value in result.settings.items())
        ]

    def build_plot(self, results: Sequence[StudyResult]) -> Plot | None:
        """Return the plot of the matching `results`, or None if all of them were skipped."""
        if not (selected := self.select_results(results)):
            return None
        sizes = {result.run.size for result in selected}
        size_note = f" {min(sizes):,} training events." if len(sizes) == 1 else ""
        return Plot(self.name, (self.caption + size_note).strip(), partial(self.draw, selected))


class LineFigure(Figure, frozen=True, tag="line"):
    """The mean and standard deviation of a measurement over seeds, against another column.

    Attributes:
        x: A setting or a measured column. A model without it is drawn as a horizontal line.
        y: A measured column.
        along: The only setting that varies along a line. By default, `x`.
    """

    x: str = "size"
    y: str = "accuracy"
    along: str = ""

    @override
    def check(self, measured_columns: Sequence[str], setting_keys: Sequence[str]) -> None:
        _check_name("column", self.x, [*measured_columns, *setting_keys])
        _check_name("measured column", self.y, measured_columns)
        if self.along:
            _check_name("key", self.along, setting_keys)

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        results = [result for result in results if result.get(self.y) is not None]
        for label, group, style in iterate_styled_groups(results, self.along or self.x):
            points = self._compute_points(group)
            line_points = sorted(point for point in points if point[0] is not None)
            for y in (y for x, y, _ in points if x is None):
                axes.axhline(y, color=style["color"], ls=":", label=None if line_points else label)
            if line_points:
                xs, ys, errors = zip(*line_points, strict=True)
                axes.errorbar(xs, ys, errors, marker="o", ms=4, capsize=3, label=label, **style)
        _set_x_scale(axes, [x for result in results if (x := result.get(self.x)) is not None])
        add_labels_and_legend(axes, self.x, self.y)

    def _compute_points(self, results: Sequence[StudyResult]) -> list[tuple[Any, float, float]]:
        """Return (x, mean of y, std of y) per setting. A measured x is averaged over the seeds."""
        results_by_setting = defaultdict(list)
        for result in results:
            results_by_setting[result.settings.get(self.along or self.x)].append(result)
        points = []
        for group in results_by_setting.values():
            xs = [result.get(self.x) for result in group]
            mean, std = compute_mean_and_std(result.get(self.y) for result in group)
            points.append((fmean(xs) if len(set(xs)) > 1 else xs[0], mean, std or 0))
        return points


class DistributionFigure(Figure, frozen=True, tag="distribution"):
    """A histogram of the measured column `y` over the seeds, for each model."""

    y: str = "accuracy"

    @override
    def check(self, measured_columns: Sequence[str], setting_keys: Sequence[str]) -> None:
        _check_name("measured column", self.y, measured_columns)

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        results = [result for result in results if result.get(self.y) is not None]
        edges = np.histogram_bin_edges([result.get(self.y) for result in results], 30).tolist()
        for label, group, style in iterate_styled_groups(results):
            values = [result.get(self.y) for result in group]
            axes.hist(values, edges, histtype="stepfilled", alpha=0.6, label=label, **style)
        axes.locator_params(axis="y", integer=True)
        axes.locator_params(axis="x", nbins=5)
        add_labels_and_legend(axes, self.y, "Runs")


class RocFigure(Figure, frozen=True, tag="roc"):
    """The background rejection's mean and standard deviation over seeds, against efficiency."""

    @override
    def check(self, measured_columns: Sequence[str], setting_keys: Sequence[str]) -> None:
        if "significance" not in measured_columns:
            raise InputError("a ROC curve needs two classes; set `signal` and `background`")

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        for label, group, style in iterate_styled_groups(results):
            rejections = 1 - np.array([result.score.mistag for result in group])
            mean = rejections.mean(axis=0)
            std = rejections.std(axis=0, ddof=min(1, len(group) - 1))
            axes.plot(ROC_EFFICIENCY_GRID, mean, label=label, **style)
            axes.fill_between(
                ROC_EFFICIENCY_GRID, mean - std, mean + std, alpha=0.2, lw=0, color=style["color"]
            )
        add_labels_and_legend(axes, "Signal efficiency", "Background rejection")


def iterate_styled_groups(
    results: Sequence[StudyResult], ignored_setting: str = ""
) -> Iterator[tuple[str, list[StudyResult], dict[str, Any]]]:
    """Yield the label, the results and the Matplotlib line properties of each model.

    Args:
        results: The results to group.
        ignored_setting: A setting that may differ within a group.
    """
    styles = cycle(
        {"color": colour, "ls": line_style}
        for line_style in ("-", "--", "-.")
        for colour in COLOURS
    )
    for label, group in group_results(results, (ignored_setting,)).items():
        yield label, group, next(styles)


def add_labels_and_legend(axes: Axes, x_column: str, y_column: str) -> None:
    """Label the axes, and add the legend above them so that it covers no data.

    Args:
        axes: The axes. Their figure grows by the height of the legend.
        x_column: The column on the x axis, or the text of its label.
        y_column: The same for the y axis.
    """
    axes.set(xlabel=_format_axis_label(x_column), ylabel=_format_axis_label(y_column))
    handles, labels = axes.get_legend_handles_labels()
    if not labels:
        return
    labels = [fill(label, _LEGEND_LINE_LENGTH) for label in labels]
    column_count = max(1, _LEGEND_LINE_LENGTH // (max(map(len, labels)) + 8))
    line_count = sum(1 + label.count("\n") for label in labels) / column_count
    axes.legend(
        handles,
        labels,
        fontsize=9,
        ncols=column_count,
        handlelength=3,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        borderaxespad=0.3,
    )
    figure: Any = axes.figure
    figure.set_figheight(figure.get_figheight() + _LEGEND_LINE_INCHES * line_count)


def _format_axis_label(column: str) -> str:
    return _AXIS_LABELS.get(column, column[:1].upper() + column[1:])


def _set_x_scale(axes: Axes, xs: list[Any]) -> None:
    """Use a log scale if `xs` span a decade and exceed 50, or integer ticks for integers."""
    if not xs or any(isinstance(x, str) for x in xs):
        return
    min_nonzero = min(filter(None, xs), default=0)
    if 0 < 10 * min_nonzero <= max(xs) and max(xs) > 50:
        if min(xs):
            axes.set_xscale("log")
        else:
            axes.set_xscale("symlog", linthresh=min_nonzero)
    elif all(isinstance(x, int) for x in xs):
        axes.locator_params(axis="x", integer=True)


def _check_name(category: str, name: str, known_names: Iterable[str]) -> None:
    if name not in known_names:
        raise InputError(format_unknown_name(category, name, known_names))
