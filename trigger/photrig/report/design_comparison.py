"""The report's section that compares designs on the same events, at equal rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from photrig.arrays import FloatArray
from photrig.budget.assessment import Assessment, FitStatus
from photrig.design.design import Design
from photrig.events.events import Events
from photrig.metrics.performance import TriggerPerformance
from photrig.metrics.roc import auc, auc_error, compute_accuracy
from photrig.report.feature_groups import format_input_count
from photrig.report.rate import (
    format_counting_method,
    format_percent_estimate,
    format_rate,
    get_rate_label,
)
from photrig.report.rate_plots import draw_efficiency_curves
from photrig.report.section import FailureText, PassText, Section, Table, WarningText
from photrig.report.size_axes import LATENCY_AXIS, LUT_AXIS, SizeAxis
from photrig.report.style import COLOURS, Plot, escape_label
from photrig.report.verdict import format_bounded_usage, format_firmware_name
from photrig.task import MulticlassClassification, Task

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Record = dict[str, Any]  # One design's entry in report.json.


@dataclass(frozen=True)
class ComparedDesign:
    """One design of a comparison.

    Attributes:
        name: Its label.
        design: The design.
        output_index: The score that is compared.
        test: The test events, with the design's inputs. All designs have the same rows.
        assessment: The latency and resources of its firmware.
        performance: Its efficiencies with thresholds for the common rates, if they are measured.
    """

    name: str
    design: Design
    output_index: int
    test: Events
    assessment: Assessment
    performance: TriggerPerformance | None

    def compute_scores(self) -> FloatArray:
        """Return the firmware's scores for the test events, shaped (events, outputs)."""
        return self.design.decision_function(self.test.X).reshape(len(self.test), -1)


def build_comparison_section(designs: Sequence[ComparedDesign]) -> Section:
    """Build the section that compares `designs`. The first is the reference for differences."""
    first = designs[0]
    reference_scores = first.compute_scores()[:, first.output_index]
    records = [_evaluate_design(design, first.design.task, reference_scores) for design in designs]
    text = (
        f"Measured on the same {len(first.test):,} test rows. LUTs and latency are "
        f"estimates for the {format_firmware_name(first.assessment)} of each design as it is."
    )
    if len(first.design.outputs) > 1:
        text += f' AUCs and efficiencies are for "{first.design.outputs[first.output_index]}".'
    tables = [_build_design_table(designs, records)]
    performances = [design.performance for design in designs if design.performance]
    if performances:
        tables.append(_build_efficiency_table(designs, performances))
        text += " Each design gets its own threshold for the same goal; these are not saved. "
        text += format_counting_method(performances[0].counting)
    if len(designs) > 1:
        text += f' The following sections describe "{first.name}".'
    return Section(
        "Comparison of designs" if len(designs) > 1 else "Other working points",
        text,
        plots=_build_plots(designs, performances, records) if len(designs) > 1 else (),
        tables=tables,
        summary=_build_summary(performances) if len(designs) == 1 else {},
        data={"designs": records},
    )


def _build_summary(performances: Sequence[TriggerPerformance]) -> dict[str, str]:
    return {
        f"At {point.goal}": f"code >= {point.threshold} (not saved): "
        f"efficiency {format_percent_estimate(point.efficiency)}"
        for performance in performances
        for point in performance.working_points
    }


def _evaluate_design(
    compared: ComparedDesign, reference_task: Task, reference_scores: FloatArray
) -> _Record:
    task, test, scores = compared.design.task, compared.test, compared.compute_scores()
    record: _Record = {"name": compared.name}
    if task.is_classification:
        arguments = (
            task.select_signal(test.y, compared.output_index),
            scores[:, compared.output_index],
        )
        record["auc"] = auc(*arguments, test.weights)
        record["auc_error"] = auc_error(*arguments, test.weights)
        record["auc_difference_error"] = auc_error(*arguments, test.weights, minus=reference_scores)
    else:  # A relative and an absolute error could not be compared.
        metric = reference_task.compute_metric(test.y, scores, test.weights)
        record[reference_task.metric_key] = metric
    if isinstance(task, MulticlassClassification):
        record["accuracy"] = compute_accuracy(test.y, task.select_scores(scores), test.weights)
    assessment, performance = compared.assessment, compared.performance
    return record | {
        **{kind: assessment.check(kind).used for kind in ("lut", "ff", "dsp")},
        "latency_ns": assessment.total_ns,
        "firmware": assessment.measurements.firmware,
        "budget": assessment.fit,
        "working_points": msgspec.to_builtins(performance.working_points if performance else ()),
    }


def _build_design_table(designs: Sequence[ComparedDesign], records: list[_Record]) -> Table:
    task = designs[0].design.task
    columns = {
        "Design": [design.name for design in designs],
        "Inputs": [format_input_count(design.design) for design in designs],
    }
    if task.is_classification:
        columns["AUC"] = [f"{r['auc']:.4f} ± {r['auc_error']:.4f}" for r in records]
        columns["Minus the first"] = [""] + [
            f"{r['auc'] - records[0]['auc']:+z.4f} ± {r['auc_difference_error']:.4f}"
            for r in records[1:]
        ]
        columns["Accuracy"] = [f"{r['accuracy']:.1%}" if "accuracy" in r else "" for r in records]
    else:
        columns[task.metric_name] = [f"{record[task.metric_key]:.4g}" for record in records]
    assessments = [design.assessment for design in designs]
    for label, name in (("LUT", "lut"), ("DSP", "dsp"), ("Latency", "latency")):
        columns[label] = [format_bounded_usage(a, a.check(name)) for a in assessments]
    columns["Budget"] = [_format_fit(a) if a.budget.is_specified else "" for a in assessments]
    columns = {label: cells for label, cells in columns.items() if any(cells)}
    caption = "Errors are statistical, and paired for differences." * task.is_classification
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption, 2)


def _format_fit(assessment: Assessment) -> str:
    styles = {FitStatus.FITS: PassText, FitStatus.EXCEEDED: FailureText}
    return styles.get(assessment.fit, WarningText)(assessment.fit.value)


def _build_efficiency_table(
    designs: Sequence[ComparedDesign], performances: Sequence[TriggerPerformance]
) -> Table:
    in_hz = performances[0].counting.in_hz
    rows = [
        [
            point.goal or point.name,
            design.name,
            str(point.threshold),
            format_rate(point.rate, in_hz),
            format_percent_estimate(point.efficiency),
        ]
        for points in zip(*(p.working_points for p in performances), strict=True)
        for design, point in zip(designs, points, strict=True)
    ]
    header = ["Goal", "Design", "Threshold", get_rate_label(in_hz), "Efficiency"]
    caption = "A design with few score codes may stay well below the goal."
    return Table(header, rows, caption, label_column_count=2)


def _build_plots(
    designs: Sequence[ComparedDesign],
    performances: Sequence[TriggerPerformance],
    records: list[_Record],
) -> list[Plot]:
    task, plots = designs[0].design.task, []
    label, heights = task.metric_name, [(record[task.metric_key],) * 3 for record in records]
    if performances:
        curves = tuple(
            msgspec.structs.replace(performance.curves[0], tagger=design.name)
            for design, performance in zip(designs, performances, strict=True)
        )
        draw = partial(
            draw_efficiency_curves, TriggerPerformance(performances[0].counting, (), curves)
        )
        plots.append(Plot("designs", "Signal efficiency as each threshold varies.", draw))
        points = [performance.working_points[0] for performance in performances]
        label = f"Efficiency at {points[0].goal}"
        heights = [(e.value, e.low, e.high) for p in points if (e := p.efficiency)]
    for axis in (LUT_AXIS, LATENCY_AXIS):
        draw = partial(_draw_against_size, records, heights, label, axis)
        plots.append(Plot(f"designs_{axis.key}", f"{label} against {axis.name}.", draw))
    return plots


def _draw_against_size(
    records: list[_Record],
    heights: Sequence[tuple[float, ...]],
    label: str,
    axis: SizeAxis,
    axes: Axes,
) -> None:
    sizes = []
    for record, (height, low, high), colour in zip(records, heights, cycle(COLOURS), strict=False):
        if record["lut"] is not None and record["latency_ns"] is not None:
            sizes.append(axis.get_size(record["lut"], record["latency_ns"]))
            name, error = escape_label(record["name"]), np.abs([[low - height], [high - height]])
            axes.errorbar(sizes[-1], height, error, fmt="o", ms=7, lw=1.2, color=colour, label=name)
    axis.format_axis(axes, np.array(sizes or [1.0]))
    axes.set_ylabel(label)
    axes.margins(y=0.25)
    if sizes:
        axes.legend(fontsize="small")
