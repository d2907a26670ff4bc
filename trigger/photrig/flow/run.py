"""`photrig run`: from labelled events to verified firmware and its report."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from photrig import progress
from photrig.backends import external_tools
from photrig.backends.options import FirmwareOptions
from photrig.backends.request import Request
from photrig.budget.assessment import Assessment
from photrig.budget.limits import Budget
from photrig.budget.quantities import FirmwareKind
from photrig.budget.vendor_build import BuildError, find_hls_command, require_vivado
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.events import Events
from photrig.events.options import DataOptions, DataRequest
from photrig.files import PathLike, stage_directory
from photrig.flow.budget import VENDOR_BACKENDS, assess, count_object_slots
from photrig.flow.export import export
from photrig.flow.extra_target import build_calibration_sections, check_extra_target
from photrig.flow.fit import compute_max_sample_size, fit_model
from photrig.flow.model_binding import open_model_dataset
from photrig.flow.quantize import Quantizer, has_class_without_test_rows
from photrig.flow.rate_datasets import RateDatasets, list_study_columns
from photrig.flow.reference_models import fit_reference_models
from photrig.flow.size_curve import add_curve_limits, build_size_curve, start_quick_search
from photrig.flow.trigger_cut import read_input_matrix, resolve_cuts
from photrig.flow.verify import start_verification
from photrig.learn.protocol import FloatModel
from photrig.lowering.budget_limits import build_search_goal
from photrig.lowering.goal import AssessmentOptions, Goal
from photrig.metrics.goals import RateOptions
from photrig.report.rate import rate_section
from photrig.report.run_report import write_report
from photrig.report.run_result import ModelScores, RunResult
from photrig.report.size_curve import SizeCurvePoint
from photrig.task import BinaryClassification
from photrig.verify.results import VerificationResult

_MAX_VERIFIED_EVENTS = 10_000


@dataclass(frozen=True, kw_only=True)
class Job:
    """The settings of a run. The defaults are those of `photrig run`.

    Attributes:
        data: The labelled events. By default, the embedded jets.
        model_options: The keyword arguments of `fit_model`.
        from_model: A fitted model, or the path of a saved or imported one, to use without training.
        goal: The form of the design and its limits.
        firmware: The name, target, interface and HLS options of the exported firmware. "hls" or
            "rtl" is short for the default options with that `firmware_kind`.
        firmware_kind: The firmware to judge, "hls" or "rtl". By default it is RTL for the compact
            form, and else HLS. RTL that is judged is written too, and simulated if possible.
        rates: The working points and the rate sample.
        budget: The limits on latency and resources. The compact search meets them.
        references: Whether to fit the kernel SVMs for comparison, with two classes and no set.
        curve: Whether to compare the substrate form with the designs of the quick compact search.
        rtl: Whether to also write Verilog and VHDL, and require the tools to simulate them.
        yosys: Whether to synthesise the Verilog with Yosys.
        vendor: Whether to build the judged firmware with AMD's tools.
        command: The command line, for the report's provenance.
    """

    data: DataRequest = field(default_factory=DataRequest)
    model_options: Mapping[str, Any] = field(default_factory=dict)
    from_model: object = None
    goal: Goal = field(default_factory=Goal)
    firmware: Request | str = field(default_factory=Request)
    firmware_kind: str | None = None
    rates: RateOptions = field(default_factory=RateOptions)
    budget: Budget = field(default_factory=Budget)
    references: bool = True
    curve: bool = True
    rtl: bool = False
    yosys: bool = False
    vendor: bool = False
    command: str = ""

    @property
    def request(self) -> Request:
        """The options of the exported firmware."""
        return Request(target=self.goal.target) if isinstance(self.firmware, str) else self.firmware

    @property
    def judged_firmware(self) -> FirmwareKind:
        """The firmware that the verdict describes."""
        names = {self.firmware_kind, self.firmware if isinstance(self.firmware, str) else None}
        kinds = {FirmwareKind.parse(name) for name in names if name is not None}
        if len(kinds) > 1:
            raise InputError(
                f'`firmware`="{self.firmware}" contradicts `firmware_kind`="{self.firmware_kind}"'
            )
        return (
            kinds.pop() if kinds else FirmwareKind("rtl" if self.goal.form == "compact" else "hls")
        )

    @property
    def compact_goal(self) -> Goal:
        """The goal of a compact search within the limits of `goal` and `budget`."""
        request = self.request
        options = AssessmentOptions(
            self.judged_firmware, request.top, request.hls_tool, request.elements_per_cycle
        )
        return replace(
            self.goal,
            form="compact",
            bits=None,
            curve_point=None,
            budget=self.budget,
            assessment_options=options,
        )

    @property
    def quantization_goal(self) -> Goal:
        """`goal`, with `budget` if a search selects the design. Otherwise that is only checked."""
        is_searched = self.goal.form == "compact" and self.goal.curve_point is None
        return self.compact_goal if is_searched else self.goal

    @property
    def writes_rtl(self) -> bool:
        """Whether the run exports Verilog and VHDL."""
        return self.rtl or self.judged_firmware is FirmwareKind.RTL


def run(job: Job, out: PathLike) -> RunResult:
    """Fit, quantize, export, verify and report.

    Either all files are written or none is. If only the vendor's tools fail, all files are written,
    with the tools' logs, before InputError is raised.

    Args:
        job: The settings.
        out: The directory for model.json, design.json, the firmware and the report.
    """
    job = replace(job, firmware_kind=job.judged_firmware.value)  # Checks it before the fit.
    job = _resolve_tools(_resolve_objects(_resolve_budget(job)))
    model, dataset = _open_model_and_dataset(job)
    saved_options = None if model is None else model.get_metadata().data_options
    datasets = RateDatasets.from_dataset(dataset, job.rates, saved_options)
    # These checks precede the fit.
    if job.request.elements_per_cycle is not None and not dataset.options.set_size:
        raise InputError(
            f"`elements_per_cycle`={job.request.elements_per_cycle} needs `set_features`"
        )
    resolve_cuts(datasets, required_ports=job.goal.parse_input_ports())
    check_extra_target(dataset.options, job.goal)
    build_search_goal(job.quantization_goal, dataset.options.set_size)
    with stage_directory(out, "run") as directory, ExitStack() as stack:
        if model is None:
            model = fit_model(dataset, **job.model_options)
            model.save(directory / "model.json")
        else:
            _copy_model_file(job.from_model, directory)
        events = dataset.read(compute_max_sample_size(dataset))
        if has_class_without_test_rows(dataset.options.task, events):
            raise InputError(
                f"{len(events)} events are too few: the test split, one fifth of them, "
                "must contain every class"
            )
        test, quantizer = (
            events.test,
            Quantizer.from_events(model, datasets, events, job.quantization_goal),
        )
        wait_for_curve: Callable[[], list[SizeCurvePoint]] = list
        if job.curve and job.goal.form != "compact":
            wait_for_curve = stack.enter_context(start_quick_search(quantizer, test))
        lowered, performance = quantizer.build_design()
        design = lowered.design
        design.save(directory / "design.json")
        inputs = replace(events, X=read_input_matrix(design, dataset, events))
        with _export_and_verify(job, design, inputs, directory) as wait_for_verification:
            references = _fit_references(dataset.options, events) if job.references else []
            verification = wait_for_verification()
        assessment, build_error = _assess_design(job, design, verification, directory)
        curve = build_size_curve(lowered, wait_for_curve(), job.goal, test)

        # If `events` are a sample, their development fraction is scaled to the whole data set.
        development_count = round(len(events.development) * dataset.row_count / len(events))
        metadata = model.get_metadata()
        training_event_count = metadata.training_event_count or (
            development_count if job.from_model is None else None
        )
        if lowered.float_model is not model:  # The trained model becomes a reference.
            scores = model.compute_scores(test.X).squeeze()
            references.insert(0, ModelScores(metadata.name, training_event_count, scores))
            training_event_count = training_event_count or development_count
        model_paths = [job.from_model] if isinstance(job.from_model, str | os.PathLike) else []
        result = RunResult(
            design=design,
            X=inputs.test.X,
            y=test.y,
            weights=test.weights,
            float_scores=lowered.float_model.compute_scores(test.X),
            training_event_count=training_event_count,
            model_name=lowered.float_model_name,
            size_curve=curve
            and add_curve_limits(curve, job.compact_goal, dataset.options.set_size),
            verification=verification,
            assessment=assessment,
            references=references,
            extra_sections=[
                *build_calibration_sections(design, dataset, test),
                *([rate_section(performance)] if performance else []),
            ],
            rows_are_objects=dataset.has_grouped_rows,
            provenance=datasets.build_provenance(job.command, *model_paths),
        )
        progress.report_step("Writing the report")
        write_report(result, directory)
    if build_error:
        raise InputError(
            f"{build_error}\n\nThe other results are in {out}, and the tools' logs in "
            f"{Path(out, VENDOR_BACKENDS[job.judged_firmware])}."
        )
    return result


def _resolve_budget(job: Job) -> Job:
    """Return the job with the budget of its goal, if that has one."""
    if job.goal.budget is None:
        return job
    if job.budget.is_specified and job.budget != job.goal.budget:
        raise InputError("`budget` differs from that of `goal`; pass only one")
    return replace(job, budget=job.goal.budget)


def _open_model_and_dataset(job: Job) -> tuple[FloatModel | None, Dataset]:
    """Return the job's model, or None if it must be fitted, and the labelled events."""
    study_columns = list_study_columns(job.rates)
    if job.from_model is None:
        flatten_columns = filter(None, [job.model_options.get("flatten")])
        return None, open_dataset(job.data, extra_columns=(*flatten_columns, *study_columns))
    if job.model_options:
        raise InputError(f"`from_model` trains nothing; omit `{min(job.model_options)}`")
    model, dataset, _, _ = open_model_dataset(job.from_model, job.data, extra_columns=study_columns)
    return model, dataset


def _copy_model_file(source: object, directory: Path) -> None:
    """Keep the model with its results. It may be an earlier output, which a run would remove."""
    if isinstance(source, str | os.PathLike):
        shutil.copyfile(source, directory / f"model{Path(source).suffix}")


def _resolve_objects(job: Job) -> Job:
    """Return the job with a budget for the objects that its "event" interface takes."""
    request, budget = job.request, job.budget
    if request.objects is None:
        return job
    if budget.objects not in (1, request.objects):
        raise InputError(
            f"the firmware has {request.objects} object slots, but the budget has "
            f"{budget.objects} objects"
        )
    min_objects = job.rates.min_objects or 1
    if request.min_objects not in (None, min_objects):
        raise InputError(
            f"the firmware has `min_objects`={request.min_objects}, but the rates are for "
            f"{min_objects}; set it in `rates`"
        )
    replace(request, min_objects=min_objects)  # Checks it against the slots before training.
    budget = replace(budget, objects=request.objects)
    count_object_slots(request.top, budget)
    return replace(job, budget=budget)


def _resolve_tools(job: Job) -> Job:
    """Check that the job's tools are installed, and return it with the HLS tool to use."""
    external_tools.require_tools("g++", *["verilator", "ghdl"] * job.rtl, *["yosys"] * job.yosys)
    if not job.vendor:
        return job
    if job.judged_firmware is FirmwareKind.RTL:
        require_vivado()
        return job
    # The default HLS tool is only a preference: any installed tool can replace it.
    hls_tool, _ = find_hls_command(*{job.request.hls_tool} - {Request.hls_tool})
    return replace(job, firmware=replace(job.request, hls_tool=hls_tool), firmware_kind="hls")


def _export_and_verify(
    job: Job, design: Design, events: Events, directory: Path
) -> AbstractContextManager[Callable[[], dict[str, VerificationResult]]]:
    """Export the firmware and start its verification. The context's value waits for the results."""
    X = events.X[:: 1 + len(events) // _MAX_VERIFIED_EVENTS]
    request = job.request
    options = {option.name: getattr(request, option.name) for option in fields(FirmwareOptions)}
    del options["name"]
    # The units were checked when the files were read, with the user's exceptions.
    options["skip_range_check"] = design.features
    export(design, "hls", directory / "hls", X=X, **(vars(request) | options))
    for language in ["verilog", "vhdl"] * job.writes_rtl:
        export(design, language, directory / language, X=X, name=request.name, **options)
    backends = ("qkeras", "hls", *["rtl", "vhdl"] * job.writes_rtl)
    return start_verification(
        design, X, backends=backends, hls_project=directory / "hls", **options
    )


def _fit_references(options: DataOptions, events: Events) -> list[ModelScores]:
    match options.task:
        case BinaryClassification() if not options.set_size:  # A kernel cannot pool a set.
            return fit_reference_models(
                events.development, events.test, options.seed, options.missing
            )
    return []


def _assess_design(
    job: Job, design: Design, verification: Mapping[str, VerificationResult], directory: Path
) -> tuple[Assessment, BuildError | None]:
    """If the vendor's tools fail, return the assessment without their figures, and the error."""
    assess_design = partial(
        assess,
        design,
        job.request.target,
        job.budget,
        firmware=job.judged_firmware,
        top=job.request.top,
        hls_tool=job.request.hls_tool,
        elements_per_cycle=job.request.elements_per_cycle,
        simulated_cycles=verification["rtl"].cycles if "rtl" in verification else None,
        yosys=job.yosys,
    )
    project_directory = directory / VENDOR_BACKENDS[job.judged_firmware]
    try:
        return assess_design(vendor=project_directory if job.vendor else None), None
    except BuildError as error:
        assessment = assess_design()
        measurements = replace(assessment.measurements, build_failed=True)
        return replace(assessment, measurements=measurements), error
