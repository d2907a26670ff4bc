"""The layers that compute a quantized stage of a network without any error."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.frontends.activations import Clip, Quantizer, Rounding
from photrig.frontends.builders.constants import (
    MAX_SIGNIFICANT_BITS,
    compute_step_exponents,
    convert_to_integers,
    factorise_columns,
    find_exact_multiplier,
    snap_to_short_values,
)
from photrig.frontends.builders.layer_sequence import (
    READOUT_LAYER,
    RELU_PREFIX,
    IntegerSums,
    LayerSequence,
    LoweredTensor,
)
from photrig.frontends.network import Stage

# A score's floating-point scale or bias is rounded to single precision.
FLOAT_CONSTANT_BITS = 24


class ExactStage:
    """Lowers one stage whose inputs are exact. Each method returns None or False if it cannot.

    Args:
        sequence: The layers so far, which receives those of this stage.
        stage: The stage.
        inputs: The tensor of each of its sources.
    """

    def __init__(
        self, sequence: LayerSequence, stage: Stage, inputs: Sequence[LoweredTensor]
    ) -> None:
        self._sequence, self._stage = sequence, stage
        self._sources = tuple(tensor.layer for tensor in inputs)
        self._units = np.concatenate([tensor.units for tensor in inputs])[:, None]
        self._weights, is_short = snap_to_short_values(stage.weights * self._units)
        self._bias, is_bias_short = snap_to_short_values(stage.bias)
        self._has_short_weights, self._has_short_bias = is_short.all(), is_bias_short.all()

    def append_activation(self, number: int) -> LoweredTensor | None:
        """Append the layers of a hidden stage, whose names end in `number`."""
        match activation := self._stage.activation:
            case Quantizer():
                if self._has_short_weights:
                    name = self._append_plain_quantizer(number, activation)
                else:
                    name = self._append_scaled_quantizer(number, activation)
                return LoweredTensor(name, np.ones(len(self._bias)), True) if name else None
            case Clip() if self._has_short_weights and self._has_short_bias:
                return self._append_clip(number, activation)
        return None

    def append_readout(self, *, allows_scales: bool, is_one_layer: bool) -> bool:
        """Append the layers of the last stage.

        Args:
            allows_scales: Whether each output may have a floating-point scale and bias.
            is_one_layer: Whether to multiply the weights by these scales, rather than the sums.
        """
        bias, count = self._bias, len(self._bias)
        if self._has_short_weights and (self._has_short_bias or allows_scales):
            exponent = compute_step_exponents(self._weights).min()
            finest = np.frexp(np.abs(bias).max())[1] - FLOAT_CONSTANT_BITS
            if bias.any():
                bias_exponent = compute_step_exponents(bias[:, None])[0]
                is_rounded = not self._has_short_bias and finest > bias_exponent
                exponent = min(exponent, finest if is_rounded else bias_exponent)
            sums = self._convert_sums(self._weights, bias, np.full(count, exponent))
        elif allows_scales and (factors := self._factorise_weights()):
            integers, scales = factors
            exponents = np.full(count, np.frexp(scales.max())[1] - FLOAT_CONSTANT_BITS)
            multipliers = np.ldexp(np.rint(np.ldexp(scales, -exponents)), exponents)
            if is_one_layer:
                sums = self._convert_sums(integers.weights * multipliers, bias, exponents)
            elif sums := self._convert_sums(np.diag(multipliers), bias, exponents):
                sums = sums._replace(sources=(self._sequence.append_sums("sums", integers),))
        else:
            return False
        return bool(sums and self._sequence.append_sums(READOUT_LAYER, sums))

    def _convert_sums(
        self, weights: FloatArray, bias: FloatArray, exponents: IntArray
    ) -> IntegerSums | None:
        codes = convert_to_integers(np.vstack([weights, bias]), exponents)
        return (
            None if codes is None else IntegerSums(self._sources, codes[:-1], codes[-1], exponents)
        )

    def _append_plain_quantizer(self, number: int, quantizer: Quantizer) -> str | None:
        # Every rounding boundary is a multiple of half a step. So a bias between two points of a
        # grid that includes those boundaries rounds as the midpoint of these points does.
        grid_exponents = np.minimum(compute_step_exponents(self._weights), -1)
        bias = np.ldexp(self._bias, -grid_exponents)
        bias = np.ldexp((np.floor(bias) + np.ceil(bias)) / 2, grid_exponents)
        exponents = compute_step_exponents(np.vstack([self._weights, bias]))
        sums = self._convert_sums(self._weights, bias, exponents)
        return sums and self._sequence.append_quantizer(number, sums, quantizer)

    def _factorise_weights(self) -> tuple[IntegerSums, FloatArray] | None:
        """Return sums without a bias, and the scales by which they differ from the stage's."""
        powers = np.exp2(np.frexp(self._units)[1])  # These need not fit in the small integers.
        if not (factors := factorise_columns(self._stage.weights * self._units / powers)):
            return None
        weights, zeros = factors[0] * powers, np.zeros(len(self._bias), np.int64)
        exponents = compute_step_exponents(weights)
        sums = self._convert_sums(weights, np.zeros(len(zeros)), exponents)
        return sums and (sums._replace(exponents=zeros), np.ldexp(factors[1], exponents))

    def _append_scaled_quantizer(self, number: int, quantizer: Quantizer) -> str | None:
        """Replace a floating-point scale and bias by integers that give the same codes."""
        code_limits = np.array([quantizer.low, quantizer.high]).astype(np.int64)
        is_too_wide = np.ptp(code_limits, axis=0).max() >> MAX_SIGNIFICANT_BITS
        if quantizer.wraps or is_too_wide or not (factors := self._factorise_weights()):
            return None
        sums, scales = factors
        terms = self._sequence.get_limits(*self._sources)[:, :, None] * sums.weights
        sum_limits = np.array([terms.min(axis=0).sum(axis=0), terms.max(axis=0).sum(axis=0)])
        solutions = []
        for scale, bias, sum_range, code_range in zip(
            scales, self._stage.bias, sum_limits.T.tolist(), code_limits.T.tolist(), strict=True
        ):
            solution = find_exact_multiplier(scale, bias, sum_range, code_range, quantizer.rounding)
            if solution is None:
                return None
            solutions.append(solution)
        multipliers, offsets, shifts = np.array(solutions).T
        if np.any(multipliers & multipliers - 1):
            source = self._sequence.append_sums(f"sums{number}", sums)
            sums = IntegerSums((source,), np.diag(multipliers), offsets, -shifts)
        else:
            sums = IntegerSums(self._sources, sums.weights * multipliers, offsets, -shifts)
        floor = replace(quantizer, rounding=Rounding.FLOOR)
        return self._sequence.append_quantizer(number, sums, floor)

    def _append_clip(self, number: int, clip: Clip) -> LoweredTensor | None:
        clip_limits = np.outer([clip.low, clip.high], np.ones(len(self._bias)))
        finite_limits = np.where(np.isfinite(clip_limits), clip_limits, 0)
        exponents = compute_step_exponents(np.vstack([self._weights, self._bias, finite_limits]))
        if not (sums := self._convert_sums(self._weights, self._bias, exponents)):
            return None
        name = self._sequence.append_sums(f"dense{number}", sums)
        if np.isfinite(clip_limits).any():
            limits = np.clip(self._sequence.get_limits(name), *np.ldexp(clip_limits, -exponents))
            prefix = RELU_PREFIX if clip.low == 0 else "clip"
            name = self._sequence.append_requantize(f"{prefix}{number}", name, limits, exponents)
        return LoweredTensor(name, np.exp2(exponents), True)
