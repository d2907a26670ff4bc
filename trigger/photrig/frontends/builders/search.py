"""The search for the coarsest precision at which a design is close enough to its model."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import override

import numpy as np

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.lowering.builder import DesignBuilder, ToleranceCheck
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.fidelity import (
    DEFAULT_MAX_AUC_LOSS,
    FidelityChecker,
    compute_residual_limit,
)
from photrig.lowering.goal import Goal

# The search uses this fraction of the limits on loss, so that other events meet them too.
TOLERANCE_FACTOR = 0.5
PORT_TOLERANCE_FACTOR = 0.25  # The part of it that rounding to the ports may use.
_MAX_HALVINGS = 8
_EXTRA_PORT_BITS = (0, 4, 8)  # Tried in turn if no precision suffices.
_MAX_RELATIVE_NOISE = 4
_VARIATION_EVENT_COUNT = 2000  # A score that is the same in so many events is constant.


class NoiseSearchBuilder(DesignBuilder):
    """A builder with one parameter, the noise: the RMS error that it aims at, in score units.

    Args:
        calibration: The training and validation events.
        goal: The limits and formats.
        ideal_scores: The model's scores of `calibration`, shaped (events, outputs).

    Attributes:
        bisection_count: How many times the search halves the last factor of two of the noise.
    """

    bisection_count = 0

    def __init__(self, calibration: CalibrationSet, goal: Goal, ideal_scores: FloatArray) -> None:
        self.calibration, self.ideal_scores, self._goal = calibration, ideal_scores, goal
        self._fidelity = FidelityChecker(calibration, ideal_scores)
        self._max_loss = goal.max_auc_loss or DEFAULT_MAX_AUC_LOSS
        self._score_spread = float(ideal_scores.var(axis=0).mean()) ** 0.5

    @abstractmethod
    def build_noisy_design(self, noise: float, extra_port_bits: int) -> Design:
        """Return a design with an RMS error near `noise`, on ports `extra_port_bits` wider."""

    @override
    def search_designs(self, is_within_tolerance: ToleranceCheck) -> Iterator[Design] | None:
        return self._iterate_approximations(is_within_tolerance)

    def _are_rounded_scores_sufficient(self, scores: FloatArray) -> bool:
        return self._fidelity.is_within_tolerance(scores, PORT_TOLERANCE_FACTOR * self._max_loss)

    def _iterate_approximations(self, is_within_tolerance: ToleranceCheck) -> Iterator[Design]:
        """Yield the smallest design within the limits, and unless they were given, smaller ones."""
        design, noise, extra_port_bits = self._find_smallest_design(is_within_tolerance)
        yield design
        while not self._goal.max_auc_loss and noise < _MAX_RELATIVE_NOISE * self._score_spread:
            noise *= 2 ** (0.5 if self.bisection_count else 1)
            design = self.build_noisy_design(noise, extra_port_bits)
            if not np.ptp(
                design.emulate(self.calibration.X[:_VARIATION_EVENT_COUNT]), axis=0
            ).all():
                return
            yield design

    def _find_smallest_design(
        self, is_within_tolerance: ToleranceCheck
    ) -> tuple[Design, float, int]:
        start = self._score_spread * compute_residual_limit(TOLERANCE_FACTOR * self._max_loss)
        for extra_port_bits in _EXTRA_PORT_BITS:
            if result := self._search_noise(is_within_tolerance, start, extra_port_bits):
                return *result, extra_port_bits
        raise InputError(
            f"no precision keeps the loss within {self._max_loss:g}; raise `max_auc_loss`, use "
            "finer `input_formats`, or pass `bits`"
        )

    def _search_noise(
        self, is_within_tolerance: ToleranceCheck, start: float, extra_port_bits: int
    ) -> tuple[Design, float] | None:
        """Return the design with the most noise that is within the limits, and that noise."""

        def try_noise(noise: float) -> Design | None:
            design = self.build_noisy_design(noise, extra_port_bits)
            return design if is_within_tolerance(design, TOLERANCE_FACTOR) else None

        noise = start
        while not (best := try_noise(noise)):
            if (noise := noise / 2) < start / 2**_MAX_HALVINGS:
                finest = self.build_noisy_design(noise, extra_port_bits)
                return (finest, noise) if is_within_tolerance(finest, 1) else None
        while start <= noise < self._score_spread and (design := try_noise(2 * noise)):
            best, noise = design, 2 * noise
        for step in range(1, self.bisection_count + 1):
            if design := try_noise(larger := noise * 2 ** (0.5**step)):
                best, noise = design, larger
        return best, noise
