"""The ridge readout: minimise the mean squared error + penalty |w|^2 on standardised features."""

import numpy as np
from scipy.linalg.lapack import dposv

from photrig.arrays import FloatArray
from photrig.learn.moments import Covariances, MomentSummary

# Below 1e-3, collinear features get large weights that cancel, which fixed point cannot represent.
PENALTIES = (1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3, 1.0, 3.0, 10.0)
# A penalty would bias the slope in a tail, however well a few distant events determine it.
_RAMP_PENALTY_FACTOR = 1e-4


def solve_readout(
    covariances: Covariances, penalty: float, ramp_count: int = 0
) -> tuple[FloatArray, FloatArray]:
    """Return the weights (features, outputs) in the features' own units, and biases (outputs,).

    Args:
        covariances: The statistics of the features and targets.
        penalty: The L2 penalty on standardised features.
        ramp_count: The number of trailing features that are ramps, whose penalty is negligible.
    """
    correlation, cross_covariance = _standardise_covariances(covariances)
    standardised_weights = np.linalg.solve(
        correlation + penalty * _build_penalty_matrix(len(correlation), ramp_count),
        cross_covariance,
    )
    weights = standardised_weights * covariances.inverse_std[:, None]
    return weights, covariances.target_mean - covariances.feature_mean @ weights


def select_penalty(summary: MomentSummary, ramp_count: int = 0) -> float:
    """Return the entry of `PENALTIES` with the least squared validation error in `summary`.

    Each is fitted to the training events. If a split lacks a class, the smallest is returned.
    `ramp_count` is as for `solve_readout`.
    """
    if not summary.split_covariances:
        return PENALTIES[0]
    training, validation = summary.split_covariances
    correlation, cross_covariance = _standardise_covariances(training)
    unit_penalty = _build_penalty_matrix(len(correlation), ramp_count).T
    # Nine Cholesky solves take a third of the time of one eigendecomposition.
    solutions = [
        dposv(correlation.T + penalty * unit_penalty, cross_covariance, lower=1)[1]
        for penalty in PENALTIES
    ]
    weights = np.array(solutions) * training.inverse_std[:, None]
    offset = (
        (validation.feature_mean - training.feature_mean) @ weights
        + training.target_mean
        - validation.target_mean
    )
    # The targets' variance is the same for every penalty, so it is omitted.
    variance_terms = validation.feature_covariance @ weights - 2 * validation.cross_covariance
    errors = (weights * variance_terms).sum(axis=1) + offset**2
    return PENALTIES[np.argmin(errors.sum(axis=1))]


def _build_penalty_matrix(feature_count: int, ramp_count: int) -> FloatArray:
    return np.diag(np.repeat([1, _RAMP_PENALTY_FACTOR], [feature_count - ramp_count, ramp_count]))


def _standardise_covariances(covariances: Covariances) -> tuple[FloatArray, FloatArray]:
    inverse_std = covariances.inverse_std[:, None]
    return (
        covariances.feature_covariance * inverse_std * inverse_std.T,
        covariances.cross_covariance * inverse_std,
    )
