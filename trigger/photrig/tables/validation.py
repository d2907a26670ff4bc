"""The score by which the search ranks its designs on the validation events."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from photrig.arrays import BoolArray, FloatArray
from photrig.design.design import Design
from photrig.design.working_points import find_output_index
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.fidelity import (
    DEFAULT_MAX_AUC_LOSS,
    MAX_EFFICIENCY_LOSS,
    compute_smoothed_efficiency,
)
from photrig.lowering.goal import Goal
from photrig.metrics.roc import auc, roc_curve
from photrig.task import RelativeRegression, Task

# This relative increase of an RMS relative error counts as much as DEFAULT_MAX_AUC_LOSS.
MAX_RESOLUTION_LOSS = 0.005
_NEGLIGIBLE_RELATIVE_ERROR = 0.002


class TargetWorkingPoint(NamedTuple):
    """The working point for which the search optimises.

    Attributes:
        output_index: The score that is thresholded.
        mistag: The fraction of the background that the threshold accepts.
    """

    output_index: int
    mistag: float

    @classmethod
    def from_goal(cls, task: Task, goal: Goal) -> Self | None:
        """Return the working point that the `mistag` of `goal` sets for `task`, if it has one."""
        if not goal.mistag:
            return None
        return cls(find_output_index(task.output_names, goal.accept_output), goal.mistag)


@dataclass(frozen=True)
class ValidationScorer:
    """Scores designs on the validation events.

    Attributes:
        calibration: The events, of which only the validation events are scored.
        teacher_scores: The teacher's scores of the validation events, shaped (outputs, events).
        working_point: The working point whose efficiency is added to the score, if any.
        includes_accuracy: Whether to add the accuracy that the teacher expects.
    """

    calibration: CalibrationSet
    teacher_scores: FloatArray
    working_point: TargetWorkingPoint | None
    includes_accuracy: bool = False

    def score_design(self, design: Design) -> float:
        """Return the validation score of `design`; higher is better.

        For a classifier, it is the mean of two AUCs: that on the labels, and the much less noisy
        one expected from the teacher's probabilities. For a regression, it is 1 minus the RMS error
        over the target's standard deviation, or a multiple of minus the log of the
        RMS relative error.
        """
        task, validation = self.calibration.task, self.calibration.validation
        y, weights = self.calibration.y[validation], self.calibration.weights[validation]
        scores = design.decision_function(self.calibration.X[validation])
        magnitudes = np.abs(weights)
        if isinstance(task, RelativeRegression):
            error = task.compute_metric(y, scores, magnitudes) + _NEGLIGIBLE_RELATIVE_ERROR
            return -DEFAULT_MAX_AUC_LOSS / MAX_RESOLUTION_LOSS * math.log(error)
        if not task.is_classification:
            return 1 - task.compute_metric(y, scores, magnitudes) / self.calibration.y.std()
        balanced = magnitudes / np.bincount(y, magnitudes)[y]
        # For the expected AUC, each event appears once as signal and once as background.
        soft_labels = np.repeat([True, False], len(y))
        output_scores = []
        for index, column in enumerate(scores.reshape(len(y), -1).T):
            probabilities = expit(self.teacher_scores[index])
            soft_weights = np.append(balanced * probabilities, balanced * (1 - probabilities))
            output_scores += [
                self._score_output(index, task.select_signal(y, index), column, weights),
                self._score_output(index, soft_labels, np.tile(column, 2), soft_weights),
            ]
        return float(np.mean(output_scores)) + self._compute_expected_accuracy(scores, balanced)

    def _compute_expected_accuracy(self, scores: FloatArray, weights: FloatArray) -> float:
        """Return the teacher's mean probability of the highest score's class, or 0 if unused."""
        if scores.ndim == 1 or not self.includes_accuracy:
            return 0.0
        chosen_scores = self.teacher_scores[scores.argmax(axis=1), np.arange(len(scores))]
        return float(np.average(expit(chosen_scores), weights=weights))

    def _score_output(
        self, output_index: int, signal: BoolArray, scores: FloatArray, weights: FloatArray
    ) -> float:
        """Return the AUC plus the log efficiency, scaled to make their tolerances equal."""
        score = auc(signal, scores, weights)
        if self.working_point and output_index == self.working_point.output_index:
            curve = roc_curve(signal, scores, weights)
            efficiency = compute_smoothed_efficiency(curve, self.working_point.mistag)
            weight = len(self.teacher_scores) * DEFAULT_MAX_AUC_LOSS / MAX_EFFICIENCY_LOSS
            score += weight * np.log(max(efficiency, 0) + 0.01)
        return score
