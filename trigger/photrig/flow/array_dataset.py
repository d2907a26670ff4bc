"""Arrays and data frames as data sets, so that the commands' logic also serves the Python API."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, override

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.design.input_ranges import check_input_ranges
from photrig.emulator.encoding import get_column_names, to_feature_matrix, to_input_matrix
from photrig.errors import InputError, format_unknown_name
from photrig.events.dataset import Dataset
from photrig.events.event_builder import EventBuilder
from photrig.events.events import Events
from photrig.events.option_resolution import replace_options
from photrig.events.options import DEFAULT_CHUNK_SIZE, DataOptions, DataRequest
from photrig.events.splits import DataSplit, convert_to_unit_interval, hash_columns
from photrig.flow.range_monitor import build_input_ranges
from photrig.learn.protocol import FloatModel
from photrig.lowering.calibration import encode_design_labels, to_class_indices, validate_events
from photrig.task import BinaryClassification, MulticlassClassification, Regression

_TRAINING_FRACTION, _DEVELOPMENT_FRACTION = 0.375, 0.5


@dataclass(frozen=True)
class EventArrays:
    """Events as the user passes them.

    Attributes:
        X: Raw features: an array shaped (rows, features), or named columns.
        y: Labels or targets, shaped (rows,). None for a rate sample.
        weights: Signed weights, shaped (rows,). By default all are 1.
        event_id: The event of each row, shaped (rows,). By default each row is an event.
    """

    X: Any
    y: ArrayLike | None = None
    weights: ArrayLike | None = None
    event_id: ArrayLike | None = None


@dataclass
class ArrayDataset(Dataset):
    """Events in memory, with the interface of files. No cut or formula can be applied to them.

    Attributes:
        events: All rows.
    """

    events: Events = field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        self.row_count = len(self.events)

    @classmethod
    def from_arrays(
        cls,
        reference: Design | FloatModel,
        arrays: EventArrays,
        extra_columns: Sequence[str] = (),
        skip_range_check: Collection[str] = (),
    ) -> Self:
        """Validate events, and return them as test events.

        Args:
            reference: The design or model, which defines the features, their units and the classes.
            arrays: The events.
            extra_columns: Features or named columns of `arrays.X` to put in `Events.columns`.
            skip_range_check: The features whose units are not checked.
        """
        options = _build_options(reference, arrays)
        if isinstance(reference, Design):
            names, X = (
                reference.features,
                to_input_matrix(arrays.X, reference.inputs, options.missing),
            )
        else:
            names, X = options.features, to_feature_matrix(arrays.X, options.features)
        if not len(X):
            raise InputError("the features `X` have no rows")
        y = np.zeros(len(X), np.int64) if arrays.y is None else arrays.y
        X, y, weights = validate_events(names, X, y, arrays.weights)
        check_input_ranges(build_input_ranges(reference), X, skip_range_check)
        keys = hash_columns(options.seed, [_get_event_ids(arrays.event_id, len(X))])
        events = Events(
            X=X,
            y=y if arrays.y is None else _encode_labels(reference, y, options),
            weights=weights.astype(np.float64, copy=False),
            split=np.full(len(X), DataSplit.TEST, np.int8),
            event_keys=keys,
            group_keys=keys,
            selected=np.ones(len(X), bool),
            columns={name: _get_column(name, arrays.X, X, names) for name in extra_columns},
        )
        builder = EventBuilder(options, arrays.y is not None, tuple(extra_columns))
        return cls(DataRequest(options=options), builder, (), names, events=events)

    def split_events(self, is_kept: NDArray[np.bool_] | None = None) -> Self:
        """Return a copy in which a random half of the events is for training and validation.

        Args:
            is_kept: The rows that stay test events, shaped (rows,). If given, the other half has
                only validation events, which set thresholds.
        """
        uniform = convert_to_unit_interval(self.events.group_keys)
        split = np.where(uniform < _DEVELOPMENT_FRACTION, DataSplit.VALIDATION, DataSplit.TEST)
        if is_kept is None:
            split[uniform < _TRAINING_FRACTION] = DataSplit.TRAIN
        else:
            split[is_kept] = DataSplit.TEST
        return replace(self, events=replace(self.events, split=split.astype(np.int8)))

    @override
    def select_inputs(self, features: tuple[str, ...], cut: str | None) -> Dataset:
        if features != self.features or cut:
            raise InputError(
                "arrays cannot be read with other features or a cut; select them first"
            )
        return self

    @override
    def map[T](self, function: Callable[[Events], T], description: str = "Reading") -> Iterator[T]:
        for start in range(0, len(self.events), DEFAULT_CHUNK_SIZE):
            yield function(self.events[start : start + DEFAULT_CHUNK_SIZE])

    @override
    def read(self, limit: int | None = None) -> Events:
        """Return all events. They are in memory already, so `limit` is not applied."""
        return replace(self.events, X=np.ascontiguousarray(self.events.X, np.float64))


def _build_options(reference: Design | FloatModel, arrays: EventArrays) -> DataOptions:
    if isinstance(reference, Design):
        options, task, features = reference.data, reference.task, reference.input_formulas
    else:
        metadata = reference.get_metadata()
        options, task, features = metadata.data_options, metadata.task, metadata.feature_names
    if isinstance(task, MulticlassClassification):
        options = replace_options(options, classes=task.class_names)
    elif isinstance(task, Regression):
        options = replace_options(options, target=task.target_name)
    return replace_options(
        options,
        features=features,
        cut=None,
        extra_target=None,  # `y` holds only the labels.
        weight=None if arrays.weights is None else "sample_weight",
        event_id=() if arrays.event_id is None else ("event_id",),
    )


def _encode_labels(
    reference: Design | FloatModel, y: NDArray[Any], options: DataOptions
) -> NDArray[Any]:
    """Return class indices, or regression targets in double precision."""
    if not options.task.is_classification:
        if y.dtype.kind not in "biuf":
            raise InputError(f"the targets `y` must be numbers, not {y.dtype}")
        return y.astype(np.float64)
    if not isinstance(reference, Design):
        return to_class_indices(y, reference.get_metadata().class_labels, options)
    has_labels = options.signal or options.background or options.classes
    if isinstance(options.task, BinaryClassification) and not has_labels:
        labels, indices = np.unique(y, return_inverse=True)
        if len(labels) == 2:  # As in `fit`, the last in sorted order is the signal.
            return indices
    return encode_design_labels(reference, y)


def _get_event_ids(event_id: ArrayLike | None, row_count: int) -> NDArray[Any]:
    ids = np.arange(row_count) if event_id is None else np.asarray(event_id)
    if ids.shape != (row_count,):
        raise InputError(f"`event_id` must be shaped ({row_count},), not {ids.shape}")
    return ids if ids.dtype.kind in "biuf" else ids.astype(str)


def _get_column(name: str, X: Any, matrix: NDArray[Any], features: Sequence[str]) -> FloatArray:
    """Return the named column `name` of `X`, or else that feature of `matrix`."""
    column_names = get_column_names(X)
    if name not in column_names:
        if name not in features:
            known_names = dict.fromkeys([*map(str, column_names), *features])
            raise InputError(format_unknown_name("column", name, known_names))
        return matrix[:, features.index(name)].astype(np.float64)
    values = to_feature_matrix({name: X[name]}, [name])[:, 0].astype(np.float64)
    if len(values) != len(matrix) or not np.isfinite(values).all():
        raise InputError(f'column "{name}" must hold one finite number for each row')
    return values
