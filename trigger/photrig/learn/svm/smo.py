"""The SVM's dual problem, solved by sequential minimal optimisation (SMO).

With b = y alpha, maximise y.b - b.K.b / 2, where sum(b) = 0 and each b lies between 0 and its
event's y C. The gradient is the residual y - K b. At the optimum, no event whose b can increase
(the up set) has a larger residual than one whose b can decrease (the low set). As in LIBSVM, the
tolerance bounds that gap.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.kernels.gram import Kernel, compute_gram_matrix, compute_tile, compute_tile_slices
from photrig.progress import track_progress

TOLERANCE = 1e-3
CACHE_BYTES = 2**30

_WORKING_SET_SIZE = 512
_STEPS_PER_EVENT = 200
_SUBPROBLEM_STEPS_PER_EVENT = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DualSolution:
    """A feasible point, which the solvers update in place. Every array is shaped (events,).

    Attributes:
        lower_bounds: The minimum of each b.
        upper_bounds: The maximum of each b.
        coefficients: The values of b.
        residuals: y - K b.
    """

    lower_bounds: FloatArray
    upper_bounds: FloatArray
    coefficients: FloatArray
    residuals: FloatArray

    @classmethod
    def from_labels(cls, signs: FloatArray, costs: FloatArray) -> DualSolution:
        """Return the point b = 0.

        Args:
            signs: The labels as +1 and -1, shaped (events,).
            costs: Each event's C, shaped (events,). A cost of 0 excludes the event.
        """
        bounds = signs * costs
        return cls(np.minimum(bounds, 0), np.maximum(bounds, 0), np.zeros(len(signs)), signs.copy())

    def __getitem__(self, rows: IntArray) -> DualSolution:
        return DualSolution(*(values[rows] for values in vars(self).values()))

    def get_up_set_residuals(self) -> FloatArray:
        """Return the residuals (events,), with -inf where b cannot increase."""
        return np.where(self.coefficients < self.upper_bounds, self.residuals, -np.inf)

    def get_low_set_residuals(self) -> FloatArray:
        """Return the residuals (events,), with inf where b cannot decrease."""
        return np.where(self.coefficients > self.lower_bounds, self.residuals, np.inf)

    def compute_optimality_gap(self) -> float:
        """Return the largest violation of the optimality condition."""
        return float(self.get_up_set_residuals().max() - self.get_low_set_residuals().min())

    def compute_bias(self) -> float:
        """Return the free events' mean residual, or else the midpoint of the optimal interval."""
        # Rounding can leave a coefficient just inside its bound. Counted as free, it would put the
        # bias at an end of the optimal interval, where every event gets the same class.
        bound_tolerance = 1e-9 * (self.upper_bounds - self.lower_bounds)
        can_increase = self.coefficients < self.upper_bounds - bound_tolerance
        can_decrease = self.coefficients > self.lower_bounds + bound_tolerance
        if (is_free := can_increase & can_decrease).any():
            return float(self.residuals[is_free].mean())
        return float(self.residuals[can_increase].max() + self.residuals[can_decrease].min()) / 2

    def run_smo(self, gram: FloatArray, tolerance: float, steps_per_event: int) -> None:
        """Update the solution by SMO steps.

        Args:
            gram: The Gram matrix, shaped (events, events).
            tolerance: The optimality gap at which to stop.
            steps_per_event: The maximum number of steps, divided by the number of events.
        """
        max_steps = steps_per_event * len(gram)
        _run_smo_steps(
            gram,
            self.lower_bounds,
            self.upper_bounds,
            self.coefficients,
            self.residuals,
            tolerance,
            max_steps,
        )


def solve_with_gram_matrix(dual: DualSolution, gram: FloatArray) -> None:
    """Optimise `dual` in place, given the whole Gram matrix `gram` (events, events)."""
    dual.run_smo(gram, TOLERANCE, 10 * _STEPS_PER_EVENT)
    _warn_if_not_converged(dual)


def solve_with_working_sets(
    dual: DualSolution, kernel: Kernel, X: FloatArray, cache_bytes: int = CACHE_BYTES
) -> None:
    """Optimise without the Gram matrix, one working set of the worst violators at a time.

    To update the residuals, only the rows of the events whose coefficients changed are computed.

    Args:
        dual: The solution, which is updated in place.
        kernel: The kernel.
        X: The kernel's inputs, shaped (events, inputs).
        cache_bytes: The size of the cache of Gram matrix rows.
    """
    cache, working_set = _RowCache(kernel, X, cache_bytes), np.empty(0, np.int64)
    for _ in track_progress(_iterate_until_converged(dual), "Support vectors"):
        working_set = _select_working_set(dual, working_set)
        subproblem = dual[working_set]
        tolerance = max(TOLERANCE / 2, subproblem.compute_optimality_gap() / 10)
        subproblem.run_smo(
            cache.compute_submatrix(working_set), tolerance, _SUBPROBLEM_STEPS_PER_EVENT
        )
        change = subproblem.coefficients - dual.coefficients[working_set]
        dual.coefficients[working_set] = subproblem.coefficients
        cache.subtract_rows(dual.residuals, working_set[change != 0], change[change != 0])
    _warn_if_not_converged(dual)


def _iterate_until_converged(dual: DualSolution) -> Iterator[None]:
    for _ in range(_STEPS_PER_EVENT * (1 + len(dual.residuals) // _WORKING_SET_SIZE)):
        if dual.compute_optimality_gap() < TOLERANCE:
            return
        yield


def _warn_if_not_converged(dual: DualSolution) -> None:
    if (gap := dual.compute_optimality_gap()) >= TOLERANCE:
        log.warning("The SVM did not converge (optimality gap %.2g); reduce `C`.", gap)


def _select_working_set(dual: DualSolution, previous: IntArray) -> IntArray:
    """Return the worst violators of the up and low sets, and free events of the previous set.

    Retaining those prevents oscillation between two working sets.
    """
    subproblem = dual[previous]
    retained = previous[
        (subproblem.lower_bounds < subproblem.coefficients)
        & (subproblem.coefficients < subproblem.upper_bounds)
    ]
    retained = retained[: _WORKING_SET_SIZE // 2]
    violator_count = min((_WORKING_SET_SIZE - len(retained)) // 2, len(dual.residuals))
    violators = [
        np.argpartition(keys, violator_count - 1)[:violator_count]
        for keys in (-dual.get_up_set_residuals(), dual.get_low_set_residuals())
    ]
    selected = np.unique(violators)
    return np.concatenate([selected, np.setdiff1d(retained, selected)])


class _RowCache:
    """A least-recently-used cache of Gram matrix rows, in single precision as in LIBSVM."""

    def __init__(self, kernel: Kernel, X: FloatArray, byte_count: int) -> None:
        self._kernel, self._X, self._fill_tile = kernel, X, kernel.build_tile_filler(X)
        slot_count = min(len(X), max(byte_count // (4 * len(X)), _WORKING_SET_SIZE))
        self._rows = np.empty((slot_count, len(X)), np.float32)
        self._slot_by_event = np.full(len(X), -1)
        self._last_use = np.zeros(slot_count)

    def compute_submatrix(self, event_indices: IntArray) -> FloatArray:
        X = self._X[event_indices]
        return compute_gram_matrix(self._kernel, X, X).astype(np.float32).astype(np.float64)

    def subtract_rows(
        self, residuals: FloatArray, event_indices: IntArray, factors: FloatArray
    ) -> None:
        """Compute residuals -= factors @ K[event_indices]."""
        now, slots = self._last_use.max() + 1, self._slot_by_event[event_indices]
        self._last_use[slots[slots >= 0]] = now
        uncached = event_indices[slots < 0]
        evicted_slots = np.argsort(self._last_use)[: len(uncached)]
        self._slot_by_event[np.isin(self._slot_by_event, evicted_slots)] = -1
        self._slot_by_event[uncached], self._last_use[evicted_slots] = evicted_slots, now
        for block in compute_tile_slices(len(uncached), len(residuals)):
            self._rows[evicted_slots[block]] = compute_tile(
                self._fill_tile, self._X[uncached[block]], len(residuals)
            )
        _subtract_rows(residuals, self._rows, self._slot_by_event[event_indices], factors)


@numba.njit(cache=True)
def _subtract_rows(
    total: FloatArray, rows: NDArray[np.float32], row_indices: IntArray, factors: FloatArray
) -> None:
    for index in range(len(row_indices)):
        row, factor = rows[row_indices[index]], factors[index]
        for k in range(len(total)):
            total[k] -= factor * row[k]


@numba.njit(cache=True, error_model="numpy")
def _run_smo_steps(
    gram: FloatArray,
    lower: FloatArray,
    upper: FloatArray,
    b: FloatArray,
    residuals: FloatArray,
    tolerance: float,
    max_steps: int,
) -> None:
    """In each step, increase the b of largest residual and decrease the one of largest gain."""
    event_count = len(b)
    diagonal = np.empty(event_count)
    for k in range(event_count):
        diagonal[k] = gram[k, k]
    for _ in range(max_steps):
        i, max_residual = -1, -np.inf
        for k in range(event_count):
            if residuals[k] > max_residual and b[k] < upper[k]:
                i, max_residual = k, residuals[k]
        j, gap, best_gain, step = -1, 0.0, 0.0, 0.0
        for k in range(event_count):
            slope = max_residual - residuals[k] if b[k] > lower[k] else 0.0
            if slope > 0:
                gap = max(gap, slope)
                curvature = max(diagonal[i] + diagonal[k] - 2 * gram[i, k], 1e-12)
                if slope * slope > best_gain * curvature:
                    j, best_gain, step = k, slope * slope / curvature, slope / curvature
        if gap < tolerance:
            return
        max_increase, max_decrease = upper[i] - b[i], b[j] - lower[j]
        step = min(step, max_increase, max_decrease)
        b[i] = upper[i] if step == max_increase else b[i] + step
        b[j] = lower[j] if step == max_decrease else b[j] - step
        for k in range(event_count):
            residuals[k] -= step * (gram[i, k] - gram[j, k])
