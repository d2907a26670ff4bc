"""`photrig report`: the page for one or several existing designs."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from photrig import progress
from photrig.backends.target import Target
from photrig.budget.assessment import Assessment
from photrig.budget.limits import Budget
from photrig.design.design import Design
from photrig.design.working_points import find_output_index
from photrig.errors import InputError
from photrig.events.dataset import open_dataset
from photrig.events.events import Events
from photrig.events.options import DataRequest
from photrig.files import PathLike, stage_directory
from photrig.flow.budget import assess, count_object_slots
from photrig.flow.extra_target import build_calibration_sections
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.quantize import has_class_without_test_rows
from photrig.flow.rate import calibrate_working_points
from photrig.flow.rate_datasets import RateDatasets, list_study_columns
from photrig.flow.saved_options import resolve_design_data_options
from photrig.flow.trigger_cut import list_input_formulas, resolve_cuts
from photrig.flow.verify import verify
from photrig.lowering.goal import AssessmentOptions
from photrig.metrics.goals import RateOptions
from photrig.metrics.performance import TriggerPerformance
from photrig.report.design_comparison import ComparedDesign, build_comparison_section
from photrig.report.provenance import Provenance
from photrig.report.rate import rate_section
from photrig.report.run_report import write_report
from photrig.report.run_result import RunResult
from photrig.report.section import Section
from photrig.verify.results import VerificationResult

MAX_DESIGNS = 12
_DEFAULT_MISTAGS = ("1%", "10%")  # The first that the background can measure is used.
_MAX_VERIFIED_EVENTS = 10_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReportSettings:
    """What a report judges.

    Attributes:
        target: The FPGA and its clock.
        budget: The limits on latency and resources.
        firmware: The kind and the interface of the firmware.
        verify: Whether to compare the first design's back ends with the emulator.
    """

    target: Target = field(default_factory=Target)
    budget: Budget = field(default_factory=Budget)
    firmware: AssessmentOptions = field(default_factory=AssessmentOptions)
    verify: bool = False


@dataclass(frozen=True)
class ReportedDesign:
    """A design and its events.

    Attributes:
        name: Its label.
        design: The design.
        test: The test events, with a column for each port.
        datasets: The events on which its own working points are measured.
        goal_datasets: The events and goals for which other thresholds are set.
    """

    name: str
    design: Design
    test: Events
    datasets: RateDatasets
    goal_datasets: RateDatasets


def report_design_files(
    design_paths: Sequence[PathLike],
    request: DataRequest,
    rates: RateOptions,
    settings: ReportSettings,
    output_directory: PathLike,
    command: str = "",
) -> RunResult:
    """Write the report on saved designs, and return the results of the first.

    Args:
        design_paths: The design files. Each reads the events with its own saved options.
        request: The labelled events.
        rates: The rate sample, and the goals at which the designs are compared.
        settings: The firmware and its budget.
        output_directory: Where to write report.html, report.json and plots/.
        command: The command line, for the report's provenance.
    """
    check_design_count(len(design_paths), rates)
    designs = [Design.load(path) for path in design_paths]
    opened = [_open_datasets(design, request, rates) for design in designs]
    labelled = [datasets.labelled_dataset for datasets, _ in opened if datasets.labelled_dataset]
    max_row_count = min(map(compute_max_sample_size, labelled))  # All then sample the same rows.
    inputs = []
    for name, design, (datasets, cut) in zip(
        _name_designs(design_paths), designs, opened, strict=True
    ):
        features = list_input_formulas(design, datasets.background_dataset)
        dataset = datasets.select_inputs(features, cut).labelled_dataset
        assert dataset is not None
        test = dataset.read(max_row_count).test
        inputs.append(ReportedDesign(name, design, test, datasets, datasets))
    provenance = opened[0][0].build_provenance(command, *design_paths)
    return write_design_report(inputs, settings, output_directory, provenance)


def check_design_count(design_count: int, rates: RateOptions) -> None:
    """Raise InputError unless a report can compare `design_count` designs with `rates`."""
    if not 1 <= design_count <= MAX_DESIGNS:
        raise InputError(f"a report takes 1 to {MAX_DESIGNS} designs, not {design_count}")
    if design_count > 1 and rates.rate_sample and not rates.rate:
        raise InputError("with `rate_sample`, give the `rate` at which to compare the designs")


def write_design_report(
    inputs: Sequence[ReportedDesign],
    settings: ReportSettings,
    output_directory: PathLike,
    provenance: Provenance,
) -> RunResult:
    """Write the page of the first design, after a comparison if there are several or any goals.

    Args:
        inputs: The designs and their events.
        settings: The firmware and its budget.
        output_directory: Where to write report.html, report.json and plots/.
        provenance: The command and the input files.
    """
    first = inputs[0]
    design, test, rates = first.design, first.test, first.goal_datasets.options
    if has_class_without_test_rows(design.task, test):
        raise InputError(f"the {len(test)} test events must contain every class; give more events")
    dataset = first.datasets.labelled_dataset
    with stage_directory(output_directory, "report") as directory:
        assessments = [_assess_design(reported.design, settings) for reported in inputs]
        is_compared = len(inputs) > 1 or bool(rates.goals)
        comparison = [_compare_designs(inputs, assessments)] if is_compared else []
        own_options = replace(rates, rate=(), mistag=(), accept_output=None, min_objects=None)
        performance = _measure_working_points(design, first.datasets, own_options)
        result = RunResult(
            design=design,
            X=test.X,
            y=test.y,
            weights=test.weights,
            float_scores=None,
            training_event_count=None,
            assessment=assessments[0],
            model_name=first.name,
            verification=_verify_design(first, settings) if settings.verify else {},
            leading_sections=comparison if len(inputs) > 1 else (),
            extra_sections=[
                *(build_calibration_sections(design, dataset, test) if dataset else []),
                *([rate_section(performance)] if performance else []),
                *(comparison if len(inputs) == 1 else ()),
            ],
            rows_are_objects=bool(dataset and dataset.has_grouped_rows),
            provenance=provenance,
        )
        progress.report_step("Writing the report")
        write_report(result, directory)
    return result


def _name_designs(paths: Sequence[PathLike]) -> list[str]:
    """Return the paths relative to their common directory."""
    absolute_paths = [Path(path).absolute() for path in paths]
    root = os.path.commonpath([path.parent for path in absolute_paths])
    return [path.relative_to(root).as_posix() for path in absolute_paths]


def _open_datasets(
    design: Design, request: DataRequest, rates: RateOptions
) -> tuple[RateDatasets, str | None]:
    """Return the data sets with the features of `design`, and the cut that selects their rows."""
    request, saved_options = resolve_design_data_options(design.remove_cut(), request)
    dataset = open_dataset(request, saved_options, extra_columns=list_study_columns(rates))
    datasets = RateDatasets.from_dataset(dataset, rates, saved_options)
    cuts = resolve_cuts(datasets, design)
    if cuts.new_cut or (design.cut and not cuts.compiled):
        raise InputError(
            "a report describes a design as it is saved, but `cut` would change its accept bits; "
            'save that design with "photrig rate", or pass `upstream_cut`'
        )
    return datasets, cuts.selection


def _assess_design(design: Design, settings: ReportSettings) -> Assessment:
    return assess(design, settings.target, settings.budget, **settings.firmware.get_arguments())


def _verify_design(
    reported: ReportedDesign, settings: ReportSettings
) -> dict[str, VerificationResult]:
    firmware = settings.firmware
    return verify(
        reported.design,
        reported.test.X[:_MAX_VERIFIED_EVENTS],
        target=settings.target,
        top=firmware.top,
        objects=count_object_slots(firmware.top, settings.budget),
        elements_per_cycle=firmware.elements_per_cycle,
        skip_range_check=reported.design.features,  # They were checked when they were read.
    )


def _measure_working_points(
    design: Design, datasets: RateDatasets, options: RateOptions
) -> TriggerPerformance | None:
    cuts = resolve_cuts(datasets, design)
    return calibrate_working_points(design, datasets.replace_rate_options(options), cuts)[1]


def _compare_designs(
    inputs: Sequence[ReportedDesign], assessments: Sequence[Assessment]
) -> Section:
    output_indices = _find_compared_outputs(inputs)
    _check_same_events(inputs, output_indices)
    performances = _measure_at_equal_rate(inputs, output_indices)
    rows = zip(inputs, output_indices, assessments, performances, strict=True)
    return build_comparison_section(
        [
            ComparedDesign(
                reported.name, reported.design, index, reported.test, assessment, performance
            )
            for reported, index, assessment, performance in rows
        ]
    )


def _find_compared_outputs(inputs: Sequence[ReportedDesign]) -> list[int]:
    """Return each design's score for `accept_output`, or else for the first multi-class design."""
    designs, name = (
        [reported.design for reported in inputs],
        inputs[0].goal_datasets.options.accept_output,
    )
    names = (d.outputs[d.working_points[0].output] for d in designs if d.task.output_count > 1)
    if name is None and (name := next(names, None)) is None:
        return [0] * len(designs)
    has_choice = any(design.task.output_count > 1 for design in designs)
    return [
        0 if has_choice and d.task.output_count == 1 else find_output_index(d.outputs, name)
        for d in designs
    ]


def _check_same_events(inputs: Sequence[ReportedDesign], output_indices: Sequence[int]) -> None:
    def list_columns(reported: ReportedDesign, output_index: int) -> dict[str, np.ndarray]:
        task, test = reported.design.task, reported.test
        truth = task.select_signal(test.y, output_index) if task.is_classification else test.y
        return {
            "test events; train both with one `seed`, `event_id` and `cut`": test.event_keys,
            "weights; pass `weight`": test.weights,
            "signal or targets; check their classes and `accept_output`": truth,
        }

    expected = list_columns(inputs[0], output_indices[0])
    for reported, output_index in zip(inputs[1:], output_indices[1:], strict=True):
        for problem, values in list_columns(reported, output_index).items():
            if not np.array_equal(values, expected[problem]):
                raise InputError(
                    f'"{inputs[0].name}" and "{reported.name}" cannot be compared, since they have '
                    f"different {problem}"
                )


def _measure_at_equal_rate(
    inputs: Sequence[ReportedDesign], output_indices: Sequence[int]
) -> Sequence[TriggerPerformance | None]:
    datasets = inputs[0].goal_datasets
    object_counts = [reported.design.working_points[0].min_objects for reported in inputs]
    min_objects = datasets.options.min_objects or (
        object_counts[0] if max(object_counts) > 1 else None
    )
    common = replace(datasets.options, turn_on=(), compare=(), min_objects=min_objects)

    def measure_designs(options: RateOptions) -> list[TriggerPerformance | None]:
        return [
            _measure_working_points(
                reported.design,
                reported.goal_datasets,
                replace(options, accept_output=reported.design.outputs[index]),
            )
            for reported, index in zip(inputs, output_indices, strict=True)
        ]

    if common.goals:
        return measure_designs(common)
    for mistag in _DEFAULT_MISTAGS if datasets.has_background else ():
        try:
            return measure_designs(replace(common, mistag=(mistag,)))
        except InputError as error:
            log.info("The designs are not compared at a mistag of %s: %s.", mistag, error)
    return [None] * len(inputs)
