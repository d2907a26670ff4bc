"""A teacher together with its training events, as codes on the input ports."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.special import expit

from photrig.arrays import FloatArray, IntArray
from photrig.emulator.encoding import encode_features
from photrig.errors import InputError
from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.tables.distillation import compute_training_weights
from photrig.tables.output_stage import OutputStage
from photrig.tables.teacher import TeacherFactory


class EncodedTeacher:
    """Fits a teacher to the events as the ports round them, and checks its scores.

    Args:
        calibration: The training and validation events.
        ports: The input ports.
        fit_teacher: Makes the teacher.

    Attributes:
        task: What the scores mean.
        ports: The input ports.
        model: The result of `fit_teacher`.
        stage: The conversion from the sums that `compute_scores` returns to scores. At first, it
            is the identity.
        training_codes, validation_codes: Port codes, shaped (events, ports).
        training_weights: Class-balanced weights with a mean of 1, shaped (training events,).
        port_indices: The ports that vary and that the teacher ranks, the most important first.
    """

    def __init__(
        self, calibration: CalibrationSet, ports: Sequence[FeaturePort], fit_teacher: TeacherFactory
    ) -> None:
        self.task, training = calibration.task, ~calibration.validation
        self.ports, self.stage = ports, OutputStage()
        codes = encode_features(calibration.X, ports, np.nan)
        self.training_codes, self.validation_codes = codes[training], codes[~training]
        is_varying = np.ptp(self.training_codes, axis=0) > 0
        if not is_varying.any():
            raise InputError("no feature varies at the input ports; use finer input formats")
        self._steps = np.array([port.step for port in ports])
        self.model = fit_teacher(replace(calibration, X=codes * self._steps))
        self.training_weights = compute_training_weights(
            self.task, calibration.y[training], calibration.weights[training]
        )
        self.port_indices = [int(k) for k in self.model.rank_features() if is_varying[k]]
        if not self.port_indices:
            raise InputError("the teacher ranks no feature that varies at the input ports")

    def replace_stage(self, stage: OutputStage) -> Self:
        """Return a copy whose scores are normalised for `stage`."""
        teacher = copy(self)
        teacher.stage = stage
        return teacher

    def compute_sensitivity_targets(self, codes: IntArray) -> FloatArray:
        """Return values (outputs, events) whose squared changes approximate the loss at `codes`."""
        scores = self.compute_scores(codes).T
        return np.sqrt(expit(scores)) if self.task.is_classification else scores

    def compute_scores(self, codes: IntArray) -> FloatArray:
        """Return the normalised scores (events, outputs) for port `codes` (events, ports)."""
        scores = self.model.compute_scores(codes * self._steps)
        expected_shape = len(codes), self.task.output_count
        if scores.shape != expected_shape:
            raise InputError(
                f"the teacher's scores must be shaped {expected_shape}, not {scores.shape}"
            )
        if not np.isfinite(scores).all():
            raise InputError("the teacher's scores must be finite")
        return self.stage.normalise_scores(scores, codes)
