"""The interface of the model whose scores the table search imitates.

A search that tried thousands of tables on the labels would fit their noise. A teacher's scores are
smooth, and it can also score synthetic events near the real ones, which fill the rare bins.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.learn.protocol import ScoreFunction
from photrig.lowering.calibration import CalibrationSet

_MIN_RESIDUAL_FRACTION = 2**-7  # Of the targets' standard deviation. Finer tables gain nothing.


class Teacher(ScoreFunction, Protocol):
    """Scores raw features in log-odds of each class against the rest, or in the target's unit.

    The log-odds are those for classes of equal total weight.
    """

    def rank_features(self) -> IntArray:
        """Return the indices of the features that the search may use, the most important first."""


# Makes a teacher from the search's events, whose features are already rounded to the input ports.
# It should fit only the training events, because the validation events rank the designs.
type TeacherFactory = Callable[[CalibrationSet], Teacher]


@dataclass(frozen=True)
class ScoreScale:
    """The unit in which tables are fitted: score = offset + normalised score * 2**exponent.

    Attributes:
        exponent: The base-2 exponent of the unit.
        offset: The score that is normalised to zero, in the target's unit.
    """

    exponent: int = 0
    offset: float = 0.0

    @classmethod
    def from_residuals(cls, residuals: FloatArray, y: FloatArray) -> Self:
        """Return the scale of a trend's `residuals` from the targets `y`, both shaped (events,)."""
        standard_deviation = max(residuals.std(), _MIN_RESIDUAL_FRACTION * y.std())
        return cls(math.frexp(standard_deviation)[1], float(residuals.mean()))

    def normalise_scores(self, scores: FloatArray) -> FloatArray:
        """Convert `scores`, of any shape, to the unit of the tables."""
        return np.ldexp(scores - self.offset, -self.exponent)

    def restore_scores(self, scores: FloatArray) -> FloatArray:
        """Convert normalised `scores`, of any shape, to the target's unit."""
        return np.ldexp(scores, self.exponent) + self.offset
