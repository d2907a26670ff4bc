"""The report's section on accuracy against LUTs and latency for the compact search's designs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.design.design import Design
from photrig.events.events import Events
from photrig.lowering.result import LoweringResult, SizedDesign
from photrig.metrics.roc import compute_accuracy
from photrig.report.section import PassText, Section, Table, format_quantity
from photrig.report.size_axes import LATENCY_AXIS, LUT_AXIS, SizeAxis
from photrig.report.style import COLOURS, FOREGROUND_COLOUR, RED, Plot, escape_label
from photrig.task import MulticlassClassification, Task

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ACCURACY_KEY = "accuracy"
_TABLE_ROW_COUNT, _SUMMARY_ROW_COUNT = 16, 4
_MARKERS = "os^Dv"


@dataclass(frozen=True)
class SizeCurvePoint:
    """The size of one design, and its metrics on the test events.

    Attributes:
        model_name: The kind of model that it implements, such as "Table cascade".
        lut_count: The estimated LUTs of its RTL.
        latency_ns: The estimated latency of its RTL.
        fixed_metrics: Its metrics, by their key in report.json.
        float_metrics: Those of its float model.
    """

    model_name: str
    lut_count: int
    latency_ns: float
    fixed_metrics: dict[str, float]
    float_metrics: dict[str, float]

    @classmethod
    def from_sized_design(cls, sized: SizedDesign, test: Events) -> Self:
        """Measure the design and the float model of `sized` on the events `test`."""
        return cls._measure_point(sized, sized.lut_count, sized.latency_ns, test)

    @classmethod
    def from_lowering_result(cls, result: LoweringResult, target: Target, test: Events) -> Self:
        """Estimate the size of `result` on `target`, and measure it on the events `test`."""
        latency, resources = estimate_latency_and_resources(result.design, target)
        return cls._measure_point(result, resources.lut or 0, latency.ns or 0.0, test)

    @classmethod
    def _measure_point(
        cls, source: SizedDesign | LoweringResult, lut_count: int, latency_ns: float, test: Events
    ) -> Self:
        task = source.design.task
        return cls(
            source.float_model_name,
            lut_count,
            latency_ns,
            _compute_metrics(task, test, source.design.decision_function(test.X)),
            _compute_metrics(task, test, source.float_model.compute_scores(test.X)),
        )


@dataclass(frozen=True, kw_only=True)
class SizeCurve:
    """The designs of a compact search, and the design that a run exported.

    Attributes:
        points: The designs of the search, by increasing size.
        exported: The exported design, with its working points.
        chosen_index: The index of the point that it was made from. None for the substrate form.
        is_selectable: Whether the points are the quick search's, which `curve_point` selects.
        max_luts: The limit on one design's LUTs, if any.
        max_latency_ns: The limit on its latency, without overheads, if any.
    """

    points: Sequence[SizeCurvePoint]
    exported: SizeCurvePoint
    chosen_index: int | None = None
    is_selectable: bool = False
    max_luts: int | None = None
    max_latency_ns: float | None = None

    def format_option(self, index: int) -> str | None:
        """Return the command-line option that selects the point `index`, if there is one."""
        return f"--form compact --curve-point {index + 1}" if self.is_selectable else None


def find_chosen_index(curve: Sequence[SizedDesign], final_design: Design) -> int | None:
    """Return the index in `curve` of the design that `final_design` was made from, if any.

    Leading layers are compared, since the final design may also round to a score format.
    """
    layers = final_design.remove_cut().layers
    matches = (p.design.layers == layers[: len(p.design.layers)] for p in curve)
    return next((index for index, is_match in enumerate(matches) if is_match), None)


def build_size_curve_section(curve: SizeCurve, task: Task) -> Section:
    """Build the section that shows the metrics of `task` for each design of `curve`."""
    labels = {task.metric_key: task.metric_name}
    if _ACCURACY_KEY in curve.exported.fixed_metrics:
        labels[_ACCURACY_KEY] = "Accuracy"
    points = list(curve.points)
    if curve.chosen_index is not None:
        points[curve.chosen_index] = curve.exported
    plots = [
        Plot(
            _format_plot_name(key, axis),
            f"{label} against {axis.name}.",
            partial(_draw_size_curve, curve, points, key, label, axis),
            (5.4, 3.8),
        )
        for key, label in labels.items()
        for axis in (LUT_AXIS, LATENCY_AXIS)
    ]
    records = [
        _build_record(point) | {"chosen": k == curve.chosen_index, "option": curve.format_option(k)}
        for k, point in enumerate(points)
    ]
    return Section(
        f"{task.metric_name} against size and latency",
        _describe_curve(curve),
        plots=plots,
        tables=[_build_table(curve, points, labels)],
        summary=_build_summary(curve, labels) if curve.chosen_index is None else {},
        data={
            "curve": records,
            "curve_exported": _build_record(curve.exported),
            "curve_limits": {"lut": curve.max_luts, "latency_ns": curve.max_latency_ns},
        },
    )


def _format_plot_name(metric_key: str, axis: SizeAxis) -> str:
    """Return "curve" for the task's metric against LUTs, with a suffix for each other choice."""
    metric_suffix = f"_{metric_key}" if metric_key == _ACCURACY_KEY else ""
    return f"curve{metric_suffix}" if axis is LUT_AXIS else f"curve{metric_suffix}_{axis.key}"


def _compute_metrics(task: Task, test: Events, scores: FloatArray) -> dict[str, float]:
    metrics = {task.metric_key: task.compute_metric(test.y, scores, test.weights)}
    if isinstance(task, MulticlassClassification):
        metrics[_ACCURACY_KEY] = compute_accuracy(test.y, task.select_scores(scores), test.weights)
    return metrics


def _describe_curve(curve: SizeCurve) -> str:
    sentences = ["One search produced all of these designs."]
    if curve.chosen_index is None:
        sentences = [
            "For comparison, the quick search produced these compact designs from a sample of the "
            "same events. They were not exported or verified."
        ]
    sentences.append(
        "Validation events ranked them, and the values shown are from test events. Sizes are RTL "
        "estimates for one object; only that of the exported design includes its final working "
        "points and any cut."
    )
    if curve.is_selectable:
        sentences.append(
            "To export one, repeat the command with its option, in place of any --bits, --max-luts "
            "or --max-auc-loss. With --form compact, --max-luts or --budget searches for the best "
            "design within a limit, which can be a larger cascade of tables."
        )
    else:
        sentences.append("Change --max-luts or --budget to select another design.")
    return " ".join(sentences)


def _build_record(point: SizeCurvePoint) -> dict[str, Any]:
    return (
        {"model": point.model_name, "lut": point.lut_count, "latency_ns": point.latency_ns}
        | {f"fixed_{key}": value for key, value in point.fixed_metrics.items()}
        | {f"float_{key}": value for key, value in point.float_metrics.items()}
    )


def _select_indices(point_count: int, max_count: int) -> list[int]:
    return np.unique(np.linspace(0, point_count - 1, max_count).round()).astype(int).tolist()


def _format_metric(key: str, value: float) -> str:
    return f"{value:.1%}" if key == _ACCURACY_KEY else f"{value:#.4g}"


def _build_summary(curve: SizeCurve, labels: dict[str, str]) -> dict[str, str]:
    def format_point(point: SizeCurvePoint) -> str:
        metrics = (
            f"{labels[key]} {_format_metric(key, point.fixed_metrics[key])}" for key in labels
        )
        size = f"{point.lut_count:,} LUT, {format_quantity(point.latency_ns)} ns"
        return f"{', '.join(metrics)} at {size}"

    summary = {
        "Compact": f"quick search, RTL estimates; this design: {format_point(curve.exported)}"
    }
    for k in _select_indices(len(curve.points), _SUMMARY_ROW_COUNT):
        summary[f"  point {k + 1}"] = f"{format_point(curve.points[k])}: {curve.format_option(k)}"
    return summary


def _build_table(curve: SizeCurve, points: list[SizeCurvePoint], labels: dict[str, str]) -> Table:
    """Tabulate evenly spaced points and the exported design."""

    def format_row(selection: str, point: SizeCurvePoint) -> list[str]:
        metrics = (
            _format_metric(key, values[key])
            for key in labels
            for values in (point.fixed_metrics, point.float_metrics)
        )
        size = f"{point.lut_count:,}", format_quantity(point.latency_ns)
        return [point.model_name, selection, *size, *metrics]

    listed_indices, exported = _select_indices(len(points), _TABLE_ROW_COUNT), PassText("exported")
    rows = [
        format_row(exported if k == curve.chosen_index else curve.format_option(k) or "", point)
        for k, point in enumerate(points)
        if k == curve.chosen_index or k in listed_indices
    ]
    if curve.chosen_index is None:
        rows.append(format_row(exported, curve.exported))
    header = ["Model", "Option" * curve.is_selectable, "LUT (estimate)", "ns (estimate)"]
    header += [text for label in labels.values() for text in (label, "in float")]
    caption = f"report.json lists all {len(points)} designs." * (len(points) > _TABLE_ROW_COUNT)
    return Table(header, rows, caption, label_column_count=2)


def _draw_size_curve(
    curve: SizeCurve,
    points: list[SizeCurvePoint],
    key: str,
    label: str,
    axis: SizeAxis,
    axes: Axes,
) -> None:
    sizes = np.array([axis.get_size(p.lut_count, p.latency_ns) for p in [*points, curve.exported]])
    fixed = np.array([p.fixed_metrics[key] for p in [*points, curve.exported]])
    if axis is LUT_AXIS:
        float_values = [point.float_metrics[key] for point in points]
        axes.plot(
            sizes[:-1], float_values, "_", color=FOREGROUND_COLOUR, ms=7, label="Before rounding"
        )
    names = [point.model_name for point in points]
    for k, name in enumerate(dict.fromkeys(names)):
        rows = np.flatnonzero(np.array(names) == name)
        marker, colour = _MARKERS[k % len(_MARKERS)], COLOURS[k % len(COLOURS)]
        axes.plot(sizes[rows], fixed[rows], marker, color=colour, ms=5, label=escape_label(name))
    if curve.chosen_index is None:
        name = escape_label(f"Exported ({curve.exported.model_name})")
        axes.plot(sizes[-1], fixed[-1], "*", color=RED, ms=13, label=name)
    else:
        axes.plot(sizes[-1], fixed[-1], "o", color=RED, ms=12, mfc="none", label="Exported")
    axis.format_axis(axes, sizes, curve.max_luts if axis is LUT_AXIS else curve.max_latency_ns)
    axes.set_ylabel(label)
    axes.margins(y=0.08)
    axes.legend(fontsize="small")
