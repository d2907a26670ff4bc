"""The teacher of a set search: a Deep Sets network on raw and logarithmic features."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax, logit, softmax

from photrig.arrays import FloatArray, IntArray
from photrig.lowering.calibration import CalibrationSet
from photrig.progress import track_progress
from photrig.set_layout import SetLayout
from photrig.tables.distillation import Float32Array, compute_training_weights
from photrig.tables.sets.deep_sets import DeepSets
from photrig.tables.sets.elements import PackedSets
from photrig.task import RelativeRegression

MAX_STEP_COUNT, MIN_STEP_COUNT, EPOCH_COUNT = 30_000, 1500, 50
_BATCH_ROW_COUNT, _MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 4200, 32, 128
_LEARNING_RATE, _WARMUP_STEP_COUNT = 0.004, 100
_CHECKPOINT_COUNT = 15
_MAX_CHECKPOINT_EVENTS = 8000
_SAMPLE_ROW_COUNT = 50_000
_MAX_INPUT_DEVIATIONS = 20
_MIN_PROBABILITY = 1e-7


@dataclass(frozen=True)
class _InputTransform:
    """Standardises each feature, its arcsinh and, if it is signed, that of its magnitude."""

    knees: Float32Array
    signed_indices: IntArray
    means: Any = 0.0
    deviations: Any = 1.0

    @classmethod
    def fit(cls, values: NDArray[Any]) -> Self:
        values = values[:: len(values) // _SAMPLE_ROW_COUNT + 1]
        knees = [np.quantile(np.abs(v[v != 0]), 0.1) if v.any() else 1 for v in values.T]
        unscaled = cls(np.array(knees, np.float32), np.flatnonzero((values < 0).any(axis=0)))
        inputs = unscaled.expand_features(values).astype(np.float64)
        scales = np.array([inputs.mean(0), np.where(np.ptp(inputs, 0), inputs.std(0), 1)], "f4")
        return cls(unscaled.knees, unscaled.signed_indices, *scales)

    @property
    def feature_indices(self) -> IntArray:
        """The feature of each input."""
        return np.r_[np.tile(np.arange(len(self.knees)), 2), self.signed_indices]

    def expand_features(self, values: NDArray[Any]) -> Float32Array:
        linear = (values / self.knees).astype(np.float32)
        compressed = np.arcsinh(linear)
        return np.hstack([linear, compressed, np.abs(compressed[:, self.signed_indices])])

    def transform_features(self, values: NDArray[Any]) -> Float32Array:
        inputs = (self.expand_features(values) - self.means) / self.deviations
        return inputs.clip(-_MAX_INPUT_DEVIATIONS, _MAX_INPUT_DEVIATIONS, out=inputs)


class SetTeacher:
    """A `Teacher` for events with a set. It is fitted to the training events.

    Args:
        calibration: The events. The validation events only select the checkpoint.
        layout: The arrangement of their features.
    """

    def __init__(self, calibration: CalibrationSet, layout: SetLayout) -> None:
        self._task, self._layout, y = calibration.task, layout, calibration.y
        self._rng = np.random.default_rng(calibration.data_options.seed)
        training = np.flatnonzero(~calibration.validation)
        sets = PackedSets.from_padded(*layout.split_features(calibration.X))
        sample = sets.take_events(training[:_SAMPLE_ROW_COUNT])
        self._plain_transform = _InputTransform.fit(sample.plain)
        self._element_transform = _InputTransform.fit(
            np.vstack([sample.present_rows, sets.rows[0]])
        )
        inputs = self._transform_sets(sets)
        if self._task.is_classification:
            targets = np.eye(self._task.class_count, dtype=np.float32)[y]
        else:
            values = np.log(y) if isinstance(self._task, RelativeRegression) else y
            self._target_mean, self._target_scale = values.mean(), values.std()
            targets = ((values - self._target_mean) / self._target_scale).astype(np.float32)[
                :, None
            ]
        weights = compute_training_weights(self._task, y, calibration.weights).astype(np.float32)
        self._network = DeepSets(inputs, targets.shape[1], self._rng)
        self._batch_size = round(_BATCH_ROW_COUNT / (inputs.mean_element_count + 1))
        self._batch_size = min(max(self._batch_size, _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)
        validation = np.flatnonzero(calibration.validation)[:_MAX_CHECKPOINT_EVENTS]
        self._train_network(inputs, targets, weights[:, None], training, validation)
        self._importance = self._measure_importance(inputs.take_events(training[:2000]))

    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return log-odds or targets (events, outputs) for flat raw features `X`."""
        plain, elements = self._layout.split_features(np.asarray(X))
        blocks = [
            self._network.compute_outputs(
                self._transform_sets(PackedSets.from_padded(plain[rows], elements[rows]))
            )
            for rows in self._iterate_blocks(len(plain))
        ]
        outputs = np.vstack(blocks).astype(np.float64)
        if not self._task.is_classification:
            values = outputs * self._target_scale + self._target_mean
            return np.exp(values) if isinstance(self._task, RelativeRegression) else values
        probabilities = softmax(outputs, axis=1).clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
        return logit(probabilities[:, -self._task.output_count :])

    def rank_features(self) -> IntArray:
        """Return the flat column indices, the most important first."""
        plain, element = self._importance
        return np.argsort(-np.r_[plain, np.tile(element, self._layout.set_size)], kind="stable")

    def compute_pooled_targets(self, X: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the network's pooled values, on axes along which equal errors lose equally much.

        Args:
            X: Flat raw features, shaped (events, features).

        Returns:
            The values, shaped (events, axes), and the weight of each event.
        """
        sets = PackedSets.from_padded(*self._layout.split_features(X))
        gradients = self._sample_gradients(self._transform_sets(sets))[0].astype(np.float64)
        pooled = self._network.pooled.astype(np.float64)
        norms = np.linalg.norm(gradients * pooled.std(axis=0), axis=1) + 1e-30
        # The root limits the weight of the few events with very large gradients.
        variances, axes = np.linalg.eigh(gradients.T / norms @ gradients)
        return pooled @ axes * np.sqrt(variances.clip(0)), norms / norms.sum()

    def _transform_sets(self, sets: PackedSets) -> PackedSets:
        plain = self._plain_transform.transform_features(sets.plain)
        return PackedSets(
            plain, self._element_transform.transform_features(sets.rows), sets.offsets
        )

    def _iterate_blocks(self, event_count: int) -> Iterator[slice]:
        size = 2 * self._batch_size
        return (slice(start, start + size) for start in range(0, event_count, size))

    def _train_network(
        self,
        inputs: PackedSets,
        targets: Float32Array,
        weights: Float32Array,
        training: IntArray,
        validation: IntArray,
    ) -> None:
        network, is_classification = self._network, self._task.is_classification
        step_count = math.ceil(EPOCH_COUNT * len(training) / self._batch_size)
        interval = min(max(step_count, MIN_STEP_COUNT), MAX_STEP_COUNT) // _CHECKPOINT_COUNT
        validation_inputs, best_loss = inputs.take_events(validation), math.inf
        best_parameters = [array.copy() for array in network.parameters]
        for checkpoint in track_progress(range(_CHECKPOINT_COUNT), "Training the teacher"):
            for step in range(checkpoint * interval, (checkpoint + 1) * interval):
                rows = self._rng.choice(training, self._batch_size)
                outputs = network.compute_outputs(inputs.take_events(rows))
                predictions = softmax(outputs, axis=1) if is_classification else outputs
                errors = (predictions - targets[rows]) * weights[rows] / len(rows)
                network.propagate_gradients(errors.astype(np.float32))
                factor = min(
                    (step + 1) / _WARMUP_STEP_COUNT, 1 - step / interval / _CHECKPOINT_COUNT
                )
                network.update_parameters(_LEARNING_RATE * factor)
            blocks = map(validation_inputs.slice_events, self._iterate_blocks(len(validation)))
            outputs = np.vstack(list(map(network.compute_outputs, blocks)))
            if is_classification:
                losses = -log_softmax(outputs, axis=1) * targets[validation]
            else:
                losses = (outputs - targets[validation]) ** 2
            if (loss := float(np.sum(weights[validation] * losses))) < best_loss:
                best_loss, best_parameters = loss, [array.copy() for array in network.parameters]
        for array, best in zip(network.parameters, best_parameters, strict=True):
            array[:] = best

    def _sample_gradients(self, inputs: PackedSets) -> tuple[Float32Array, ...]:
        """Return random gradients of `DeepSets` whose covariance is the loss's curvature."""
        outputs = self._network.compute_outputs(inputs)
        noise = self._rng.choice(np.array([-1, 1], np.float32), outputs.shape)
        if self._task.is_classification:
            probabilities = softmax(outputs, axis=1)
            noise *= np.sqrt(probabilities)
            noise -= probabilities * noise.sum(axis=1, keepdims=True)
        return self._network.propagate_gradients(noise)

    def _measure_importance(self, inputs: PackedSets) -> tuple[FloatArray, FloatArray]:
        """Return the loss from replacing each plain and each set feature by its mean."""
        _, plain, rows = self._sample_gradients(inputs)
        element = np.add.reduceat(rows * inputs.rows, inputs.offsets[:-1])
        importance = []
        for transform, changes in (
            (self._plain_transform, plain * inputs.plain),
            (self._element_transform, element),
        ):
            membership = transform.feature_indices[:, None] == np.arange(len(transform.knees))
            importance.append(np.sum((changes @ membership) ** 2, axis=0, dtype=np.float64))
        return importance[0], importance[1]
