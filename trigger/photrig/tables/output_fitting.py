"""The choice of a regression's output stage: a sum with a linear trend, or a correction factor."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.lowering.calibration import CalibrationSet
from photrig.metrics.response import find_raw_feature
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.output_stage import OutputStage, ScoredEvents
from photrig.tables.teacher import ScoreScale
from photrig.tables.trend import LinearTrend
from photrig.tables.windows import Window
from photrig.task import RelativeRegression

# A factor needs a multiplier, so it is used if it leaves at most this fraction of a sum's error.
MAX_FACTOR_ERROR_FRACTION = 0.8
_SAMPLE_EVENT_COUNT = 4000
_TRIAL_PORT_COUNT, _TRIAL_BIN_COUNT, _TRIAL_SWEEP_COUNT = 16, 16, 4
_MIN_RESIDUAL_FRACTION = 2**-7  # Of the scores. Finer tables gain nothing.


def fit_output_stage(
    calibration: CalibrationSet,
    teacher: EncodedTeacher,
    windows: Sequence[Window],
    *,
    extrapolates: bool = True,
) -> OutputStage:
    """Return the stage for the task of `calibration`. A classifier's is the identity.

    Args:
        calibration: The events to which `teacher` was fitted.
        teacher: It gives scores in the target's unit.
        windows: A window on each port that the search may use.
        extrapolates: If false, the score is a sum of tables alone.
    """
    task, y = calibration.task, calibration.y[~calibration.validation]
    if task.is_classification:
        return OutputStage()
    codes, weights = teacher.training_codes, teacher.training_weights
    scores, is_relative = teacher.compute_scores(codes)[:, 0], isinstance(task, RelativeRegression)
    loss_weights = weights / y**2 if is_relative else weights
    noise = math.sqrt(np.average((scores - y) ** 2, weights=loss_weights))
    trend = LinearTrend()
    if extrapolates and windows:
        trend = LinearTrend.from_scores(teacher.ports, windows, codes, scores, loss_weights, noise)
    if not is_relative:
        residuals = y - trend.compute_scores(codes)[:, 0]
        return OutputStage(ScoreScale.from_residuals(residuals, y), trend)

    rng = np.random.default_rng(calibration.data_options.seed)
    rows = rng.choice(len(y), _SAMPLE_EVENT_COUNT, p=weights / weights.sum())
    scores = np.maximum(scores[rows], y.min() / 4)
    events = ScoredEvents(codes[rows], scores, 1 / (len(rows) * scores**2))
    stage = _fit_scale(OutputStage(trend=trend, is_relative=True), events)
    plain_codes = layout.split_features(codes)[0] if (layout := calibration.set_layout) else codes
    raw_index = find_raw_feature(plain_codes.astype(float), y, weights) if extrapolates else None
    if raw_index is None:
        return stage
    factor = _fit_scale(OutputStage(raw_index=raw_index, is_relative=True, events=events), events)
    factor_error, sum_error = (
        _estimate_additive_error(candidate, events, teacher.port_indices[:_TRIAL_PORT_COUNT])
        for candidate in (factor, stage)
    )
    return factor if factor_error < MAX_FACTOR_ERROR_FRACTION * sum_error else stage


def _compute_sums(stage: OutputStage, events: ScoredEvents) -> tuple[FloatArray, FloatArray]:
    """Return the sums that `stage` needs for `events`, and the weights of their squared errors."""
    units = np.ldexp(stage.compute_units(events.codes)[:, 0], stage.scale.exponent)
    sums = stage.normalise_scores(events.scores[:, None], events.codes)[:, 0]
    return sums, events.weights * units**2


def _fit_scale(stage: OutputStage, events: ScoredEvents) -> OutputStage:
    sums, weights = _compute_sums(stage, events)
    mean = float(np.average(sums, weights=weights))
    error = max(math.sqrt(weights @ (sums - mean) ** 2), _MIN_RESIDUAL_FRACTION)
    exponent = math.frexp(error / math.sqrt(weights.sum()))[1]
    return replace(stage, scale=ScoreScale(exponent, round(mean * 2.0**-exponent) * 2.0**exponent))


def _estimate_additive_error(
    stage: OutputStage, events: ScoredEvents, port_indices: Sequence[int]
) -> float:
    """Return the mean squared relative error that one coarse table for each port leaves."""
    residuals, weights = _compute_sums(stage, events)
    port_bins = [_compute_quantile_bins(events.codes[:, index]) for index in port_indices]
    for bins in port_bins * _TRIAL_SWEEP_COUNT:
        table = np.bincount(bins, weights * residuals) / (np.bincount(bins, weights) + 1e-300)
        residuals = residuals - table[bins]
    return float(weights @ residuals**2)


def _compute_quantile_bins(codes: IntArray) -> IntArray:
    fractions = np.arange(1, _TRIAL_BIN_COUNT) / _TRIAL_BIN_COUNT
    return np.searchsorted(np.quantile(codes, fractions), codes)
