"""Fitting a float model to a data set."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from photrig import progress
from photrig.design.feature_profile import FeatureProfile
from photrig.design.file_units import check_units_across_files
from photrig.errors import InputError
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.options import DataOptions
from photrig.events.splits import DataSplit
from photrig.learn.chunks import ChunkedEstimator, TrainingChunk
from photrig.learn.family import ModelSpec
from photrig.learn.leakage import check_feature_leakage
from photrig.learn.registry import DEFAULT_MODEL, get_model_spec, import_estimator_for_task
from photrig.learn.set_elements import select_present_elements
from photrig.lowering.calibration import compute_max_event_count
from photrig.metrics.reweighting import FlatSpectrumReweighter

if TYPE_CHECKING:  # scikit-learn takes a second to import.
    from photrig.learn.model import Model

# Larger data sets are streamed. This many feature values are 524,288 events of 16 features.
_SAMPLE_VALUES = 2**23

log = logging.getLogger(__name__)


def fit_model(
    dataset: Dataset, *, model: str = DEFAULT_MODEL, flatten: str | None = None, **parameters: Any
) -> Model:
    """Return an estimator fitted to the training and validation events.

    Args:
        dataset: The labelled events.
        model: The name of a model in `photrig.learn.registry`, such as "qelm".
        flatten: A column in which every class is reweighted to the same flat spectrum. Unless it is
            among the extra columns of `dataset`, the files are opened again to add it.
        **parameters: Parameters of the estimator.
    """
    spec = get_model_spec(model)
    estimator = _create_estimator(spec, dataset.options, parameters)
    if flatten and flatten not in dataset.event_builder.extra_columns:
        dataset = dataset.select_extra_columns([flatten])
    sample = dataset.read(compute_max_sample_size(dataset))
    development = sample.development
    check_units_across_files(
        dataset.summaries.files or (), dataset.features, dataset.request.skip_range_check
    )
    _check_splits(sample, dataset.options)
    _check_classes(development, dataset)
    if not dataset.request.options.features:
        check_feature_leakage(development, dataset)

    progress.report_step("Fitting")
    builder = _ChunkBuilder.from_sample(development, dataset.options, flatten)
    chunk = builder.build_chunk(development)
    if spec.supports_chunked_fit and len(sample) < dataset.row_count:
        cast(ChunkedEstimator, estimator).fit_chunks(
            chunk, partial(_sweep_dataset, dataset, builder)
        )
    else:
        estimator.fit(chunk.X, chunk.y, sample_weight=chunk.weights, validation=chunk.validation)
    estimator.feature_names_in_ = np.array(dataset.features, object)
    estimator.data_options_ = dataset.options
    if dataset.options.cut:
        estimator.input_profiles_ = tuple(
            FeatureProfile(profile.values, values)
            for profile, values in zip(
                estimator.input_profiles_, dataset.summaries.pooled, strict=True
            )
        )
    _log_missing_values(development, dataset, estimator.standardiser_.fill)
    return estimator


def compute_max_sample_size(dataset: Dataset) -> int:
    """Return the maximum number of events of `dataset` to hold in memory."""
    if dataset.options.set_layout:
        return compute_max_event_count(len(dataset.features))
    return _SAMPLE_VALUES // max(len(dataset.features), 16)


def _create_estimator(spec: ModelSpec, options: DataOptions, parameters: dict[str, Any]) -> Model:
    layout = options.set_layout
    estimator = import_estimator_for_task(spec, options.task, has_set=layout is not None)()
    if unknown_names := parameters.keys() - estimator.get_params().keys():
        name = min(unknown_names)
        other = spec.find_estimator(options.task, has_set=layout is None)
        if other and name in resolve_name(other)().get_params():
            raise InputError(
                f"`{name}` {'does not apply with' if layout else 'needs'} `set_features`"
            )
        raise InputError(f'`{name}` is not an option of `model`="{spec.name}"')
    defaults = {"missing": options.missing, "random_state": options.seed}
    if layout:
        defaults |= {"set_size": layout.set_size, "plain_feature_count": len(layout.plain_features)}
    return estimator.set_params(**defaults | parameters)


def _check_splits(events: Events, options: DataOptions) -> None:
    if options.event_id and len(events) >= 100 and len(np.unique(events.split)) < len(DataSplit):
        raise InputError(
            f"`event_id`={','.join(options.event_id)} has too few values to split the events for "
            "training, validation and testing; add the column of event numbers, or omit `event_id`"
        )


def _check_classes(events: Events, dataset: Dataset) -> None:
    request = dataset.request
    if not request.paths and bool(request.signal_files) != bool(request.background_files):
        raise InputError("give both `signal_files` and `background_files`")
    for index, name in enumerate(dataset.options.task.class_names):
        if not events.weights[events.y == index].any():
            raise InputError(f'no training event of class "{name}" has a non-zero weight')
    if len(events) < 2:
        raise InputError(f"{len(events)} training events are too few; at least 2 are required")


@dataclass(frozen=True)
class _ChunkBuilder:
    """Converts events to training chunks, with weights that flatten `column` if one is given."""

    column: str = ""
    is_per_class: bool = True
    reweighter: FlatSpectrumReweighter | None = None

    @classmethod
    def from_sample(cls, sample: Events, options: DataOptions, column: str | None) -> Self:
        if not column:
            return cls()
        is_per_class = options.task.is_classification
        reweighter = FlatSpectrumReweighter.from_sample(
            sample.columns[column],
            sample.y if is_per_class else None,
            sample.weights,
            options.missing,
        )
        return cls(column, is_per_class, reweighter)

    def build_chunk(self, events: Events) -> TrainingChunk:
        weights = events.weights
        if self.reweighter:
            y = events.y if self.is_per_class else None
            weights = self.reweighter.compute_weights(events.columns[self.column], y, weights)
        return TrainingChunk(events.X, events.y, weights, events.split == DataSplit.VALIDATION)


def _sweep_dataset[T](
    dataset: Dataset, builder: _ChunkBuilder, function: Callable[[TrainingChunk], T]
) -> Iterator[T]:
    return dataset.map(lambda events: function(builder.build_chunk(events.development)), "Fitting")


def _log_missing_values(events: Events, dataset: Dataset, fill_values: tuple[float, ...]) -> None:
    missing = dataset.options.missing
    fractions = np.equal(events.X, missing).mean(axis=0)
    names = dataset.features
    if layout := dataset.options.set_layout:
        names = layout.plain_features + layout.set_features
        elements = select_present_elements(layout.split_features(events.X)[1])
        element_fractions = np.equal(elements, missing).sum(axis=0) / max(len(elements), 1)
        fractions = np.r_[fractions[: len(layout.plain_features)], element_fractions]
    descriptions = [
        f"{name} ({fraction:.1%}, by {fill_value:.4g})"
        for name, fraction, fill_value in zip(names, fractions, fill_values, strict=False)
        if fraction
    ]
    if descriptions:
        log.info("Replaced %g with the training median in %s.", missing, ", ".join(descriptions))
