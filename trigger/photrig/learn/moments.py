"""Weighted first and second moments, the sufficient statistics of a ridge readout."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.learn.chunks import TrainingChunk, iterate_row_blocks

# Maps raw features (events, features) to values (functions, events). The first function is 1.
BasisFunction = Callable[[NDArray[Any]], FloatArray]


@dataclass(frozen=True)
class Covariances:
    """Weighted means and covariances of features and targets.

    Attributes:
        feature_mean: Shaped (features,).
        target_mean: Shaped (outputs,).
        feature_covariance: Shaped (features, features).
        cross_covariance: Of features and targets, shaped (features, outputs).
        variance_floor: Added to each feature's variance in `inverse_std`, which sets the unit in
            which its weight is penalised. A scalar, or shaped (features,).
    """

    feature_mean: FloatArray
    target_mean: FloatArray
    feature_covariance: FloatArray
    cross_covariance: FloatArray
    variance_floor: FloatArray | float = 0.0

    def transform_features(self, coefficients: FloatArray) -> Self:
        """Return the statistics of new features, given their `coefficients` (new, features)."""
        covariance = coefficients @ self.feature_covariance @ coefficients.T
        return type(self)(
            coefficients @ self.feature_mean,
            self.target_mean,
            covariance,
            coefficients @ self.cross_covariance,
        )

    @cached_property
    def inverse_std(self) -> FloatArray:
        """1 / standard deviation of each feature, or 0 if it is constant up to rounding error."""
        variance = np.diagonal(self.feature_covariance)
        is_varying = variance > 1e-12 * self.feature_mean**2 + 1e-200
        return is_varying / np.sqrt(np.where(is_varying, variance + self.variance_floor, 1))


@dataclass(frozen=True)
class MomentSummary:
    """Covariances of events whose weights are rescaled to equal class totals.

    Attributes:
        class_weight_totals: The total weight of each class before rescaling, shaped (classes,).
        covariances: Those of all events.
        split_covariances: Those of the training and of the validation events. Empty if either
            split lacks a class.
    """

    class_weight_totals: FloatArray
    covariances: Covariances
    split_covariances: tuple[Covariances, ...]

    def transform_features(self, coefficients: FloatArray) -> Self:
        """Return the summary of new features, given their `coefficients` (new, features)."""
        split = tuple(part.transform_features(coefficients) for part in self.split_covariances)
        return type(self)(
            self.class_weight_totals, self.covariances.transform_features(coefficients), split
        )

    def apply_variance_floor(self, floor: FloatArray) -> Self:
        """Return a copy whose covariances have the `variance_floor` `floor`, shaped (features,)."""
        total, *split = (
            replace(part, variance_floor=floor)
            for part in (self.covariances, *self.split_covariances)
        )
        return type(self)(self.class_weight_totals, total, tuple(split))


@dataclass(frozen=True)
class Moments:
    """Weighted sums over a basis b. The sums of separate chunks can be added.

    The first index is 0 for training and 1 for validation events. The second is the stratum:
    classes are summed separately because their total weights are known only after the last chunk.
    A regression has one stratum, and a classification uses y = 1.

    Attributes:
        gram: The sums of w b b', shaped (2, strata, functions, functions).
        cross_moments: The sums of w b y, shaped (2, strata, functions).
    """

    gram: FloatArray
    cross_moments: FloatArray

    @classmethod
    def from_chunk(
        cls,
        basis: BasisFunction,
        stratum_count: int,
        chunk: TrainingChunk,
        core_size: int | None = None,
    ) -> Self:
        """Compute the sums over one chunk.

        Args:
            basis: The functions b.
            stratum_count: The number of classes, or 1 for a regression.
            chunk: Events with absolute weights, and class indices or targets.
            core_size: If given, only this many leading rows of `gram` are computed.
        """
        basis_size = len(basis(chunk.X[:0]))
        gram = np.zeros((2, stratum_count, basis_size, basis_size))
        cross = np.zeros((2, stratum_count, basis_size))
        is_weighted = (chunk.weights != 1).any()
        for split_index, stratum in np.ndindex(2, stratum_count):
            mask = chunk.validation if split_index else ~chunk.validation
            row_indices = np.flatnonzero(mask & (chunk.y == stratum) if stratum_count > 1 else mask)
            stratum_gram = gram[split_index, stratum]
            for block in iterate_row_blocks(len(row_indices), basis_size):
                rows = row_indices[block]
                values = basis(chunk.select_feature_rows(rows))
                if stratum_count == 1:
                    cross[split_index, stratum] += values @ (chunk.weights[rows] * chunk.y[rows])
                if is_weighted:
                    values *= np.sqrt(chunk.weights[rows])
                core_values = values[:core_size]
                stratum_gram[:core_size, :core_size] += core_values @ core_values.T
                stratum_gram[:core_size, len(core_values) :] += (
                    core_values @ values[len(core_values) :].T
                )
        return cls(gram, cross if stratum_count == 1 else gram[:, :, 0])

    def __add__(self, other: Self) -> Self:
        return type(self)(self.gram + other.gram, self.cross_moments + other.cross_moments)

    def compute_summary(self, class_targets: FloatArray) -> MomentSummary:
        """Return the covariances for the targets y * `class_targets`, shaped (strata, outputs)."""
        totals = self.gram[:, :, 0, 0]
        covariances = _compute_covariances(
            self.gram.sum(axis=0), self.cross_moments.sum(axis=0), class_targets
        )
        split_sums = zip(self.gram, self.cross_moments, strict=True) if totals.all() else ()
        split = tuple(_compute_covariances(*sums, class_targets) for sums in split_sums)
        return MomentSummary(totals.sum(axis=0), covariances, split)


def _compute_covariances(
    gram: FloatArray, cross: FloatArray, class_targets: FloatArray
) -> Covariances:
    class_factors = 1 / gram[:, 0, 0] / len(class_targets)
    basis_moments = np.einsum("c,cij->ij", class_factors, gram)
    target_moments = (cross.T * class_factors) @ class_targets
    return Covariances(
        feature_mean=basis_moments[0],
        target_mean=target_moments[0],
        feature_covariance=basis_moments - basis_moments[:, :1] * basis_moments[0],
        cross_covariance=target_moments - basis_moments[:, :1] * target_moments[0],
    )
