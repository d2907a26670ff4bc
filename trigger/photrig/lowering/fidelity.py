"""The criteria by which fixed-point scores are close enough to the float scores."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.lowering.calibration import CalibrationSet
from photrig.metrics.roc import RocCurve, find_last_index_within_limit, roc_curve

DEFAULT_MAX_AUC_LOSS = 0.001

# The AUC of a few thousand events is too noisy to be the only criterion, so the relative RMS
# residual is limited too. The loss of AUC grows as the square of that residual.
_RESIDUAL_AT_DEFAULT_LOSS = 0.03

# Limits at a working point, as fractions of the signal that the float scores accept.
MAX_EFFICIENCY_LOSS = 0.005
MAX_FLIPPED_FRACTION = 0.035
# With fewer accepted background events, the threshold's noise hides the loss of efficiency.
_MIN_ACCEPTED_BACKGROUND_COUNT = 300
_MIN_BULK_FRACTION = 0.1  # Of the standard deviation of a regression's scores.


def compute_residual_limit(max_loss: float) -> float:
    """Return the relative RMS residual that corresponds to losing `max_loss` of AUC."""
    return _RESIDUAL_AT_DEFAULT_LOSS * math.sqrt(max_loss / DEFAULT_MAX_AUC_LOSS)


@dataclass(frozen=True)
class FidelityChecker:
    """Compares scores, shaped (events, outputs), with reference scores of the same events.

    Attributes:
        calibration: The events.
        reference_scores: The scores to preserve, shaped (events, outputs).
    """

    calibration: CalibrationSet
    reference_scores: FloatArray

    def compute_loss(self, scores: FloatArray) -> float:
        """Return the largest decrease of `Task.compute_fidelity` from the reference to `scores`."""
        return float(np.max(self._reference_fidelity - self._compute_fidelity(scores)))

    def compute_residual(self, scores: FloatArray) -> float:
        """Return the RMS error of `scores`, divided by the reference's standard deviation."""
        variance = np.mean(self.reference_scores.var(axis=0))
        return math.sqrt(np.mean((scores - self.reference_scores) ** 2) / variance)

    def is_within_tolerance(self, scores: FloatArray, max_loss: float) -> bool:
        """Return whether both the loss and the residual of `scores` meet the limit `max_loss`."""
        return (
            self.compute_residual(scores) <= compute_residual_limit(max_loss)
            and self.compute_loss(scores) <= max_loss
        )

    def is_working_point_preserved(
        self, scores: FloatArray, mistag: float, output_index: int, tolerance_factor: float
    ) -> bool:
        """Return whether the efficiency and most decisions at a working point are preserved.

        Args:
            scores: The scores to check, shaped (events, outputs).
            mistag: The fraction of the background that the working point accepts.
            output_index: The score that it thresholds.
            tolerance_factor: Multiplies the allowed loss of efficiency. Its square root multiplies
                the allowed fraction of flipped decisions.
        """
        signal, weights = self.calibration.select_signal(output_index), self.calibration.weights
        columns = self.reference_scores[:, output_index], scores[:, output_index]
        curves = [roc_curve(signal, column, weights) for column in columns]
        background = np.abs(weights[~signal])
        effective_count = background.sum() ** 2 / (background @ background)
        measurable_mistag = max(mistag, min(_MIN_ACCEPTED_BACKGROUND_COUNT / effective_count, 0.1))
        reference_efficiency, efficiency = (
            compute_smoothed_efficiency(curve, measurable_mistag) for curve in curves
        )
        threshold = curves[0].find_threshold(mistag)
        expected, actual = (signal & (column >= threshold) for column in columns)
        flipped_weight = np.abs(weights[expected != actual]).sum()
        accepted_weight = np.abs(weights[expected]).sum()
        max_flipped_weight = math.sqrt(tolerance_factor) * MAX_FLIPPED_FRACTION * accepted_weight
        return bool(
            efficiency >= (1 - tolerance_factor * MAX_EFFICIENCY_LOSS) * reference_efficiency
            and flipped_weight <= max_flipped_weight
        )

    @cached_property
    def _reference_fidelity(self) -> FloatArray:
        return self._compute_fidelity(self.reference_scores)

    def _compute_fidelity(self, scores: FloatArray) -> FloatArray:
        calibration = self.calibration
        return calibration.task.compute_fidelity(
            calibration.y, scores, calibration.weights, calibration.validation
        )


def compute_smoothed_efficiency(curve: RocCurve, mistag: float) -> float:
    """Return the mean efficiency of `curve` from 0.5 to 1.5 times `mistag`.

    At a single tight threshold, the efficiency would depend on the score of one background event.
    """
    mistags = mistag * np.linspace(0.5, 1.5, 21)
    indices = [find_last_index_within_limit(curve.mistag, limit) for limit in mistags]
    return float(curve.efficiency[indices].mean())


@dataclass(frozen=True)
class RelativeErrorScale:
    """The unit in which a regression's error is judged, so that a tail cannot hide the bulk.

    It is a score's distance from the median, and at least the width of the bulk.

    Attributes:
        median: The median score, in the target's unit.
        bulk_width: The standard deviation of a normal distribution with the scores' quartiles.
    """

    median: float
    bulk_width: float

    @classmethod
    def from_scores(cls, scores: FloatArray) -> Self:
        """Measure the bulk of `scores`, shaped (events, 1)."""
        lower, median, upper = np.quantile(scores, [0.25, 0.5, 0.75]).tolist()
        # If most events have one score, as with zero padding, the quartiles coincide.
        return cls(median, max((upper - lower) / 1.349, _MIN_BULK_FRACTION * float(scores.std())))

    def compute_rms(self, errors: FloatArray, scores: FloatArray) -> float:
        """Return the RMS of `errors` in the units at `scores`. Both are shaped (events, 1)."""
        units = np.maximum(np.abs(scores - self.median), self.bulk_width)
        return math.sqrt(np.mean((errors / units) ** 2))
