"""ROC curves and their summaries, with signed weights and ties.

An event passes a threshold when its score is at least that threshold, as in the firmware.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.errors import InputError

_RELATIVE_TOLERANCE = 1e-12  # So that 3 events in 10 count as a fraction of at most 0.3.


class RocCurve(NamedTuple):
    """A receiver operating characteristic. Each array is shaped (points,).

    Attributes:
        mistag: The fraction of the background weight that passes each threshold.
        efficiency: The fraction of the signal weight that passes each threshold.
        thresholds: Infinity, then the distinct scores in descending order.
    """

    mistag: FloatArray
    efficiency: FloatArray
    thresholds: FloatArray

    def find_threshold(self, mistag: float) -> float:
        """Return the lowest threshold that passes at most the fraction `mistag` of background."""
        return float(self.thresholds[find_last_index_within_limit(self.mistag, mistag)])


def auc(y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Return the area under the ROC curve. A tie between signal and background counts half.

    Args:
        y: 1 for signal and 0 for background, or class indices, shaped (events,).
        scores: Shaped (events,), or (events, classes) for the mean one-against-rest AUC.
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    problems = _split_one_against_rest(y, scores)
    return float(np.mean([_compute_binary_auc(*problem, weights) for problem in problems]))


def auc_error(
    y: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    minus: ArrayLike | None = None,
) -> float:
    """Return DeLong's standard error of the AUC, or of the difference between two AUCs.

    Args:
        y: 1 for signal and 0 for background, or class indices, shaped (events,).
        scores: Shaped (events,) or (events, classes).
        weights: Signed event weights, shaped (events,). By default all are 1.
        minus: Other scores of the same events, whose AUC is subtracted. Shaped like `scores`.
    """
    influences = _compute_auc_influences(y, scores, weights)
    if minus is not None:
        influences -= _compute_auc_influences(y, minus, weights)
    return float(np.linalg.norm(influences))


def compute_accuracy(y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Return the weighted fraction of events whose class has the highest score, or the first such.

    Args:
        y: Class indices, shaped (events,).
        scores: Shaped (events, classes).
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    return float(np.average(np.argmax(scores, axis=1) == y, weights=_to_optional_array(weights)))


def roc_curve(y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> RocCurve:
    """Return the ROC curve: a point where nothing passes, then one for each distinct score.

    Args:
        y: 1 for signal and 0 for background, shaped (events,).
        scores: Shaped (events,).
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    ((is_signal, column),) = _split_one_against_rest(y, scores)
    levels, level_indices = np.unique(column, return_inverse=True)
    background, signal = _compute_level_fractions(is_signal, level_indices, len(levels), weights)
    return RocCurve(
        np.append(0.0, background[::-1].cumsum()),
        np.append(0.0, signal[::-1].cumsum()),
        np.append(np.inf, levels[::-1]),
    )


def efficiency_at(
    y: ArrayLike, scores: ArrayLike, mistag: float, weights: ArrayLike | None = None
) -> float:
    """Return the signal efficiency of the lowest threshold that meets a mistag fraction.

    The curve is not interpolated, since no threshold can split a tie.

    Args:
        y: 1 for signal and 0 for background, or class indices, shaped (events,).
        scores: Shaped (events,), or (events, classes) for the mean one-against-rest efficiency.
        mistag: The largest fraction of the background weight that may pass.
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    curves = [roc_curve(*problem, weights) for problem in _split_one_against_rest(y, scores)]
    efficiencies = [
        curve.efficiency[find_last_index_within_limit(curve.mistag, mistag)] for curve in curves
    ]
    return float(np.mean(efficiencies))


def find_last_index_within_limit(cumulative_sums: FloatArray, limit: float) -> int:
    """Return the index before `cumulative_sums`, which start at zero, first exceed `limit`.

    Negative weights can bring later sums back below the limit; a threshold must not rely on that.
    """
    exceeds_limit = cumulative_sums > limit * (1 + _RELATIVE_TOLERANCE)
    return int(exceeds_limit.argmax() if exceeds_limit.any() else len(exceeds_limit)) - 1


def compute_rms_error(
    y: ArrayLike, predictions: ArrayLike, weights: ArrayLike | None = None
) -> float:
    """Return the root mean square of a regression's residuals, in the unit of `y`.

    Args:
        y: The targets, shaped (events,).
        predictions: Shaped (events,) or (events, 1).
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    residuals = np.reshape(predictions, np.shape(y)) - np.asarray(y, float)
    total_weight = len(residuals) if weights is None else np.asarray(weights).sum()
    if not total_weight > 0:
        raise InputError(
            f"the events to be scored have a total weight of {total_weight:g}; give more events"
        )
    mean_square = np.average(residuals**2, axis=0, weights=_to_optional_array(weights)).mean()
    if mean_square < 0:
        raise InputError(
            f"negative weights make the mean square error {mean_square:g}, which is below zero; "
            "give more events"
        )
    return float(np.sqrt(mean_square))


def _split_one_against_rest(y: ArrayLike, scores: ArrayLike) -> list[tuple[BoolArray, FloatArray]]:
    """Return the signal mask and the scores of each binary problem."""
    y, scores = np.asarray(y), np.asarray(scores)
    if len(y) != len(scores):
        raise InputError(f"`y` has {len(y)} labels, but `scores` has {len(scores)} rows")
    if scores.dtype.kind == "f" and np.isnan(scores).any():
        raise InputError("a score is NaN, so the events cannot be ranked")
    if scores.ndim == 1 or scores.shape[1] == 1:
        return [(y == 1, scores.reshape(-1))]
    return [(y == index, column) for index, column in enumerate(scores.T)]


def _compute_binary_auc(
    is_signal: BoolArray, scores: FloatArray, weights: ArrayLike | None
) -> float:
    if weights is None or _is_uniform(np.asarray(weights)):
        # Sorting values is several times faster than sorting indices.
        signal, background = (np.sort(scores.compress(mask)) for mask in (is_signal, ~is_signal))
        _check_class_weights(len(background), len(signal))
        ranks = background.searchsorted(signal)
        tied = signal[background.take(ranks, mode="clip") == signal]
        tie_count = (background.searchsorted(tied, "right") - background.searchsorted(tied)).sum()
        return float((ranks.sum() + tie_count / 2) / (len(signal) * len(background)))
    levels, level_indices = np.unique(scores, return_inverse=True)
    background, signal = _compute_level_fractions(is_signal, level_indices, len(levels), weights)
    return float(signal @ _compute_midranks(background))


def _compute_auc_influences(
    y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None
) -> FloatArray:
    """Return each event's weight times the derivative of the AUC with respect to that weight."""
    influences = []
    for is_signal, column in _split_one_against_rest(y, scores):
        levels, indices = np.unique(column, return_inverse=True)
        background, signal = _compute_level_fractions(is_signal, indices, len(levels), weights)
        background_ranks, signal_ranks = _compute_midranks(background), _compute_midranks(signal)
        placements = np.where(is_signal, background_ranks[indices], 1 - signal_ranks[indices])
        weight = np.ones(len(column)) if weights is None else np.asarray(weights, float)
        class_weight = np.where(is_signal, weight[is_signal].sum(), weight[~is_signal].sum())
        influences.append((placements - signal @ background_ranks) * weight / class_weight)
    return np.mean(influences, axis=0)


def _compute_level_fractions(
    is_signal: BoolArray, level_indices: IntArray, level_count: int, weights: ArrayLike | None
) -> FloatArray:
    """Return the fractions of background (row 0) and signal (row 1) at each distinct score."""
    bin_indices = level_indices + level_count * is_signal
    flat_sums = np.bincount(bin_indices, _to_optional_array(weights), 2 * level_count)
    sums = flat_sums.reshape(2, level_count)
    totals = sums.sum(axis=1)
    _check_class_weights(*totals)
    return sums / totals[:, None]


def _compute_midranks(fractions: FloatArray) -> FloatArray:
    """Return the fraction below each level plus half of the fraction at it."""
    return fractions.cumsum() - fractions / 2


def _is_uniform(weights: FloatArray) -> bool:
    return bool(weights.size and 0 < weights.min() == weights.max())


def _to_optional_array(weights: ArrayLike | None) -> FloatArray | None:
    return None if weights is None else np.asarray(weights, float)


def _check_class_weights(background_weight: float, signal_weight: float) -> None:
    for name, total_weight in (("signal", signal_weight), ("background", background_weight)):
        if not total_weight > 0:
            raise InputError(
                f"the {name} events to be scored have a total weight of {total_weight:g}; "
                f"a ROC curve needs more {name} events"
            )
