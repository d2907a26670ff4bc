"""The layers that compute a model's ramps, its terms beyond the clip.

    input -> excess -> tails      a ramp that saturates, as an unsigned number from 0 to 1
    input -> linear               a regression's unclipped port

The readout also reads the clipped feature, so one unclipped port gives a slope beyond both clips.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.ir.formats import Format
from photrig.ir.operations import Operation, Requantize
from photrig.ir.ports import FeaturePort
from photrig.learn.ramps import Ramp
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.input_layers import (
    TAIL_LAYER,
    PortScaling,
    build_linear_layer,
    build_scaling_layer,
)

# A tail without events keeps the other tail's slope if that changes the score by less than this
# fraction of its standard deviation.
_NEGLIGIBLE_SCORE_FRACTION = 0.01


@dataclass(frozen=True)
class TailTerms:
    """The inputs of the readout that reproduce a model's ramps over the range of the ports.

    Attributes:
        linear_features: The indices of the ports that the readout reads unclipped.
        saturating_ramps: The ramps that need their own logic. Each has a length.
        half_widths: Those of the features' clips, shaped (features,).
    """

    linear_features: tuple[int, ...]
    saturating_ramps: tuple[Ramp, ...]
    half_widths: FloatArray

    @classmethod
    def from_ramps(
        cls,
        ramps: Sequence[Ramp],
        half_widths: FloatArray,
        port_limits: FloatArray,
        calibration: CalibrationSet,
    ) -> Self:
        """Select the terms.

        Args:
            ramps: The model's ramps. Those without a length start at a clip.
            half_widths: Those of the features' clips, shaped (features,).
            port_limits: The lowest and highest value of each port, shaped (2, features).
            calibration: The events.
        """
        extents = {ramp: ramp.compute_values(port_limits[:, ramp.feature]).max() for ramp in ramps}
        reachable = [ramp for ramp in ramps if extents[ramp] > 0]
        saturating, negligible = (
            [ramp for ramp in reachable if ramp.length],
            (_NEGLIGIBLE_SCORE_FRACTION * calibration.scores.std()),
        )
        linear: dict[int, Ramp] = {}
        for ramp in sorted(reachable, key=extents.__getitem__, reverse=True):
            if ramp.length or (other := linear.setdefault(ramp.feature, ramp)) is ramp:
                continue
            # The directions are opposite, so the slopes of a straight line cancel.
            error = np.abs(np.add(ramp.slopes, other.slopes)).max() * extents[ramp]
            has_events = ramp.compute_values(calibration.X[:, ramp.feature]).any()
            if error > (0 if has_events else negligible):
                length = math.ldexp(1, math.frexp(extents[ramp])[1])
                saturating.append(Ramp(ramp.feature, ramp.start, ramp.direction, length))
        return cls(tuple(sorted(linear)), tuple(saturating), half_widths)

    def build_layers(
        self, ports: Sequence[FeaturePort], bits: int, max_fraction_bits: int, *, is_linear: bool
    ) -> list[Operation]:
        """Return the layers "excess", "tails" and "linear", or those that are needed.

        Args:
            ports: The design's ports.
            bits: The width of the clipped features.
            max_fraction_bits: See `build_scaling_layer`.
            is_linear: Whether a ramp needs the resolution of its clipped feature, as in a
                regression, rather than the same width.
        """
        layers: list[Operation] = []
        if self.saturating_ramps:
            scalings = [
                PortScaling(ramp.feature, ramp.start, ramp.direction * (ramp.length or 0))
                for ramp in self.saturating_ramps
            ]
            ratio = max(abs(unit) / self.half_widths[feature] for feature, _, unit in scalings)
            # The readout's weights have one step, so each bit here is one less in a ramp's weight.
            tail_bits = bits - 1 + (max(math.frexp(ratio)[1] - 1, 0) // 2 if is_linear else 0)
            format = Format.from_bits(tail_bits, -tail_bits, signed=False)
            layers += [
                build_scaling_layer("excess", ports, scalings, tail_bits + 1, max_fraction_bits),
                Requantize(TAIL_LAYER, ("excess",), (format,) * len(scalings)),
            ]
        if features := self.linear_features:
            # A coarse port is shifted to the scale of the clipped codes, so that its weight fits.
            shifts = [
                max(math.frexp(ports[k].step / self.half_widths[k])[1] + bits - 2, 0)
                for k in features
            ]
            layers.append(build_linear_layer(len(ports), features, shifts))
        return layers
