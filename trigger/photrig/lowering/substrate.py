"""The substrate form: the float model's own layers, in integers.

    input -> scaled -> clipped -> mixed -> quadratures -> products -> moments -> readout
                          '------------------------------------------------------'

The measured means are linear in the clipped features, so the readout reads those features instead.
It also reads the layers of `photrig.lowering.tails`, if the model has ramps.
"""

from copy import copy
from dataclasses import replace
from typing import Self, override

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.emulator.encoding import encode_features, get_code_limits
from photrig.emulator.evaluation import evaluate_features
from photrig.ir.graph import Graph
from photrig.ir.operations import Affine, Operation, RegisterBounds, Requantize
from photrig.ir.ports import FeaturePort
from photrig.learn.protocol import FloatModel
from photrig.learn.ramps import compute_ramp_scores
from photrig.learn.rare_values import find_rare_value_rows
from photrig.lowering.builder import DesignBuilder
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.input_layers import (
    LINEAR_LAYER,
    TAIL_LAYER,
    PortScaling,
    build_affine,
    build_scaling_layer,
)
from photrig.lowering.ports import build_input_ports
from photrig.lowering.probes import (
    MIN_RARE_VALUE_COUNT,
    generate_sparse_probes,
    generate_tail_probes,
)
from photrig.lowering.pruning import ProductPruner
from photrig.lowering.readout import LeastSquaresProblem, fit_integer_readout
from photrig.lowering.tails import TailTerms
from photrig.lowering.terms import (
    MIN_RIDGE_PENALTY,
    NonlinearTerms,
    ProductTerms,
    build_unit_format,
    compute_basis,
    extract_terms,
)
from photrig.lowering.widths import MAX_BITS, Widths

_MAX_FIT_EVENTS = 8192  # The scores are noise-free, so a few thousand events determine the readout.
_MIN_EVENTS_PER_FEATURE = 100
_MAX_UNCENTRED_BITS = 11  # Up to this width, a clipping limit may be off by half an input step.
_MAX_SATURATING_BITS = 9  # Up to about this width, a quadrature covers only the observed range.
_READOUT_SOURCES = ("clipped", "moments", TAIL_LAYER, LINEAR_LAYER)
_HEADROOM_FACTORS = np.linspace(1, 1.25, 16)


class SubstrateDesignBuilder(DesignBuilder):
    """Builds the designs of one model at any widths.

    Args:
        model: The trained model.
        calibration: Its training and validation events.
        goal: Only its `input_formats` and `reloadable` are used. By default, neither is set.
        spare_weight_bits: By how many bits a reloadable weight may grow when it is retrained.

    Attributes:
        ideal_scores: The scores of `calibration` at unlimited widths, shaped (events, outputs).
            They equal the model's own, unless its terms had to be fitted.
        tail_probes: Raw features along each ramp, to the ports' limits, shaped (probes, features).
        ideal_probe_scores: Their scores at unlimited widths, shaped (probes, outputs).
    """

    is_prunable = True

    def __init__(
        self,
        model: FloatModel,
        calibration: CalibrationSet,
        goal: Goal | None = None,
        spare_weight_bits: int = 1,
    ) -> None:
        self._spare_weight_bits = spare_weight_bits
        self.calibration, self._goal = calibration, goal or Goal()
        metadata = model.get_metadata()
        standardiser, self._ramps = metadata.standardiser, metadata.ramps
        center, half_width = np.array([standardiser.center, standardiser.half_width])
        self._center, self._half_width = center, half_width

        finest_ports = self._build_ports(MAX_BITS)
        steps = np.array([port.step for port in finest_ports])
        port_limits = get_code_limits(finest_ports) * steps
        self._tails = TailTerms.from_ramps(self._ramps, half_width, port_limits, calibration)

        rng = np.random.default_rng(calibration.data_options.seed)
        X = _select_fit_events(calibration, np.array(standardiser.scale), rng)
        clip_limits = np.clip([center - half_width, center + half_width], *port_limits)
        sparse_probes, self.tail_probes = (
            encode_features(probes, finest_ports, np.nan) * steps
            for probes in (
                generate_sparse_probes(X, clip_limits, rng),
                generate_tail_probes(X, self._ramps, port_limits, rng),
            )
        )
        self._X = np.vstack([X.clip(*port_limits), sparse_probes, self.tail_probes])
        z, calibration_z = standardiser.transform(self._X), standardiser.transform(calibration.X)
        ramp_scores = compute_ramp_scores(self._ramps, self._X)
        scores = model.compute_scores(self._X) - ramp_scores
        terms = extract_terms(model, z, scores)

        basis = compute_basis(terms, z)
        problem = LeastSquaresProblem.from_data(basis, scores)
        weights = problem.solve(MIN_RIDGE_PENALTY)
        bias = problem.compute_bias(weights)
        self._clipped_targets = basis @ weights + bias
        self._targets = self._clipped_targets + ramp_scores
        self._score_variance = float(self._clipped_targets[: len(X)].var(axis=0).sum())
        self.ideal_probe_scores = self._targets[len(X) + len(sparse_probes) :]
        self.ideal_scores = compute_basis(terms, calibration_z) @ weights + bias
        self.ideal_scores += compute_ramp_scores(self._ramps, calibration.X.clip(*port_limits))

        # From here on, features are scaled as in the layer "clipped": from -1 to 1.
        max_z = self._half_width / standardiser.scale
        self._clipped = np.vstack([z, calibration_z]) / max_z
        self._terms = replace(terms, forms=terms.forms * max_z[:, None])
        self._saturation_limits = self._compute_saturation_limits(self._terms)
        self._lut_penalty = 0.0

    @override
    def get_tail_probes(self) -> tuple[FloatArray, FloatArray]:
        return self.tail_probes, self.ideal_probe_scores

    @override
    def prune_terms(self, relative_lut_penalty: float) -> Self:
        builder = copy(self)
        builder._lut_penalty = relative_lut_penalty * self._score_variance
        if isinstance(self._terms, ProductTerms) and self._terms.pairs:
            z, event_count = self._clipped[: len(self._X)], len(self.calibration.X)
            pruner = ProductPruner(z, self._clipped_targets, builder._lut_penalty, event_count)
            builder._terms = pruner.prune_products(self._terms)
            # Dividing by a power of two adds no digits to the couplings.
            limits = self._compute_saturation_limits(builder._terms)
            builder._saturation_limits = np.exp2(np.ceil(np.log2(limits)))
        return builder

    @override
    def build_design(self, widths: Widths) -> Design:
        """Return the design with these `widths`, and a readout fitted to its rounded layers."""
        ports = self._build_ports(widths.inputs)
        # The centre of an integer feature lies between its codes, which needs fraction bits. With
        # products they only position the clipping limits, since the readout compensates a shift.
        bits, has_products = widths.inputs, isinstance(self._terms, ProductTerms)
        max_fraction_bits = max(bits - _MAX_UNCENTRED_BITS, 0) if has_products else bits
        scalings = list(
            map(PortScaling, range(len(ports)), self._center, self._half_width, strict=True)
        )
        is_linear = not self.calibration.task.is_classification
        layers = (
            build_scaling_layer("scaled", ports, scalings, bits, max_fraction_bits),
            Requantize("clipped", ("scaled",), (build_unit_format(bits),) * len(ports)),
            *self._build_substrate_layers(widths),
            *self._tails.build_layers(ports, bits, max_fraction_bits, is_linear=is_linear),
        )
        readout = self._fit_readout_layer(ports, layers, widths.readout)
        return self.calibration.build_design(ports, (*layers, readout))

    def _compute_saturation_limits(self, terms: NonlinearTerms) -> FloatArray:
        """Return the magnitude at which each quadrature saturates."""
        limits = np.abs(terms.forms).sum(axis=0)  # Reached when every input is saturated.
        if terms.may_saturate:
            means = self._clipped @ terms.forms
            observed = np.maximum(np.abs(means).max(axis=0), 5 * means.std(axis=0))
            limits = np.minimum(limits, observed)
        return np.where(limits > 0, limits, 1)

    def _build_ports(self, bits: int) -> tuple[FeaturePort, ...]:
        low, high = self._center - self._half_width, self._center + self._half_width
        fixed_ports = self._goal.parse_input_ports()
        return build_input_ports(self.calibration, low, high, bits, fixed_ports, self._ramps)

    def _build_substrate_layers(self, widths: Widths) -> tuple[Operation, ...]:
        form_count = self._terms.forms.shape[1]
        if not form_count:
            return ()
        format = build_unit_format(min(widths.quadratures, self._terms.max_bits))
        # Half of the additional bits extend the range, so that wide quadratures never saturate.
        ratios = np.abs(self._terms.forms).sum(axis=0) / self._saturation_limits
        max_extra_bits = max(format.bits - _MAX_SATURATING_BITS, 0) // 2
        extra_bits = np.ceil(np.log2(np.maximum(ratios, 1))).clip(0, max_extra_bits)
        limits = self._saturation_limits * np.exp2(extra_bits)
        forms = self._terms.forms / limits
        rounded = [_round_form(form, widths.couplings) for form in forms.T]
        couplings, exponents, headroom = map(np.array, zip(*rounded, strict=True))
        exponents = exponents + 1 - widths.inputs
        return (
            build_affine("mixed", ("clipped",), couplings, [0] * form_count, exponents),
            Requantize("quadratures", ("mixed",), (format,) * form_count),
            *self._terms.build_layers(format, limits * headroom, widths.moments),
        )

    def _fit_readout_layer(
        self, ports: tuple[FeaturePort, ...], layers: tuple[Operation, ...], bits: int
    ) -> Affine:
        sources = tuple(layer.name for layer in layers if layer.name in _READOUT_SOURCES)
        front_end = Graph(ports, layers, sources, self.calibration.data_options.missing)
        codes = evaluate_features(front_end, self._X)
        problem = LeastSquaresProblem.from_data(codes, self._targets)
        readout = fit_integer_readout(problem, bits, self._lut_penalty)
        registers = None
        if self._goal.reloadable:
            # The bias can cancel any sum of the other terms.
            bits += self._spare_weight_bits - 1
            max_sum = sum(format.max_magnitude for format in front_end.output_formats) << bits
            max_bias = max(max_sum, int(np.abs(readout.bias).max()))
            registers = RegisterBounds((-(1 << bits), (1 << bits) - 1), (-max_bias, max_bias))
        exponents = [readout.exponent] * len(readout.bias)
        return build_affine(
            "readout", sources, readout.weights.T, readout.bias, exponents, registers
        )


def _select_fit_events(
    calibration: CalibrationSet, standard_deviations: FloatArray, rng: np.random.Generator
) -> FloatArray:
    """Return raw features, with rare values, and jittered copies if there are too few events."""
    X = calibration.X
    if len(X) > _MAX_FIT_EVENTS:
        is_kept = find_rare_value_rows(X, MIN_RARE_VALUE_COUNT, _MAX_FIT_EVENTS / len(X))
        is_kept[:_MAX_FIT_EVENTS] = True
        X = X[is_kept]
    event_count, feature_count = X.shape
    copy_count = _MIN_EVENTS_PER_FEATURE * feature_count - event_count
    if copy_count <= 0:
        return X
    jitter = rng.normal(size=(copy_count, feature_count)) * standard_deviations / 8
    jitter = np.where(calibration.is_integer, np.rint(jitter), jitter)
    copies = rng.choice(calibration.X, copy_count) + jitter
    return np.vstack([X, np.where(calibration.is_non_negative, np.abs(copies), copies)])


def _round_form(form: FloatArray, bits: int) -> tuple[IntArray, int, float]:
    """Return couplings, exponent and headroom h, with couplings * 2**exponent close to form / h.

    The readout compensates any h, so it is chosen to minimise the rounding error.
    """
    max_magnitude = (1 << (bits - 1)) - 1
    exponents = np.frexp(np.abs(form).max() / _HEADROOM_FACTORS / max_magnitude)[1]
    steps = np.ldexp(_HEADROOM_FACTORS, exponents)[:, None]
    couplings = np.rint(form / steps)
    best = np.linalg.norm(couplings * steps - form, axis=1).argmin()
    return couplings[best].astype(np.int64), exponents[best], _HEADROOM_FACTORS[best]
