"""Ramps that keep a classifier efficient in the tails where there is next to no background.

Least squares and the hinge loss give clear signal the same score as signal that is merely likely,
so at a tight threshold the hardest events fail as often as any. Where that happens, a ramp in the
feature is added to the score, with the slope that maximises the likelihood of the labels.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, log_expit

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.learn.ramps import Ramp
from photrig.learn.standardise import Standardiser
from photrig.learn.weights import compute_balanced_weights
from photrig.task import Task

CHECKED_MISTAGS = (0.1, 0.01, 0.001)
MIN_ACCEPTED_BACKGROUND_EVENTS = 8  # A tighter mistag is raised to accept this many.
# A tail holds this fraction of the background that the working point accepts.
TAIL_BACKGROUND_FRACTION = 0.25
# Its ratio of signal to background must exceed that at the threshold by this factor.
MIN_LIKELIHOOD_RATIO_FACTOR = 2
FAR_TAIL_FRACTION = 0.1  # The outermost part of a tail's signal, which is also checked alone.
MIN_TAIL_EVENTS = 20
MIN_EFFICIENCY_GAIN = 0.02
MIN_RECOVERED_EVENTS = 4
MAX_TRIED_TAILS = 8  # For each output.
_RISE_PRIOR_STD = 4  # Of the log-odds that a ramp adds over its length.
_MIN_LOG_ODDS_SLOPE = 1  # Per standard deviation of the scores.
_MIN_PLATEAU_EFFICIENCY = 0.5
_LOCAL_MISTAG = 0.02
_MIN_LOCAL_EVENTS = 100  # Of the background.


def fit_tail_ramps(
    task: Task,
    standardiser: Standardiser,
    X: FloatArray,
    y: IntArray,
    weights: FloatArray,
    scores: FloatArray,
) -> tuple[Ramp, ...]:
    """Return the ramps that restore a classifier's efficiency in tails; usually there are none.

    Args:
        task: A classification.
        standardiser: The classifier's input stage.
        X: Raw features, shaped (events, features).
        y: Class indices, shaped (events,).
        weights: Positive event weights, shaped (events,).
        scores: The classifier's scores without ramps, shaped (events, outputs).
    """
    columns, weights = standardiser.fill_missing_values(X).T, compute_balanced_weights(y, weights)
    ramps = []
    for index, unit_vector in enumerate(np.eye(task.output_count)):
        output = _OutputTails(standardiser, columns, task.select_signal(y, index), weights)
        ramps += [
            ramp.replace_slopes(ramp.slopes[0] * unit_vector)
            for ramp in output.iterate_ramps(scores[:, index])
        ]
    return tuple(ramps)


def fit_ramp_rises(
    scores: FloatArray, ramp_values: FloatArray, signal: BoolArray, weights: FloatArray
) -> FloatArray:
    """Return the most likely score that each ramp adds over its length, shaped (ramps,).

    Args:
        scores: One output's scores without the ramps, shaped (events,).
        ramp_values: The ramps divided by their lengths, shaped (ramps, events).
        signal: Which events that output should accept, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
    """
    from scipy.optimize import minimize  # Most fits need no ramp, and avoid this 0.1 s import.

    score_std, background_scores = scores.std() or 1.0, scores[~signal]
    # The log-odds are linear in the score only locally, so the clear background is left out.
    mistag = min(max(_LOCAL_MISTAG, _MIN_LOCAL_EVENTS / len(background_scores)), 1)
    min_score = np.quantile(
        background_scores, 1 - mistag, weights=weights[~signal], method="inverted_cdf"
    )
    rows = np.flatnonzero((scores >= min_score) | ramp_values.any(axis=0))
    scores, ramp_values, signal, weights = (
        scores[rows],
        ramp_values[:, rows],
        signal[rows],
        weights[rows],
    )
    basis = np.vstack([np.ones_like(scores), (scores - scores.mean()) / score_std, ramp_values])
    basis *= np.where(signal, 1, -1)
    weights = weights / weights.sum()
    # Dividing by the effective number of events puts the prior on the scale of the mean loss.
    precisions = np.r_[0, 0.01, np.full(len(ramp_values), _RISE_PRIOR_STD**-2)] * (
        weights @ weights
    )

    def compute_loss(coefficients: FloatArray) -> tuple[float, FloatArray]:
        margins, prior_gradient = coefficients @ basis, precisions * coefficients
        loss = prior_gradient @ coefficients / 2 - weights @ log_expit(margins)
        return loss, prior_gradient - basis @ (weights * expit(-margins))

    # The log-odds must increase with the score, and a ramp never lowers them.
    bounds = [(None, None), (_MIN_LOG_ODDS_SLOPE, None), *[(0, None)] * len(ramp_values)]
    initial = np.r_[0, 2, np.full(len(ramp_values), _RISE_PRIOR_STD)]
    options = {"ftol": 1e-10, "gtol": 1e-7}
    solution = minimize(compute_loss, initial, jac=True, bounds=bounds, options=options).x
    return solution[2:] / solution[1] * score_std


@dataclass(frozen=True)
class _Tail:
    """The signal beyond `start`. `rows` are its event indices, the outermost first."""

    feature: int
    direction: Literal[-1, 1]
    start: float
    mistag_index: int
    rows: IntArray

    @property
    def subsets(self) -> tuple[IntArray, IntArray]:
        far_count = max(int(FAR_TAIL_FRACTION * len(self.rows)), MIN_TAIL_EVENTS)
        return self.rows, self.rows[:far_count]


class _OutputTails:
    """The tails of one output. `columns` holds filled features, shaped (features, events)."""

    def __init__(
        self,
        standardiser: Standardiser,
        columns: FloatArray,
        signal: BoolArray,
        weights: FloatArray,
    ) -> None:
        self._ranges, self._columns, self._signal = standardiser.list_ranges(), columns, signal
        self._signal_rows, self._background_rows = np.flatnonzero(signal), np.flatnonzero(~signal)
        # The signal and the background each have a total weight of 1.
        self._weights = weights / np.bincount(signal, weights)[signal.astype(int)]
        min_mistag = MIN_ACCEPTED_BACKGROUND_EVENTS / len(self._background_rows)
        mistags = np.unique(np.maximum(CHECKED_MISTAGS, min_mistag))
        self._mistags = mistags[mistags <= max(CHECKED_MISTAGS)]

    def iterate_ramps(self, scores: FloatArray) -> Iterator[Ramp]:
        """Yield ramps with one slope each, for the tails in which `scores` lose the most signal."""
        if not self._mistags.size:
            return
        thresholds = self._compute_thresholds(scores)
        tails = self._find_pure_tails(scores)
        for _ in range(MAX_TRIED_TAILS):
            losses = [self._compute_lost_weight(tail, scores, thresholds) for tail in tails]
            if not any(losses):
                return
            tail = tails.pop(int(np.argmax(losses)))
            ramp = self._fit_ramp(tail, scores)
            new_scores = scores + ramp.slopes[0] * ramp.compute_values(self._columns[tail.feature])
            new_thresholds = self._compute_thresholds(new_scores)
            old, new = (
                values > limits[tail.mistag_index]
                for values, limits in ((scores, thresholds), (new_scores, new_thresholds))
            )
            gains = new.astype(int) - old
            if gains[self._signal] @ self._weights[self._signal] >= 0 and any(
                self._is_notable(gains, rows) for rows in tail.subsets
            ):
                yield ramp
                scores, thresholds = new_scores, new_thresholds

    def _find_pure_tails(self, scores: FloatArray) -> list[_Tail]:
        """Return the tails that the Neyman-Pearson lemma would accept at some mistag."""
        signal_rows, mistags = self._signal_rows, self._mistags
        signal_weights = self._weights[signal_rows]
        limits = self._compute_background_quantiles(
            scores[None], 1 - np.r_[2 * mistags, mistags / 2]
        )
        loose, tight = ((scores[signal_rows] > limits.T) @ signal_weights).reshape(2, -1)
        roc_slopes, fractions = (
            (loose - tight) / (1.5 * mistags),
            TAIL_BACKGROUND_FRACTION * mistags,
        )
        min_weights = np.tile(MIN_LIKELIHOOD_RATIO_FACTOR * roc_slopes * fractions, 2)
        starts = self._compute_background_quantiles(self._columns, np.r_[fractions, 1 - fractions])
        tails = []
        for feature, values in enumerate(self._columns.take(signal_rows, axis=1)):
            for k, start in enumerate(starts[feature].tolist()):
                direction: Literal[-1, 1] = 1 if k >= len(mistags) else -1
                indices = np.flatnonzero(values > start if direction > 0 else values < start)
                if (
                    len(indices) >= MIN_TAIL_EVENTS
                    and signal_weights[indices].sum() > min_weights[k]
                ):
                    rows = signal_rows[indices[np.argsort(-direction * values[indices])]]
                    tails.append(_Tail(feature, direction, start, k % len(mistags), rows))
        return tails

    def _compute_lost_weight(
        self, tail: _Tail, scores: FloatArray, thresholds: FloatArray
    ) -> float:
        """Return the weight of the tail's rejected signal, or 0 if it is not notable."""
        is_rejected = scores <= thresholds[tail.mistag_index]
        if not any(self._is_notable(is_rejected, rows) for rows in tail.subsets):
            return 0
        if not (self._is_clipped(tail) or self._has_falling_efficiency(tail, ~is_rejected)):
            return 0  # The model is merely too simple, as a linear SVM may be by choice.
        return float(self._weights[tail.rows] @ is_rejected[tail.rows])

    def _is_clipped(self, tail: _Tail) -> bool:
        """Return whether the model cannot see how far out the far tail is."""
        far_rows = tail.subsets[1]
        center, _, half_width = self._ranges[tail.feature]
        return bool(
            tail.direction * (self._columns[tail.feature, far_rows[-1]] - center) > half_width
        )

    def _has_falling_efficiency(self, tail: _Tail, is_accepted: BoolArray) -> bool:
        """Return whether the far tail is significantly below a plateau further in."""
        far_rows = tail.subsets[1]
        inner_rows = tail.rows[len(far_rows) :]
        if len(inner_rows) < 2 * MIN_TAIL_EVENTS:
            return False
        far, *inner = (
            np.average(is_accepted[rows], weights=self._weights[rows])
            for rows in (far_rows, *np.array_split(inner_rows, 2))
        )
        plateau = max(inner)
        error = math.sqrt(
            far * (1 - far) / len(far_rows) + 2 * plateau * (1 - plateau) / len(inner_rows)
        )
        return bool(plateau >= _MIN_PLATEAU_EFFICIENCY and plateau - far > 2 * error)

    def _is_notable(self, counts: IntArray | BoolArray, rows: IntArray) -> bool:
        """Return whether `counts` (events,) are a notable number and fraction of `rows`."""
        return bool(
            counts[rows].sum() >= MIN_RECOVERED_EVENTS
            and np.average(counts[rows], weights=self._weights[rows]) >= MIN_EFFICIENCY_GAIN
        )

    def _fit_ramp(self, tail: _Tail, scores: FloatArray) -> Ramp:
        """Return a ramp up to the far tail, and at least as far as the score can still fall."""
        column, feature_range = self._columns[tail.feature], self._ranges[tail.feature]
        distances = tail.direction * (column[tail.rows] - tail.start)
        clip_distance = (
            tail.direction * (feature_range.center - tail.start) + feature_range.half_width
        )
        distance = max(distances[len(tail.subsets[1]) - 1], min(clip_distance, distances[0]))
        length = math.ldexp(1, math.ceil(math.log2(distance)))
        ramp = Ramp(tail.feature, tail.start, tail.direction, length)
        values = ramp.compute_values(column)[None] / length
        rises = fit_ramp_rises(scores, values, self._signal, self._weights)
        return ramp.replace_slopes(rises / length)

    def _compute_thresholds(self, scores: FloatArray) -> FloatArray:
        return self._compute_background_quantiles(scores[None], 1 - self._mistags)[0]

    def _compute_background_quantiles(self, columns: FloatArray, levels: FloatArray) -> FloatArray:
        """Return the background's quantiles (columns, levels) of `columns` (columns, events)."""
        values = columns.take(self._background_rows, axis=1)
        weights = self._weights[self._background_rows]
        if weights.min() == weights.max():  # Sorting is several times faster than argsort.
            values.sort()
            return values[:, (levels * len(weights)).astype(int)]
        orders = np.argsort(values)
        return np.array(
            [
                row[order[np.cumsum(weights[order])[:-1].searchsorted(levels, "right")]]
                for row, order in zip(values, orders, strict=True)
            ]
        )
