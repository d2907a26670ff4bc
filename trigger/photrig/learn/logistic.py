"""The logistic readout: minimise the mean log loss + penalty |w|^2 / 2 on standardised features.

Each output is one class against the rest, so that its score needs no softmax in firmware. The
problem is first solved on a pilot sample in memory. Started from that solution and preconditioned
with the pilot's Hessian, L-BFGS then converges on all events in a few passes.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dtrsv
from scipy.special import expit

from photrig.arrays import BoolArray, FloatArray
from photrig.learn.chunks import ChunkSweep, TrainingChunk, iterate_row_blocks, subsample_by_group
from photrig.learn.moments import BasisFunction, MomentSummary
from photrig.learn.ridge import PENALTIES
from photrig.learn.weights import compute_balanced_weights

MAX_PILOT_EVENTS = 2**15
MAX_PILOT_VALUES = 2**24
TOLERANCE = 1e-9  # On g' H^-1 g, which is twice the remaining decrease of the loss.
MAX_ITERATIONS = 200

# Iterations on the pilot are fast. If it holds all events, this tolerance and the final Newton step
# give the precision that scikit-learn's check of sample weights requires.
_PILOT_TOLERANCE = 1e-11
_ITERATIONS_PER_HESSIAN = 10  # On the pilot sample, where the Hessian can be recomputed.
_MIN_CURVATURE = 1e-10  # Keeps the preconditioner positive definite; the optimum is unaffected.

# From coefficients (outputs, 1 + features) to the loss summed over the outputs, and its gradient.
type _Objective = Callable[[FloatArray], tuple[float, FloatArray]]

log = logging.getLogger(__name__)


class ReadoutFeatures(Protocol):
    """A readout's features, given as `term_to_feature_matrix @ compute_terms(X)`."""

    @property
    def term_count(self) -> int:
        """The number of terms. The first is the constant 1."""

    @property
    def term_to_feature_matrix(self) -> FloatArray:
        """The linear map from terms to features, shaped (features, terms)."""

    def compute_terms(self, X: NDArray[Any]) -> FloatArray:
        """Return the terms (terms, events) for the inputs `X` (events, inputs)."""


@dataclass(frozen=True)
class _PilotSample:
    basis: FloatArray  # (1 + features, events): a constant, then the standardised features.
    signs: FloatArray  # (outputs, events)
    weights: FloatArray  # (events,), with a sum of 1.

    def __getitem__(self, mask: BoolArray) -> _PilotSample:
        weights = self.weights[mask]
        return _PilotSample(self.basis[:, mask], self.signs[:, mask], weights / weights.sum())

    def compute_loss(self, coefficients: FloatArray) -> tuple[float, FloatArray]:
        return _compute_log_loss(coefficients, self.basis, self.signs, self.weights)

    def compute_hessians(self, coefficients: FloatArray) -> FloatArray:
        """Return the Hessian of each output's log loss, without the penalty."""
        size = len(self.basis)
        probabilities = expit(coefficients @ self.basis)
        factors = np.sqrt(probabilities * (1 - probabilities) * self.weights)
        hessians = np.zeros((len(coefficients), size, size))
        for hessian, factor in zip(hessians, factors, strict=True):
            for block in iterate_row_blocks(len(factor), size):
                scaled = self.basis[:, block] * factor[block]
                hessian += scaled @ scaled.T
        return hessians

    def solve(self, initial: FloatArray, penalty: float) -> FloatArray:
        coefficients = initial
        for _ in range(MAX_ITERATIONS // _ITERATIONS_PER_HESSIAN):
            hessians = self.compute_hessians(coefficients)
            coefficients, has_converged = _run_lbfgs(
                self.compute_loss,
                coefficients,
                hessians,
                penalty,
                _PILOT_TOLERANCE,
                _ITERATIONS_PER_HESSIAN,
            )
            if has_converged:
                break
        return coefficients


def fit_readout(
    sample: TrainingChunk,
    sweep: ChunkSweep,
    features: ReadoutFeatures,
    summary: MomentSummary,
    class_targets: FloatArray,
    penalty: float | None,
) -> tuple[FloatArray, FloatArray, float]:
    """Fit the logistic readout.

    Args:
        sample: Events in memory, of every class, from which the pilot sample is drawn.
        sweep: A pass over all events.
        features: The readout's features.
        summary: The moments of those features over all events.
        class_targets: The sign of each class for each output, shaped (classes, outputs).
        penalty: The L2 penalty. None selects it on the pilot's validation events.

    Returns:
        The weights (features, outputs) in the features' own units, the biases (outputs,) and the
        penalty.
    """
    covariances, class_totals = summary.covariances, summary.class_weight_totals
    terms_to_basis = np.vstack([np.eye(1, features.term_count), features.term_to_feature_matrix])
    terms_to_basis[1:, 0] -= covariances.feature_mean
    terms_to_basis[1:] *= covariances.inverse_std[:, None]
    basis_size = len(terms_to_basis)

    sample = sample if sample.weights.all() else sample[np.flatnonzero(sample.weights)]
    rows, _ = subsample_by_group(sample.y, min(MAX_PILOT_EVENTS, MAX_PILOT_VALUES // basis_size))
    sample = sample[rows]
    blocks = iterate_row_blocks(len(rows), basis_size)
    pilot = _PilotSample(
        np.hstack([terms_to_basis @ features.compute_terms(sample.X[block]) for block in blocks]),
        class_targets[sample.y].T,
        compute_balanced_weights(sample.y, sample.weights) / len(rows),
    )
    coefficients = np.zeros((class_targets.shape[1], basis_size))
    if penalty is None:
        penalty, coefficients = _select_penalty(pilot, sample, coefficients)
    coefficients = pilot.solve(coefficients, penalty)

    def compute_full_loss(coefficients: FloatArray) -> tuple[float, FloatArray]:
        compute_chunk_loss = partial(
            _compute_chunk_loss,
            features.compute_terms,
            coefficients @ terms_to_basis,
            class_targets,
            1 / class_totals / len(class_totals),
        )
        loss, gradient = reduce(_add_losses, sweep(compute_chunk_loss))
        return loss, gradient @ terms_to_basis.T

    coefficients, has_converged = _run_lbfgs(
        compute_full_loss, coefficients, pilot.compute_hessians(coefficients), penalty, TOLERANCE
    )
    if not has_converged:
        log.warning("The logistic readout did not converge with `penalty`=%g; raise it.", penalty)
    weights = (coefficients[:, 1:] * covariances.inverse_std).T
    return weights, coefficients[:, 0] - covariances.feature_mean @ weights, penalty


def _select_penalty(
    pilot: _PilotSample, sample: TrainingChunk, initial: FloatArray
) -> tuple[float, FloatArray]:
    """Raise the penalty while the validation loss falls. Return it with its coefficients."""
    is_validation = sample.validation
    if set(sample.y[is_validation]) != set(sample.y[~is_validation]):
        return PENALTIES[0], initial
    training, validation = pilot[~is_validation], pilot[is_validation]
    best_loss, best_penalty, best_coefficients = np.inf, PENALTIES[0], initial
    for penalty in PENALTIES:
        coefficients = training.solve(best_coefficients, penalty)
        loss, _ = validation.compute_loss(coefficients)
        if loss >= best_loss:
            break
        best_loss, best_penalty, best_coefficients = loss, penalty, coefficients
    return best_penalty, best_coefficients


def _compute_chunk_loss(
    compute_terms: BasisFunction,
    coefficients: FloatArray,
    class_targets: FloatArray,
    class_factors: FloatArray,
    chunk: TrainingChunk,
) -> tuple[float, FloatArray]:
    total = 0.0, np.zeros_like(coefficients)
    for block in iterate_row_blocks(len(chunk.y), coefficients.shape[1]):
        y, terms = chunk.y[block], compute_terms(chunk.X[block])
        weights = chunk.weights[block] * class_factors[y]
        block_loss = _compute_log_loss(coefficients, terms, class_targets[y].T, weights)
        total = _add_losses(total, block_loss)
    return total


def _add_losses(
    first: tuple[float, FloatArray], second: tuple[float, FloatArray]
) -> tuple[float, FloatArray]:
    return first[0] + second[0], first[1] + second[1]


def _compute_log_loss(
    coefficients: FloatArray, basis: FloatArray, signs: FloatArray, weights: FloatArray
) -> tuple[float, FloatArray]:
    """Return the weighted log loss, summed over events and outputs, and its gradient."""
    margins = (coefficients @ basis) * signs
    losses = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
    return (losses @ weights).sum(), (-expit(-margins) * signs * weights) @ basis.T


def _run_lbfgs(
    compute_loss: _Objective,
    initial: FloatArray,
    hessians: FloatArray,
    penalty: float,
    tolerance: float,
    max_iterations: int = MAX_ITERATIONS,
) -> tuple[FloatArray, bool]:
    """Minimise the loss plus the penalty. Return the coefficients and whether they converged.

    SciPy takes no preconditioner, so the variables are changed to u = L' (w - initial) / scale,
    where L L' is each output's Hessian and `scale` is the norm of the first whitened gradient.
    SciPy's first step has length 1, which makes it the Newton step.
    """
    from scipy.optimize import minimize  # Retraining a ridge readout avoids this 0.1 s import.

    penalties = np.r_[0, np.full(initial.shape[1] - 1, penalty)]  # The bias has none.
    factors = np.linalg.cholesky(hessians + np.diag(np.maximum(penalties, _MIN_CURVATURE)))

    def solve_factors(vectors: FloatArray, *, transposed: bool) -> FloatArray:
        rows = zip(factors, vectors.reshape(initial.shape), strict=True)
        return np.array([dtrsv(factor.T, row, trans=not transposed) for factor, row in rows])

    def evaluate(coefficients: FloatArray) -> tuple[float, FloatArray]:
        loss, gradient = compute_loss(coefficients)
        gradient = solve_factors(gradient + penalties * coefficients, transposed=False)
        return loss + np.vdot(coefficients, penalties * coefficients) / 2, gradient.ravel()

    initial_evaluation = _, gradient = evaluate(initial)
    scale = np.linalg.norm(gradient)
    if scale**2 < tolerance:
        return initial - solve_factors(gradient, transposed=True), True

    def evaluate_scaled(u: FloatArray) -> tuple[float, FloatArray]:
        nonlocal gradient
        step = solve_factors(scale * u, transposed=True)
        # An evaluation can be a pass over all events, so the initial one is not repeated.
        loss, gradient = evaluate(initial + step) if u.any() else initial_evaluation
        return loss / scale**2, gradient / scale

    def stop_if_converged(_: FloatArray) -> None:
        if gradient @ gradient < tolerance:
            raise StopIteration

    result = minimize(
        evaluate_scaled,
        np.zeros(initial.size),
        method="L-BFGS-B",
        jac=True,
        callback=stop_if_converged,
        options={"maxiter": max_iterations, "maxcor": 30, "ftol": 0, "gtol": 0},
    )
    has_converged = bool(scale**2 * result.jac @ result.jac < tolerance)
    # After convergence, one more quasi-Newton step is safe and needs no evaluation.
    u = result.x - result.hess_inv @ result.jac if has_converged else result.x
    return initial + solve_factors(scale * u, transposed=True), has_converged
