"""Least-squares fits of a readout with integer constants.

The features are collinear, so the least-squares weights are large and cancel, and rounding them
independently gives a large error. Here they are rounded one at a time, and the weights that are
still free compensate for each rounding error.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray

LUTS_PER_DIGIT = 6  # Each signed digit of a constant adds one term to a sum.


@dataclass(frozen=True)
class LeastSquaresProblem:
    """The centred moments of the problem features @ weights + bias = targets.

    Attributes:
        gram: The covariance of the features, shaped (features, features).
        cross_covariance: Their covariance with the targets, shaped (features, outputs).
        feature_mean: Shaped (features,).
        target_mean: Shaped (outputs,).
    """

    gram: FloatArray
    cross_covariance: FloatArray
    feature_mean: FloatArray
    target_mean: FloatArray

    @classmethod
    def from_data(cls, features: NDArray[Any], targets: FloatArray) -> Self:
        """Compute the moments of `features` (events, features) and `targets` (events, outputs)."""
        # Subtracting the first event gives a constant feature a variance of exactly zero.
        centred = np.subtract(features, features[0], dtype=np.float64)
        mean_offset, target_mean = centred.mean(axis=0), targets.mean(axis=0)
        centred -= mean_offset
        gram = centred.T @ centred / len(features)
        cross_covariance = centred.T @ (targets - target_mean) / len(features)
        return cls(gram, cross_covariance, features[0] + mean_offset, target_mean)

    def compute_penalised_gram(self, penalty: float) -> FloatArray:
        """Return the Gram matrix with the ridge `penalty` on standardised features."""
        variance = np.diag(self.gram)
        return self.gram + np.diag(np.where(variance > 0, penalty * variance, 1))

    def solve(self, penalty: float) -> FloatArray:
        """Return the weights for the ridge `penalty`, shaped (features, outputs)."""
        weights = np.linalg.solve(self.compute_penalised_gram(penalty), self.cross_covariance)
        return weights.astype(np.float64, copy=False)

    def compute_bias(self, weights: FloatArray) -> FloatArray:
        """Return the best bias, shaped (outputs,), for `weights` shaped (features, outputs)."""
        return self.target_mean - self.feature_mean @ weights

    def compute_squared_error(self, weights: FloatArray) -> float:
        """Return the mean squared residual of `weights` (features, outputs), up to a constant."""
        return float(np.sum(weights * (self.gram @ weights - 2 * self.cross_covariance)))


@dataclass(frozen=True)
class IntegerReadout:
    """scores = (features @ weights + bias) * 2**exponent.

    Attributes:
        weights: Shaped (features, outputs).
        bias: Shaped (outputs,).
        exponent: The base-2 logarithm of the scores' step.
    """

    weights: IntArray
    bias: IntArray
    exponent: int


def fit_integer_readout(
    problem: LeastSquaresProblem, bits: int, lut_penalty: float = 0
) -> IntegerReadout:
    """Return the integer readout with the least cost over a grid of ridge penalties.

    Args:
        problem: The moments of the features and targets.
        bits: The width of the weights, including the sign.
        lut_penalty: The increase of the mean squared residual that saving one LUT is worth.
    """
    max_magnitude = (1 << (bits - 1)) - 1
    candidates = []
    for ridge_penalty in 10.0 ** np.arange(-10, 0):
        unrounded = problem.solve(ridge_penalty)
        exponent = int(np.frexp(np.abs(unrounded).max() / max_magnitude)[1])
        gram = np.ldexp(problem.compute_penalised_gram(ridge_penalty), 2 * exponent)
        codes = round_nearest_plane(
            np.ldexp(unrounded, -exponent), gram, max_magnitude, lut_penalty
        )
        weights = np.ldexp(codes, exponent)
        bias = np.rint(np.ldexp(problem.compute_bias(weights), -exponent)).astype(np.int64)
        cost = problem.compute_squared_error(weights) + lut_penalty * estimate_digit_luts(codes)
        candidates.append((cost, IntegerReadout(codes, bias, exponent)))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def estimate_digit_luts(constants: IntArray) -> int:
    """Estimate the LUTs of multiplications by `constants`, an array of any shape.

    The canonical signed-digit form of n has one digit for each bit in which n and 3n differ.
    """
    return LUTS_PER_DIGIT * sum((n ^ 3 * n).bit_count() for n in np.abs(constants).ravel().tolist())


def round_nearest_plane(
    weights: FloatArray, gram: FloatArray, max_magnitude: int, lut_penalty: float = 0
) -> IntArray:
    """Return integers w, shaped as `weights`, that make (w - weights)' gram (w - weights) small.

    This is Babai's nearest-plane algorithm. It rounds the weight with the largest effect first.

    Args:
        weights: Real weights, shaped (features, outputs).
        gram: A positive definite matrix, shaped (features, features).
        max_magnitude: The largest absolute value of a result.
        lut_penalty: The cost of one LUT, in units of that quadratic form. A positive value favours
            integers with few signed digits.
    """
    order = np.argsort(np.diag(gram), kind="stable")
    upper = np.linalg.cholesky(gram[np.ix_(order, order)]).T
    unrounded = weights[order]
    rounded = np.zeros_like(unrounded)
    for k in reversed(range(len(order))):
        error_feedback = upper[k, k + 1 :] @ (unrounded[k + 1 :] - rounded[k + 1 :]) / upper[k, k]
        digit_penalty = lut_penalty * LUTS_PER_DIGIT / upper[k, k] ** 2
        rounded[k] = [
            _round_to_sparse_csd(value, digit_penalty, max_magnitude)
            for value in (unrounded[k] + error_feedback).tolist()
        ]
    return rounded[np.argsort(order)].astype(np.int64)


def _round_to_sparse_csd(value: float, digit_penalty: float, max_magnitude: int) -> int:
    """Add signed digits while each reduces the squared error by more than `digit_penalty`."""
    value, rounded = min(max(value, -max_magnitude), max_magnitude), 0
    while abs(residual := value - rounded) > 0.5:
        digit = int(math.copysign(1 << max(math.frexp(residual / 1.5)[1], 0), residual))
        if residual**2 - (residual - digit) ** 2 <= digit_penalty:
            break
        rounded += digit
    return min(max(rounded, -max_magnitude), max_magnitude)
