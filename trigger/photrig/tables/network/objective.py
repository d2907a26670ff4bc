"""The loss of a table network against its teacher."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import override

import numpy as np
from scipy.special import expit, rel_entr

from photrig.arrays import FloatArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.importance_sampling import build_scored_pool, compute_loss_weights
from photrig.tables.validation import TargetWorkingPoint
from photrig.task import Task

# The softmax takes this multiple of the scores, which moves its weight to the class boundaries.
SOFTMAX_GAIN = 2
ONE_AGAINST_REST_WEIGHT = 0.7  # Relative to the softmax loss.
_MIN_REDUCIBLE_LOSS = 1e-3
_MAX_LOGIT = 30


@dataclass(frozen=True)
class NetworkObjective(ABC):
    """A loss that the teacher's scores minimise.

    Attributes:
        teacher_scores: Log-odds or normalised targets, shaped (outputs, events).
        weights: The weight of each output's own loss, shaped (outputs, events).
    """

    teacher_scores: Float32Array
    weights: Float32Array

    @abstractmethod
    def compute_gradients(self, outputs: Float32Array, rows: slice) -> Float32Array:
        """Return the loss's derivatives by the `outputs` (outputs, events) of the events `rows`."""

    @abstractmethod
    def sample_curvature(
        self, outputs: Float32Array, rows: slice, rng: np.random.Generator
    ) -> Float32Array:
        """Return random vectors (outputs, events) whose covariance is the loss's Hessian.

        Args:
            outputs: The network's outputs, shaped (outputs, events).
            rows: Their events.
            rng: Draws the signs.
        """

    @abstractmethod
    def compute_reducible_loss(self) -> float:
        """Return the mean loss of the best constant outputs minus that of the teacher."""


@dataclass(frozen=True)
class RegressionObjective(NetworkObjective):
    """Half the weighted squared error of one output."""

    @override
    def compute_gradients(self, outputs: Float32Array, rows: slice) -> Float32Array:
        return self.weights[:, rows] * (outputs - self.teacher_scores[:, rows])

    @override
    def sample_curvature(
        self, outputs: Float32Array, rows: slice, rng: np.random.Generator
    ) -> Float32Array:
        return np.sqrt(self.weights[:, rows])  # With one output, a sign would change nothing.

    @override
    def compute_reducible_loss(self) -> float:
        errors = self.teacher_scores - np.average(self.teacher_scores, weights=self.weights)
        return max(float(np.mean(self.weights * errors**2)) / 2, _MIN_REDUCIBLE_LOSS)


@dataclass(frozen=True)
class ClassObjective(NetworkObjective):
    """Each output has a one-against-rest cross-entropy, and several also share a softmax one.

    The first makes each score usable with a threshold, and the second decides the accuracy.

    Attributes:
        softmax_weights: The weight of the softmax loss, shaped (events,).
    """

    softmax_weights: Float32Array

    @cached_property
    def _targets(self) -> tuple[Float32Array, Float32Array]:
        return _compute_probabilities(self.teacher_scores)

    @override
    def compute_gradients(self, outputs: Float32Array, rows: slice) -> Float32Array:
        (sigmoid, softmax), (sigmoid_targets, softmax_targets) = (
            _compute_probabilities(outputs),
            self._targets,
        )
        own_gradients = self.weights[:, rows] * (sigmoid - sigmoid_targets[:, rows])
        softmax_errors = softmax - softmax_targets[:, rows]
        return own_gradients + SOFTMAX_GAIN * self.softmax_weights[rows] * softmax_errors

    @override
    def sample_curvature(
        self, outputs: Float32Array, rows: slice, rng: np.random.Generator
    ) -> Float32Array:
        sigmoid, softmax = _compute_probabilities(outputs)
        signs = rng.choice(np.array([-1, 1], np.float32), (2, *outputs.shape))
        own_vectors = np.sqrt(self.weights[:, rows] * sigmoid * (1 - sigmoid)) * signs[0]
        noise = np.sqrt(softmax * self.softmax_weights[rows]) * signs[1]
        return own_vectors + SOFTMAX_GAIN * (noise - softmax * noise.sum(axis=0))

    @override
    def compute_reducible_loss(self) -> float:
        sigmoid, softmax = expit(self.teacher_scores.astype(np.float64)), self._targets[1]
        means = np.average(sigmoid, axis=1, weights=self.weights, keepdims=True)
        own_losses = rel_entr(sigmoid, means) + rel_entr(1 - sigmoid, 1 - means)
        softmax_losses = rel_entr(softmax, softmax.mean(axis=1, keepdims=True))
        total = np.sum(self.weights * own_losses) + np.sum(self.softmax_weights * softmax_losses)
        return float(total / len(self.softmax_weights))


def build_objective(
    task: Task,
    teacher_scores: FloatArray,
    weights: FloatArray,
    real_event_count: int,
    working_point: TargetWorkingPoint | None,
    order: IntArray | None = None,
) -> NetworkObjective:
    """Return the loss of `task`.

    Args:
        task: What the scores mean.
        teacher_scores: Log-odds, or a regression's normalised scores, shaped (outputs, events).
        weights: Event weights with a mean of about 1, shaped (events,). A regression's include
            `OutputStage.compute_loss_weights`.
        real_event_count: The number of leading events that are not jittered copies.
        working_point: The threshold near which events get extra weight, if any.
        order: The indices of the events in the objective's order. By default, they keep theirs.
    """

    def arrange_events(array: FloatArray) -> Float32Array:
        return np.ascontiguousarray(array if order is None else array[..., order], np.float32)

    if not task.is_classification:
        return RegressionObjective(arrange_events(teacher_scores), arrange_events(weights[None]))
    loss_weights = compute_loss_weights(teacher_scores, weights, real_event_count, working_point)
    return ClassObjective(
        arrange_events(teacher_scores),
        arrange_events(loss_weights * weights) * np.float32(ONE_AGAINST_REST_WEIGHT),
        arrange_events(weights),
    )


def build_training_pool(
    teacher: EncodedTeacher,
    working_point: TargetWorkingPoint | None,
    rng: np.random.Generator,
    event_count: int,
    jitter_scale: float,
) -> tuple[IntArray, NetworkObjective]:
    """Return the shuffled codes (events, ports) of real and jittered events, and their loss.

    Args:
        teacher: The training events and their normalised scores.
        working_point: The threshold near which events get extra weight, if any.
        rng, event_count, jitter_scale: As for `add_jittered_events`.
    """
    codes, scores, weights = build_scored_pool(teacher, rng, event_count, jitter_scale)
    order, real_count = rng.permutation(len(codes)), len(teacher.training_codes)
    objective = build_objective(teacher.task, scores, weights, real_count, working_point, order)
    return codes[order], objective


def _compute_probabilities(scores: Float32Array) -> tuple[Float32Array, Float32Array]:
    """Return each score's sigmoid, and the softmax. Both are shaped (outputs, events)."""
    odds = np.exp(np.ascontiguousarray(scores).clip(-_MAX_LOGIT, _MAX_LOGIT))
    powers = odds**SOFTMAX_GAIN
    return odds / (1 + odds), powers / powers.sum(axis=0)
