"""`photrig scan`: compare a saved model with its designs at many uniform widths."""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from photrig.backends.target import Target
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint, find_output_index
from photrig.errors import InputError
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.options import DataRequest
from photrig.files import PathLike, stage_directory
from photrig.flow.model_binding import open_model_dataset
from photrig.flow.quantize import build_calibration_set
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.rate_datasets import RateDatasets
from photrig.flow.taggers import Tagger, compute_design_keys, compute_model_keys
from photrig.flow.width_scan import scan_designs
from photrig.learn.protocol import FloatModel, ScoreFunction
from photrig.lowering.builder import DesignBuilder
from photrig.lowering.width_search import create_design_builder
from photrig.lowering.widths import Widths
from photrig.metrics.goals import RateOptions, WorkingPointGoal
from photrig.metrics.performance import TriggerPerformance
from photrig.metrics.rate_study import RateStudy
from photrig.report.feature_response import build_feature_response_section
from photrig.report.page import write_page_files
from photrig.report.provenance import build_provenance_section
from photrig.report.scan import build_scan_section
from photrig.report.scan_result import WidthScanResult
from photrig.report.section import Section

_DEFAULT_GOAL = WorkingPointGoal("default", "mistag", 0.01)

log = logging.getLogger(__name__)


def run_width_scan(
    model_path: PathLike,
    request: DataRequest,
    options: RateOptions,
    target: Target,
    *,
    bits: str = "3-12",
    output_directory: PathLike | None = None,
    command: str = "",
) -> WidthScanResult:
    """Quantize a saved model at each width, and evaluate the designs on the test events.

    Args:
        model_path: A file that one of the importers accepts.
        request: The labelled events.
        options: At most one working point; by default a mistag of 1%.
        target: The FPGA and clock for the resource estimates.
        bits: Widths and ranges of widths, as in "4-8,12".
        output_directory: Where to write the report and its plots.
        command: The command line, for the report's provenance.
    """
    widths = parse_widths(bits)
    check_scan_options(options)
    model, dataset, events, saved_options = open_model_dataset(model_path, request)
    datasets = RateDatasets.from_dataset(dataset, options, saved_options).apply_upstream_cut()
    check_dataset_ranges(model, dataset, datasets.rate_dataset)
    scan = WidthScan.from_events(model, datasets, dataset, events, widths)
    result = scan.measure_designs(target)
    if output_directory:
        provenance = build_provenance_section(datasets.build_provenance(command, model_path))
        title = f"Widths of {Path(model_path).name}"
        sections = [build_scan_section(result), scan.build_response_section(result), provenance]
        with stage_directory(output_directory, "scan") as staging_directory:
            write_page_files(staging_directory, title, sections)
    return result


@dataclass(frozen=True)
class WidthScan:
    """The designs of one model at several widths, and the events on which to compare them.

    Attributes:
        model: The float model.
        builder: The builder of its designs.
        designs: The designs, by their uniform width in bits.
        datasets: The events and the goal of the working point.
        test: The test events.
    """

    model: FloatModel
    builder: DesignBuilder
    designs: Mapping[int, Design]
    datasets: RateDatasets
    test: Events

    @classmethod
    def from_events(
        cls,
        model: FloatModel,
        datasets: RateDatasets,
        dataset: Dataset,
        events: Events,
        widths: Sequence[Widths],
    ) -> Self:
        """Build the designs.

        Args:
            model: The float model.
            datasets: The events and the goal of the working point.
            dataset: The labelled events, without any upstream cut.
            events: All or a sample of them. Those that are not test events determine the formats.
            widths: The result of `parse_widths`.
        """
        builder = create_design_builder(model, build_calibration_set(model, dataset, events))
        designs = {setting.inputs: builder.build_design(setting) for setting in widths}
        return cls(model, builder, designs, datasets, events.test)

    def measure_designs(self, target: Target) -> WidthScanResult:
        """Compare each design with the model, and estimate its size on `target`."""
        performance, options = None, self.datasets.options
        if self.datasets.has_background or options.goals:
            output_names = self.builder.calibration.task.output_names
            output_index = find_output_index(output_names, options.accept_output)
            try:
                performance = _compare_designs(
                    self.model, self.designs, output_names, output_index, self.datasets
                )
            except InputError as error:
                if options.goals:
                    raise
                log.info("No working point is shown: %s.", error)
        float_scores = self.model.compute_scores(self.test.X)
        result = scan_designs(self.builder, self.designs, self.test, float_scores, target)
        return _attach_comparisons(result, performance) if performance else result

    def build_response_section(self, result: WidthScanResult) -> Section:
        """Show the widest design against the leading features, at its threshold in `result`."""
        row, test = result.rows[-1], self.test
        design, name = self.designs[row.bits], f"{row.bits} bits"
        output_index = find_output_index(design.outputs, self.datasets.options.accept_output)
        threshold = row.working_point.threshold if row.working_point else 0
        code = design.score_formats[output_index].clamp_threshold(
            math.inf if threshold is None else threshold
        )
        design = design.replace(working_points=(WorkingPoint(name, code, output_index),))
        float_scores = self.model.compute_scores(test.X)
        return build_feature_response_section(design, test.X, test.y, test.weights, float_scores)


def check_scan_options(options: RateOptions) -> None:
    """Raise InputError unless `options` define at most one working point, which a scan can set."""
    if len(options.goals) > 1 or (options.rate_sample and not options.rate):
        raise InputError(
            "a scan takes one working point: one `mistag`, or one `rate` with `rate_sample`"
        )


def parse_widths(text: str) -> list[Widths]:
    """Return uniform widths, in increasing order, for `text` such as "4-8,12"."""
    bit_counts: set[int] = set()
    for item in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,3})(?:-(\d{1,3}))?\s*", item)
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise InputError(f'`bits`="{text}" is not a list of widths such as 4-12 or 4,6,8')
        bit_counts.update(span)
    return [Widths.from_uniform_bits(bits) for bits in sorted(bit_counts)]


def _compare_designs(
    model: ScoreFunction,
    designs: Mapping[int, Design],
    output_names: Sequence[str],
    output_index: int,
    datasets: RateDatasets,
) -> TriggerPerformance:
    """Measure the float model at the working point, with one comparison for each design."""
    taggers: list[Tagger] = [partial(compute_model_keys, model, output_index)]
    taggers += [
        partial(compute_design_keys, design, output_index, ()) for design in designs.values()
    ]
    study = RateStudy(
        tagger_names=("float", *(f"{bits} bits" for bits in designs)),
        background=datasets.build_background_stream(taggers, output_index),
        normalization=datasets.normalization,
        signal=datasets.build_signal_stream(taggers, output_index),
        options=datasets.options,
    )
    (point,), _ = study.run(datasets.options.goals or [_DEFAULT_GOAL])
    point = replace(point, output=output_names[output_index] if len(output_names) > 1 else None)
    return TriggerPerformance(datasets.build_counting_convention(), (point,), ())


def _attach_comparisons(
    result: WidthScanResult, performance: TriggerPerformance
) -> WidthScanResult:
    """Move each width's comparison from `performance` to its row of `result`."""
    (point,) = performance.working_points
    rows = zip(result.rows, point.comparisons, strict=True)
    return replace(
        result,
        rows=tuple(replace(row, working_point=comparison) for row, comparison in rows),
        floating=replace(performance, working_points=(replace(point, comparisons=()),)),
    )
