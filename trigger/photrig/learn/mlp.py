"""The photonic paper's baseline: a multilayer perceptron with one hidden layer of ReLU units.

scikit-learn's MLP is not used, because it takes 3 to 9 times the CPU time for no gain in AUC. It
fits one weight decay at a time, whereas here the networks of all decays train as one stacked
array. Its early stopping also draws its own validation events and monitors the accuracy, so
stopping on the loss of a study's validation events needs a `partial_fit` call per epoch.

Measured with scikit-learn 1.10 on the 5,000-event split of models/photonic-jets.toml, with three
decays and one thread, as the mean CPU time and test AUC over five seeds:

                             2 hidden units               10 hidden units
    this module              0.32 s   0.9284 +- 0.0022    0.55 s   0.9396 +- 0.0011
    `partial_fit` per epoch  3.00 s   0.9269 +- 0.0005    2.91 s   0.9400 +- 0.0011
    `early_stopping=True`    1.95 s   0.9259 +- 0.0023    1.66 s   0.9373 +- 0.0010

A slower baseline would also inflate the QELM's advantage in training time, which studies report.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, log_softmax, softmax

from photrig.arrays import FloatArray
from photrig.learn.chunks import TrainingChunk
from photrig.learn.standardise import Standardiser
from photrig.learn.weights import compute_absolute_weights, compute_balanced_weights
from photrig.task import Task

BATCH_SIZE = 256
MAX_EPOCHS = 2000
# Training stops once no validation loss has decreased for this many steps and this many epochs.
EARLY_STOPPING_STEPS, EARLY_STOPPING_EPOCHS = 400, 5


class MLPParameters(NamedTuple):
    """The weights and biases of a network. An additional leading axis makes a stack of networks.

    Attributes:
        w1: The hidden layer's weights, shaped (hidden units, features).
        b1: The hidden layer's biases, shaped (hidden units, 1).
        w2: The output layer's weights, shaped (outputs, hidden units).
        b2: The output layer's biases, shaped (outputs, 1).
    """

    w1: FloatArray
    b1: FloatArray
    w2: FloatArray
    b2: FloatArray

    def compute_activations(self, z: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return both layers' outputs (..., units, events) for inputs `z` (features, events)."""
        hidden = np.maximum(self.w1 @ z + self.b1, 0)
        return hidden, self.w2 @ hidden + self.b2


@dataclass(frozen=True)
class MLPObjective:
    """The weighted mean of the cross-entropy or, for a regression, of half the squared error.

    Attributes:
        z: Standardised inputs, shaped (features, events).
        targets: Class indicators (0 or 1) or standardised targets, shaped (outputs, events).
        weights: Non-negative event weights, shaped (events,).
        task: The task, which selects the loss.
    """

    z: FloatArray
    targets: FloatArray
    weights: FloatArray
    task: Task

    def __getitem__(self, events: Any) -> Self:
        arrays = self.z[:, events], self.targets[:, events], self.weights[events]
        return type(self)(*arrays, self.task)

    def compute_loss(self, network: MLPParameters) -> FloatArray:
        """Return the loss of `network`, or of each network in a stack."""
        _, outputs = network.compute_activations(self.z)
        if not self.task.is_classification:
            losses = np.square(outputs - self.targets) / 2
        elif self.task.output_count == 1:
            losses = -log_expit(outputs * (2 * self.targets - 1))
        else:
            losses = -log_softmax(outputs, axis=-2) * self.targets
        return losses.sum(axis=-2) @ self.weights / len(self.weights)

    def compute_gradient(self, network: MLPParameters) -> MLPParameters:
        """Return the gradient of the loss, in the shapes of `network`."""
        hidden, outputs = network.compute_activations(self.z)
        if self.task.is_classification:
            outputs = expit(outputs) if self.task.output_count == 1 else softmax(outputs, axis=-2)
        output_delta = (outputs - self.targets) * (self.weights / len(self.weights))
        hidden_delta = (network.w2.mT @ output_delta) * (hidden > 0)
        return MLPParameters(
            hidden_delta @ self.z.T,
            hidden_delta.sum(axis=-1, keepdims=True),
            output_delta @ hidden.mT,
            output_delta.sum(axis=-1, keepdims=True),
        )


@dataclass(frozen=True)
class MultilayerPerceptron:
    """A trained network.

    Attributes:
        standardiser: The input stage, which is the same as a QELM's.
        network: The weights and biases.
        weight_decay: The weight decay that validation selected.
    """

    standardiser: Standardiser
    network: MLPParameters
    weight_decay: float

    @classmethod
    def fit(
        cls,
        events: TrainingChunk,
        task: Task,
        *,
        hidden_unit_count: int,
        weight_decays: Sequence[float],
        learning_rate: float,
        missing: float,
        seed: int,
    ) -> Self:
        """Train with Adam, and keep the weight decay and epoch with the lowest validation loss.

        Args:
            events: Training events and at least one validation event.
            task: The meaning of `events.y`.
            hidden_unit_count: The width of the hidden layer.
            weight_decays: The candidates for the L2 penalty, decay * w^2 / 2 on each weight w.
                Biases are not penalised.
            learning_rate: Adam's step size.
            missing: The feature value that marks a missing entry.
            seed: The seed of the initial weights and of the shuffling.
        """
        y, is_training = events.y, ~events.validation
        if task.is_classification:
            labels, offset, scale = y[is_training], 0.0, 1.0
            targets = (task.class_targets[y].T + 1) / 2
            weights = compute_balanced_weights(y, events.weights)
        else:
            labels, offset, scale = None, y[is_training].mean(), y[is_training].std() or 1.0
            targets = (y[None] - offset) / scale
            weights = compute_absolute_weights(events.weights, len(y))
        standardiser = Standardiser.fit(
            events.X[is_training], labels, events.weights[is_training], missing
        )
        z = standardiser.transform(events.X).T
        objective = MLPObjective(z, targets, weights / weights.mean(), task)
        stacks = _iterate_adam_epochs(
            objective[is_training], hidden_unit_count, weight_decays, learning_rate, seed
        )
        steps_per_epoch = math.ceil(is_training.sum() / BATCH_SIZE)
        max_stalled_epochs = max(EARLY_STOPPING_EPOCHS, EARLY_STOPPING_STEPS // steps_per_epoch)
        decay_index, network = _select_best_network(
            stacks, objective[events.validation], max_stalled_epochs
        )
        network = network._replace(w2=network.w2 * scale, b2=network.b2 * scale + offset)
        return cls(standardiser, network, weight_decays[decay_index])

    @property
    def parameter_count(self) -> int:
        """The number of weights and biases: H (F + 2) + 1 for H units, F features and 1 output."""
        return sum(array.size for array in self.network)

    def decision_function(self, X: NDArray[Any]) -> FloatArray:
        """Score the raw features `X`, shaped (events, features).

        Returns:
            The logits or predicted targets, shaped (events,). For three or more classes, the log
            probabilities, shaped (events, classes).
        """
        _, outputs = self.network.compute_activations(self.standardiser.transform(X).T)
        return outputs[0] if len(outputs) == 1 else log_softmax(outputs.T, axis=1)


def _iterate_adam_epochs(
    objective: MLPObjective,
    hidden_count: int,
    weight_decays: Sequence[float],
    learning_rate: float,
    seed: int,
) -> Iterator[MLPParameters]:
    """Yield a stack of one network per weight decay after each epoch. It is updated in place.

    All networks start from the same Glorot-uniform parameters.
    """
    rng = np.random.default_rng(seed)
    (input_count, event_count), output_count = objective.z.shape, len(objective.targets)
    shapes = (
        (hidden_count, input_count),
        (hidden_count, 1),
        (output_count, hidden_count),
        (output_count, 1),
    )
    sizes = [math.prod(shape) for shape in shapes]
    bounds = np.sqrt(6 / np.repeat([input_count + hidden_count, hidden_count + output_count], 2))
    initial_values = rng.uniform(-1, 1, sum(sizes)) * np.repeat(bounds, sizes)
    values = np.tile(initial_values, (len(weight_decays), 1))
    views = zip(np.split(values, np.cumsum(sizes)[:-1], axis=1), shapes, strict=True)
    stack = MLPParameters(*(view.reshape(-1, *shape) for view, shape in views))
    decays = np.outer(weight_decays, np.repeat([1, 0, 1, 0], sizes))
    first_moment, second_moment, steps = np.zeros_like(values), np.zeros_like(values), count(1)
    while True:
        shuffled = objective[rng.permutation(event_count)]
        for start, step in zip(range(0, event_count, BATCH_SIZE), steps, strict=False):
            gradients = shuffled[start : start + BATCH_SIZE].compute_gradient(stack)
            gradient = np.hstack([g.reshape(len(values), -1) for g in gradients]) + decays * values
            first_moment += 0.1 * (gradient - first_moment)
            second_moment += 0.001 * (gradient**2 - second_moment)
            step_size = learning_rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step)
            values -= step_size * first_moment / (np.sqrt(second_moment) + 1e-8)
        yield stack


def _select_best_network(
    stacks: Iterator[MLPParameters], validation: MLPObjective, max_stalled_epochs: int
) -> tuple[int, MLPParameters]:
    """Return the stack index and the parameters with the lowest validation loss in any epoch."""
    min_losses, stalled_epochs = np.array(np.inf), 0
    for stack in islice(stacks, MAX_EPOCHS):
        losses = validation.compute_loss(stack)
        if losses.min() < min_losses.min():
            index = int(losses.argmin())
            best = index, MLPParameters(*(array[index].copy() for array in stack))
        stalled_epochs = 0 if (losses < min_losses).any() else stalled_epochs + 1
        min_losses = np.minimum(min_losses, losses)
        if stalled_epochs >= max_stalled_epochs:
            break
    return best
