"""Fitting a SetQELM: tuning on a sample, and then the readout in passes over all events."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.learn.chunks import ChunkSweep, MemorySweep, TrainingChunk, subsample_by_group
from photrig.learn.element_stage import ElementStage, fill_missing_values
from photrig.learn.qelm.sets.tuning import TuningEvents, tune_substrates
from photrig.learn.qelm.settings import SetQELMSettings
from photrig.learn.qelm.training import FittedQELM, ReadoutTrainer, draw_range_sample
from photrig.learn.ramps import Ramp
from photrig.learn.range_search import InputStage, select_input_stage
from photrig.learn.set_elements import select_present_elements
from photrig.learn.standardise import CLIP_SIGMAS, FeatureRange, Standardiser
from photrig.learn.weights import compute_balanced_weights
from photrig.optics.substrate import Substrate
from photrig.set_layout import SetLayout
from photrig.task import Task

# The second stage reads filled values. A sum of elements must never equal its missing value.
SECOND_STAGE_MISSING_VALUE = 1e300

_MAX_TUNING_EVENTS = 2**17
_MAX_TUNING_VALUES = 2**25
# With fewer events, the readout too would bias a threshold that is set on events that it has seen.
_MIN_EVENTS_WITHOUT_HOLDOUT = 2**15
_MIN_SUM_BENEFIT = 0.05  # The fraction of a linear fit's squared error that a raw sum must remove.
_POOLED_TAIL_FRACTION = 1e-4  # Of the events, at each end of a pooled value, that may saturate.


class FittedSetQELM(FittedQELM, frozen=True, kw_only=True):
    """The learned state. The inherited fields describe the second stage.

    Attributes:
        set_size: The number of elements, including padding.
        element_stage: The first stage.
        pooled_standardiser: The input stage of the second, for the plain features and then the
            outputs of `element_stage`.
    """

    set_size: int
    element_stage: ElementStage
    pooled_standardiser: Standardiser


def fit_set_model(
    task: Task,
    layout: SetLayout,
    sample: TrainingChunk,
    sweep: ChunkSweep,
    settings: SetQELMSettings,
    seed: int,
) -> tuple[FittedSetQELM, Standardiser]:
    """Return the learned state, and the fill value and range of each column of `layout`.

    Args:
        task: What the labels mean.
        layout: The arrangement of the columns.
        sample: A random sample of the events, with every class, on which the substrates are tuned.
        sweep: A pass over all events, to which the readout is fitted.
        settings: The estimator's parameters.
        seed: The seed of the tuning.
    """
    events = _draw_tuning_sample(task, sample)
    plain, sets = layout.split_features(events.X)
    element_fill = _compute_element_medians(sets, settings.missing)
    sets = fill_missing_values(sets, settings.missing, element_fill)
    sums = sets.sum(axis=1, dtype=np.float64)
    summed_features = () if task.is_classification else _select_summed_features(sums, events)
    direct = np.hstack([plain, sums[:, list(summed_features)]])
    direct_stage = _DirectStage.from_events(task, replace(events, X=direct), settings.missing)

    tuning_events = TuningEvents(sets, direct_stage.standardise(direct), events.y, events.weights)
    element_stage, couplings = tune_substrates(tuning_events, task, settings, seed)
    element_stage = msgspec.structs.replace(element_stage, summed_features=summed_features)
    fill_values = (*direct_stage.fill[: plain.shape[1]], *element_fill * layout.set_size)
    pool_chunk = partial(_pool_chunk, element_stage, layout, settings.missing, fill_values)
    pooled_sample = pool_chunk(sample)
    # Events in memory are pooled once, although the logistic readout takes several passes.
    is_in_memory = isinstance(sweep, MemorySweep)
    pooled_sweep = MemorySweep(pooled_sample) if is_in_memory else _MappedSweep(sweep, pool_chunk)

    pooled = _draw_tuning_sample(task, pooled_sample)
    logarithms = pooled.X[:, direct.shape[1] :].T
    ranges = [_compute_pooled_range(column, pooled.weights) for column in logarithms]
    standardiser = _build_standardiser(
        (*direct_stage.fill, *(pooled_range.center for pooled_range in ranges)),
        direct_stage.ranges + ranges,
        SECOND_STAGE_MISSING_VALUE,
    )
    couplings[direct.shape[1] :] *= np.array([[pooled_range.scale] for pooled_range in ranges])
    trainer = ReadoutTrainer(
        task,
        pooled_sample,
        pooled_sweep,
        SECOND_STAGE_MISSING_VALUE,
        InputStage(standardiser, direct_stage.ramps),
    )
    substrate = _build_substrate(couplings, standardiser.transform(pooled.X), pooled, settings)
    second_stage = trainer.fit_readout(substrate, settings, 1)
    is_small = task.is_classification and len(sample.y) < _MIN_EVENTS_WITHOUT_HOLDOUT
    if is_small and _has_training_events(task, sample):
        trainer = replace(
            trainer,
            sample=_exclude_validation(pooled_sample),
            sweep=_MappedSweep(pooled_sweep, _exclude_validation),
        )
        settings = msgspec.structs.replace(settings, penalty=second_stage.penalty)
        second_stage = trainer.fit_readout(substrate, settings, 1)
    fitted = FittedSetQELM(
        **msgspec.structs.asdict(second_stage),
        set_size=layout.set_size,
        element_stage=element_stage,
        pooled_standardiser=standardiser,
    )
    element_ranges = list(map(_compute_element_range, element_stage.knots)) * layout.set_size
    column_ranges = direct_stage.ranges[: plain.shape[1]] + element_ranges
    return fitted, _build_standardiser(fill_values, column_ranges, settings.missing)


@dataclass(frozen=True)
class _DirectStage:
    """The input stage of the plain features and the raw sums, of which there may be none."""

    fill: tuple[float, ...]
    ranges: list[FeatureRange]
    ramps: tuple[Ramp, ...]
    standardise: Callable[[FloatArray], FloatArray]

    @classmethod
    def from_events(cls, task: Task, events: TrainingChunk, missing: float) -> _DirectStage:
        if not events.X.shape[1]:
            return cls((), [], (), np.asarray)
        events = draw_range_sample(task, events)
        standardiser, ramps = select_input_stage(task, events.X, events.y, events.weights, missing)
        return cls(standardiser.fill, standardiser.list_ranges(), ramps, standardiser.transform)


@dataclass(frozen=True)
class _MappedSweep:
    sweep: ChunkSweep
    convert_chunk: Callable[[TrainingChunk], TrainingChunk]

    def __call__[T](self, function: Callable[[TrainingChunk], T], /) -> Iterable[T]:
        convert_chunk = self.convert_chunk  # The function is sent to workers, but `self` is not.
        return self.sweep(lambda chunk: function(convert_chunk(chunk)))


def _pool_chunk(
    stage: ElementStage,
    layout: SetLayout,
    missing: float,
    fill_values: tuple[float, ...],
    chunk: TrainingChunk,
) -> TrainingChunk:
    return replace(chunk, X=stage.pool_events(chunk.X, layout, missing, np.array(fill_values)))


def _exclude_validation(chunk: TrainingChunk) -> TrainingChunk:
    return chunk.training_subset


def _has_training_events(task: Task, sample: TrainingChunk) -> bool:
    """Return whether every class has weight outside the validation events."""
    weights = sample.weights * ~sample.validation
    return bool(np.bincount(task.get_strata(sample.y), weights, task.stratum_count).all())


def _draw_tuning_sample(task: Task, sample: TrainingChunk) -> TrainingChunk:
    """Return events with positive weights, which give every class the same total."""
    strata, is_usable = task.get_strata(sample.y), sample.weights > 0
    # The penalty and the thresholds need events that the tuning has not seen.
    if _has_training_events(task, sample):
        is_usable &= ~sample.validation
    rows = np.flatnonzero(is_usable)
    max_rows = min(_MAX_TUNING_EVENTS, _MAX_TUNING_VALUES // sample.X.shape[1])
    kept, multiplicities = subsample_by_group(strata[rows], max_rows)
    events = sample[rows[kept]]
    weights = compute_balanced_weights(strata[rows[kept]], events.weights * multiplicities)
    return replace(events, weights=weights)


def _compute_element_medians(sets: NDArray[Any], missing: float) -> tuple[float, ...]:
    """Return each set feature's lower median, or 0 if it is always missing."""
    elements = select_present_elements(sets[:: len(sets) // 4096 + 1])
    if not len(elements):
        elements = select_present_elements(sets)
    columns = (column[np.not_equal(column, missing)] for column in elements.T)
    return tuple(float(c.size and np.quantile(c, 0.5, method="lower")) for c in columns)


def _select_summed_features(sums: FloatArray, events: TrainingChunk) -> tuple[int, ...]:
    """Return the columns of `sums` (events, set features) that explain a regression's target."""
    root_weights = np.sqrt(events.weights)

    def compute_error(features: list[int]) -> float:
        basis = np.column_stack([np.ones(len(sums)), sums[:, features]]) * root_weights[:, None]
        basis /= np.maximum(np.abs(basis).max(axis=0), 1e-300)
        targets = events.y * root_weights
        return float(np.square(basis @ np.linalg.lstsq(basis, targets)[0] - targets).sum())

    selected: list[int] = []
    error = total = compute_error(selected)
    while error > 1e-12 * total and len(selected) < sums.shape[1]:
        others = (k for k in range(sums.shape[1]) if k not in selected)
        new_error, feature = min((compute_error([*selected, k]), k) for k in others)
        if not new_error < (1 - _MIN_SUM_BENEFIT) * error:
            break
        selected, error = [*selected, feature], new_error
    return tuple(sorted(selected))


def _compute_pooled_range(column: FloatArray, weights: FloatArray) -> FeatureRange:
    """Return a range that covers nearly all of `column`, on which the tuning had no clip."""
    low, high = np.quantile(column, [_POOLED_TAIL_FRACTION, 1 - _POOLED_TAIL_FRACTION])
    if high - low < 1e-6:
        return FeatureRange(float(low), 1, CLIP_SIGMAS)
    return FeatureRange.from_limits(column, weights, low, high)


def _compute_element_range(knots: tuple[float, ...]) -> FeatureRange:
    """Return the range of `knots`, extended to the zero of the padding."""
    low, high = min(knots[0], 0), max(knots[-1], 0)
    return FeatureRange((low + high) / 2, (high - low) / 2 / CLIP_SIGMAS, (high - low) / 2)


def _build_standardiser(
    fill_values: tuple[float, ...], ranges: list[FeatureRange], missing: float
) -> Standardiser:
    center, scale, half_width = zip(*ranges, strict=True)
    return Standardiser(fill_values, center, scale, half_width, missing)


def _build_substrate(
    couplings: FloatArray, z: FloatArray, events: TrainingChunk, settings: SetQELMSettings
) -> Substrate:
    """Return the second substrate, with `couplings` scaled so that its drives have unit RMS."""
    rms = np.sqrt(np.average((z @ couplings) ** 2, axis=0, weights=events.weights))
    input_weights = tuple(map(tuple, (couplings / np.where(rms > 1e-6, rms, 1)).tolist()))
    return Substrate(
        len(couplings), settings.modes, settings.displacement, settings.phase, (), input_weights
    )
