"""The events to which the student is fitted, and its loss on them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.learn.weights import compute_absolute_weights, compute_balanced_weights
from photrig.task import Task

Float32Array = NDArray[np.float32]

_MIN_CURVATURE = 0.01  # Limits the Newton step where a probability is close to 0 or 1.


@dataclass(frozen=True)
class OutputObjective:
    """The loss of one output: cross-entropy, or half the squared error.

    Attributes:
        targets: Probabilities, or normalised regression targets, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
        is_classification: Whether the loss is cross-entropy.
    """

    targets: Float32Array
    weights: Float32Array
    is_classification: bool

    def compute_loss(self, scores: Float32Array) -> float:
        """Return the weighted sum of the losses of `scores`, shaped (events,)."""
        if self.is_classification:
            softplus = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
            losses = softplus - self.targets * scores
        else:
            losses = (scores - self.targets) ** 2 / 2
        return float((self.weights * losses).sum())

    def compute_derivatives(self, scores: Float32Array) -> tuple[Float32Array, Float32Array]:
        """Return the negative gradient and the curvature at `scores`, all shaped (events,)."""
        if not self.is_classification:
            return self.weights * (self.targets - scores), self.weights
        probabilities = (1 + np.tanh(scores / 2)) / 2
        curvature = probabilities * (1 - probabilities) + _MIN_CURVATURE
        return self.weights * (self.targets - probabilities), self.weights * curvature

    @property
    def baseline_scores(self) -> Float32Array:
        """The best constant score, shaped (events,)."""
        mean_target = np.average(self.targets, 0, self.weights)
        return self._to_scores(np.full_like(self.targets, mean_target))

    @property
    def reducible_loss(self) -> float:
        """The loss of the baseline minus that of a perfect student."""
        min_loss = self.compute_loss(self._to_scores(self.targets))
        return self.compute_loss(self.baseline_scores) - min_loss

    def _to_scores(self, targets: Float32Array) -> Float32Array:
        return np.log(targets / (1 - targets)) if self.is_classification else targets


@dataclass(frozen=True)
class DistillationDataset:
    """Events in random order, with the teacher's targets.

    Attributes:
        codes: Port codes, shaped (events, ports).
        objectives: The loss of each output.
    """

    codes: IntArray
    objectives: tuple[OutputObjective, ...]

    @classmethod
    def from_arrays(
        cls, codes: IntArray, targets: FloatArray, weights: FloatArray, *, is_classification: bool
    ) -> Self:
        """Build the data set in single precision.

        Args:
            codes: Port codes, shaped (events, ports).
            targets: Probabilities or normalised targets, shaped (outputs, events).
            weights: Non-negative weights, shaped (outputs, events).
            is_classification: Whether the loss is cross-entropy.
        """
        rows = zip(targets.astype(np.float32), weights.astype(np.float32), strict=True)
        return cls(codes, tuple(OutputObjective(*row, is_classification) for row in rows))


def compute_training_weights(task: Task, y: NDArray[Any], weights: FloatArray) -> FloatArray:
    """Return non-negative, class-balanced weights with a mean of 1, shaped (events,).

    Args:
        task: What `y` means.
        y: Class indices or targets, shaped (events,).
        weights: Signed event weights, shaped (events,).
    """
    if task.is_classification:
        weights = compute_balanced_weights(y, weights)
    else:
        weights = compute_absolute_weights(weights, len(y))
    return weights / weights.mean()
