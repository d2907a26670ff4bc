"""`photrig quantize`: lower a model to a design on a data set, and set its working points."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from photrig import progress
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.options import DataRequest
from photrig.events.splits import DataSplit
from photrig.files import PathLike, check_output_is_not_input
from photrig.flow.extra_target import attach_dataset_target
from photrig.flow.lowering import lower_model, start_lowering
from photrig.flow.model_binding import bind_model_to_dataset, open_model_dataset
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.rate import calibrate_working_points, compute_object_mistag
from photrig.flow.rate_datasets import RateDatasets, list_study_columns
from photrig.flow.trigger_cut import TriggerCuts, resolve_cuts
from photrig.learn.protocol import FloatModel
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.metrics.goals import RateOptions
from photrig.metrics.performance import TriggerPerformance
from photrig.metrics.roc import compute_accuracy
from photrig.report.rate import rate_section
from photrig.report.section import format_section_summaries
from photrig.serialization import check_document_replaceable
from photrig.task import BinaryClassification, MulticlassClassification, Task

_MIN_PLAUSIBLE_AUC = 0.4  # Below this, signal and background are probably swapped.

log = logging.getLogger(__name__)


def quantize_file(
    model_path: PathLike,
    request: DataRequest,
    goal: Goal,
    rates: RateOptions,
    output_path: PathLike,
) -> str:
    """Quantize a saved model, save the design, and return a summary of its performance.

    Args:
        model_path: A file that one of the importers accepts.
        request: The labelled events.
        goal: The form of the design and its limits.
        rates: The working points and the rate sample.
        output_path: Where to save the design.
    """
    model, dataset, events, saved_options = open_model_dataset(
        model_path, request, extra_columns=list_study_columns(rates)
    )
    datasets = RateDatasets.from_dataset(dataset, rates, saved_options)
    check_output_is_not_input(output_path, [model_path, *datasets.paths])
    check_document_replaceable(output_path, "design")
    lowered, performance = Quantizer.from_events(model, datasets, events, goal).build_design()
    lowered.design.save(output_path)
    lines = [format_section_summaries([rate_section(performance)])] if performance else []
    if not has_class_without_test_rows(dataset.options.task, events):
        test = events.test
        float_scores = model.compute_scores(test.X)
        fixed_scores = lowered.design.decision_function(test.X)
        lines.append(
            format_metric_comparison(dataset, test, float=float_scores, fixed=fixed_scores)
        )
    return "\n".join(lines)


def quantize_events(
    model: object, dataset: Dataset, events: Events, goal: Goal, rates: RateOptions
) -> tuple[LoweringResult, TriggerPerformance | None]:
    """Lower a model to a design, and set and measure its working points.

    Args:
        model: A fitted model, or the path of a saved one.
        dataset: The labelled events, on which working points are set and measured.
        events: All or a sample of the events of `dataset`. Those that are not test events
            determine the formats.
        goal: The form of the design and its limits.
        rates: The working points and the rate sample.

    Returns:
        The result, whose `design` has the working points, and their performance. The performance
        is None for a regression without a rate sample, and if `rates` is the default and a class
        has no test event.
    """
    float_model = bind_model_to_dataset(model, dataset, events)
    datasets = RateDatasets.from_dataset(dataset, rates, float_model.get_metadata().data_options)
    return Quantizer.from_events(float_model, datasets, events, goal).build_design()


@dataclass(frozen=True)
class Quantizer:
    """The work of `quantize_events`, on data sets that are already open.

    Attributes:
        model: The float model.
        datasets: The labelled events, the rate sample and the rate options.
        calibration: The training and validation events.
        goal: The form of the design and its limits, with the mistag of the tightest working point.
        cuts: Where each cut is applied.
        measures_working_points: False if there are no requested ones, and too few test events.
    """

    model: FloatModel
    datasets: RateDatasets
    calibration: CalibrationSet
    goal: Goal
    cuts: TriggerCuts
    measures_working_points: bool

    @classmethod
    def from_events(
        cls, model: FloatModel, datasets: RateDatasets, events: Events, goal: Goal
    ) -> Self:
        """Check the events against the model, and score them.

        Args:
            model: The float model.
            datasets: The labelled events, which must be present, and the rate sample and options.
            events: All or a sample of the labelled events.
            goal: The form of the design and its limits.
        """
        dataset, rates = datasets.labelled_dataset, datasets.options
        assert dataset is not None
        cuts = resolve_cuts(datasets, required_ports=goal.parse_input_ports())
        check_dataset_ranges(model, dataset, datasets.rate_dataset)
        formats = {
            name: f for name, f in goal.input_formats.items() if name not in cuts.fixed_ports
        }
        mistag = compute_object_mistag(model, datasets)
        # A threshold on the extra target is set after the search, which concerns class scores.
        name = None if rates.accept_output == dataset.options.extra_target else rates.accept_output
        goal = replace(goal, mistag=mistag, accept_output=name, input_formats=formats)
        progress.report_step("Quantizing")
        calibration = attach_dataset_target(build_calibration_set(model, dataset, events), dataset)
        lacks_test_rows = has_class_without_test_rows(dataset.options.task, events)
        is_measured = rates != RateOptions() or not lacks_test_rows
        return cls(model, datasets, calibration, goal, cuts, is_measured)

    def build_design(self) -> tuple[LoweringResult, TriggerPerformance | None]:
        """Return the first design that meets the goal with its working points, and those."""
        if not self.measures_working_points:
            return lower_model(self.model, self.calibration, self.goal), None
        candidates, selector = start_lowering(self.model, self.calibration, self.goal)
        for candidate in candidates:
            design, performance = calibrate_working_points(
                candidate.design, self.datasets, self.cuts
            )
            if selector.accept_design(design):
                return replace(candidate, design=design), performance
        return selector.raise_size_error()


def build_calibration_set(model: FloatModel, dataset: Dataset, events: Events) -> CalibrationSet:
    """Return the training and validation events, scored by a model.

    Args:
        model: The float model.
        dataset: Supplies the names of the features and classes.
        events: All or a sample of the events of `dataset`.
    """
    development, options = events.development, dataset.options
    y = development.y
    if options.task.is_classification:
        y = model.get_metadata().class_labels[y]
    is_validation = development.split == DataSplit.VALIDATION
    calibration = CalibrationSet.from_model(
        model, development.X, y, development.weights, is_validation, options
    )
    _check_class_order(calibration)
    return calibration


def has_class_without_test_rows(task: Task, events: Events) -> bool:
    """Return whether `events` are so few that a class of `task` has no test event."""
    test_strata = task.get_strata(events.y[events.split == DataSplit.TEST])
    return len(np.unique(test_strata)) < task.stratum_count


def format_metric_comparison(dataset: Dataset, test: Events, **scores_by_name: ArrayLike) -> str:
    """Return a line that compares the metric of several sets of scores, and one for any accuracy.

    Args:
        dataset: Defines the metric, and whether its rows are events or objects.
        test: The test events.
        scores_by_name: Scores of `test`, each shaped (events,) or (events, outputs).
    """
    task, unit = dataset.options.task, "objects" if dataset.has_grouped_rows else "events"
    values = (
        f"{task.compute_metric(test.y, scores, test.weights):.4f} {name}"
        for name, scores in scores_by_name.items()
    )
    text = f"{task.metric_name} on {len(test):,} test {unit}: {', '.join(values)}"
    if not isinstance(task, MulticlassClassification):
        return text
    accuracies = (
        f"{compute_accuracy(test.y, task.select_scores(scores), test.weights):.2%} {name}"
        for name, scores in scores_by_name.items()
    )
    return f"Accuracy: {', '.join(accuracies)}\n{text}"


def _check_class_order(calibration: CalibrationSet) -> None:
    match calibration.task:
        case BinaryClassification() as task:
            auc = task.compute_metric(calibration.y, calibration.scores, abs(calibration.weights))
            if auc < _MIN_PLAUSIBLE_AUC:
                log.warning(
                    "The model scores this signal below the background (AUC %.2f); "
                    "are the two swapped?",
                    auc,
                )
