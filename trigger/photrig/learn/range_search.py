"""The choice of the clip of each heavy-tailed feature, by the error of an additive model.

Four standard deviations of a power law leave the bulk of the events in a few percent of the range,
where a quadratic cannot resolve them. Each candidate range is judged by the leave-one-out error of
a parabola in that feature, fitted to what the other features leave unexplained. The choice is
independent of the substrate and the kernel, and a range changes only for a significant gain.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv

from photrig.arrays import FloatArray
from photrig.learn.chunks import subsample_by_group
from photrig.learn.ramps import Ramp
from photrig.learn.standardise import CLIP_SIGMAS, FeatureRange, Standardiser, limit_mode_weight
from photrig.learn.weights import compute_balanced_weights
from photrig.task import Task

MIN_SEARCH_EVENTS = 500
MAX_CLASSIFICATION_EVENTS = 8192
MAX_SEARCH_FEATURES = 32
# A feature is heavy-tailed if this fraction of its weight lies beyond CLIP_SIGMAS. A normal
# distribution has 6e-5 there.
MIN_TAIL_FRACTION = 1e-3
CANDIDATE_TAIL_FRACTIONS = (0.015, 0.05, 0.15)  # Of the weight that may saturate at each end.
MIN_SIGNIFICANCE = 3  # Of a gain, in standard errors.
MIN_RELATIVE_GAIN = 0.008  # Of the squared error.
# The sum of squared distances beyond a clip, in units of the scale, that determines a slope.
MIN_RAMP_INFORMATION = 10
MIN_EVENTS_BEYOND_KNOT = 10
_MAX_WIDENING = 4  # In units of the scale. Only an event of little weight lies further out.
_KNOT_DISTANCES = (1, 4, 16, 64)  # From the clip, in half widths, rounded up to a power of two.
_MAX_INTERACTING_FEATURES = 6
_RIDGE_PENALTY = 1e-6


class InputStage(NamedTuple):
    """The result of `select_input_stage`.

    Attributes:
        standardiser: The range and scale of each feature.
        ramps: For a regression, the ramps that the events determine, without their slopes.
    """

    standardiser: Standardiser
    ramps: tuple[Ramp, ...]


def select_input_stage(
    task: Task, X: NDArray[Any], y: NDArray[Any], weights: FloatArray, missing: float
) -> InputStage:
    """Return the range and scale of each feature that suit its distribution and the task.

    Args:
        task: What `y` means.
        X: Raw features, shaped (events, features).
        y: Class indices or regression targets, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
        missing: The value that marks a missing feature.
    """
    standardiser = Standardiser.fit(X, y if task.is_classification else None, weights, missing)
    rows = np.flatnonzero(weights)
    if task.is_classification:
        if len(rows) < MIN_SEARCH_EVENTS:
            return InputStage(standardiser, ())
        kept, multiplicities = subsample_by_group(y[rows], MAX_CLASSIFICATION_EVENTS)
        rows = rows[kept]
        weights = compute_balanced_weights(y[rows], weights[rows] * multiplicities)
        targets = task.class_targets[y[rows]].T
    else:
        weights, targets = weights[rows], y[None, rows]
    columns = standardiser.fill_missing_values(X if len(rows) == len(X) else X[rows]).T
    search = _RangeSearch(task, columns, targets, weights)
    candidates = [search.build_candidate(k, r) for k, r in enumerate(standardiser.list_ranges())]
    if len(rows) >= MIN_SEARCH_EVENTS:
        candidates = search.improve_candidates(candidates)
    return InputStage(
        standardiser.replace_ranges([candidate.range for candidate in candidates]),
        tuple(ramp for candidate in candidates for ramp in candidate.ramps),
    )


@dataclass(frozen=True)
class _Candidate:
    feature: int
    range: FeatureRange
    ramps: tuple[Ramp, ...]


class _RangeSearch:
    """`columns` is shaped (features, events), `targets` (outputs, events), `weights` (events,)."""

    def __init__(
        self, task: Task, columns: FloatArray, targets: FloatArray, weights: FloatArray
    ) -> None:
        self._is_regression, self._columns = not task.is_classification, columns
        self._weights = weights / weights.sum()
        self._targets = targets - (targets @ self._weights)[:, None]

    def build_candidate(self, feature: int, feature_range: FeatureRange) -> _Candidate:
        """For a regression, give each tail a ramp, or widen the range if no slope is determined."""
        column = self._columns[feature]
        while self._is_regression:
            ramps, max_excess = [], 0.0
            for ramp in feature_range.list_ramps(feature):
                # The clip keeps the squares finite.
                distances = (ramp.compute_values(column) / feature_range.scale).clip(0, 1e6)
                if distances**2 @ self._weights * len(column) >= MIN_RAMP_INFORMATION:
                    ramps.append(ramp)
                elif (distance := distances.max()) < _MAX_WIDENING:
                    max_excess = max(max_excess, distance * feature_range.scale)
            if not max_excess:
                return _Candidate(feature, feature_range, tuple(ramps))
            feature_range = feature_range.extend(max_excess)
        return _Candidate(feature, feature_range, ())

    def improve_candidates(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Return `candidates` with a better one for each heavy-tailed feature that has one."""
        is_heavy_tailed = [self._is_heavy_tailed(candidate) for candidate in candidates]
        if not any(is_heavy_tailed):
            return candidates
        candidates, bases = candidates.copy(), list(map(self._compute_basis, candidates))
        relevance = [np.sum((basis @ (self._targets * self._weights).T) ** 2) for basis in bases]
        features = np.argsort(np.negative(relevance), kind="stable")[:MAX_SEARCH_FEATURES].tolist()
        basis = np.vstack([bases[k] for k in features])
        coefficients = self._fit_basis(basis, self._targets)[0]
        residuals = self._targets - coefficients @ basis
        offsets = np.cumsum([len(bases[k]) for k in features])[:-1]
        for k, own_coefficients in zip(features, np.split(coefficients, offsets, 1), strict=True):
            if is_heavy_tailed[k]:
                others = [bases[j][0] for j in features if j != k][:_MAX_INTERACTING_FEATURES]
                residuals += own_coefficients @ bases[k]
                candidates[k], residuals = self._select_candidate(candidates[k], residuals, others)
        return candidates

    def _is_heavy_tailed(self, candidate: _Candidate) -> bool:
        distances = np.abs(self._columns[candidate.feature] - candidate.range.center)
        is_beyond = distances > CLIP_SIGMAS * candidate.range.scale
        return bool(self._weights @ is_beyond >= MIN_TAIL_FRACTION)

    def _select_candidate(
        self, best: _Candidate, targets: FloatArray, others: list[FloatArray]
    ) -> tuple[_Candidate, FloatArray]:
        """Return the best candidate for one feature, and its residuals (outputs, events)."""
        # A regression's tail may depend on other features, which only the quadratic can express.
        partners = others if self._is_regression else []
        best_residuals, best_errors = self._compute_errors(best, targets, partners)
        total_error = np.vdot(weighted_targets := targets * self._weights, targets)
        for candidate in self._iterate_alternatives(best):
            # No leave-one-out error is below the error of the fit, which is much faster to compute.
            min_error = total_error - self._compute_explained(candidate, weighted_targets, partners)
            if min_error >= (1 - MIN_RELATIVE_GAIN) * (self._weights @ best_errors):
                continue
            residuals, errors = self._compute_errors(candidate, targets, partners)
            if self._is_significant_gain(best_errors, errors):
                best, best_residuals, best_errors = candidate, residuals, errors
        return best, best_residuals

    def _iterate_alternatives(self, initial: _Candidate) -> Iterator[_Candidate]:
        """Yield tighter clips, then for a regression the full range and ramps with knots."""
        feature, column = initial.feature, self._columns[initial.feature]
        order = np.argsort(column)
        weights = limit_mode_weight(column, self._weights, column[order[len(order) // 2]])
        cumulative_weights = np.cumsum(weights[order]) / weights.sum()
        candidates = [initial]
        for fraction in CANDIDATE_TAIL_FRACTIONS:
            low, high = column[order[cumulative_weights.searchsorted([fraction, 1 - fraction])]]
            if low < high:
                feature_range = FeatureRange.from_limits(column, self._weights, low, high)
                candidates.append(self.build_candidate(feature, feature_range))
        yield from candidates[1:]
        if self._is_regression:
            full_range = FeatureRange.from_limits(column, self._weights, *column[order[[0, -1]]])
            yield self.build_candidate(feature, full_range)
            for candidate in candidates:
                if knot_ramps := self._list_knot_ramps(candidate):
                    yield replace(candidate, ramps=(*candidate.ramps, *knot_ramps))

    def _list_knot_ramps(self, candidate: _Candidate) -> list[Ramp]:
        """Return ramps that saturate at geometric distances, which let a tail's slope change."""
        unit = math.ldexp(1, math.frexp(candidate.range.half_width)[1])
        knot_ramps = []
        for ramp in candidate.ramps:
            distances = ramp.compute_values(self._columns[ramp.feature])
            knot_ramps += [
                Ramp(ramp.feature, ramp.start, ramp.direction, factor * unit)
                for factor in _KNOT_DISTANCES
                if np.count_nonzero(distances > factor * unit) >= MIN_EVENTS_BEYOND_KNOT
            ]
        return knot_ramps

    def _compute_raw_basis(
        self, candidate: _Candidate, partners: Sequence[FloatArray]
    ) -> FloatArray:
        """Return z, z^2, the ramps and z times each partner, shaped (functions, events)."""
        column = self._columns[candidate.feature]
        z = candidate.range.standardise_values(column)
        ramps = (ramp.compute_values(column) for ramp in candidate.ramps)
        return np.array([z, z * z, *ramps, *(z * partner for partner in partners)])

    def _compute_explained(
        self, candidate: _Candidate, weighted_targets: FloatArray, partners: Sequence[FloatArray]
    ) -> float:
        """Return an upper bound on the squared error that the candidate's basis removes."""
        basis = self._compute_raw_basis(candidate, partners)
        means = basis @ self._weights
        gram = (basis * self._weights) @ basis.T - means[:, None] * means
        gram.flat[:: len(gram) + 1] *= 1 + _RIDGE_PENALTY / 100
        cross = basis @ weighted_targets.T  # The targets have a mean of zero.
        _, solution, status = dposv(gram, cross)
        return math.inf if status else float(np.vdot(solution, cross))

    def _compute_basis(
        self, candidate: _Candidate, partners: Sequence[FloatArray] = ()
    ) -> FloatArray:
        """Return `_compute_raw_basis`, with each function standardised."""
        basis = self._compute_raw_basis(candidate, partners)
        basis -= (basis @ self._weights)[:, None]
        standard_deviations = np.sqrt(basis**2 @ self._weights)
        basis /= np.where(standard_deviations > 0, standard_deviations, 1)[:, None]
        return basis

    def _fit_basis(self, basis: FloatArray, targets: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the coefficients (outputs, functions) and the inverse of the Gram matrix."""
        weighted = basis * self._weights
        inverse = np.linalg.inv(weighted @ basis.T + _RIDGE_PENALTY * np.eye(len(basis)))
        return targets @ weighted.T @ inverse, inverse

    def _compute_errors(
        self, candidate: _Candidate, targets: FloatArray, partners: list[FloatArray]
    ) -> tuple[FloatArray, FloatArray]:
        """Return the residuals, and each event's squared leave-one-out error."""
        basis = self._compute_basis(candidate, partners)
        coefficients, inverse = self._fit_basis(basis, targets)
        residuals = targets - coefficients @ basis
        leverages = np.einsum("fe,fe->e", inverse @ basis, basis) * self._weights
        squares = np.einsum("oe,oe->e", residuals, residuals)
        return residuals, squares / np.maximum(1 - leverages, 1e-6) ** 2

    def _is_significant_gain(self, old_errors: FloatArray, new_errors: FloatArray) -> bool:
        weights = self._weights
        if not weights @ new_errors < (1 - MIN_RELATIVE_GAIN) * (weights @ old_errors):
            return False
        gains = old_errors - new_errors
        if self._is_regression:  # A few tail events would dominate the variance of the squares.
            gains = np.sqrt(old_errors) - np.sqrt(new_errors)
        mean_gain = weights @ gains
        return bool(mean_gain > MIN_SIGNIFICANCE * np.linalg.norm(weights * (gains - mean_gain)))
