"""`photrig rate`: set a design's working points, and measure their rates and efficiencies."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint, find_output_index
from photrig.errors import InputError
from photrig.events.cut_formulas import join_cuts
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.options import DataRequest
from photrig.files import PathLike, check_output_is_not_input, stage_directory
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.rate_datasets import (
    NO_BACKGROUND_MESSAGE,
    RateDatasets,
    list_study_columns,
    open_rate_sample,
)
from photrig.flow.saved_options import resolve_design_data_options
from photrig.flow.scored_stream import ScoredEventStream
from photrig.flow.taggers import (
    Tagger,
    compute_column_keys,
    compute_design_keys,
    compute_keys_within_cut,
    compute_model_keys,
    compute_saturation_keys,
)
from photrig.flow.trigger_cut import TriggerCuts, apply_cuts, list_input_formulas, resolve_cuts
from photrig.ir.ports import FeaturePort
from photrig.learn.protocol import ScoreFunction
from photrig.metrics.goals import RateOptions, WorkingPointGoal
from photrig.metrics.performance import EfficiencyCurve, TriggerPerformance, WorkingPointResult
from photrig.metrics.rate_curve import (
    RateAccumulator,
    RateCurve,
    RateNormalization,
    SamplePartition,
)
from photrig.metrics.rate_study import RateStudy
from photrig.metrics.sparse_histogram import convert_keys_to_floats
from photrig.metrics.turn_on import TurnOnAxis
from photrig.report.feature_response import build_feature_response_section
from photrig.report.page import write_page_files
from photrig.report.provenance import build_provenance_section
from photrig.report.rate import rate_section
from photrig.report.section import Section
from photrig.serialization import check_document_replaceable

# Background objects that must pass a threshold for quantization to evaluate widths there.
_MIN_PASSING_OBJECT_COUNT = 10
# One bin, which holds the events for which `compute_saturation_keys` gives 1.0.
_SATURATION_AXIS = TurnOnAxis("saturated", (1, 2))

log = logging.getLogger(__name__)


def run_rate_study(
    design_path: PathLike,
    request: DataRequest,
    options: RateOptions,
    *,
    output_path: PathLike | None = None,
    report_directory: PathLike | None = None,
    keep_existing: bool = False,
    input_formats: Mapping[str, str] | None = None,
    command: str = "",
) -> TriggerPerformance | None:
    """Set or measure the working points of a saved design.

    Args:
        design_path: The design file.
        request: The labelled events. With a rate sample and no files here, only rates are measured.
        options: The working points. Without any, the design's own are measured.
        output_path: Where to save the design with the new working points.
        report_directory: Where to write the report and its plots.
        keep_existing: Keep the design's working points that `options` does not name.
        input_formats: Formats such as "u4" for ports that only the cut reads, by column name.
        command: The command line, for the report's provenance.

    Returns:
        The performance, or None for a regression without a rate sample.
    """
    design = Design.load(design_path)
    has_labelled_events = bool(request.files or not options.rate_sample)
    if not has_labelled_events and (options.turn_on or options.compare):
        raise InputError("`turn_on` and `compare` need `paths` with signal events")
    request, saved_options = resolve_design_data_options(design.remove_cut(), request)
    if has_labelled_events:
        dataset = open_dataset(request, saved_options, extra_columns=list_study_columns(options))
        datasets = RateDatasets.from_dataset(dataset, options, saved_options)
    else:
        datasets = RateDatasets(None, open_rate_sample(request, saved_options, options), options)
    if output_path:
        check_output_is_not_input(output_path, [design_path, *datasets.paths])
        check_document_replaceable(output_path, "design")
    cuts = resolve_cuts(datasets, design, _parse_cut_formats(input_formats or {}, design, options))
    old_design = design
    design, performance = calibrate_working_points(
        design, datasets, cuts, keep_existing=keep_existing
    )
    if performance is None and (report_directory or not output_path):
        raise InputError(NO_BACKGROUND_MESSAGE)
    if performance and report_directory:
        provenance = build_provenance_section(datasets.build_provenance(command, design_path))
        title = f"Rates of {Path(design_path).name}"
        sections = [rate_section(performance), *_build_response_sections(design, datasets, cuts)]
        with stage_directory(report_directory, "rate") as staging_directory:
            write_page_files(staging_directory, title, [*sections, provenance])
    if output_path:
        design.save(output_path)
    elif design.cut != old_design.cut:
        log.warning(
            "These figures are not those of %s, whose accept bits have %s; `output_path` saves "
            "the design that they describe.",
            design_path,
            "another cut" if old_design.cut else "no cut",
        )
    elif options.goals or options.accept_saturated is not None:
        log.info("The design is unchanged; `output_path` saves one with these working points.")
    return performance


def _build_response_sections(
    design: Design, datasets: RateDatasets, cuts: TriggerCuts
) -> list[Section]:
    """Return the section on the leading features, or none if there are no labelled test events."""
    if (dataset := datasets.labelled_dataset) is None:
        return []
    dataset = dataset.select_inputs(list_input_formulas(design, dataset), cuts.selection)
    test = dataset.read(compute_max_sample_size(dataset)).test
    return (
        [build_feature_response_section(design, test.X, test.y, test.weights)] if len(test) else []
    )


def set_working_points(
    design: Design, dataset: Dataset, options: RateOptions
) -> tuple[Design, TriggerPerformance | None]:
    """Set a design's thresholds, and measure their rates and efficiencies.

    Args:
        design: The design, which is not modified.
        dataset: The labelled events, with the model's features. With a rate sample, their cut is
            compiled into the accept bits; if they have none, the design keeps its own.
        options: The working points and the rate sample. Without working points, the design's own
            are measured.

    Returns:
        The design with the working points, and their performance. The performance is None for a
        regression without a rate sample.
    """
    if design.cut and len(dataset.features) == len(design.inputs) > len(design.model_features):
        features = dataset.features[: len(design.model_features)]
        dataset = dataset.select_inputs(features, dataset.options.cut)
    datasets = RateDatasets.from_dataset(dataset, options, design.data)
    return calibrate_working_points(design, datasets, resolve_cuts(datasets, design))


def calibrate_working_points(
    design: Design, datasets: RateDatasets, cuts: TriggerCuts, *, keep_existing: bool = False
) -> tuple[Design, TriggerPerformance | None]:
    """Do the work of `set_working_points` on data sets that are already open.

    Args:
        design: The design, which is not modified.
        datasets: The events, with the model's features, and the rate options.
        cuts: The result of `resolve_cuts`.
        keep_existing: Keep the design's working points that the options do not name.
    """
    options = datasets.options
    goal_by_point = _plan_working_points(design, options, keep_existing=keep_existing)
    # The old points are dropped first, since they may name a port that only the old cut reads.
    design = design.replace(working_points=(WorkingPoint("default", design.score_formats[0].low),))
    design = apply_cuts(design, datasets, cuts).replace(working_points=tuple(goal_by_point))
    features = list_input_formulas(design, datasets.background_dataset)
    datasets = datasets.select_inputs(features, cuts.selection)
    check_dataset_ranges(design, datasets.labelled_dataset, datasets.rate_dataset)
    if not (datasets.has_background or options.mistag or options.turn_on or options.compare):
        return design, None
    goals_by_wiring = defaultdict(list)
    for point, goal in goal_by_point.items():
        goals_by_wiring[point.output, point.accept_saturated, point.min_objects].append(goal)
    counting = _require_objects(
        datasets, design.working_points[0].min_objects
    ).build_counting_convention()
    result_by_name: dict[str, WorkingPointResult] = {}
    curves: list[EfficiencyCurve] = []
    for (output_index, accept_saturated, min_objects), goals in goals_by_wiring.items():
        counted = _require_objects(datasets, min_objects)
        study = _build_rate_study(design, output_index, accept_saturated, counted)
        study_results, study_curves = study.run(goals)
        own_min_objects = None if min_objects == (counting.min_objects or 1) else min_objects
        for result in study_results:
            result_by_name[result.name] = msgspec.structs.replace(
                _finalize_result(result, design, output_index), min_objects=own_min_objects
            )
        curves += study_curves
    results = tuple(result_by_name[point.name] for point in goal_by_point)
    points = tuple(
        msgspec.structs.replace(point, threshold=result.threshold)
        for point, result in zip(goal_by_point, results, strict=True)
    )
    _check_cut_passes_events(design, points[0], results[0])
    counting = msgspec.structs.replace(
        counting,
        cut=join_cuts(cuts.compiled, cuts.selection),
        compiled_cut=cuts.compiled,
        upstream_cut=cuts.upstream,
    )
    performance = TriggerPerformance(counting, results, tuple(curves))
    return design.replace(working_points=points), performance


def compute_object_mistag(model: ScoreFunction, datasets: RateDatasets) -> float | None:
    """Return the fraction of labelled background objects that pass at the tightest goal.

    This is the mistag at which quantization should preserve the efficiency. It is None for a
    regression, and if no goal is a rate or a mistag.

    Args:
        model: The float model.
        datasets: The labelled events, the rate sample and the goals.
    """
    datasets = datasets.apply_upstream_cut()
    dataset, options = datasets.labelled_dataset, datasets.options
    goals = [goal for goal in options.goals if goal.kind != "threshold"]
    if not (goals and dataset and dataset.options.task.is_classification):
        return None
    if options.accept_output and options.accept_output == dataset.options.extra_target:
        return None
    goal = min(goals, key=lambda goal: goal.value)
    if goal.kind == "mistag" and not datasets.get_min_objects(dataset):
        return goal.value
    output_index = find_output_index(dataset.options.task.output_names, options.accept_output)
    taggers = [partial(compute_model_keys, model, output_index)]
    events = datasets.build_background_stream(taggers, output_index)
    event_curve = _build_rate_curve(events, datasets.normalization)
    threshold = event_curve.find_goal_threshold(goal, options.get_precision(goal.kind))
    objects = ScoredEventStream(dataset, "background", taggers, output_index, min_objects=None)
    object_curve = _build_rate_curve(objects, RateNormalization("the background"))
    object_count = object_curve.compute_total_count(SamplePartition.CALIBRATION).event_count
    mistag = object_curve.estimate_rate(threshold, SamplePartition.CALIBRATION).value
    return min(max(mistag, _MIN_PASSING_OBJECT_COUNT / object_count), 0.5)


def _parse_cut_formats(
    input_formats: Mapping[str, str], design: Design, options: RateOptions
) -> dict[str, FeaturePort]:
    for name in input_formats:
        if name in design.model_features or not options.rate_sample:
            raise InputError(
                f'`input_format` of "{name}" needs a new quantization; here it applies only to a '
                "column that only `cut` reads, with `rate_sample`"
            )
    return {name: FeaturePort.from_user_format(name, text) for name, text in input_formats.items()}


def _check_cut_passes_events(
    design: Design, point: WorkingPoint, result: WorkingPointResult
) -> None:
    """Raise InputError if a goal gave the lowest threshold, and yet no event passes."""
    is_lowest = point.threshold == design.score_formats[point.output].low
    has_passing_event = result.rate.passed or (result.efficiency and result.efficiency.passed)
    if design.cut and result.goal and is_lowest and not has_passing_event:
        raise InputError(f'no event passes the cut "{design.cut.text}"')


def _require_objects(datasets: RateDatasets, min_objects: int) -> RateDatasets:
    """Return `datasets` with events that pass if `min_objects` of their objects do."""
    if min_objects == (datasets.options.min_objects or 1):
        return datasets
    return replace(datasets, options=replace(datasets.options, min_objects=min_objects))


def _build_rate_curve(stream: ScoredEventStream, normalization: RateNormalization) -> RateCurve:
    accumulator = RateAccumulator(normalization, tagger_count=1, thresholds=())
    for events in stream:
        accumulator.add_events(events)
    return accumulator.build_rate_curves()[0]


def _plan_working_points(
    design: Design, options: RateOptions, *, keep_existing: bool
) -> dict[WorkingPoint, WorkingPointGoal]:
    """Return the new working points with their goals. Unset thresholds hold a placeholder.

    Unless `options` overrides them, a point inherits `output`, `accept_saturated` and
    `min_objects` from the design's point of the same name, or else from its first.
    """
    existing_points = {point.name: point for point in design.working_points}
    existing_goals = {
        name: WorkingPointGoal(name, "threshold", point.threshold)
        for name, point in existing_points.items()
    }
    requested_goals = {goal.name: goal for goal in options.goals} or existing_goals
    goals = existing_goals | requested_goals if keep_existing else requested_goals
    goal_by_point = {}
    for name, goal in goals.items():
        template = existing_points.get(name, design.working_points[0])
        output_index, accept_saturated = template.output, template.accept_saturated
        if name in requested_goals and options.accept_output is not None:
            output_index = find_output_index(design.outputs, options.accept_output)
        if name in requested_goals and options.accept_saturated is not None:
            accept_saturated = options.accept_saturated
        min_objects = template.min_objects
        if name in requested_goals:
            min_objects = options.min_objects or min_objects
        if output_index != template.output and not options.goals:
            raise InputError(
                f'`accept_output`="{options.accept_output}" changes the score, '
                "so it needs a new `rate`, `mistag` or `threshold`"
            )
        score_format = design.score_formats[output_index]
        low, high = score_format.low, score_format.high + 1
        threshold = int(goal.value) if goal.kind == "threshold" else low
        if not low <= threshold <= high:
            raise InputError(f"`threshold` must be from {low} to {high}, not {threshold}")
        point = WorkingPoint(name, threshold, output_index, accept_saturated, min_objects)
        goal_by_point[point] = goal
    return goal_by_point


def _build_rate_study(
    design: Design, output_index: int, accept_saturated: Sequence[str], datasets: RateDatasets
) -> RateStudy:
    options, data_options = datasets.options, datasets.background_dataset.options
    saturation_values = {
        column: port.format.high * port.step
        for column, port in zip(data_options.features, design.inputs, strict=True)
    }
    axes = [
        replace(axis, saturation=saturation_values.get(axis.column))
        for axis in map(TurnOnAxis.parse, options.turn_on)
    ]
    missing = data_options.missing
    taggers: list[Tagger] = [partial(compute_design_keys, design, output_index, accept_saturated)]
    for column in options.compare:
        tagger = partial(compute_column_keys, column, missing)
        taggers.append(partial(compute_keys_within_cut, design, tagger) if design.cut else tagger)
    axis_taggers: list[Tagger] = [partial(compute_saturation_keys, design)]
    axis_taggers += [partial(compute_column_keys, axis.column, missing) for axis in axes]
    name = "design" if len(design.outputs) == 1 else design.outputs[output_index]
    return RateStudy(
        tagger_names=(f"{name} or saturated" if accept_saturated else name, *options.compare),
        background=datasets.build_background_stream(
            taggers, output_index, skips_training=design.may_overfit
        ),
        normalization=datasets.normalization,
        signal=datasets.build_signal_stream(taggers + axis_taggers, output_index),
        options=options,
        axes=(_SATURATION_AXIS, *axes),
        match_achieved_rates=True,
    )


def _finalize_result(
    result: WorkingPointResult, design: Design, output_index: int
) -> WorkingPointResult:
    """Clamp the threshold to the score's format, and express column thresholds as "> value"."""
    rejected_keys = [int(comparison.threshold or 0) - 1 for comparison in result.comparisons]
    cut_values = convert_keys_to_floats(rejected_keys).tolist()
    saturation_bins = result.turn_ons[0].bins if result.turn_ons else ()
    return msgspec.structs.replace(
        result,
        output=design.outputs[output_index] if len(design.outputs) > 1 else None,
        saturated=saturation_bins[0].efficiency if saturation_bins else None,
        turn_ons=result.turn_ons[1:],
        threshold=design.score_formats[output_index].clamp_threshold(result.threshold),
        comparisons=tuple(
            msgspec.structs.replace(comparison, threshold=value if np.isfinite(value) else None)
            for comparison, value in zip(result.comparisons, cut_values, strict=True)
        ),
    )
