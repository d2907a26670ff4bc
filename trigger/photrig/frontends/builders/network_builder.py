"""The designs of an imported network: exact where it is quantized, and fitted elsewhere."""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import override

import numpy as np
from msgspec.structs import replace

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.frontends.activations import Quantizer
from photrig.frontends.builders.exact_stages import ExactStage
from photrig.frontends.builders.fitted_stages import (
    FittedStage,
    compute_inverse_steps,
    compute_sensitivities,
)
from photrig.frontends.builders.layer_sequence import LayerSequence, LoweredTensor
from photrig.frontends.builders.ports import (
    DEFAULT_PORT_BITS,
    PortPlanner,
    log_wide_ports,
    round_to_ports,
)
from photrig.frontends.builders.search import TOLERANCE_FACTOR, NoiseSearchBuilder
from photrig.frontends.network import Network
from photrig.ir.dataflow import concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.operations import Affine, RegisterBounds
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.lowering.builder import ToleranceCheck
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.widths import Widths

MAX_WEIGHT_COUNT = 250_000
_MAX_FIT_EVENTS = 8192
# A hidden sum saturates only beyond its observed range plus this fraction of it on each side.
_CLASSIFIER_HEADROOM, _REGRESSION_HEADROOM = 0.125, 0.5
_MIN_STEPS_BETWEEN_QUARTILES = 64  # A quantized model's port with more is never widened.
_MIN_RELOADABLE_BITS = 10
_LUTS_PER_WEIGHT = 2  # The noise is divided among this many LUTs for each weight.

log = logging.getLogger(__name__)


class NetworkBuilder(NoiseSearchBuilder):
    """Builds the designs of a network.

    Args:
        network: The network.
        calibration: Its training and validation events.
        goal: The limits and formats, and whether the readout is reloadable.
        extreme_events: Further events that must not saturate, shaped (events, features).
    """

    width_names: tuple[str, ...] = ("inputs", "quadratures", "readout", "couplings")
    bisection_count = 2

    def __init__(
        self, network: Network, calibration: CalibrationSet, goal: Goal, extreme_events: FloatArray
    ) -> None:
        if network.weight_count > MAX_WEIGHT_COUNT:
            raise InputError(
                f"the network has {network.weight_count:,} weights, over the limit of "
                f'{MAX_WEIGHT_COUNT:,} for a fully parallel design; distil it with `form`="compact"'
            )
        super().__init__(calibration, goal, calibration.scores)
        self._network, self._keeps_exact_stages = network, True
        if len(network.stages) == 1:
            self.width_names = ("inputs", "readout")
        limits = calibration.feature_limits
        if calibration.set_layout:  # Its limits exclude the padding.
            limits = np.array([limits[0].clip(max=0), limits[1].clip(min=0)])
        required_ports = _find_quantizer_ports(network, calibration.feature_names)
        required_ports |= calibration.resolve_ports(goal.parse_input_ports())
        no_features = np.zeros(network.input_count, bool)
        self._planner = PortPlanner(calibration, limits, required_ports, no_features)

        # The validation events are left out of the fit, so that they check it.
        extreme_events = round_to_ports(
            extreme_events.clip(*limits), self._planner.build_ports(2 * DEFAULT_PORT_BITS)
        )
        training = calibration.X[~calibration.validation][:_MAX_FIT_EVENTS].clip(*limits)
        self._X = np.vstack([training, extreme_events])
        self._extreme_events = extreme_events
        self._sums = network.trace_sums(self._X)
        self._sensitivities = compute_sensitivities(network, self._sums)

    @override
    def get_tail_probes(self) -> tuple[FloatArray, FloatArray]:
        return self._extreme_events, self._sums[-1][-len(self._extreme_events) :]

    @override
    def build_design(self, widths: Widths) -> Design:
        return self._build_fitted_design(self._planner.build_ports(widths.inputs), widths)

    @override
    def build_noisy_design(self, noise: float, extra_port_bits: int) -> Design:
        ports = self._planner.build_ports(self._port_widths + extra_port_bits)
        lut_penalty = noise**2 / (_LUTS_PER_WEIGHT * max(self._network.weight_count, 1))
        return self._build_fitted_design(ports, lut_penalty)

    @override
    def search_designs(self, is_within_tolerance: ToleranceCheck) -> Iterator[Design] | None:
        if self._exact_design:
            return self._iterate_from_exact_design(self._exact_design, is_within_tolerance)
        # Another task may need what this one does not, so a reloadable design gets plain widths.
        return None if self._goal.reloadable else super().search_designs(is_within_tolerance)

    def _iterate_from_exact_design(
        self, design: Design, is_within_tolerance: ToleranceCheck
    ) -> Iterator[Design]:
        log.info("The model is quantized, so the design computes its scores exactly.")
        yield design
        if not self._goal.reloadable:
            log.warning("The exact design exceeds the limits, so the model is approximated.")
            self._keeps_exact_stages = False
            yield from self._iterate_approximations(is_within_tolerance)

    def _compute_rounded_scores(
        self, ports: Sequence[FeaturePort], is_rounded: BoolArray, event_count: int
    ) -> FloatArray:
        X = self.calibration.X[:event_count]
        return self._network.compute_scores(np.where(is_rounded, round_to_ports(X, ports), X))

    @cached_property
    def _port_widths(self) -> IntArray:
        may_widen = np.ones(self._network.input_count, bool)
        widths = self._planner.find_sufficient_widths(
            self._compute_rounded_scores, self._are_rounded_scores_sufficient, may_widen
        )
        log_wide_ports(self._planner.build_ports(widths), widths)
        return widths

    @cached_property
    def _exact_design(self) -> Design | None:
        """The design that computes the model's scores, or None if the model is not quantized."""
        default_ports = self._planner.build_ports(DEFAULT_PORT_BITS)
        if not (design := self._build_exact_design(default_ports)):
            return None
        # Coarse activations make the scores jump, so only a loss of AUC is a reason to widen.
        X = np.ma.masked_equal(self._X, self.calibration.data_options.missing)
        quartiles = [np.quantile(c.compressed() if c.count() else 0, [0.25, 0.75]) for c in X.T]
        step_counts = np.ptp(quartiles, axis=1) / [port.step for port in default_ports]
        max_loss = TOLERANCE_FACTOR * self._max_loss
        widths = self._planner.find_sufficient_widths(
            self._compute_rounded_scores,
            lambda scores: self._fidelity.compute_loss(scores) <= max_loss,
            step_counts < _MIN_STEPS_BETWEEN_QUARTILES,
        )
        log_wide_ports(ports := self._planner.build_ports(widths), widths)
        return design if ports == default_ports else self._build_exact_design(ports)

    def _build_exact_design(self, ports: tuple[FeaturePort, ...]) -> Design | None:
        sequence = LayerSequence(ports, self._X[:0])
        tensors = [LoweredTensor(INPUT_LAYER, np.array([port.step for port in ports]), True)]
        *hidden_stages, last_stage = self._network.stages
        try:
            for stage in hidden_stages:
                exact = ExactStage(sequence, stage, [tensors[k] for k in stage.sources])
                if not (tensor := exact.append_activation(len(tensors))):
                    return None
                tensors.append(tensor)
            exact = ExactStage(sequence, last_stage, [tensors[k] for k in last_stage.sources])
            is_complete = exact.append_readout(
                allows_scales=self._network.has_quantizer, is_one_layer=self._goal.reloadable
            )
            return self._finish_design(sequence) if is_complete else None
        except InputError as error:  # Without quantizers, the sums grow with every layer.
            log.info("The model cannot be computed exactly: %s.", error)
            return None

    @cached_property
    def _ranges(self) -> list[FloatArray]:
        """The lowest and highest sum of each stage in all events, each shaped (2, outputs)."""
        X = self.calibration.X.clip(*self._planner.limits)
        blocks = [self._X, *np.split(X, range(_MAX_FIT_EVENTS, len(X), _MAX_FIT_EVENTS))]
        extremes = [
            [(sums.min(axis=0), sums.max(axis=0)) for sums in self._network.trace_sums(block)]
            for block in blocks
        ]
        stacks = (np.vstack(stage_extremes) for stage_extremes in zip(*extremes, strict=True))
        return [np.array([stack.min(axis=0), stack.max(axis=0)]) for stack in stacks]

    def _build_fitted_design(
        self, ports: tuple[FeaturePort, ...], precision: Widths | float
    ) -> Design:
        sequence, stages = LayerSequence(ports, self._X), self._network.stages
        is_classifier = self.calibration.task.is_classification
        headroom = _CLASSIFIER_HEADROOM if is_classifier else _REGRESSION_HEADROOM
        keeps_exact = self._keeps_exact_stages and not isinstance(precision, Widths)
        tensors = [LoweredTensor(INPUT_LAYER, np.array([port.step for port in ports]), keeps_exact)]
        coarse_inputs = None
        for number, stage in enumerate(stages, 1):
            inputs = [tensors[source] for source in stage.sources]
            if (
                isinstance(stage.activation, Quantizer)
                and all(tensor.is_exact for tensor in inputs)
                and (exact := ExactStage(sequence, stage, inputs).append_activation(number))
            ):
                tensors.append(exact)
                continue
            if stage.sources[0] == 0 and not isinstance(precision, Widths):
                coarse_inputs = coarse_inputs or self._drop_input_bits(sequence, precision)
                inputs[0] = coarse_inputs
            ranges = self._ranges[number - 1]
            ranges = ranges + np.outer([-headroom, headroom], np.ptp(ranges, axis=0))
            targets = self._sums[number - 1]
            fitted = FittedStage(
                sequence, stage, number, inputs, targets, ranges, self._sensitivities, precision
            )
            if number < len(stages):
                tensors.append(fitted.append_activation())
            else:
                fitted.append_readout()
        return self._finish_design(sequence)

    def _drop_input_bits(self, sequence: LayerSequence, lut_penalty: float) -> LoweredTensor:
        """Return the features without the low bits that do not repay their LUTs."""
        ports = sequence.ports
        steps = np.array([port.step for port in ports])
        codes_per_step = compute_inverse_steps(self._sensitivities, 0, lut_penalty) * steps
        # A step never exceeds half of the feature's standard deviation.
        spreads = np.maximum(sequence.get_codes([INPUT_LAYER]).std(axis=0) / 2, 1)
        shifts = np.floor(-np.log2(np.clip(codes_per_step, 1 / spreads, 1))).astype(np.int64)
        if not shifts.any():
            return LoweredTensor(INPUT_LAYER, steps, False)
        limits = sequence.get_limits(INPUT_LAYER) >> shifts
        exponents = shifts + [port.format.exponent for port in ports]
        name = sequence.append_requantize("truncated", INPUT_LAYER, limits, exponents)
        return LoweredTensor(name, np.ldexp(steps, shifts), False)

    def _finish_design(self, sequence: LayerSequence) -> Design:
        *layers, readout = sequence.layers
        if self._goal.reloadable:
            assert isinstance(readout, Affine)
            readout = _add_registers(
                readout, concatenate_formats(sequence.formats, readout.sources)
            )
        return self.calibration.build_design(sequence.ports, (*layers, readout))


def _find_quantizer_ports(network: Network, names: Sequence[str]) -> dict[str, FeaturePort]:
    """Return the ports of the features that the model reads only through a plain quantizer.

    A port rounds to nearest and saturates, so it cannot stand for a quantizer that does otherwise.
    """
    readers = [stage for stage in network.stages if stage.sources[0] == 0]
    ports = {}
    for feature, name in enumerate(names):
        uses = [(stage, k) for stage in readers for k in np.flatnonzero(stage.weights[feature])]
        if len(uses) != 1:
            continue
        stage, output = uses[0]
        quantizer, gain = stage.activation, stage.weights[feature, output]
        if (
            not isinstance(quantizer, Quantizer)
            or quantizer.wraps
            or stage.bias[output]
            or gain < 0
        ):
            continue
        if quantizer.rounding.is_nearest and np.count_nonzero(stage.weights[:, output]) == 1:
            low, high = int(quantizer.low[output]), int(quantizer.high[output])
            mantissa, exponent = np.frexp(1 / gain)
            bits = Format(low, high, 0).bits
            format = Format.from_bits(bits, int(exponent) - 1, signed=low < 0)
            ports[name] = FeaturePort(name, format, scale=2 * float(mantissa))
    return ports


def _add_registers(readout: Affine, inputs: Sequence[Format]) -> Affine:
    """Return `readout` in registers, with enough bits and headroom for other weights."""
    weights = np.array(readout.weights)
    shift = max(_MIN_RELOADABLE_BITS - 2 - int(np.abs(weights).max()).bit_length(), 0)
    max_weight = 2 << int(np.abs(weights << shift).max()).bit_length()
    bias = tuple(value << shift for value in readout.bias)
    max_bias = max(max_weight * sum(format.max_magnitude for format in inputs), *map(abs, bias))
    return replace(
        readout,
        weights=tuple(map(tuple, (weights << shift).tolist())),
        bias=bias,
        exponents=tuple(exponent - shift for exponent in readout.exponents),
        registers=RegisterBounds((-max_weight, max_weight - 1), (-max_bias, max_bias)),
    )
