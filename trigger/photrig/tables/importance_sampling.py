"""Importance sampling of the distillation events."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from photrig.arrays import FloatArray, IntArray
from photrig.tables.distillation import DistillationDataset
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.validation import TargetWorkingPoint

DISTILLATION_EVENT_COUNT = 8000
POOL_EVENT_COUNT = 24_000
JITTER_SCALE = 0.15  # In standard deviations of the features, with their correlations.
WORKING_POINT_WEIGHT = 10  # The extra weight of the events that score near a working point.


def build_distillation_dataset(
    teacher: EncodedTeacher, working_point: TargetWorkingPoint | None, seed: int
) -> DistillationDataset:
    """Sample real and jittered events, favouring those that affect the AUC or the working point.

    Args:
        teacher: The training events and their normalised scores.
        working_point: The threshold near which events get extra weight, if any.
        seed: The seed of the jitter and the sampling.
    """
    rng, task, codes = np.random.default_rng(seed), teacher.task, teacher.training_codes
    pool_codes, scores, pool_weights = build_scored_pool(
        teacher, rng, POOL_EVENT_COUNT, JITTER_SCALE
    )
    if task.is_classification:
        targets = expit(scores).clip(1e-6, 1 - 1e-6)
        variances = _compute_variances(scores)
        loss_weights = compute_loss_weights(scores, pool_weights, len(codes), working_point)
        importance = pool_weights * np.mean((variances + 0.03) * loss_weights, axis=0)
    else:
        targets, loss_weights, importance = scores, np.ones_like(scores), pool_weights
    probabilities = np.minimum(importance / importance.sum() * DISTILLATION_EVENT_COUNT, 1)
    rows = rng.permutation(np.flatnonzero(rng.random(len(pool_codes)) < probabilities))
    sample_weights = pool_weights[rows] / probabilities[rows]
    return DistillationDataset.from_arrays(
        pool_codes[rows],
        targets[:, rows],
        loss_weights[:, rows] * sample_weights / sample_weights.mean(),
        is_classification=task.is_classification,
    )


def build_scored_pool(
    teacher: EncodedTeacher, rng: np.random.Generator, event_count: int, jitter_scale: float
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return the training events and jittered copies: codes, normalised scores and weights.

    They are shaped (events, ports), (outputs, events) and (events,). A regression's weights are
    those of its squared errors.

    Args:
        teacher: The training events and their scores.
        rng, event_count, jitter_scale: As for `add_jittered_events`.
    """
    codes, weights = add_jittered_events(
        teacher.training_codes,
        teacher.training_weights,
        rng,
        event_count,
        jitter_scale,
        is_relative=teacher.stage.is_relative,
    )
    scores = teacher.compute_scores(codes)
    weights = weights * teacher.stage.compute_loss_weights(scores, codes)
    return codes, np.ascontiguousarray(scores.T), weights


def compute_loss_weights(
    scores: FloatArray,
    weights: FloatArray,
    real_event_count: int,
    working_point: TargetWorkingPoint | None,
) -> FloatArray:
    """Return weights (outputs, events) with which cross-entropy approximates the loss of AUC.

    Args:
        scores: The teacher's log-odds, shaped (outputs, events).
        weights: The event weights, shaped (events,).
        real_event_count: The number of leading events that are not jittered copies.
        working_point: The threshold near which events get extra weight, if any.
    """
    loss_weights = np.array([_estimate_score_density(row, weights) for row in scores])
    if working_point:
        row, real = scores[working_point.output_index], slice(real_event_count)
        threshold = _estimate_threshold(row[real], weights[real], working_point.mistag)
        proximity = np.exp(-((row - threshold) ** 2) / 2)
        loss_weights[working_point.output_index] += WORKING_POINT_WEIGHT * proximity
    variances = _compute_variances(scores)
    return loss_weights * (variances.mean() / (loss_weights * variances).mean())


def add_jittered_events(
    codes: IntArray,
    weights: FloatArray,
    rng: np.random.Generator,
    event_count: int,
    jitter_scale: float,
    *,
    is_relative: bool = False,
) -> tuple[IntArray, FloatArray]:
    """Return the codes and weights with jittered copies appended.

    Args:
        codes: Port codes, shaped (events, ports).
        weights: Their weights, with a mean of 1, shaped (events,).
        rng: Draws the copies.
        event_count: The number of events to reach.
        jitter_scale: The typical displacement, in standard deviations of the features.
        is_relative: Whether a non-negative feature moves in proportion to its value, so that the
            top of a wide spectrum does not displace its bottom.
    """
    copy_count = max(event_count - len(codes), 0)
    rows = rng.choice(len(codes), (3, copy_count), p=weights / weights.sum())
    origin, minuend, subtrahend = codes[rows]
    scale = jitter_scale * rng.uniform(0.3, 1.5, (copy_count, 1)) / math.sqrt(2)
    if is_relative:
        proportions = (2 * origin + 1) / (np.abs(minuend + subtrahend) + 1)
        scale = scale * np.where(codes.min(axis=0) >= 0, proportions, 1)
    jittered = origin + np.rint(scale * (minuend - subtrahend)).astype(np.int64)
    jittered = jittered.clip(codes.min(axis=0), codes.max(axis=0))
    return np.vstack([codes, jittered]), np.append(weights, np.ones(copy_count))


def _compute_variances(scores: FloatArray) -> FloatArray:
    probabilities = expit(scores).clip(1e-6, 1 - 1e-6)
    return probabilities * (1 - probabilities)


def _estimate_score_density(scores: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the relative density of events at each event's score.

    The number of pairs that an error in a score misorders is proportional to this density, so
    cross-entropy with this weight approximates the loss of AUC.
    """
    bins = ((scores - scores.min()) * 5).astype(int)
    density = gaussian_filter1d(np.bincount(bins, weights), 3.5, mode="constant")
    return density[bins] / density.max() + 0.1


def _estimate_threshold(scores: FloatArray, weights: FloatArray, mistag: float) -> float:
    """Return the score that the fraction `mistag` of the background is expected to reach."""
    background = weights * expit(-scores)
    return float(np.quantile(scores, 1 - mistag, weights=background, method="inverted_cdf"))
