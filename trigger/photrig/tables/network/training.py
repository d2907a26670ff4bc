"""Gradient descent on a table network, with a penalty on the bits that its tables will need.

Rounding a table to a step d adds h d^2 / 24 to the loss, where h is the curvature of the loss by
its sum. The best d is therefore the same for all tables of a sum, and a table whose entries have a
curvature-weighted deviation s needs about log2(1 + s / d) bits. That is the penalty: it is concave,
so it removes small tables and shrinks large ones that cancel each other.
"""

import math

import numpy as np

from photrig.arrays import BoolArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.encodings import LINEAR_MANTISSA_BITS
from photrig.tables.network.kernels import apply_adam_step
from photrig.tables.network.model import (
    BASIS,
    BASIS_SIZE,
    Scope,
    TableNetwork,
    multiply_first_axis,
    remove_constant_sums,
)
from photrig.tables.network.objective import NetworkObjective
from photrig.tables.network.propagation import Propagator, WindowedEvents
from photrig.tables.network.rescaling import rescale_hidden_sum

# The LUTs of one bit of a table, with its part of the adder, by the number of address bits.
LUTS_PER_BIT = {5: 1.2, 6: 1.85}
CURVATURE_BATCH_COUNT = 24

_RANGE_IN_DEVIATIONS = 3.5
_MIN_TABLE_LUTS = 0.7  # A table that is worth less is removed before it is rounded.
# A source's value must exceed its LUTs by this factor, as others compensate for a removed one.
_SOURCE_VALUE_FACTOR = 1.5
# The learning rate of a hidden sum relative to an output's is this over the root of its curvature,
_RATE_AT_UNIT_CURVATURE = 0.4
# but at most this, by mantissa bits: hidden sums are in codes, and outputs are of order 1.
_MAX_RATE_FACTORS = {LINEAR_MANTISSA_BITS: 10, 4: 15, 3: 40}
# A step moves all elements of an event together, so theirs is this over the root of their number.
_ELEMENT_RATE_FACTOR = 2.5
_WARMUP_STEP_COUNT = 30
_CURVATURE_INTERVAL, _PENALTY_INTERVAL = 250, 4  # In steps.


class NetworkTrainer:
    """Trains one network in place.

    Args:
        network: The network.
        events: The events.
        objective: The loss on those events.
        rng: Chooses the batches.
    """

    def __init__(
        self,
        network: TableNetwork,
        events: WindowedEvents,
        objective: NetworkObjective,
        rng: np.random.Generator,
    ) -> None:
        self.network, self.events = network, events
        self._propagator = events.build_propagator(network)
        self._objective, self._rng = objective, rng
        self._position = len(events)

    def measure_curvatures(self, tables: Float32Array) -> Float32Array:
        """Return the Gauss-Newton curvature of the loss by each entry of `tables`."""
        return self.propagate_curvature_sample(tables).sum_gradients(squared=True) + 1e-20

    def measure_loss_increase(self, other: NetworkTrainer) -> float:
        """Return the mean loss of the network of `other` minus that of this one, on one sample."""
        rows = self._select_batch(CURVATURE_BATCH_COUNT * self.events.batch_size)
        start, end = (
            trainer._propagator.compute_outputs(rows, trainer.network.compute_tables())
            for trainer in (self, other)
        )
        gradients = (  # Simpson's rule along the straight line between the outputs.
            weight * self._objective.compute_gradients(outputs, rows)
            for weight, outputs in ((1, start), (4, (start + end) / 2), (1, end))
        )
        return float(np.sum(sum(gradients) * (end - start))) / 6 / start.shape[1]

    def rescale_hidden_sums(self, lut_penalty: float) -> None:
        """Choose the range and encoding of each hidden sum, if a LUT is worth `lut_penalty`."""
        propagator = self.propagate_curvature_sample(self.network.compute_tables())
        for index in range(len(self.network.depths)):
            values, gradients = propagator.get_hidden_sum(index)
            curvatures = np.square(gradients, dtype=np.float64)
            rescale_hidden_sum(self.network, index, values.astype(float), curvatures, lut_penalty)

    def train(
        self,
        step_count: int,
        learning_rate: float,
        lut_penalty: float,
        trainable: BoolArray | None = None,
        frozen_tables: Float32Array | None = None,
    ) -> None:
        """Run Adam, with a learning rate that falls linearly to a tenth.

        The parameters are the centred tables: each bias makes up for a change of their means.

        Args:
            step_count: The number of batches.
            learning_rate: The initial step of an output table's lowest cosine.
            lut_penalty: The loss that one LUT is worth.
            trainable: The tables to train, shaped (sources, columns). By default, all.
            frozen_tables: The entries of the others, shaped (cells, sources, columns).
        """
        network, propagator = self.network, self._propagator
        trainable = network.connections if trainable is None else trainable
        mask = trainable.astype(np.float32)
        source_luts = network.source_luts * (frozen_tables is None)
        first_sources = network.connections.argmax(axis=0), np.arange(len(network.bias))
        coefficients = network.coefficients
        moments = np.zeros((2, coefficients.size), np.float32)
        bias_moments = np.zeros((2, len(network.bias)), np.float32)
        for step in range(step_count):
            tables = multiply_first_axis(BASIS, coefficients * mask)
            if frozen_tables is not None:
                tables += frozen_tables
            if step % _CURVATURE_INTERVAL == 0:
                curvatures = self.measure_curvatures(tables)
                weights, total_curvatures = _flatten_curvatures(curvatures), curvatures.sum(axis=0)
                rates, bias_rates = self._compute_rates(total_curvatures[first_sources], mask)
                basis_means = multiply_first_axis(BASIS.T, curvatures / total_curvatures) * mask
                means = np.einsum("bsk,bsk->k", basis_means, coefficients)
            if step % _PENALTY_INTERVAL == 0:
                slopes = network.compute_slopes()
                penalty_gradient = _compute_penalty_gradient(
                    tables * mask, weights, source_luts, network.copy_counts, lut_penalty
                )
            rows = self._select_batch(self.events.batch_size)
            errors = self._objective.compute_gradients(
                propagator.compute_outputs(rows, tables), rows
            )
            propagator.propagate_gradients(errors / np.float32(errors.shape[1]), slopes)
            totals = propagator.sum_gradients()
            offset_gradient = totals[:, *first_sources].sum(axis=0)
            gradient = multiply_first_axis(BASIS.T, totals)
            gradient += penalty_gradient
            gradient -= basis_means * offset_gradient
            rate = learning_rate * min(1 - 0.9 * step / step_count, (step + 1) / _WARMUP_STEP_COUNT)
            apply_adam_step(coefficients.reshape(-1), gradient.reshape(-1), moments, rates, rate)
            apply_adam_step(network.bias, offset_gradient, bias_moments, bias_rates, rate)
            old_means, means = means, np.einsum("bsk,bsk->k", basis_means, coefficients)
            network.bias[:] -= (means - old_means) * network.term_counts

    def prune(self, lut_penalty: float) -> TableNetwork:
        """Return the network without the tables and sums that are not worth `lut_penalty` a LUT."""
        network = self.network.copy()
        tables = network.compute_tables()
        curvatures = self.measure_curvatures(tables)
        _, deviations = _centre_tables(tables, _flatten_curvatures(curvatures))
        values = deviations**2 / 2 / lut_penalty * network.connections  # In LUTs.
        is_kept = values >= _MIN_TABLE_LUTS * network.copy_counts[:, None]
        is_kept &= (values.sum(axis=1) >= _SOURCE_VALUE_FACTOR * network.source_luts)[:, None]
        is_kept = remove_constant_sums(is_kept, network.output_count, len(network.depths))
        means = (curvatures * tables).sum(axis=0) / curvatures.sum(axis=0)
        network.bias[:] += (means * ~is_kept).sum(axis=0) * network.term_counts
        return network.keep_connections(is_kept)

    def _compute_rates(
        self, curvatures: Float32Array, mask: Float32Array
    ) -> tuple[Float32Array, Float32Array]:
        """Return the flat factors of the coefficients' and the biases' learning rates."""
        network, factors = self.network, np.ones_like(curvatures)
        columns, roots = network.hidden_columns, np.sqrt(network.term_counts)
        limits = [_MAX_RATE_FACTORS[bits] for bits in network.mantissa_bits] / roots[columns]
        factors[columns] = np.minimum(_RATE_AT_UNIT_CURVATURE / curvatures[columns] ** 0.5, limits)
        element_factor = min(_ELEMENT_RATE_FACTOR / network.mean_element_count**0.5, 1)
        factors[network.column_scopes != Scope.EVENT] *= element_factor
        frequency_factors = 1 / (1 + np.arange(BASIS_SIZE, dtype=np.float32) / 2)
        return np.outer(frequency_factors, mask * factors).ravel(), factors * roots

    def propagate_curvature_sample(self, tables: Float32Array) -> Propagator:
        """Return a batch with random gradients whose sum of squares is the mean loss's curvature.

        Args:
            tables: The entries, shaped (cells, sources, columns).
        """
        rows = self._select_batch(CURVATURE_BATCH_COUNT * self.events.batch_size)
        outputs = self._propagator.compute_outputs(rows, tables)
        vectors = self._objective.sample_curvature(outputs, rows, self._rng)
        scale = np.float32(outputs.shape[1] ** -0.5)
        self._propagator.propagate_gradients(vectors * scale, self.network.compute_slopes())
        return self._propagator

    def _select_batch(self, event_count: int) -> slice:
        if self._position + event_count > len(self.events):
            slack = min(max(len(self.events) - event_count, 0), event_count)
            self._position = int(self._rng.integers(slack + 1))
        self._position += event_count
        return slice(self._position - event_count, min(self._position, len(self.events)))


def _flatten_curvatures(curvatures: Float32Array) -> Float32Array:
    """Give rare cells more weight at the same total, as they too set a table's range."""
    roots = np.sqrt(curvatures)
    return roots * (curvatures.sum(axis=0) / roots.sum(axis=0))


def _centre_tables(
    tables: Float32Array, weights: Float32Array
) -> tuple[Float32Array, Float32Array]:
    """Return the weighted residuals from each table's mean, and their weighted norm."""
    residuals = tables - np.einsum("csk,csk->sk", weights, tables) / weights.sum(axis=0)
    weighted = weights * residuals
    return weighted, np.sqrt(np.einsum("csk,csk->sk", weighted, residuals))


def _compute_penalty_gradient(
    tables: Float32Array,
    weights: Float32Array,
    source_luts: Float32Array,
    copy_counts: Float32Array,
    lut_penalty: float,
) -> Float32Array:
    loss_per_nat = lut_penalty * LUTS_PER_BIT[5] / math.log(2) * copy_counts[:, None]
    steps = np.sqrt(12 * loss_per_nat) / _RANGE_IN_DEVIATIONS
    residuals, deviations = _centre_tables(tables, weights)
    factors = loss_per_nat / (steps + deviations) / np.maximum(deviations, steps / 20)
    # A source's own LUTs are a concave penalty on the norm of all its tables.
    source_losses, norms = lut_penalty * source_luts, np.linalg.norm(deviations, axis=1)
    scales = np.sqrt(2 * source_losses) + steps[:, 0]
    source_factors = source_losses / (scales + norms) / np.maximum(norms, scales / 20)
    factors += source_factors[:, None]
    return np.multiply(multiply_first_axis(BASIS.T, residuals), factors, dtype=np.float32)
