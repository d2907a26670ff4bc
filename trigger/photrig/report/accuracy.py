"""The report's section on the test accuracy of the firmware, the float model and the references."""

from typing import Any

import numpy as np

from photrig.arrays import FloatArray
from photrig.metrics.roc import auc, auc_error, compute_accuracy, efficiency_at
from photrig.report.accuracy_plots import build_accuracy_plots
from photrig.report.run_result import ModelScores, RunResult
from photrig.report.section import MetricTile, Section, Table, format_percentage, format_quantity
from photrig.task import MulticlassClassification, Task

REPORTED_MISTAGS = (0.1, 0.01, 0.001)
# An efficiency is too noisy to report if fewer background events pass its threshold.
_MIN_PASSING_BACKGROUND_EVENTS = 10

_ModelRecord = dict[str, Any]  # One model's entry in report.json.


def build_accuracy_section(result: RunResult) -> Section:
    """Build the section that compares the models of `result` on the test events."""
    task, event_count = result.design.task, len(result.y)
    records = [_evaluate_model(result, model) for model in result.model_scores]
    fixed_record, float_record = records[0], None if result.float_scores is None else records[1]
    reference_records = records[len(records) - len(result.references) :]
    data: dict[str, Any] = {"events": event_count, "fixed": fixed_record}
    sample = f"{event_count:,} test {result.row_noun}"
    text = f"Measured on {sample}"
    text += ", which were not used for training." if result.training_event_count else "."
    values, note = f"{_format_metric_with_error(task, fixed_record)} fixed", f"on {sample}"
    if float_record:
        difference = fixed_record[task.metric_key] - float_record[task.metric_key]
        change = _format_metric_change(result, difference).replace("-", "\N{MINUS SIGN}")
        data["float"] = float_record
        text += f" Quantization changes the {task.metric_name} by {change}."
        values, note = (
            f"{values}, {_format_metric(task, float_record)} float",
            f"{change} from float",
        )
    summary = {task.metric_name: f"{values}, on {sample}"}
    tables = [_build_model_table(result, records)]
    if isinstance(task, MulticlassClassification):
        record_by_kind = {"fixed": fixed_record} | ({"float": float_record} if float_record else {})
        summary["Accuracy"] = ", ".join(
            f"{record['accuracy']:.1%} {kind}" for kind, record in record_by_kind.items()
        )
        tables.insert(0, _build_class_table(record_by_kind))
    if reference_records:
        summary["References"] = ", ".join(
            f"{record['name']} {_format_metric(task, record)}" for record in reference_records
        )
        data["references"] = reference_records
    tile = MetricTile(
        f"{task.metric_name} in fixed point", _format_metric(task, fixed_record), note
    )
    return Section(
        "Accuracy",
        text,
        plots=build_accuracy_plots(result),
        tables=tables,
        summary=summary,
        data=data,
        tiles=[tile],
    )


def _evaluate_model(result: RunResult, model: ModelScores) -> _ModelRecord:
    task, y, scores, weights = result.design.task, result.y, model.scores, result.weights
    record: _ModelRecord = {"name": model.name, "trained_on": model.training_event_count}
    if isinstance(task, MulticlassClassification):
        record["auc_by_class"] = {
            name: auc(task.select_signal(y, index), scores[:, index], weights)
            for index, name in enumerate(task.output_names)
        }
        record["accuracy"] = compute_accuracy(y, scores, weights)
    record[task.metric_key] = task.compute_metric(y, scores, weights)
    if task.is_classification:
        record["auc_error"] = auc_error(y, scores, weights)
        record["efficiency_at_mistag"] = {
            mistag: efficiency_at(y, scores, mistag, weights) for mistag in _select_mistags(result)
        }
        record["agreement"] = _compute_agreement(result, scores)
    return record


def _select_mistags(result: RunResult) -> list[float]:
    """Return the reported mistags at which enough background passes, for every output."""
    task = result.design.task
    background_count = min(
        np.count_nonzero(~task.select_signal(result.y, index)) for index in range(task.output_count)
    )
    return [
        mistag
        for mistag in REPORTED_MISTAGS
        if mistag * background_count >= _MIN_PASSING_BACKGROUND_EVENTS
    ]


def _compute_agreement(result: RunResult, scores: FloatArray) -> float | None:
    """Return the fraction of decisions at the first working point that equal the firmware's.

    The threshold on `scores` is the one that accepts as many events as the firmware. The result is
    None if that working point is not on a class score.
    """
    output_index = result.design.working_points[0].output
    if output_index == result.design.extra_target_index:
        return None
    output_scores, firmware_decisions = scores[:, output_index], result.threshold_decisions[:, 0]
    threshold = np.append(np.sort(output_scores), np.inf)[np.count_nonzero(~firmware_decisions)]
    return float(np.mean((output_scores >= threshold) == firmware_decisions))


def _format_metric(task: Task, record: _ModelRecord) -> str:
    return format(record[task.metric_key], ".4f" if task.is_classification else ".4g")


def _format_metric_with_error(task: Task, record: _ModelRecord) -> str:
    text = _format_metric(task, record)
    return f"{text} ± {record['auc_error']:.4f}" if task.is_classification else text


def _format_metric_change(result: RunResult, difference: float) -> str:
    """Format the fixed-point metric minus the float metric, with the paired error of an AUC."""
    if not result.design.task.is_classification:
        return f"{difference:+.2g}"
    fixed, floating = (model.scores for model in result.model_scores[:2])
    error = auc_error(result.y, fixed, result.weights, minus=floating)
    decimals = 5 if 0 < error < 5e-5 else 4
    return f"{difference:+z.{decimals}f} ± {error:.{decimals}f}"


def _build_model_table(result: RunResult, records: list[_ModelRecord]) -> Table:
    task = result.design.task
    header = ["Model", f"Training {result.row_noun}", task.metric_name]
    rows = [
        [
            record["name"],
            format_quantity(record["trained_on"]),
            _format_metric_with_error(task, record),
        ]
        for record in records
    ]
    if not task.is_classification:
        return Table(header, rows)
    if isinstance(task, MulticlassClassification):
        header.append("Accuracy")
        for row, record in zip(rows, records, strict=True):
            row.append(f"{record['accuracy']:.1%}")
    mistags = records[0]["efficiency_at_mistag"]
    header += [f"Efficiency at {format_percentage(mistag)} mistag" for mistag in mistags]
    for row, record in zip(rows, records, strict=True):
        row += [f"{efficiency:.1%}" for efficiency in record["efficiency_at_mistag"].values()]
        row.append("" if record["agreement"] is None else f"{record['agreement']:.2%}")
    caption = (
        "Errors are statistical (DeLong). Agreement is the fraction of decisions that equal the "
        f'firmware\'s at working point "{result.design.working_points[0].name}", with each model '
        f"set to accept the same number of {result.row_noun}."
    )
    if isinstance(task, MulticlassClassification):
        caption += " AUC and efficiencies are means over the classes, each against the rest."
    return Table([*header, "Agreement"], rows, caption)


def _build_class_table(record_by_kind: dict[str, _ModelRecord]) -> Table:
    rows = [
        [name, *(f"{record['auc_by_class'][name]:.4f}" for record in record_by_kind.values())]
        for name in record_by_kind["fixed"]["auc_by_class"]
    ]
    return Table(["Class", *(f"{kind.capitalize()} AUC" for kind in record_by_kind)], rows)
