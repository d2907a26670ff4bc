"""The layers that approximate a stage of a network, fitted to the codes of the layers before it.

Each stage's weights are refitted by least squares, so they compensate the earlier rounding errors.
With a penalty per LUT, every element gets the precision that its effect on the scores justifies.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

import numpy as np

from photrig.arrays import FloatArray
from photrig.frontends.activations import (
    Clip,
    Quantizer,
    Sigmoid,
    apply_activation,
    compute_activation_slopes,
)
from photrig.frontends.builders.layer_sequence import (
    READOUT_LAYER,
    RELU_PREFIX,
    IntegerSums,
    LayerSequence,
    LoweredTensor,
)
from photrig.frontends.network import Network, Stage
from photrig.ir.operations import Lookup, Table
from photrig.lowering.readout import LUTS_PER_DIGIT, LeastSquaresProblem, round_nearest_plane
from photrig.lowering.widths import Widths

_SENSITIVITY_EVENT_COUNT = 2048
_MAX_ACTIVATION_BITS = 24
_MAX_TABLE_ADDRESS_BITS = 12
_MAX_WEIGHT = 2**30
_SIGMOID_RANGE = 5  # In units of its scale. It is then within 10^-4 of its limit.
_LUTS_PER_ACTIVATION_BIT = 4  # Besides one for each weight that reads it.
_MIN_RIDGE_PENALTY = 1e-7
_MIN_KEPT_CODE_COUNT = 4  # A quantizer with so few codes is never coarsened.


class Sensitivities(NamedTuple):
    """The RMS derivative of the scores with respect to each element of each tensor of a network.

    Attributes:
        values: By tensor index, as in `Stage`. Each is shaped (elements,).
        reader_counts: The number of weights that read each element, in the same layout.
    """

    values: list[FloatArray]
    reader_counts: list[FloatArray]


def compute_sensitivities(network: Network, all_sums: Sequence[FloatArray]) -> Sensitivities:
    """Differentiate the scores with respect to the features and to each stage's sums.

    Args:
        network: The network.
        all_sums: The result of its `trace_sums` for some events.
    """
    all_sums = [sums[:_SENSITIVITY_EVENT_COUNT] for sums in all_sums]
    sizes = [network.input_count, *(len(stage.bias) for stage in network.stages)]
    gradients = [np.zeros((len(all_sums[0]), size)) for size in sizes]
    reader_counts = [np.zeros(size) for size in sizes]
    # Each event differentiates one score, so one backward pass averages over the scores.
    gradients[-1] = np.eye(sizes[-1])[np.arange(len(all_sums[0])) % sizes[-1]]
    for index, stage in reversed(list(enumerate(network.stages))):
        gradients[index + 1] *= compute_activation_slopes(stage.activation, all_sums[index])
        boundaries = np.cumsum([sizes[source] for source in stage.sources])[:-1]
        for source, weights in zip(stage.sources, np.split(stage.weights, boundaries), strict=True):
            gradients[source] += gradients[index + 1] @ weights.T
            reader_counts[source] += np.count_nonzero(weights, axis=1)
    return Sensitivities([np.sqrt(np.mean(g**2, axis=0)) for g in gradients], reader_counts)


def compute_inverse_steps(
    sensitivities: Sensitivities, tensor_index: int, lut_penalty: float
) -> FloatArray:
    """Return the codes per unit at which one more bit of each element just repays its LUTs.

    Args:
        sensitivities: Those of the network.
        tensor_index: The tensor, as in `Stage`.
        lut_penalty: The mean squared error of the scores that saving one LUT is worth.
    """
    # A step s adds the error (sensitivity * s)^2 / 12, of which one more bit removes 3/4.
    luts_per_bit = sensitivities.reader_counts[tensor_index] + _LUTS_PER_ACTIVATION_BIT
    return sensitivities.values[tensor_index] / (3 * np.sqrt(lut_penalty * luts_per_bit))


@dataclass(frozen=True)
class FittedStage:
    """Lowers one stage approximately.

    Attributes:
        sequence: The layers so far, which receives those of this stage.
        stage: The stage.
        number: The index of its output tensor.
        inputs: The tensor of each of its sources.
        targets: The model's sums for the events of `sequence`, shaped (events, outputs).
        ranges: The lowest and highest sums that must not saturate, shaped (2, outputs).
        sensitivities: Those of the network.
        precision: The widths, or else the mean squared error that saving one LUT is worth.
    """

    sequence: LayerSequence
    stage: Stage
    number: int
    inputs: Sequence[LoweredTensor]
    targets: FloatArray
    ranges: FloatArray
    sensitivities: Sensitivities
    precision: Widths | float

    def append_readout(self) -> None:
        """Append the layer of the last stage, whose outputs share one step."""
        count = self.targets.shape[1]
        sums = self._fit_sums(np.ones(count), np.zeros(count), is_readout=True)
        self.sequence.append_sums(READOUT_LAYER, sums)

    def append_activation(self) -> LoweredTensor:
        """Append the layers of a hidden stage."""
        count = self.targets.shape[1]
        match activation := self.stage.activation:
            case Clip(low, high):
                return self._append_clip(np.full(count, low), np.full(count, high))
            case Quantizer() if self._is_too_fine(activation):
                return self._append_clip(activation.low, activation.high)
            case Quantizer():
                sums = self._fit_sums(np.ones(count), np.zeros(count))
                name = self.sequence.append_quantizer(self.number, sums, activation)
                return LoweredTensor(name, np.ones(count), False)
            case Sigmoid():
                return self._append_sigmoid(activation)
            case _:
                assert_never(activation)

    def _is_too_fine(self, quantizer: Quantizer) -> bool:
        """Return whether fewer codes than the quantizer's would do."""
        code_count = (quantizer.high - quantizer.low).max() + 1
        if quantizer.wraps or code_count <= _MIN_KEPT_CODE_COUNT:
            return False
        if isinstance(self.precision, Widths):
            return bool(code_count > 2**self.precision.quadratures)
        inverse_steps = compute_inverse_steps(self.sensitivities, self.number, self.precision)
        return bool(inverse_steps.max() < 0.7)

    def _plan_codes(
        self, low: FloatArray, high: FloatArray, max_bits: int
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the value of code zero, the codes per unit, and the highest code, by element."""
        origins = np.where(np.isfinite(low), low, np.minimum(self.ranges[0], high))
        spans = np.clip(self.ranges[1], origins, high) - origins
        if isinstance(self.precision, Widths):
            max_codes = np.full(len(spans), 2.0 ** min(self.precision.quadratures, max_bits) - 1)
        else:
            inverse_steps = compute_inverse_steps(self.sensitivities, self.number, self.precision)
            # An element that is seldom active may have no measured sensitivity.
            max_codes = np.ceil(spans * inverse_steps).clip(3, 2**max_bits - 1)
        gains = np.where(spans > 0, max_codes / np.where(spans > 0, spans, 1), 0)
        full_codes = np.exp2(np.frexp(max_codes)[1]) - 1
        with np.errstate(invalid="ignore"):  # fmin ignores the product of infinity and zero.
            return origins, gains, np.fmin(full_codes, np.rint((high - origins) * gains))

    def _append_rounded_sums(
        self, prefix: str, origins: FloatArray, gains: FloatArray, max_codes: FloatArray
    ) -> str:
        sums = self._fit_sums(gains, 0.5 - origins * gains)  # The floor then rounds to nearest.
        source = self.sequence.append_sums(f"dense{self.number}", sums)
        limits = np.array([np.zeros_like(max_codes), max_codes])
        return self.sequence.append_requantize(f"{prefix}{self.number}", source, limits)

    def _append_clip(self, low: FloatArray, high: FloatArray) -> LoweredTensor:
        origins, gains, max_codes = self._plan_codes(low, high, _MAX_ACTIVATION_BITS)
        name = self._append_rounded_sums(
            "clip" if low.any() else RELU_PREFIX, origins, gains, max_codes
        )
        return LoweredTensor(name, 1 / np.where(gains > 0, gains, np.inf), False)

    def _append_sigmoid(self, sigmoid: Sigmoid) -> LoweredTensor:
        limit = _SIGMOID_RANGE * sigmoid.value
        low, high = self.ranges.clip(-limit, limit)
        origins, gains, max_codes = self._plan_codes(low, high, _MAX_TABLE_ADDRESS_BITS)
        address = self._append_rounded_sums("address", origins, gains, max_codes)
        steps = 1 / np.where(gains > 0, gains, 1)
        units = np.minimum(steps / (2 * sigmoid.value**2), 0.25)  # Half of the largest increment.
        lookups = []
        for index, max_code in enumerate(max_codes):
            values = apply_activation(
                sigmoid, origins[index] + steps[index] * np.arange(max_code + 1)
            )
            entries = np.rint((values - values[0]) / units[index]).astype(np.int64)
            lookups.append(Lookup((index,), tuple(entries.tolist()), 0))
        table = Table(f"sigmoid{self.number}", (address,), tuple(lookups))
        return LoweredTensor(self.sequence.append_layer(table), units, False)

    def _fit_sums(
        self, gains: FloatArray, offsets: FloatArray, *, is_readout: bool = False
    ) -> IntegerSums:
        """Return integer sums that approximate `targets` * `gains` + `offsets`."""
        sources = tuple(tensor.layer for tensor in self.inputs)
        codes = self.sequence.get_codes(sources)
        problem = LeastSquaresProblem.from_data(codes, self.targets * gains + offsets)
        # The ridge penalty pulls towards the model's own weights, which few events cannot improve.
        units = np.concatenate([tensor.units for tensor in self.inputs])
        weights = self.stage.weights * units[:, None] * gains
        penalty = max((codes.shape[1] / len(codes)) ** 2 / 10, _MIN_RIDGE_PENALTY)
        gram = problem.compute_penalised_gram(penalty)
        if np.count_nonzero(weights) <= 2 * max(weights.shape) < weights.size / 2:
            gram = np.diag(np.diagonal(gram))  # An element-wise stage must not become dense.
        else:
            weights += np.linalg.solve(gram, problem.cross_covariance - problem.gram @ weights)

        if isinstance(self.precision, Widths):
            bits = self.precision.readout if is_readout else self.precision.couplings
            max_weight, lut_penalty = 2 ** (bits - 1) - 1, 0.0
            maxima = np.abs(weights).max(axis=None if is_readout else 0) / max_weight
            exponents = np.frexp(maxima + np.zeros(len(gains)))[1].astype(np.int64)
        else:
            costs = (
                self.sensitivities.values[self.number] / np.where(gains > 0, gains, np.inf)
            ) ** 2
            lut_penalty = self.precision / (np.quantile(costs, 0.75) or costs.max() or 1)
            # The least significant digit must be finer than any that repays its LUTs.
            min_digit = math.sqrt(LUTS_PER_DIGIT * lut_penalty / np.diagonal(gram).max())
            exponent = math.frexp(max(min_digit / 2, np.abs(weights).max() / _MAX_WEIGHT))[1]
            exponent = exponent if is_readout else min(exponent, -2)  # The bias needs these bits.
            max_weight, exponents = 4 * _MAX_WEIGHT, np.full(len(gains), exponent)
            lut_penalty = math.ldexp(lut_penalty, -2 * exponent)
        integers = round_nearest_plane(np.ldexp(weights, -exponents), gram, max_weight, lut_penalty)
        bias = np.ldexp(problem.compute_bias(np.ldexp(integers, exponents)), -exponents)
        # A sum without weights is a constant, which needs no fine step.
        if not is_readout:
            is_constant = ~integers.any(axis=0)
            bias = np.where(is_constant, np.ldexp(bias, exponents + 2), bias)
            exponents = np.where(is_constant, -2, exponents)
        return IntegerSums(sources, integers, np.rint(bias).astype(np.int64), exponents)
