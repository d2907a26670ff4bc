"""The choice of widths by dividing the allowed error among them.

The rounding errors of separate layers are nearly independent, so their squares add. Each width is
measured alone on a few events, and only the combination is checked on all of them.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from photrig.lowering.builder import DesignBuilder
from photrig.lowering.widths import MAX_BITS, MIN_BITS, Widths

_PILOT_EVENT_COUNT = 2048
_REFERENCE_BITS = 20  # Of the other layers, while one is measured.
_INITIAL_BITS = 8
# Widths are integers, so each uses about half of its part of a budget. The first budget is larger.
_BUDGET_FACTORS = [2 / 1.5**k for k in range(6)] + [0.2 / 4**k for k in range(1, 9)]


class ErrorBudget:
    """Selects widths for a `builder` that has `error_fractions`."""

    def __init__(self, builder: DesignBuilder) -> None:
        self._builder, self._X = builder, builder.calibration.X[:_PILOT_EVENT_COUNT]
        self._reference = Widths.from_uniform_bits(_REFERENCE_BITS, builder.width_names)
        self._variance = float(builder.ideal_scores.var(axis=0).mean())
        self._reference_error = self._compute_total_error(self._reference)
        self._measure_error = cache(self._compute_error)

    def allocate_widths(
        self, max_residual: float, min_bits: int, is_sufficient: Callable[[Widths], bool]
    ) -> Widths | None:
        """Return the sufficient widths with the largest budget, or None if there are none.

        Args:
            max_residual: The largest RMS error, relative to the scores' standard deviation.
            min_bits: The narrowest width to consider.
            is_sufficient: The check of all limits.
        """
        is_sufficient, fractions = cache(is_sufficient), self._builder.error_fractions
        for factor in _BUDGET_FACTORS:
            budget = factor * max_residual**2
            bits = {
                name: max(self._find_width(name, fraction * budget), min_bits)
                for name, fraction in fractions.items()
            }
            if is_sufficient(widths := Widths(**bits)):
                return widths
        widths = Widths.from_uniform_bits(MAX_BITS, fractions)
        return widths if is_sufficient(widths) else None

    def _find_width(self, name: str, max_error: float) -> int:
        """Return a width of `name` that meets `max_error`, if one bit less does not."""
        # One more bit divides the squared error by about four.
        excess = max(self._measure_error(name, _INITIAL_BITS) / max_error, 1 / 16)
        bits = min(max(_INITIAL_BITS + math.floor(math.log(excess, 4)), MIN_BITS), _REFERENCE_BITS)
        while self._measure_error(name, bits) > max_error:  # It is zero at _REFERENCE_BITS.
            bits += 1
        while (
            bits > MIN_BITS
            and 2 * self._measure_error(name, bits) < max_error
            and self._measure_error(name, bits - 1) <= max_error
        ):
            bits -= 1
        return bits

    def _compute_error(self, name: str, bits: int) -> float:
        """Return the relative squared error that narrowing only `name` to `bits` adds."""
        widths = replace(self._reference, **{name: bits})
        return self._compute_total_error(widths) - self._reference_error

    def _compute_total_error(self, widths: Widths) -> float:
        expected = self._builder.ideal_scores[: len(self._X)]
        scores = self._builder.build_design(widths).decision_function(self._X)
        return float(np.mean((scores.reshape(expected.shape) - expected) ** 2)) / self._variance
