"""The linear trend of a compact regression, which reads whole ports while tables fit the rest.

A table reads six bits of a window and is flat beyond it. The trend gives a regression the ports'
resolution, and extrapolates over their whole range.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.ports import FeaturePort
from photrig.learn.range_search import MIN_RAMP_INFORMATION
from photrig.lowering.fidelity import DEFAULT_MAX_AUC_LOSS
from photrig.tables.windows import WINDOW_CELL_COUNT, Window

# A table is also flat where no event is, so every port gets a slope if that explains this fraction
# of the scores' standard deviation.
MIN_EXTRAPOLATED_FRACTION = 0.05
# A slope is rounded until its error is this fraction of the noise, within these relative errors.
_ROUNDING_NOISE_FRACTION = 0.05
_RELATIVE_ERROR_LIMITS = (2**-10, 2**-6)
_MAX_BENT_SLOPE_RATIO = 0.7


def fit_slopes(
    X: FloatArray, targets: FloatArray, weights: FloatArray, limits: FloatArray
) -> FloatArray:
    """Return the slope of `targets` in each feature beyond its limits, shaped (features,).

    Within the limits a parabola is fitted too. Its penalty leaves the linear part to the slope,
    unless the events beyond the limits have another.

    Args:
        X: Features, shaped (events, features).
        targets: Shaped (events,).
        weights: Non-negative event weights, shaped (events,).
        limits: The lower and upper limit of each feature, shaped (2, features).
    """
    weights, clipped = weights / weights.sum(), X.clip(*limits)
    mean = weights @ clipped
    scales = np.sqrt(weights @ (clipped - mean) ** 2)
    scales = np.where(np.ptp(clipped, axis=0) > 0, scales, np.inf)
    z = (clipped - mean) / scales
    basis = np.hstack([(X - mean) / scales, z, z * z, np.arcsinh((X - clipped) / scales)])
    basis -= weights @ basis
    weighted = basis.T * weights
    penalties = np.repeat([1e-4, 1, 1e-2, 1], X.shape[1]) * MIN_RAMP_INFORMATION / len(X)
    gram = weighted @ basis + np.diag(penalties)
    moments = weighted @ targets
    straight, curved = (
        np.linalg.solve(gram[:size, :size], moments[:size])[: X.shape[1]] / scales
        for size in (3 * X.shape[1], len(gram))
    )
    # The logarithmic term adds noise to a slope, so it is used only where the tail clearly bends.
    return np.where(np.abs(curved) < _MAX_BENT_SLOPE_RATIO * np.abs(straight), curved, straight)


@dataclass(frozen=True)
class LinearTrend:
    """score = the sum of weights[k] * 2**exponent * (the code of port port_indices[k]).

    Attributes:
        port_indices: The ports that have a slope. Empty for a classifier.
        weights: Integers with few signed digits.
        exponent: The base-2 logarithm of their step, in the target's unit.
    """

    port_indices: tuple[int, ...] = ()
    weights: tuple[int, ...] = ()
    exponent: int = 0

    @classmethod
    def from_scores(
        cls,
        ports: Sequence[FeaturePort],
        windows: Sequence[Window],
        codes: IntArray,
        scores: FloatArray,
        weights: FloatArray,
        noise: float,
    ) -> Self:
        """Fit the slopes, and keep those that the windows' tables cannot replace.

        Args:
            ports: The design's ports.
            windows: A window on each port that the search may use.
            codes: Port codes, shaped (events, ports).
            scores: The teacher's scores in the target's unit, shaped (events,).
            weights: Non-negative event weights, shaped (events,).
            noise: The teacher's RMS error, in the target's unit.
        """
        indices = [window.taps[0][0] for window in windows]
        starts, cell_sizes = np.array([(w.start, 2.0**w.shift) for w in windows]).T
        limits = np.array([starts, starts + WINDOW_CELL_COUNT * cell_sizes])
        slopes = fit_slopes(codes[:, indices].astype(np.float64), scores, weights, limits)
        score_std, rounded = float(scores.std()), {}
        for index, window, cell_size, slope in zip(
            indices, windows, cell_sizes, slopes, strict=True
        ):
            column = codes[:, index]
            table_error = slope * np.std(column - window.compute_cells(codes) * cell_size)
            effect = abs(slope) * column.std()
            improves_resolution = (
                math.hypot(noise, table_error) - noise > DEFAULT_MAX_AUC_LOSS * score_std
            )
            is_flag = ports[index].format.code_count <= 2
            if improves_resolution or (
                effect > MIN_EXTRAPOLATED_FRACTION * score_std and not is_flag
            ):
                tolerance = np.clip(
                    _ROUNDING_NOISE_FRACTION * noise / effect, *_RELATIVE_ERROR_LIMITS
                )
                rounded[index] = _round_to_signed_digits(float(slope), tolerance)
        if not rounded:
            return cls()
        exponent = min(lowest_exponent for _, lowest_exponent in rounded.values())
        integers = tuple(round(math.ldexp(value, -exponent)) for value, _ in rounded.values())
        return cls(tuple(rounded), integers, exponent)

    def compute_scores(self, codes: IntArray) -> FloatArray:
        """Return the trend, shaped (events, 1), for port `codes` shaped (events, ports)."""
        slopes = np.ldexp(np.array(self.weights, np.float64), self.exponent)
        return codes[:, list(self.port_indices)].astype(np.float64) @ slopes[:, None]


def _round_to_signed_digits(value: float, tolerance: float) -> tuple[float, int]:
    """Return a short sum of ±2^k within the relative `tolerance` of `value`, and its lowest k."""
    rounded, exponent = 0.0, 0
    while abs(residual := value - rounded) > tolerance * abs(value):
        exponent = math.frexp(residual / 1.5)[1]
        rounded += math.copysign(2.0**exponent, residual)
    return rounded, exponent
