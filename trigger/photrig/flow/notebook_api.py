"""The study of a design on arrays and data frames. The commands do the same on files."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from photrig.backends.target import PartLike, Target
from photrig.budget.limits import Budget
from photrig.budget.loading import load_budget
from photrig.design.design import Design
from photrig.design.working_points import find_output_index
from photrig.errors import InputError, format_unknown_name
from photrig.files import PathLike
from photrig.flow.array_dataset import ArrayDataset, EventArrays
from photrig.flow.model_binding import bind_model_to_arrays, flatten_labels
from photrig.flow.rate import calibrate_working_points
from photrig.flow.rate_datasets import NO_BACKGROUND_MESSAGE, RateDatasets, list_study_columns
from photrig.flow.report import (
    ReportedDesign,
    ReportSettings,
    check_design_count,
    write_design_report,
)
from photrig.flow.scan import WidthScan, check_scan_options, parse_widths
from photrig.flow.trigger_cut import resolve_cuts
from photrig.flow.verify import verify
from photrig.learn.protocol import FloatModel
from photrig.lowering.goal import AssessmentOptions
from photrig.metrics.goals import RateOptions
from photrig.report.provenance import Provenance
from photrig.report.scan_result import WidthScanResult
from photrig.report.study_results import RateMeasurement, VerificationResults

type DesignLike = Design | PathLike

_GOAL_OPTIONS = ("rate", "mistag", "threshold")
_LIST_OPTIONS = (*_GOAL_OPTIONS, "accept_saturated", "turn_on", "compare")
_RATE_SAMPLE_ARGUMENTS = ("rate_sample", "rate_weight", "rate_event_id")

log = logging.getLogger(__name__)


def verify_design(
    design: DesignLike,
    X: ArrayLike | None = None,
    *,
    backends: str | Sequence[str] | None = None,
    part: PartLike | None = None,
    clock: float | None = None,
    **options: Any,
) -> VerificationResults:
    """Compare every output bit of the back ends with the emulator, as `photrig verify` does.

    Args:
        design: A design, or the path of a saved one.
        X: Raw events, shaped (events, features). At least 10,000 synthetic ones are added.
        backends: Names such as "hls", "rtl" and "vhdl". By default, those of the command.
        part: The FPGA, which with the clock determines the RTL's pipeline.
        clock: The clock frequency in MHz.
        options: Further arguments of `photrig.flow.verify.verify`, such as `top` or `hls_project`.
    """
    target = (options.pop("target", None) or Target()).apply_overrides(part, clock)
    names = [backends] if isinstance(backends, str) else backends
    results = verify(_load_design(design), X, backends=names, target=target, **options)
    return VerificationResults(results)


def measure_rates(
    design: DesignLike,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    event_id: ArrayLike | None = None,
    skip_range_check: Collection[str] = (),
    **rate_options: Any,
) -> RateMeasurement:
    """Measure a design's working points, or set new ones, as `photrig rate` does.

    Pass events that the model was not trained on. A new threshold is set on a random half of the
    background or of the rate sample, and measured on the other half.

    Args:
        design: A design, or the path of a saved one. It is not modified.
        X: Raw features, shaped (rows, features). Optional with `rate_sample`.
        y: Their labels or targets, shaped (rows,).
        sample_weight: Their signed weights, shaped (rows,). By default all are 1.
        event_id: The event of each row, shaped (rows,), if the rows are objects.
        skip_range_check: Features whose units are correct, however much they differ from the
            training's.
        rate_options: The fields of `RateOptions`. `mistag` (0.01, "1%"), `rate` (in Hz, or "10kHz")
            and `threshold` take one value, a list, or a dictionary by name. `rate_sample` holds raw
            features, with the arrays `rate_weight` and `rate_event_id`. `turn_on` and `compare`
            name features or columns of `X`.
    """
    design = _remove_upstream_cut(_load_design(design))
    labelled = None if X is None and y is None else _label_arrays(X, y, sample_weight, event_id)
    arrays = _StudyArrays.from_arguments(labelled, skip_range_check, rate_options)
    if labelled is None and (not arrays.rate_sample or list_study_columns(arrays.options)):
        raise InputError(
            "pass `X` and `y`; without them, only the rates of `rate_sample` are known"
        )
    datasets = arrays.split_background(design, arrays.open_datasets(design))
    design, performance = calibrate_working_points(design, datasets, resolve_cuts(datasets, design))
    if performance is None:
        raise InputError(NO_BACKGROUND_MESSAGE)
    return RateMeasurement(design, performance)


def scan_widths(
    model: object,
    X: ArrayLike,
    y: ArrayLike,
    *,
    bits: int | str | Sequence[int] = "3-12",
    sample_weight: ArrayLike | None = None,
    event_id: ArrayLike | None = None,
    part: PartLike = Target.part,
    clock: float = Target.clock_mhz,
    skip_range_check: Collection[str] = (),
    **rate_options: Any,
) -> WidthScanResult:
    """Compare a model with its designs at many widths, as `photrig scan` does.

    A random half of the events determines the formats and thresholds; the other half is measured.

    Args:
        model: A fitted or imported model, or the path of one.
        X: Raw features, shaped (rows, features).
        y: Their labels or targets, shaped (rows,).
        bits: The widths: one, a list, or text such as "4-8,12".
        sample_weight: Signed weights, shaped (rows,). By default all are 1.
        event_id: The event of each row, shaped (rows,), if the rows are objects.
        part: The FPGA for the estimates.
        clock: Its clock frequency, in MHz.
        skip_range_check: Features whose units are not checked.
        rate_options: As for `measure_rates`, with one `mistag` (by default 1%) or one `rate`.
    """
    widths = parse_widths(bits if isinstance(bits, str) else ",".join(map(str, np.ravel(bits))))
    labelled = _label_arrays(X, y, sample_weight, event_id)
    excluded = ("threshold", "accept_saturated", "turn_on", "compare")
    arrays = _StudyArrays.from_arguments(labelled, skip_range_check, rate_options, excluded)
    check_scan_options(arrays.options)
    float_model = bind_model_to_arrays(model, X, flatten_labels(y), sample_weight)
    datasets = arrays.open_datasets(float_model)
    dataset = _get_labelled_dataset(datasets).split_events()
    datasets = replace(datasets, labelled_dataset=dataset)
    scan = WidthScan.from_events(float_model, datasets, dataset, dataset.read(), widths)
    return scan.measure_designs(Target(part, clock))


def write_report(
    designs: DesignLike | Sequence[DesignLike] | Mapping[str, DesignLike],
    X: ArrayLike,
    y: ArrayLike,
    out: PathLike,
    *,
    sample_weight: ArrayLike | None = None,
    event_id: ArrayLike | None = None,
    budget: Budget | PathLike | None = None,
    firmware: str = "rtl",
    top: str = "array",
    elements_per_cycle: int | None = None,
    part: PartLike = Target.part,
    clock: float = Target.clock_mhz,
    verify: bool = False,
    skip_range_check: Collection[str] = (),
    **rate_options: Any,
) -> Path:
    """Write the page of `photrig report`, with its JSON and plots, and return the page's path.

    Args:
        designs: A design or its path; or several, in a list or by name. The page compares them,
            and then describes the first.
        X: Raw features of events that no model was trained on, shaped (rows, features). Designs
            with different features need named columns.
        y: Their labels or targets, shaped (rows,).
        out: The output directory.
        sample_weight: Signed weights, shaped (rows,). By default all are 1.
        event_id: The event of each row, shaped (rows,), if the rows are objects.
        budget: The limits on latency and resources, in any form that `assess` accepts.
        firmware: The firmware to judge, "rtl" or "hls".
        top: Its interface, as for `assess`.
        elements_per_cycle: The elements of a set that arrive in one cycle. By default, all.
        part: The FPGA.
        clock: Its clock frequency, in MHz.
        verify: Whether to compare the first design's back ends with the emulator.
        skip_range_check: Features whose units are not checked.
        rate_options: As for `measure_rates`. Each `mistag` (by default 1%) or `rate` is a goal at
            which the designs are compared; their own working points do not change.
    """
    labelled = _label_arrays(X, y, sample_weight, event_id)
    excluded = ("threshold", "accept_saturated")
    arrays = _StudyArrays.from_arguments(labelled, skip_range_check, rate_options, excluded)
    options = AssessmentOptions(firmware, top, elements_per_cycle=elements_per_cycle)
    settings = ReportSettings(Target(part, clock), load_budget(budget), options, verify)
    if isinstance(designs, Sequence) and not isinstance(designs, str):
        designs = {f"Design {number}": design for number, design in enumerate(designs, 1)}
    sources = designs if isinstance(designs, Mapping) else {"Design": designs}
    check_design_count(len(sources), arrays.options)
    inputs = []
    for name, source in sources.items():
        design = _remove_upstream_cut(_load_design(source))
        own_skips = [skip for skip in skip_range_check if skip in design.features]
        design_arrays = arrays if len(sources) == 1 else replace(arrays, skip_range_check=own_skips)
        datasets = design_arrays.open_datasets(design)
        dataset = _get_labelled_dataset(datasets)
        # The designs of a comparison may differ in their classes, so no signal is set aside.
        halves = replace(
            datasets, labelled_dataset=dataset.split_events(np.zeros(dataset.row_count, bool))
        )
        own_datasets = halves if arrays.options.compare and not arrays.rate_sample else datasets
        goal_datasets = datasets if arrays.rate_sample else halves
        inputs.append(
            ReportedDesign(str(name), design, dataset.read(), own_datasets, goal_datasets)
        )
    write_design_report(inputs, settings, out, Provenance())
    return Path(out, "report.html")


@dataclass(frozen=True)
class _StudyArrays:
    """The events and the rate options of one call."""

    labelled: EventArrays | None
    rate_sample: EventArrays | None
    options: RateOptions
    skip_range_check: Collection[str]

    @classmethod
    def from_arguments(
        cls,
        labelled: EventArrays | None,
        skip_range_check: Collection[str],
        arguments: Mapping[str, Any],
        excluded_names: Collection[str] = (),
    ) -> Self:
        names = {field.name for field in fields(RateOptions)} | {*_RATE_SAMPLE_ARGUMENTS}
        names -= {"upstream_cut", *excluded_names}
        if unknown_names := arguments.keys() - names:
            raise InputError(format_unknown_name("argument", min(unknown_names), sorted(names)))
        values = {name: value for name, value in arguments.items() if value is not None}
        X, weights, event_id = (values.pop(name, None) for name in _RATE_SAMPLE_ARGUMENTS)
        if X is None and not (weights is None and event_id is None):
            raise InputError("`rate_weight` and `rate_event_id` need `rate_sample`")
        if isinstance(X, str | Path):
            raise InputError(f'`rate_sample` must hold raw features, not the path "{X}"')
        if values.get("weights_in_hz") and weights is None:
            raise InputError("`weights_in_hz` needs `rate_sample` and its `rate_weight`")
        values |= {
            name: _format_entries(name, values[name]) for name in values.keys() & _LIST_OPTIONS
        }
        options = RateOptions(**values, rate_sample=() if X is None else ("rate_sample",))
        rate_sample = None if X is None else EventArrays(X, None, weights, event_id)
        return cls(labelled, rate_sample, options, skip_range_check)

    def open_datasets(self, reference: Design | FloatModel) -> RateDatasets:
        """Return the data sets for `reference`, in which all rows are test events."""
        options, skips = self.options, self.skip_range_check
        labelled, rate_sample = (
            ArrayDataset.from_arrays(reference, arrays, columns, skips) if arrays else None
            for arrays, columns in (
                (self.labelled, list_study_columns(options)),
                (self.rate_sample, options.compare),
            )
        )
        return RateDatasets(labelled, rate_sample, options)

    def split_background(self, design: Design, datasets: RateDatasets) -> RateDatasets:
        """Set half of the labelled background aside, if thresholds are set on it."""
        options = self.options
        if self.rate_sample or not (options.mistag or options.compare):
            return datasets
        dataset = _get_labelled_dataset(datasets)
        outputs = {point.output for point in design.working_points}
        if options.accept_output is not None:
            outputs = {find_output_index(design.outputs, options.accept_output)}
        # A row that is signal at every working point sets no threshold, unless its event does.
        is_signal = design.task.select_signal(dataset.events.y, min(outputs))
        is_signal &= len(outputs) == 1 and not dataset.has_grouped_rows
        return replace(datasets, labelled_dataset=dataset.split_events(is_signal))


def _load_design(design: DesignLike) -> Design:
    if isinstance(design, str | Path):
        return Design.load(design)
    if not isinstance(design, Design):
        raise InputError(
            f"expected a Design or its path, not {type(design).__name__}; call quantize first"
        )
    return design


def _remove_upstream_cut(design: Design) -> Design:
    if not design.upstream_cut:
        return design
    log.warning(
        'The upstream cut "%s" is not applied to arrays, so these rates are for the rows given.',
        design.upstream_cut,
    )
    return design.replace(upstream_cut=None)


def _label_arrays(
    X: ArrayLike | None, y: ArrayLike | None, weights: ArrayLike | None, event_id: ArrayLike | None
) -> EventArrays:
    if X is None or y is None:
        raise InputError("labelled events need both `X` and `y`; pass others as `rate_sample`")
    return EventArrays(X, flatten_labels(y), weights, event_id)


def _get_labelled_dataset(datasets: RateDatasets) -> ArrayDataset:
    assert isinstance(datasets.labelled_dataset, ArrayDataset)
    return datasets.labelled_dataset


def _format_entries(option: str, value: Any) -> tuple[str, ...]:
    """Return one value, a list or a dictionary as the texts that the command line would give."""
    if isinstance(value, Mapping) and option == "turn_on":
        return tuple(f"{name}:{','.join(map(str, edges))}" for name, edges in value.items())
    if isinstance(value, Mapping) and option in _GOAL_OPTIONS:
        return tuple(f"{name}={_format_entries(option, item)[0]}" for name, item in value.items())
    items = [value] if np.ndim(value) == 0 else value
    return tuple(
        f"{item}Hz" if option == "rate" and not isinstance(item, str) else str(item)
        for item in items
    )
