"""`photrig retrain`: refit a reloadable design to new events, and write its register image."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from photrig.backends.register_image import write_register_image
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.events.cut_formulas import join_cuts
from photrig.events.dataset import open_dataset
from photrig.events.events import Events
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.files import PathLike, check_output_is_not_input, stage_directory
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.quantize import format_metric_comparison, has_class_without_test_rows
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.rate import calibrate_working_points
from photrig.flow.rate_datasets import RateDatasets, list_study_columns
from photrig.flow.saved_options import resolve_design_data_options
from photrig.flow.trigger_cut import TriggerCuts, list_input_formulas, resolve_cuts
from photrig.lowering.retrain import refit_readout, retrain
from photrig.metrics.goals import RateOptions
from photrig.report.rate import rate_section
from photrig.report.section import format_section_summaries

WorkingPoints = tuple[WorkingPoint, ...]

# The data options that the new design saves, so that later commands evaluate it on its new task.
_TASK_OPTION_NAMES = (
    *("label", "signal", "background", "classes", "target"),
    *("weight", "define", "event_id", "files", "split"),
)


def retrain_file(
    design_path: PathLike, request: DataRequest, rates: RateOptions, output_directory: PathLike
) -> str:
    """Retrain a saved design, and return a summary of its performance before and after.

    Args:
        design_path: The file of a reloadable design.
        request: The new labelled events.
        rates: New goals for the design's working points, and the rate sample.
        output_directory: Where to write design.json and registers.hex.
    """
    old_design = Design.load(design_path)
    if not old_design.reloadable:
        raise InputError("this design has no registers; quantize it with `reloadable`=True")
    request, saved_options = resolve_design_data_options(old_design.remove_cut(), request)
    dataset = open_dataset(request, saved_options, extra_columns=list_study_columns(rates))
    datasets = RateDatasets.from_dataset(dataset, rates, saved_options)
    check_output_is_not_input(Path(output_directory, "design.json"), [design_path])
    cuts = resolve_cuts(datasets, old_design)
    _check_same_cut(old_design, cuts)
    features = list_input_formulas(old_design, dataset)
    training = datasets.select_inputs(features, join_cuts(cuts.compiled, cuts.selection))
    assert training.labelled_dataset is not None
    check_dataset_ranges(old_design, training.labelled_dataset)
    events = training.labelled_dataset.read(compute_max_sample_size(dataset))
    task = dataset.options.task
    design = _refit_design(old_design, events.development, dataset.options, rates)
    lines = []
    if rates != RateOptions():
        calibrated, performance = calibrate_working_points(design, datasets, cuts)
        lines = [format_section_summaries([rate_section(performance)])] if performance else []
        points = _match_accept_bits(design.working_points, calibrated.working_points)
        design = calibrated.replace(working_points=points)
    if not has_class_without_test_rows(task, events):
        test = events.test
        before, after = old_design.decision_function(test.X), design.decision_function(test.X)
        lines.append(format_metric_comparison(dataset, test, before=before, after=after))
    with stage_directory(output_directory, "retrain") as staging_directory:
        design.save(staging_directory / "design.json")
        write_register_image(design, staging_directory / "registers.hex")
    return "\n".join(lines)


def _check_same_cut(design: Design, cuts: TriggerCuts) -> None:
    old_cut = design.cut.text if design.cut else None
    if cuts.new_cut or cuts.compiled != old_cut:
        firmware = f'the cut "{old_cut}"' if old_cut else "no cut"
        request = f'the cut "{cuts.compiled}"' if cuts.compiled else "no cut"
        raise InputError(
            f"retraining keeps the firmware, whose accept bits have {firmware}, but these options "
            f"need {request} there; change the cut with photrig rate and export that design, or "
            "declare a cut that other firmware applies as `upstream_cut`"
        )


def _refit_design(
    design: Design, development: Events, data_options: DataOptions, rates: RateOptions
) -> Design:
    """Return `design` with a new readout, and the class names and task of `data_options`."""
    y, outputs = development.y, design.outputs
    if len(design.outputs) > 1:
        y, outputs = np.array(design.outputs)[y], data_options.classes
    # `retrain` also moves the thresholds, which is unnecessary if `rates` sets all of them.
    refit: Callable[..., Design] = partial(retrain, skip_range_check=design.features)  # Checked.
    if len(rates.goals) >= len(design.working_points):
        refit = refit_readout
    task_options = {name: getattr(data_options, name) for name in _TASK_OPTION_NAMES}
    return refit(design, development.X, y, sample_weight=development.weights).replace(
        outputs=outputs, data=replace_options(design.data, **task_options)
    )


def _match_accept_bits(firmware_points: WorkingPoints, points: WorkingPoints) -> WorkingPoints:
    """Return `points` in the order of the firmware's accept bits: by name, or else by position."""
    point_by_name = {point.name: point for point in points}
    bit_names = [point.name for point in firmware_points]
    if point_by_name.keys() <= set(bit_names):
        points = tuple(point_by_name.get(point.name, point) for point in firmware_points)
    if _get_wiring(points) != _get_wiring(firmware_points) or any(
        point.name in bit_names and point.name != name
        for point, name in zip(points, bit_names, strict=True)
    ):
        quoted_names = ", ".join(f'"{name}"' for name in bit_names)
        raise InputError(
            "retraining changes thresholds, but cannot add or rewire an accept bit; give working "
            f"points named {quoted_names}, with the same `accept_saturated`, `accept_output` and "
            "`min_objects`"
        )
    return points


def _get_wiring(points: WorkingPoints) -> list[tuple[int, tuple[str, ...], int]]:
    return [(point.output, point.accept_saturated, point.min_objects) for point in points]
