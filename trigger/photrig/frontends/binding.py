"""An imported model together with the names, ranges and fill values of its events."""

import logging
from dataclasses import dataclass, replace
from typing import Any, assert_never

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import BoolArray, FloatArray
from photrig.design.feature_profile import compute_feature_profiles
from photrig.emulator.encoding import check_finite_features, to_feature_matrix
from photrig.events.options import DataOptions
from photrig.frontends.builders.network_builder import NetworkBuilder
from photrig.frontends.builders.tree_builder import TreeBuilder
from photrig.frontends.imported_model import ImportedModel
from photrig.frontends.network import Network
from photrig.frontends.scaled_estimator import ScaledEstimator
from photrig.frontends.trees import TreeEnsemble
from photrig.learn.protocol import ModelMetadata, PooledTerms, QuadraticForms, ResponseFunctions
from photrig.learn.standardise import Standardiser
from photrig.lowering.builder import DesignBuilder
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.feature_limits import compute_feature_limits
from photrig.lowering.goal import Goal
from photrig.lowering.substrate import SubstrateDesignBuilder
from photrig.metrics.roc import auc, auc_error
from photrig.task import Task

MAX_INSPECTED_EVENTS = 20_000
_MIN_PLAUSIBLE_AUC = 0.6
_MIN_SIGNIFICANCE = 3  # Standard errors by which one reading of the missing value must win.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BoundModel:
    """The `FloatModel` of an imported model on particular features and classes.

    Attributes:
        imported: The model.
        metadata: Its inputs and outputs. A feature whose fill value is the missing value itself
            reaches the model unfilled.
        feature_limits: Each feature's lowest and highest value that is neither missing nor
            corrupt, shaped (2, features).
        extreme_events: The events in which a feature is lowest or highest, with missing values
            filled, shaped (events, features).
        has_missing: Which features have a missing value in the events, shaped (features,).
    """

    imported: ImportedModel
    metadata: ModelMetadata
    feature_limits: FloatArray
    extreme_events: FloatArray
    has_missing: BoolArray

    def get_metadata(self) -> ModelMetadata:
        """Return the description of the inputs and outputs."""
        return self.metadata

    @property
    def keeps_missing(self) -> BoolArray:
        """Which features' missing values reach the model unfilled, shaped (features,)."""
        return np.equal(self.metadata.standardiser.fill, self.metadata.standardiser.missing)

    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return the scores (events, outputs) for raw features `X` (events, features)."""
        function, standardiser = self.imported.function, self.metadata.standardiser
        X = to_feature_matrix(X, self.metadata.feature_names)
        check_finite_features(X, self.metadata.feature_names)
        filled = standardiser.fill_missing_values(X)
        if isinstance(function, TreeEnsemble):
            filled[filled == standardiser.missing] = np.nan
        return function.compute_scores(filled)

    def get_nonlinear_terms(self) -> QuadraticForms | ResponseFunctions | PooledTerms | None:
        """Return the non-linear terms of a photrig estimator in a pipeline, and else None."""
        function = self.imported.function
        if isinstance(function, ScaledEstimator):
            return function.estimator.get_nonlinear_terms()
        return None

    def create_design_builder(self, calibration: CalibrationSet, goal: Goal) -> DesignBuilder:
        """Return the builder of designs for `calibration` and `goal`: see `SelfLoweringModel`."""
        match function := self.imported.function:
            case Network():
                return NetworkBuilder(function, calibration, goal, self.extreme_events)
            case TreeEnsemble():
                return TreeBuilder(
                    function, calibration, goal, self.feature_limits, self.keeps_missing
                )
            case ScaledEstimator():
                return SubstrateDesignBuilder(self, calibration, goal)
            case _:
                assert_never(function)


def bind_model(
    model: ImportedModel,
    X: NDArray[Any],
    y: NDArray[Any],
    weights: FloatArray,
    *,
    feature_names: tuple[str, ...],
    task: Task,
    class_labels: NDArray[Any],
    options: DataOptions,
) -> BoundModel:
    """Measure the features of some events, and decide how the model treats their missing values.

    Args:
        model: The imported model.
        X: Finite raw features in the order of the model's inputs, shaped (events, features).
        y: Class indices or regression targets, shaped (events,).
        weights: Signed event weights, shaped (events,).
        feature_names, task, class_labels: See `ModelMetadata`.
        options: How the events were read.
    """
    missing, strata = options.missing, task.get_strata(y)
    rows = select_inspected_rows(strata)
    sample = X[rows], y[rows], np.abs(weights[rows])
    standardiser = Standardiser.fit(sample[0], strata[rows], sample[2], missing)
    medians, has_missing = np.array(standardiser.fill), np.equal(X, missing).any(axis=0)
    limits = compute_feature_limits(X, options.set_layout, missing, medians)

    # The design must compute what the model does, so it fills only values that the model never saw.
    is_nan_missing = options.nan_is_missing or model.missing is not None
    fill_values = np.where(has_missing, missing, medians)
    if model.fill_values is not None:
        fill_values = model.fill_values
    elif isinstance(model.function, TreeEnsemble):
        # A cut may have removed every event in which such a feature is missing.
        fill_values[list(model.missing_features)] = missing
        trees, has_own_rule = model.function, bool(model.missing_features)
        if not (is_nan_missing or _choose_own_rule(trees, has_own_rule, task, missing, *sample)):
            model = replace(model, function=trees.route_missing_as(missing))
    elif is_nan_missing:
        fill_values = medians
    elif has_missing.any():
        log.info("The missing value, %g, reaches the model as a number.", missing)

    standardiser = msgspec.structs.replace(standardiser, fill=tuple(fill_values.tolist()))
    class_indices = y if task.is_classification else None
    metadata = ModelMetadata(
        name=model.name,
        task=task,
        feature_names=feature_names,
        class_labels=class_labels,
        data_options=options,
        has_saved_data_options=False,
        standardiser=standardiser,
        readout="logistic" if task.is_classification else "ridge",
        input_profiles=compute_feature_profiles(
            X, missing, class_indices, set_layout=options.set_layout
        ),
    )
    if isinstance(model.function, ScaledEstimator):
        metadata = model.function.update_metadata(metadata)
    extreme_events = standardiser.fill_missing_values(X[np.r_[X.argmin(axis=0), X.argmax(axis=0)]])
    return BoundModel(model, metadata, limits, extreme_events, has_missing)


def select_inspected_rows(strata: NDArray[Any]) -> NDArray[Any]:
    """Return the indices of at most MAX_INSPECTED_EVENTS rows, spread over the `strata` (rows,)."""
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    max_count = MAX_INSPECTED_EVENTS // len(groups)
    return np.concatenate([rows[:: len(rows) // max_count + 1] for rows in groups])


def warn_of_poor_scores(
    task: Task, y: NDArray[Any], scores: FloatArray, weights: FloatArray
) -> None:
    """Warn if a model is hardly better than a constant, as with other features than its own.

    Args:
        task: What the scores mean.
        y: Class indices or regression targets, shaped (events,).
        scores: The model's scores, shaped (events, outputs).
        weights: Non-negative event weights, shaped (events,).
    """
    if not np.all(np.bincount(task.get_strata(y), weights, task.stratum_count) > 0):
        return
    if task.is_classification:
        aucs = [auc(task.select_signal(y, k), column, weights) for k, column in enumerate(scores.T)]
        name = task.output_names[int(np.argmin(aucs))]
        is_poor = min(aucs) < _MIN_PLAUSIBLE_AUC
        finding = f'output "{name}" has an AUC of {min(aucs):.2f}'
    else:
        error = task.compute_metric(y, scores, weights)
        is_poor, finding = error > y.std(), f"RMS error is {error:.3g}"
    if is_poor:
        log.warning(
            "The model's %s on these events. Check that the features have the order and the "
            "scaling of its training, and that the labels are those that it predicts.",
            finding,
        )


def _choose_own_rule(
    trees: TreeEnsemble,
    default: bool,
    task: Task,
    missing: float,
    X: NDArray[Any],
    y: NDArray[Any],
    weights: FloatArray,
) -> bool:
    """Return whether the trees were trained with `missing` as a missing value, not as a number.

    No file format records that, so the two readings are compared on the labelled events. The
    result is `default` unless one of them fits the labels significantly better.
    """
    is_missing = np.equal(X, missing)
    if not (is_missing.any() and np.all(np.bincount(task.get_strata(y), weights) > 0)):
        return default
    as_missing = trees.compute_scores(np.where(is_missing, np.nan, X))
    as_number = trees.compute_scores(X)
    if task.is_classification:
        if task.output_count == 1:
            as_missing, as_number = as_missing[:, 0], as_number[:, 0]
        gain = task.compute_metric(y, as_missing, weights)
        gain -= task.compute_metric(y, as_number, weights)
        error = auc_error(y, as_missing, weights, minus=as_number)
    else:
        gains = weights * ((as_number[:, 0] - y) ** 2 - (as_missing[:, 0] - y) ** 2)
        gain, error = float(gains.sum()), float(np.linalg.norm(gains))
    is_significant = abs(gain) > _MIN_SIGNIFICANCE * error
    uses_own_rule = gain > 0 if is_significant else default
    reading = "missing" if uses_own_rule else "a number"
    reason = ", which fits the labels better" if is_significant else ""
    log.info("The trees read %g as %s%s.", missing, reading, reason)
    return uses_own_rule
