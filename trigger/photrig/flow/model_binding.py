"""How a model meets its events: the order of its features and classes, and its task.

photrig's own models store these. For an imported model, they are taken from the events.
"""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.emulator.encoding import get_column_names, to_feature_matrix
from photrig.emulator.set_inputs import infer_set_layout
from photrig.errors import InputError
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.events import Events
from photrig.events.labels import get_class_index
from photrig.events.option_resolution import generate_feature_names, replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.saved_options import resolve_model_data_options
from photrig.frontends.binding import (
    BoundModel,
    bind_model,
    select_inspected_rows,
    warn_of_poor_scores,
)
from photrig.frontends.class_order import match_class_order
from photrig.frontends.imported_model import ImportedModel
from photrig.frontends.registry import import_model
from photrig.learn.protocol import FloatModel
from photrig.lowering.calibration import to_class_indices, validate_events
from photrig.task import build_task

log = logging.getLogger(__name__)


class ModelEvents(NamedTuple):
    """A model and the labelled events that were read for it.

    Attributes:
        model: The model.
        dataset: The open data set.
        events: All of its events, or a sample that fits in memory.
        saved_options: The options that applied where the request gave none.
    """

    model: FloatModel
    dataset: Dataset
    events: Events
    saved_options: DataOptions


def open_model_dataset(
    source: object, request: DataRequest, extra_columns: Sequence[str] = ()
) -> ModelEvents:
    """Import a model, and read labelled events with its features and classes.

    Args:
        source: A fitted model, or the path of a saved one.
        request: The labelled events.
        extra_columns: Further columns to read, as for `open_dataset`.
    """

    def read_events(request: DataRequest, saved_options: DataOptions) -> tuple[Dataset, Events]:
        dataset = open_dataset(request, saved_options, extra_columns=extra_columns)
        if isinstance(model, ImportedModel):
            _check_dataset(model, dataset)
        return dataset, dataset.read(compute_max_sample_size(dataset))

    model = import_model(source)
    if not isinstance(model, ImportedModel):
        request, saved_options = resolve_model_data_options(model, request)
        return ModelEvents(model, *read_events(request, saved_options), saved_options)
    saved_options = DataOptions(features=model.feature_names, missing=_get_missing(model))
    is_order_stated = bool(request.options.classes)
    request = _resolve_classes(model, replace(request, has_saved_split=False), saved_options)
    dataset, events = read_events(request, saved_options)
    bound, order = _bind_to_events(model, dataset, events, is_order_stated)
    if order != dataset.options.classes:
        request = replace(request, options=replace_options(request.options, classes=order))
        dataset, events = read_events(request, saved_options)
        bound, _ = _bind_to_events(model, dataset, events, is_order_stated=True)
    log.info("The model has no saved split, so the test events may include its training events.")
    return ModelEvents(bound, dataset, events, saved_options)


def bind_model_to_dataset(source: object, dataset: Dataset, events: Events) -> FloatModel:
    """Import a model for a data set that is already open.

    Args:
        source: A fitted model, or the path of a saved one.
        dataset: The labelled events, with the model's features and classes in its order.
        events: All or a sample of the events of `dataset`.
    """
    model = import_model(source)
    if not isinstance(model, ImportedModel):
        return model
    _check_dataset(model, dataset)
    if model.feature_names != dataset.features and {*model.feature_names} == {*dataset.features}:
        raise InputError(
            f"`features` must be in the model's order: {','.join(model.feature_names)}"
        )
    bound, order = _bind_to_events(model, dataset, events, is_order_stated=True)
    if order != dataset.options.classes:
        raise InputError(
            f"`classes` must be in the order of the model's outputs: {','.join(order)}"
        )
    return bound


def bind_model_to_arrays(
    source: object, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> FloatModel:
    """Import a model for events in memory.

    Args:
        source: A fitted model, or the path of a saved one.
        X: Raw features, shaped (events, features). Named columns name a model's unnamed inputs.
        y: Class labels or regression targets, shaped (events,).
        sample_weight: Signed event weights, shaped (events,). By default all are 1.
    """
    model = import_model(source)
    if not isinstance(model, ImportedModel):
        return model
    options = _describe_columns(model, X)
    names, options = options.features, options if options.set_size else DataOptions()
    options = replace_options(options, missing=_get_missing(model))
    if np.isnan(X := to_feature_matrix(X, names)).any():
        raise InputError(
            f"`X` contains NaN; replace it with the missing value, {options.missing:g}"
        )
    X, y, weights = validate_events(names, X, y, sample_weight)
    labels = np.unique(y)
    is_classifier = len(labels) == 2 if model.is_classifier is None else model.is_classifier

    def bind_to_labels(labels: NDArray[Any]) -> tuple[BoundModel, NDArray[Any]]:
        task = build_task(tuple(map(str, labels)), None if is_classifier else "y")
        targets = to_class_indices(y, labels, options) if is_classifier else _to_targets(y)
        keywords: dict[str, Any] = {"feature_names": names, "task": task, "options": options}
        return bind_model(model, X, targets, weights, class_labels=labels, **keywords), targets

    if not is_classifier:
        labels = np.array([])
    elif model.class_labels is not None and (
        _has_named_classes(model) or np.isin(labels, model.class_labels).all()
    ):
        labels = model.class_labels
    elif len(labels) != model.class_count:
        raise InputError(
            f"the model separates {model.class_count} classes, but `y` has {len(labels)} values"
        )
    bound, targets = bind_to_labels(labels)
    is_numeric = labels.dtype.kind in "biuf"
    may_reorder = labels is not model.class_labels and len(labels) > 2 * is_numeric
    order = _check_scores(bound, X, targets, weights, may_reorder, is_order_stated=is_numeric)
    return bind_to_labels(labels[order])[0] if np.any(np.diff(order) < 0) else bound


def flatten_labels(y: ArrayLike) -> ArrayLike:
    """Return `y` shaped (events,) if it is one column or one-hot rows, as Keras takes them."""
    array = np.asarray(y)
    if array.ndim != 2:
        return y
    if array.shape[1] == 1:
        return array[:, 0]
    is_one_hot = np.isin(array, (0, 1)).all() and np.all(array.sum(axis=1) == 1)
    return array.argmax(axis=1) if is_one_hot else y


def _to_targets(y: NDArray[Any]) -> FloatArray:
    try:
        return y.astype(np.float64)
    except ValueError:
        raise InputError(
            f"the model has one output, so `y` must be two labels or numbers, not {y[0]!r}, ..."
        ) from None


def _get_missing(model: ImportedModel) -> float:
    return DataOptions().missing if model.missing is None else model.missing


def _get_class_names(model: ImportedModel) -> tuple[str, ...]:
    return () if model.class_labels is None else tuple(map(str, model.class_labels))


def _has_named_classes(model: ImportedModel) -> bool:
    """Return whether the model's labels are more than the indices that an encoder gives."""
    labels = model.class_labels
    return labels is not None and labels.tolist() != list(range(len(labels)))


def _describe_columns(model: ImportedModel, X: Any) -> DataOptions:
    """Return options whose `features` name the model's inputs in `X`."""
    input_count, columns = model.function.input_count, get_column_names(X)
    options = DataOptions()
    if columns and model.feature_names:
        return DataOptions(features=model.feature_names)
    if layout := infer_set_layout(X):
        options = DataOptions(set_features=layout.set_features)
        options = replace_options(options, features=layout.feature_names, set_size=layout.set_size)
    elif columns and all(isinstance(column, str) for column in columns):
        options = DataOptions(features=tuple(columns))
    feature_count = len(options.features) or (np.shape(X)[1:] or (input_count,))[0]
    if feature_count != input_count:
        raise InputError(
            f"the model has {input_count} inputs, but `X` has {feature_count} features"
        )
    names = options.features or model.feature_names or generate_feature_names(input_count)
    return replace_options(options, features=names)


def _resolve_classes(
    model: ImportedModel, request: DataRequest, saved_options: DataOptions
) -> DataRequest:
    """Return `request` with the classes, in the model's order as far as its labels give one."""
    options, own_names = request.options, _get_class_names(model)
    if options.target or model.is_classifier is False:
        _check_task(model, options)
        return request
    if options.classes:
        is_permutation = {*options.classes} == {*own_names}
        options = replace_options(options, classes=own_names) if is_permutation else options
    elif options.signal or options.background or request.signal_files or request.background_files:
        pass
    elif model.class_count > 2:
        has_names = _has_named_classes(model)
        classes = own_names if has_names else _read_labels(model, request, saved_options)
        options = replace_options(options, classes=classes)
    elif [get_class_index(name, options) for name in own_names] not in ([], [0, 1]):
        options = replace_options(options, background=own_names[:1], signal=own_names[1:])
    _check_task(model, options)
    return replace(request, options=options)


def _read_labels(
    model: ImportedModel, request: DataRequest, saved_options: DataOptions
) -> tuple[str, ...]:
    """Return the files' distinct labels, sorted. Reading stops once there are enough."""
    placeholders = tuple(map(str, range(model.class_count)))
    request = replace(request, options=replace_options(request.options, classes=placeholders))
    dataset = open_dataset(request, saved_options)
    labels: list[Any] = []
    for plan in dataset.read_plans:
        with closing(plan.iterate_chunks()) as chunks:
            while len(labels) < model.class_count and (item := next(chunks, None)):
                column = np.ma.compressed(item[0].columns[str(dataset.options.label)])
                labels += [label for label in np.unique(column).tolist() if label not in labels]
    labels.sort(key=lambda label: (isinstance(label, str), label))
    names = tuple(dict.fromkeys(str(label).strip() for label in labels))
    if len(names) != model.class_count:
        raise InputError(
            f"the model separates {model.class_count} classes, but the labels are "
            f"{', '.join(names[:12])}; list the model's in `classes`"
        )
    return names


def _check_task(model: ImportedModel, options: DataOptions) -> None:
    if model.is_classifier is False and not options.target:
        raise InputError("the model is a regression; name the column that it predicts in `target`")
    if model.is_classifier and options.target:
        raise InputError(
            f'`target` is "{options.target}", but the model is a classifier of '
            f"{model.class_count} classes; expected labels and no `target`"
        )
    if not options.target and options.task.class_count != model.class_count:
        raise InputError(
            f"the model separates {model.class_count} classes, but the options give "
            f"{options.task.class_count}; list {model.class_count} labels in `classes`"
        )
    own_names = _get_class_names(model) if _has_named_classes(model) else ()
    if [get_class_index(name, options) for name in own_names] == [1, 0]:
        raise InputError(
            f'the model\'s score is high for "{own_names[1]}", so that must be the `signal`, not '
            f'"{own_names[0]}"'
        )


def _check_dataset(model: ImportedModel, dataset: Dataset) -> None:
    features, input_count, missing = dataset.features, model.function.input_count, model.missing
    _check_task(model, dataset.options)
    listed = ", ".join(features[:20]) + ", ..." * (len(features) > 20)
    if len(features) != input_count:
        raise InputError(
            f"the model has {input_count} inputs, but the events have {len(features)} features "
            f"({listed}); list the model's {input_count}, in its order, in `features`"
        )
    if missing not in (None, dataset.options.missing):
        raise InputError(
            f"`missing` is {dataset.options.missing:g}, but the model takes {missing:g} as missing"
        )
    if not (model.feature_names or dataset.request.options.features):
        log.info("The model's inputs have no names, and are assumed to be %s.", listed)


def _bind_to_events(
    model: ImportedModel, dataset: Dataset, events: Events, is_order_stated: bool
) -> tuple[BoundModel, tuple[str, ...]]:
    """Return the model, and the data set's `classes` in the order of the model's outputs."""
    options, development = dataset.options, events.development
    arrays = development.X, development.y, development.weights
    if not len(development):
        raise InputError(f"{len(events)} events are too few: all of them are test events")
    bound = bind_model(
        model,
        *arrays,
        feature_names=options.features,
        task=options.task,
        class_labels=np.arange(options.task.class_count),
        options=options,
    )
    classes, own_names = options.classes, _get_class_names(model)
    has_own_classes = {*classes} == {*own_names}
    order = _check_scores(bound, *arrays, bool(classes) and not has_own_classes, is_order_stated)
    return bound, own_names if has_own_classes else tuple(classes[k] for k in order[: len(classes)])


def _check_scores(
    model: BoundModel,
    X: NDArray[Any],
    y: NDArray[Any],
    weights: FloatArray,
    may_reorder: bool,
    is_order_stated: bool,
) -> IntArray:
    """Return the class index of each output. If they are in order, warn of poor scores."""
    task = model.metadata.task
    rows = select_inspected_rows(task.get_strata(y))
    scores, y, weights = model.compute_scores(X[rows]), y[rows], np.abs(weights[rows])
    order = np.arange(task.class_count)
    if may_reorder:
        order = match_class_order(scores, y, weights, task.class_names, is_stated=is_order_stated)
    if np.all(np.diff(order) > 0):
        warn_of_poor_scores(task, y, scores, weights)
    return order
