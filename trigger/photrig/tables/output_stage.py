"""How the sum of a design's tables becomes its score.

    score = trend + unit * (offset + 2^exponent * sum)

The unit is 1, or for a correction factor the code of the raw measurement. A classifier's score is
the sum itself.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, override

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.ir.graph import Graph
from photrig.ir.operations import Affine, Operation, Table
from photrig.ir.ports import FeaturePort
from photrig.learn.protocol import ScoreFunction
from photrig.lowering.input_layers import LINEAR_LAYER, build_linear_layer
from photrig.tables.cost_model import LUTS_PER_ENTRY_BIT
from photrig.tables.multiplier import Multiplier
from photrig.tables.teacher import ScoreScale
from photrig.tables.trend import LinearTrend

_MIN_DESIGN_LUTS = 20  # Even the smallest factor needs these for its multiplier.


class ScoredEvents(NamedTuple):
    """A few thousand events on which a multiplier's precision is chosen.

    Attributes:
        codes: Port codes, shaped (events, ports).
        scores: The teacher's scores in the target's unit, shaped (events,).
        weights: The weight of each score's squared error, shaped (events,).
    """

    codes: IntArray
    scores: FloatArray
    weights: FloatArray


@dataclass(frozen=True)
class OutputStage:
    """The conversion between scores and the normalised sums that tables fit.

    Attributes:
        scale: The offset and exponent of the sum.
        trend: The linear term.
        raw_index: The port that the sum multiplies, if it is a correction factor.
        is_relative: Whether the loss is the squared relative error.
        events: The events on which the multiplier of a correction factor is fitted.
    """

    scale: ScoreScale = field(default_factory=ScoreScale)
    trend: LinearTrend = field(default_factory=LinearTrend)
    raw_index: int | None = None
    is_relative: bool = False
    events: ScoredEvents | None = None

    @property
    def extrapolates(self) -> bool:
        """Whether the score keeps changing beyond the tables' windows."""
        return bool(self.trend.weights) or self.raw_index is not None

    def compute_units(self, codes: IntArray) -> FloatArray:
        """Return the unit, shaped (events, 1), for port `codes` shaped (events, ports)."""
        if self.raw_index is None:
            return np.ones((len(codes), 1))
        return np.maximum(codes[:, [self.raw_index]], 0.5)

    def normalise_scores(self, scores: FloatArray, codes: IntArray) -> FloatArray:
        """Return the sums that give `scores` (events, outputs) at port `codes` (events, ports)."""
        residuals = scores - self.trend.compute_scores(codes)
        return self.scale.normalise_scores(residuals / self.compute_units(codes))

    def restore_scores(self, sums: FloatArray, codes: IntArray) -> FloatArray:
        """Return the scores that `sums` (events, outputs) give at port `codes` (events, ports)."""
        products = self.scale.restore_scores(sums) * self.compute_units(codes)
        return products + self.trend.compute_scores(codes)

    def compute_loss_weights(self, sums: FloatArray, codes: IntArray) -> FloatArray:
        """Return the weight (events,) of a squared error in each of the teacher's `sums`.

        Args:
            sums: The teacher's normalised scores, shaped (events, outputs).
            codes: Port codes, shaped (events, ports).
        """
        if not self.is_relative:
            return np.ones(len(codes))
        scores = np.abs(self.restore_scores(sums, codes))
        scores = np.maximum(scores, np.quantile(scores, 0.001))
        weights = (self.compute_units(codes) / scores)[:, 0] ** 2
        return weights / weights.mean()

    def convert_layers(
        self, layers: Sequence[Operation], ports: Sequence[FeaturePort], lut_weight: float = 1
    ) -> tuple[Operation, ...]:
        """Return the layers that give the scores. The last is an `Affine` named "readout".

        Args:
            layers: Operations of which the last is an `Affine` that gives the normalised sums.
            ports: The design's ports.
            lut_weight: The cost of a multiplier's LUT, relative to that of a table's.
        """
        *front, readout = layers
        assert isinstance(readout, Affine)
        readout = self._restore_scale(readout)
        if self.raw_index is not None:
            multiplier = self._fit_multiplier((*front, readout), ports, self.raw_index, lut_weight)
            raw_format = ports[self.raw_index].format
            *rows, readout = multiplier.build_layers(
                readout, self.raw_index, raw_format, len(ports)
            )
            assert isinstance(readout, Affine)
            front += rows
        if indices := self.trend.port_indices:
            front.append(build_linear_layer(len(ports), indices, [0] * len(indices)))
            readout = self._add_trend(readout)
        return (*front, readout)

    def _restore_scale(self, readout: Affine) -> Affine:
        exponents = tuple(exponent + self.scale.exponent for exponent in readout.exponents)
        biases = tuple(
            bias + round(math.ldexp(self.scale.offset, -exponent))
            for bias, exponent in zip(readout.bias, exponents, strict=True)
        )
        return Affine(readout.name, readout.sources, readout.weights, biases, exponents)

    def _add_trend(self, readout: Affine) -> Affine:
        exponent = min(readout.exponents[0], self.trend.exponent)
        shift, trend_shift = readout.exponents[0] - exponent, self.trend.exponent - exponent
        row = [weight << shift for weight in readout.weights[0]]
        row += [weight << trend_shift for weight in self.trend.weights]
        sources, bias = (*readout.sources, LINEAR_LAYER), readout.bias[0] << shift
        return Affine(readout.name, sources, (tuple(row),), (bias,), (exponent,))

    def _fit_multiplier(
        self,
        layers: tuple[Operation, ...],
        ports: Sequence[FeaturePort],
        raw_index: int,
        lut_weight: float,
    ) -> Multiplier:
        """Value a LUT as the tables do, whose error is about inversely proportional to size."""
        assert self.events is not None
        codes, scores, weights = self.events
        graph = Graph(tuple(ports), layers, (layers[-1].name,), np.nan)
        factor_format, raw_codes = graph.output_formats[0], codes[:, raw_index]
        factors = graph.trace_layers(codes)[layers[-1].name][:, 0] * factor_format.step
        expected = scores - self.trend.compute_scores(codes)[:, 0]
        error = float(weights @ (factors * raw_codes - expected) ** 2)
        tables = (graph.formats[layer.name] for layer in layers if isinstance(layer, Table))
        table_bits = sum(output.bits for outputs in tables for output in outputs)
        lut_count = _MIN_DESIGN_LUTS + LUTS_PER_ENTRY_BIT * table_bits
        luts_per_error = lut_count / (lut_weight * error + 1e-300)
        raw_format = ports[raw_index].format
        return Multiplier.from_events(
            raw_codes, raw_format, factors, factor_format, expected, weights, luts_per_error
        )


@dataclass(frozen=True)
class RestoredModel(ScoreFunction):
    """A float model, with exact arithmetic after the tables.

    Attributes:
        tables: The float model that gives the normalised sums.
        stage: Converts them to scores.
        design: The design, whose ports encode the features.
    """

    tables: ScoreFunction
    stage: OutputStage
    design: Design

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        return self.stage.restore_scores(self.tables.compute_scores(X), self.design.encode(X))
