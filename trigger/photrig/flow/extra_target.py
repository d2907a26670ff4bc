"""The regression that a classifier's compact design also gives: its options and its events."""

from dataclasses import replace

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from photrig.arrays import BoolArray, FloatArray
from photrig.design.design import Design
from photrig.emulator.encoding import to_feature_matrix
from photrig.errors import InputError
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.options import DataOptions
from photrig.events.splits import DataSplit
from photrig.flow.fit import compute_max_sample_size
from photrig.learn.duplicate_rows import find_first_copies
from photrig.lowering.calibration import (
    DEFAULT_VALIDATION_FRACTION,
    MAX_CALIBRATION_EVENTS,
    CalibrationSet,
    validate_events,
)
from photrig.lowering.goal import Goal
from photrig.report.calibration import build_calibration_section
from photrig.report.section import Section
from photrig.task import Regression

DEFAULT_TARGET_NAME = "target"  # For an array that has no name.


def check_extra_target(options: DataOptions, goal: Goal) -> None:
    """Raise InputError if `options` have an `extra_target` that no design for `goal` can give."""
    if (name := options.extra_target) is None:
        return
    subject = f'a design with class scores and `target`="{name}"'
    if goal.form != "compact":
        raise InputError(f'{subject} needs `form`="compact"')
    conflicts = {
        "reloadable": goal.reloadable,
        "score_format": goal.score_format,
        "set_features": options.set_features,
    }
    for option, value in conflicts.items():
        if value:
            raise InputError(f"{subject} cannot have `{option}`; make two designs")
    if name in options.task.output_names:
        raise InputError(f'`target`="{name}" is also the name of a class score; use another name')


def attach_dataset_target(calibration: CalibrationSet, dataset: Dataset) -> CalibrationSet:
    """Return `calibration` with the events of the `extra_target` of `dataset`, if it has one."""
    if (name := dataset.options.extra_target) is None:
        return calibration
    events = _read_target_events(dataset, name).development
    validation = events.split == DataSplit.VALIDATION
    return _attach_events(calibration, name, events.X, events.y, events.weights, validation)


def attach_array_target(
    calibration: CalibrationSet, X: ArrayLike, target: ArrayLike | None, weights: ArrayLike | None
) -> CalibrationSet:
    """Return a classifier's `calibration` with the events of a regression, if there is a `target`.

    Args:
        calibration: The classifier's events.
        X: Raw features, shaped (events, features).
        target: The values to predict, shaped (events,). NaN marks an event without one.
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    options = calibration.data_options
    if target is None:
        return replace(calibration, data_options=structs.replace(options, extra_target=None))
    if not calibration.task.is_classification:
        raise InputError(f"`target` needs a classifier, not {calibration.task.description}")
    name = str(getattr(target, "name", None) or options.extra_target or DEFAULT_TARGET_NAME)
    try:
        values = np.asarray(target, np.float64)
    except TypeError, ValueError:
        raise InputError("`target` must hold a number for each event") from None
    X = to_feature_matrix(X, calibration.feature_names)
    X, _, weights = validate_events(calibration.feature_names, X, np.zeros(len(X)), weights)
    if values.shape != weights.shape or np.isinf(values).any():
        raise InputError(f"`target` must be shaped {weights.shape}, without infinite values")
    rows = ~np.isnan(values) & (values != options.missing)
    rng = np.random.default_rng(options.seed)
    validation = rng.random(len(X))[find_first_copies(X)] < DEFAULT_VALIDATION_FRACTION
    return _attach_events(calibration, name, X[rows], values[rows], weights[rows], validation[rows])


def build_calibration_sections(design: Design, dataset: Dataset, test: Events) -> list[Section]:
    """Return the report's section on the regression of `design`, if it has one that needs it.

    Args:
        design: Any design.
        dataset: Its labelled events.
        test: Those of the test split.
    """
    if design.extra_target_index is not None:
        name = design.outputs[design.extra_target_index]
        if not dataset.options.extra_target:
            return []
        test = _read_target_events(dataset, dataset.options.extra_target).test
    elif isinstance(design.task, Regression):
        name = design.task.target_name
    else:
        return []
    section = build_calibration_section(design, name, test.X, test.y, test.weights)
    return [section] if section else []


def _read_target_events(dataset: Dataset, name: str) -> Events:
    """Return the events in which the column `name` is not missing, with it as their `y`."""
    events = dataset.select_extra_columns([name]).read(compute_max_sample_size(dataset))
    values = np.asarray(events.columns[name], np.float64)
    return replace(events, y=values)[np.isfinite(values) & (values != dataset.options.missing)]


def _attach_events(
    calibration: CalibrationSet,
    name: str,
    X: FloatArray,
    y: FloatArray,
    weights: FloatArray,
    validation: BoolArray,
) -> CalibrationSet:
    if len(np.unique(y)) < 2:
        raise InputError(f'`target`="{name}" is missing or the same in every training event')
    options = calibration.data_options
    rows = np.random.default_rng(options.seed).permutation(len(y))
    regression = CalibrationSet(
        X=np.where(np.equal(X, options.missing), calibration.fill_values, X)[rows],
        y=y[rows],
        weights=weights[rows],
        validation=validation[rows],
        scores=y[rows, None],
        task=Regression(target_name=name),
        feature_names=calibration.feature_names,
        fill_values=calibration.fill_values,
        data_options=structs.replace(
            options, signal=(), background=(), classes=(), target=name, extra_target=None
        ),
    )
    return replace(
        calibration,
        data_options=structs.replace(options, extra_target=name),
        regression=regression.subsample_events(MAX_CALIBRATION_EVENTS),
    )
