"""A Deep Sets network in floating point: a perceptron for each element, pooling, and a head."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from photrig.tables.distillation import Float32Array
from photrig.tables.network.kernels import apply_adam_step
from photrig.tables.sets.elements import PackedSets, pool_rows, spread_gradients

ELEMENT_LAYER_SIZES, HEAD_LAYER_SIZES = (32, 32, 32), (64, 32)
MAX_POOL_COUNT = 4  # The other outputs of the elements' perceptron are summed.
_WEIGHT_DECAY = 0.03


class _Perceptron:
    """Dense layers with a ReLU between each two. All parameters are views of one array."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
        ends = np.cumsum([math.prod(shape) for shape in shapes])
        self.parameters, self._gradient = np.zeros((2, ends[-1]), np.float32)
        self._moments, self._rates = np.zeros((2, ends[-1]), np.float32), np.ones(ends[-1], "f4")
        self._layers, self._layer_gradients = (
            [
                part.reshape(shape)
                for part, shape in zip(np.split(array, ends), shapes, strict=False)
            ]
            for array in (self.parameters, self._gradient)
        )
        for layer in self._layers:  # The last row is the bias.
            layer[:-1] = rng.normal(0, math.sqrt(2 / len(layer)), layer[:-1].shape)

    def compute_outputs(self, inputs: Float32Array) -> Float32Array:
        self._inputs = []
        for index, layer in enumerate(self._layers):
            self._inputs.append(np.maximum(inputs, np.float32(0), out=inputs) if index else inputs)
            inputs = inputs @ layer[:-1]
            inputs += layer[-1]
        return inputs

    def propagate_gradients(self, gradients: Float32Array) -> Float32Array:
        """Return the gradients of the latest inputs, given those of their outputs."""
        ones = np.ones(len(gradients), np.float32)
        for index in reversed(range(len(self._layers))):
            np.matmul(self._inputs[index].T, gradients, out=self._layer_gradients[index][:-1])
            self._layer_gradients[index][-1] = ones @ gradients
            gradients = gradients @ np.ascontiguousarray(self._layers[index][:-1].T)
            if index:
                gradients *= self._inputs[index] > 0
        return gradients

    def update_parameters(self, learning_rate: float) -> None:
        self.parameters *= np.float32(1 - _WEIGHT_DECAY * learning_rate)
        apply_adam_step(self.parameters, self._gradient, self._moments, self._rates, learning_rate)


class DeepSets:
    """The network, on standardised inputs.

    Args:
        inputs: Events that give the numbers of inputs and the mean size of a set.
        output_count: The number of outputs.
        rng: Draws the initial weights.

    Attributes:
        pooled: The pooled values of the latest events, shaped (events, ELEMENT_LAYER_SIZES[-1]).
    """

    def __init__(self, inputs: PackedSets, output_count: int, rng: np.random.Generator) -> None:
        pooled_count, self._mean_count = ELEMENT_LAYER_SIZES[-1], inputs.mean_element_count
        self._is_max = np.arange(pooled_count) < MAX_POOL_COUNT
        self._scales = np.where(self._is_max, 0.3, self._mean_count**-0.75).astype(np.float32)
        self._element = _Perceptron((inputs.rows.shape[1], *ELEMENT_LAYER_SIZES), rng)
        head_sizes = pooled_count + inputs.plain.shape[1], *HEAD_LAYER_SIZES, output_count
        self._head = _Perceptron(head_sizes, rng)

    @property
    def parameters(self) -> tuple[Float32Array, Float32Array]:
        """The arrays that hold all weights."""
        return self._element.parameters, self._head.parameters

    def compute_outputs(self, inputs: PackedSets) -> Float32Array:
        """Return the outputs for `inputs`, shaped (events, outputs)."""
        values = self._element.compute_outputs(inputs.rows)
        self._values = np.maximum(values, np.float32(0), out=values)
        self._pooling = inputs.offsets, self._is_max, self._mean_count
        pooled, self._max_rows = pool_rows(values, *self._pooling)
        self.pooled = pooled
        return self._head.compute_outputs(np.hstack([pooled * self._scales, inputs.plain]))

    def propagate_gradients(self, gradients: Float32Array) -> tuple[Float32Array, ...]:
        """Return the gradients of the pooled values, the plain inputs and the elements' inputs.

        Args:
            gradients: Those of the latest outputs, shaped (events, outputs).
        """
        pooled, plain = np.hsplit(self._head.propagate_gradients(gradients), [len(self._scales)])
        pooled, rows = pooled * self._scales, np.zeros_like(self._values)
        spread_gradients(pooled, *self._pooling, self._max_rows, rows)
        rows *= self._values > 0
        return pooled, plain, self._element.propagate_gradients(rows)

    def update_parameters(self, learning_rate: float) -> None:
        """Take one step of Adam at `learning_rate`, along the latest gradients."""
        self._element.update_parameters(learning_rate)
        self._head.update_parameters(learning_rate)
