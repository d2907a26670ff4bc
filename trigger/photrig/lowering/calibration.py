"""The training and validation events that lowering uses, with the float model's scores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.emulator.encoding import check_finite_features, to_feature_matrix
from photrig.errors import InputError
from photrig.events.labels import EXCLUDED_CLASS_INDEX, get_class_index
from photrig.events.options import DataOptions
from photrig.ir.graph import Graph
from photrig.ir.operations import Operation
from photrig.ir.ports import FeaturePort
from photrig.learn.duplicate_rows import find_first_copies, select_validation_events
from photrig.learn.protocol import FloatModel
from photrig.learn.rare_values import draw_sample_with_rare_values
from photrig.learn.set_elements import select_present_elements
from photrig.lowering.feature_limits import compute_feature_limits
from photrig.set_layout import SetLayout
from photrig.task import MulticlassClassification, Regression, Task

MAX_CALIBRATION_EVENTS = 400_000
MAX_CALIBRATION_VALUES = 2**25  # Of events with a set: 256 MiB.
DEFAULT_VALIDATION_FRACTION = 0.25
_MIN_RARE_VALUE_COUNT = 32  # Of each sparse feature, in a subsample.
_MIN_VALUES_FOR_SIGN = 20  # Fewer non-zero values may all be positive by chance.


@dataclass(frozen=True)
class CalibrationSet:
    """Labelled events, none of them test events, in random order.

    Attributes:
        X: Raw features with missing values filled, shaped (events, features).
        y: Class indices or regression targets, shaped (events,).
        weights: Signed event weights, shaped (events,).
        validation: Which events are validation events, shaped (events,).
        scores: The float model's scores, shaped (events, outputs).
        task: What the scores mean.
        feature_names: The name of each column of `X`.
        fill_values: The replacement for a missing value of each feature, shaped (features,).
        data_options: How the events were read. Each design stores them.
        unsampled_limits: The `feature_limits` of the events from which these were sampled, if any.
        regression: The events of the `extra_target` of `data_options`, if it has one.
    """

    X: FloatArray
    y: NDArray[Any]
    weights: FloatArray
    validation: BoolArray
    scores: FloatArray
    task: Task
    feature_names: tuple[str, ...]
    fill_values: FloatArray
    data_options: DataOptions = field(default_factory=DataOptions)
    unsampled_limits: FloatArray | None = None
    regression: CalibrationSet | None = None

    def __post_init__(self) -> None:
        if not np.ptp(self.scores, axis=0).max() > 1e-12 * np.abs(self.scores).max():
            raise InputError(
                "every event gets the same score; check that the features vary in their input "
                "formats"
            )

    @classmethod
    def from_model(
        cls,
        model: FloatModel,
        X: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        validation: ArrayLike | None = None,
        data_options: DataOptions | None = None,
    ) -> Self:
        """Validate, shuffle and score the events, subsampled to about MAX_CALIBRATION_EVENTS.

        Args:
            model: The trained model.
            X: Raw features, shaped (events, features).
            y: The model's class labels, or regression targets, shaped (events,).
            weights: Signed event weights, shaped (events,). By default all are 1.
            validation: Which events are validation events, shaped (events,). By default, a random
                quarter.
            data_options: The resolved options of the data set that the events come from. Its
                feature and class names then replace the model's.
        """
        metadata = model.get_metadata()
        options = data_options or metadata.data_options
        task = data_options.task if data_options else metadata.task
        feature_names = data_options.features if data_options else metadata.feature_names
        X, y, weights = validate_events(feature_names, X, y, weights)
        if isinstance(task, Regression):
            y = y.astype(np.float64)
            options = msgspec.structs.replace(options, target=task.target_name)
        else:
            y = to_class_indices(y, metadata.class_labels, options)

        layout, fill_values = options.set_layout, np.array(metadata.standardiser.fill)
        max_rows = compute_max_event_count(X.shape[1]) if layout else MAX_CALIBRATION_EVENTS
        rows, multiplicities = _subsample_rows(X, layout, task.get_strata(y), max_rows)
        unsampled_limits = None
        if len(rows) < len(X):
            unsampled_limits = compute_feature_limits(X, layout, options.missing, fill_values)
            X = X[rows]
        rng = np.random.default_rng(options.seed)
        if validation is None and layout:  # Those that a SetQELM's tuning has not seen.
            is_validation = select_validation_events(X, layout)
        elif validation is None:
            is_validation = rng.random(len(X))[find_first_copies(X)] < DEFAULT_VALIDATION_FRACTION
        else:
            is_validation = np.asarray(validation, bool)[rows]
        order = rng.permutation(len(rows))
        rows, weights, X = rows[order], (weights[rows] * multiplicities)[order], X[order]
        X = np.where(np.equal(X, options.missing), fill_values, X)
        return cls(
            X=X,
            y=y[rows],
            weights=weights,
            validation=is_validation[order],
            scores=model.compute_scores(X),
            task=task,
            feature_names=feature_names,
            fill_values=fill_values,
            data_options=options,
            unsampled_limits=unsampled_limits,
        )

    def subsample_events(self, event_count: int) -> Self:
        """Return about `event_count` reweighted events. Rare classes and rare values are kept."""
        strata = self.task.get_strata(self.y)
        rows, multiplicities = _subsample_rows(self.X, self.set_layout, strata, event_count)
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            weights=self.weights[rows] * multiplicities,
            validation=self.validation[rows],
            scores=self.scores[rows],
            unsampled_limits=self.feature_limits,
        )

    def build_design(self, ports: tuple[FeaturePort, ...], layers: tuple[Operation, ...]) -> Design:
        """Return the design of `ports` and `layers` that accepts scores of zero and above."""
        score_format = Graph(ports, layers, (layers[-1].name,), np.nan).output_formats[0]
        working_point = WorkingPoint("default", score_format.clamp_threshold(0))
        return Design(ports, layers, (working_point,), self.task.output_names, self.data_options)

    def compute_design_scores(self, design: Design) -> FloatArray:
        """Return the scores of `design` for these events, shaped (events, outputs)."""
        return self.task.select_scores(design.decision_function(self.X))

    def select_signal(self, output_index: int) -> BoolArray:
        """Return which events the score `output_index` should accept, shaped (events,)."""
        return self.task.select_signal(self.y, output_index)

    def resolve_ports(self, ports: Mapping[str, FeaturePort]) -> dict[str, FeaturePort]:
        """Return `ports` by column name. The port of a set feature applies to every element.

        Args:
            ports: Required ports, by the name of a plain feature or of a set feature.
        """
        if (layout := self.set_layout) is None:
            return dict(ports)
        resolved = dict(ports)
        for offset, set_feature in enumerate(layout.set_features):
            names = [self.feature_names[columns[offset]] for columns in layout.element_columns]
            if name := next(filter(ports.__contains__, names), None):
                raise InputError(
                    f"all elements of a set share one format; in `input_format`, name "
                    f'"{set_feature}" instead of "{name}"'
                )
            if port := resolved.pop(set_feature, None):
                resolved |= {name: msgspec.structs.replace(port, name=name) for name in names}
        return resolved

    @property
    def set_layout(self) -> SetLayout | None:
        """The arrangement of the columns of `X`, or None if they include no set."""
        return self.data_options.set_layout

    @cached_property
    def elements(self) -> FloatArray:
        """The set elements of all events without padding, shaped (elements, set features)."""
        assert self.set_layout is not None
        return select_present_elements(self.set_layout.split_features(self.X)[1])

    @cached_property
    def is_integer(self) -> BoolArray:
        """Which features have only integer values, shaped (features,)."""
        return self._reduce_columns(lambda X: np.all(np.rint(X) == X, axis=0))

    @cached_property
    def is_non_negative(self) -> BoolArray:
        """Which features are known to have no negative value, shaped (features,)."""
        counts = self._reduce_columns(lambda X: np.count_nonzero(X, axis=0))
        is_known = self.is_integer | (counts >= _MIN_VALUES_FOR_SIGN)
        return is_known & (self.feature_limits[0] >= 0)

    @cached_property
    def feature_limits(self) -> FloatArray:
        """Each feature's lowest and highest value that is not corrupt, shaped (2, features).

        The limits of a set feature are those of all elements together, without padding.
        """
        if self.unsampled_limits is None:
            return compute_feature_limits(self.X, self.set_layout, np.nan, self.fill_values)
        return self.unsampled_limits

    def _reduce_columns(self, reduce: Callable[[FloatArray], NDArray[Any]]) -> NDArray[Any]:
        """Apply `reduce` to the columns of `X`, with the elements of a set as rows."""
        if (layout := self.set_layout) is None:
            return reduce(self.X)
        plain = layout.split_features(self.X)[0]
        return np.r_[reduce(plain), np.tile(reduce(self.elements), layout.set_size)]


def _subsample_rows(
    X: NDArray[Any], layout: SetLayout | None, strata: IntArray, max_rows: int
) -> tuple[IntArray, FloatArray]:
    """Return the indices of about `max_rows` rows, and their inverse sampling probabilities."""
    if len(X) <= max_rows:
        return np.arange(len(X)), np.ones(len(X))
    sizes = np.bincount(strata)
    probabilities = np.minimum(1, max_rows / len(sizes) / np.maximum(sizes, 1))
    # A seldom filled slot of a set has no rare values, since all elements are treated alike.
    plain = layout.split_features(X)[0] if layout else X
    return draw_sample_with_rare_values(plain, strata, probabilities, _MIN_RARE_VALUE_COUNT)


def compute_max_event_count(feature_count: int) -> int:
    """Return the most events of `feature_count` columns that a calibration set keeps."""
    return min(MAX_CALIBRATION_EVENTS, MAX_CALIBRATION_VALUES // feature_count)


def validate_events(
    feature_names: tuple[str, ...], X: ArrayLike, y: ArrayLike, weights: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any], FloatArray]:
    """Return `X`, `y` and `weights` as finite arrays of equal length, or raise InputError.

    Args:
        feature_names: The columns to take from `X`, if its columns are named.
        X: Raw features, shaped (events, features).
        y: Labels or targets, shaped (events,).
        weights: Event weights, shaped (events,). By default all are 1.
    """
    X = to_feature_matrix(X, feature_names)
    check_finite_features(X, feature_names)
    labels = _validate_column("y", y, len(X))
    if weights is None:
        return X, labels, np.ones(len(X))
    return X, labels, _validate_column("sample_weight", weights, len(X))


def to_class_indices(y: NDArray[Any], classes: NDArray[Any], data_options: DataOptions) -> IntArray:
    """Return the index of each label in `classes`, shaped (events,).

    Args:
        y: Labels, shaped (events,). Every class must occur.
        classes: The label of each class, shaped (classes,).
        data_options: Their class names are accepted in place of integer `classes`.
    """
    matches = y == classes[:, None]
    if classes.dtype.kind == "i" and not matches.any():
        names, name_indices = np.unique(y.astype(str), return_inverse=True)
        indices = np.array([get_class_index(name, data_options) for name in names])[name_indices]
        matches = (indices == classes[:, None]) & (indices != EXCLUDED_CLASS_INDEX)
    if not (is_known := matches.any(axis=0)).all():
        label = y[is_known.argmin()]
        raise InputError(f"the label {label} is not one of the classes {classes.tolist()}")
    if not (is_present := matches.any(axis=1)).all():
        absent_index = is_present.argmin()
        role = f" ({('the background', 'the signal')[absent_index]})" if len(classes) == 2 else ""
        raise InputError(f"no event is of class {classes[absent_index]}{role}")
    indices = np.zeros(len(y), np.int64)
    for index in range(1, len(classes)):  # argmax is slow along a short axis.
        np.putmask(indices, matches[index], index)
    return indices


def encode_design_labels(design: Design, y: NDArray[Any]) -> NDArray[Any]:
    """Return the labels `y` (events,) as class indices of `design`, or as float64 targets."""
    match task := design.task:
        case MulticlassClassification() if np.isin(np.unique(y).astype(str), design.outputs).all():
            return to_class_indices(y.astype(str), np.array(design.outputs), design.data)
        case _ if task.is_classification:
            return to_class_indices(y, np.arange(task.class_count), design.data)
        case _:
            return y.astype(np.float64)


def _validate_column(name: str, values: ArrayLike, event_count: int) -> NDArray[Any]:
    column = np.asarray(values)
    if column.shape != (event_count,) or not event_count:
        raise InputError(
            f"`{name}` must hold one value for each event, and at least one; `X` has "
            f"{event_count} events, and `{name}` is shaped {column.shape}"
        )
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        raise InputError(f"`{name}` is not finite in row {np.isfinite(column).argmin()}")
    return column
