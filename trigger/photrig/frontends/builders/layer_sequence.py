"""A growing list of layers with their formats and codes, and the layers of a quantizer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.emulator.encoding import encode_features
from photrig.frontends.activations import Quantizer, Rounding
from photrig.ir.dataflow import concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.operations import Compare, Operation, Requantize, RoundingMode
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.lowering.input_layers import build_affine

# A Requantize with this prefix is a ReLU, which is zero at its low end by definition.
RELU_PREFIX = "relu"
READOUT_LAYER = "readout"


class LoweredTensor(NamedTuple):
    """The layer that holds one tensor of a network.

    Attributes:
        layer: The layer's name.
        units: The tensor's value for one code of each element, shaped (elements,).
        is_exact: Whether the codes times `units` are exactly the model's values.
    """

    layer: str
    units: FloatArray
    is_exact: bool


class IntegerSums(NamedTuple):
    """(codes @ weights + bias) * 2**exponents, for the codes of some layers.

    Attributes:
        sources: The names of those layers.
        weights: Shaped (inputs, outputs).
        bias: Shaped (outputs,).
        exponents: Shaped (outputs,).
    """

    sources: tuple[str, ...]
    weights: IntArray
    bias: IntArray
    exponents: IntArray


class LayerSequence:
    """The layers of a design so far.

    Args:
        ports: The design's ports.
        X: The filled features of the events whose codes are kept, shaped (events, features).

    Attributes:
        ports: The ports.
        layers: The layers.
        formats: The formats of the input and of each layer, by name.
    """

    def __init__(self, ports: tuple[FeaturePort, ...], X: FloatArray) -> None:
        self.ports = ports
        self.layers: list[Operation] = []
        self.formats = {INPUT_LAYER: tuple(port.format for port in ports)}
        self._codes = {INPUT_LAYER: encode_features(X, ports, np.nan)}

    def append_layer(self, layer: Operation) -> str:
        """Append `layer`, and return its name."""
        inputs = concatenate_formats(self.formats, layer.sources)
        self.formats[layer.name] = layer.derive_formats(inputs)
        self._codes[layer.name] = layer.apply(self.get_codes(layer.sources), inputs)
        self.layers.append(layer)
        return layer.name

    def append_sums(self, name: str, sums: IntegerSums) -> str:
        """Append the `Affine` of `sums`, and return its `name`."""
        sources, weights, bias, exponents = sums
        return self.append_layer(build_affine(name, sources, weights.T, bias, exponents))

    def append_requantize(
        self,
        name: str,
        source: str,
        limits: ArrayLike,
        exponents: ArrayLike = 0,
        rounding: RoundingMode = RoundingMode.FLOOR,
    ) -> str:
        """Append a `Requantize`, and return its name.

        Args:
            name: Its name.
            source: The layer that it reads.
            limits: The lowest and the highest code of each element, shaped (2, elements).
            exponents: The base-2 logarithm of the step, for all elements or for each.
            rounding: The rounding mode.
        """
        low, high = np.asarray(limits).astype(np.int64).tolist()
        exponents = np.broadcast_to(exponents, len(low)).tolist()
        targets = tuple(map(Format, low, high, exponents, strict=True))
        return self.append_layer(Requantize(name, (source,), targets, rounding))

    def get_codes(self, names: Sequence[str]) -> IntArray:
        """Return the codes of the layers called `names`, shaped (events, elements)."""
        return np.hstack([self._codes[name] for name in names])

    def get_limits(self, *names: str) -> IntArray:
        """Return the lowest and highest codes of the layers `names`, shaped (2, elements)."""
        return np.array([(f.low, f.high) for f in concatenate_formats(self.formats, names)]).T

    def append_quantizer(self, number: int, sums: IntegerSums, quantizer: Quantizer) -> str:
        """Append the layers that apply a quantizer to some sums, and return the name of the last.

        Args:
            number: The suffix of the layers' names.
            sums: The values to round, in units of the quantizer's step.
            quantizer: The rounding, the overflow and the limits.
        """
        limits = np.array([quantizer.low, quantizer.high]).astype(np.int64)
        if self._is_identity(sums, limits):
            return sums.sources[0]
        left_shifts = np.maximum(sums.exponents, 0)
        shifts = left_shifts - sums.exponents
        sums = IntegerSums(
            sums.sources, sums.weights << left_shifts, sums.bias << left_shifts, -shifts
        )
        is_rectified = not (quantizer.wraps or limits[0].any())
        negative, positive = (
            _compute_offsets(mode, shifts) for mode in quantizer.rounding.split_by_sign()
        )
        if is_rectified:  # Every negative value gives zero.
            negative = positive
        name = self.append_sums(f"dense{number}", sums._replace(bias=sums.bias + negative))
        if np.any(negative != positive):
            name = self._append_signed_offset(name, negative, positive - negative, shifts)
        is_even = quantizer.rounding is Rounding.HALF_TO_EVEN
        mode = RoundingMode.NEAREST_EVEN if is_even else RoundingMode.FLOOR
        final_name = f"{RELU_PREFIX if is_rectified else 'quantizer'}{number}"
        if quantizer.wraps:
            name = self._append_wrap(name, limits, shifts, mode)
        return self.append_requantize(final_name, name, limits, rounding=mode)

    def _is_identity(self, sums: IntegerSums, limits: IntArray) -> bool:
        """Return whether the sums copy the codes of one layer, which are all within `limits`."""
        if sums.sources[1:] or sums.bias.any() or sums.exponents.any():
            return False
        if not np.array_equal(sums.weights, np.eye(len(sums.bias))):
            return False
        low, high = self.get_limits(*sums.sources)
        return bool(np.all((limits[0] <= low) & (high <= limits[1])))

    def _append_signed_offset(
        self, source: str, zero_codes: IntArray, offsets: IntArray, shifts: IntArray
    ) -> str:
        """Add `offsets` to the elements of `source` that are at least `zero_codes`."""
        formats, count = self.formats[source], len(offsets)
        thresholds = tuple(map(Format.clamp_threshold, formats, zero_codes.tolist(), strict=True))
        signs = self.append_layer(
            Compare(f"{source}_signs", (source,), tuple(range(count)), thresholds)
        )
        weights = np.vstack([np.eye(count, dtype=np.int64), np.diag(offsets)])
        sums = IntegerSums((source, signs), weights, np.zeros_like(offsets), -shifts)
        return self.append_sums(f"{source}_offset", sums)

    def _append_wrap(
        self, source: str, limits: IntArray, shifts: IntArray, mode: RoundingMode
    ) -> str:
        """Round `source`, and subtract the multiple of the period that brings it into `limits`."""
        rounded_limits = self.get_limits(source) >> shifts
        rounded_limits[1] += (mode is RoundingMode.NEAREST_EVEN) & (shifts > 0)
        low, high = limits
        is_constant = low == high
        if np.all(is_constant | ((low <= rounded_limits[0]) & (rounded_limits[1] <= high))):
            return source
        rounded = self.append_requantize(f"{source}_rounded", source, rounded_limits, rounding=mode)
        periods = high - low + 1  # Powers of two.
        bits, identity = np.frexp(periods)[1] - 1, np.eye(len(low), dtype=np.int64)
        excess = self.append_sums(
            f"{source}_excess", IntegerSums((rounded,), identity, -low, -bits)
        )
        turns = self.append_requantize(f"{source}_turns", excess, self.get_limits(excess) >> bits)
        weights, zeros = np.vstack([identity, np.diag(-periods)]), np.zeros_like(low)
        sums = IntegerSums((rounded, turns), weights * ~is_constant, zeros, zeros)
        return self.append_sums(f"{source}_wrapped", sums)


def _compute_offsets(mode: Rounding, shifts: IntArray) -> IntArray:
    """Return what to add before dropping `shifts` bits, so that a floor rounds as `mode` does."""
    steps = 1 << shifts
    offsets = {
        Rounding.CEILING: steps - 1,
        Rounding.HALF_TO_CEILING: steps >> 1,
        Rounding.HALF_TO_FLOOR: steps - 1 >> 1,
    }
    return offsets.get(mode, np.zeros_like(steps))
