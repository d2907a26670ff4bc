"""Central 68.3% confidence intervals for weighted counts."""

from typing import NamedTuple

import msgspec
import numpy as np
from scipy.special import betaincinv, gammaincinv

from photrig.arrays import BoolArray, FloatArray

# Of a normal distribution, on one side, beyond one standard deviation.
_TAIL_PROBABILITY = 0.15865525393145707


class WeightedCount(NamedTuple):
    """The size of a set of weighted events.

    Attributes:
        weight_sum: The sum of the signed weights.
        squared_weight_sum: The sum of the squared weights.
        event_count: The number of events.
    """

    weight_sum: float
    squared_weight_sum: float
    event_count: float


def build_count_terms(weights: FloatArray, *selections: BoolArray) -> FloatArray:
    """Return each event's contribution to the WeightedCount of each selection.

    Args:
        weights: Signed event weights, shaped (events,).
        selections: Masks shaped (events,).

    Returns:
        An array shaped (events, 3 * selections).
    """
    terms = (weights, weights**2, 1.0)
    return np.array([selection * term for selection in selections for term in terms]).T


class IntervalEstimate(msgspec.Struct, frozen=True):
    """A measured value with its confidence interval.

    Attributes:
        value: The estimate.
        low: The lower end of the interval, in the unit of `value`.
        high: The upper end of the interval, in the unit of `value`.
        passed: The number of passing events that the estimate is based on.
    """

    value: float
    low: float
    high: float
    passed: int

    def scale(self, factor: float) -> IntervalEstimate:
        """Return a copy with the value and the interval multiplied by `factor`."""
        return IntervalEstimate(
            self.value * factor, self.low * factor, self.high * factor, self.passed
        )


def estimate_fraction(passed: WeightedCount, total: WeightedCount) -> IntervalEstimate:
    """Estimate the fraction of the weight of `total` that its subset `passed` has.

    The interval is Clopper-Pearson's for the unweighted sample of equal variance. Weights keep
    their signs, so the value can lie outside 0 to 1.
    """
    value = passed.weight_sum / total.weight_sum
    if 0 < value < 1 and 0 < passed.event_count < total.event_count:
        failed_squares = max(total.squared_weight_sum - passed.squared_weight_sum, 0)
        variance = (1 - value) ** 2 * passed.squared_weight_sum + value**2 * failed_squares
        trials = value * (1 - value) * total.weight_sum**2 / variance
    else:
        trials = total.weight_sum**2 / total.squared_weight_sum
    successes = np.clip(value, 0, 1) * trials
    failures = trials - successes
    low = betaincinv(successes, failures + 1, _TAIL_PROBABILITY) if successes > 0 else 0.0
    high = betaincinv(successes + 1, failures, 1 - _TAIL_PROBABILITY) if failures > 0 else 1.0
    return IntervalEstimate(
        value, min(float(low), value), max(float(high), value), round(passed.event_count)
    )


def estimate_weight_sum(passed: WeightedCount, total: WeightedCount) -> IntervalEstimate:
    """Estimate the weight of `passed`, with Garwood's interval for a Poisson count.

    The count is the one of equal variance. If `passed` has no positive weight, `total` supplies
    the effective weight of one event.
    """
    reference = passed if passed.weight_sum > 0 else total
    effective_weight = reference.squared_weight_sum / reference.weight_sum
    count = max(passed.weight_sum, 0) / effective_weight
    low = passed.weight_sum
    if count > 0:
        low = effective_weight * gammaincinv(count, _TAIL_PROBABILITY)
    high = effective_weight * gammaincinv(count + 1, 1 - _TAIL_PROBABILITY)
    return IntervalEstimate(passed.weight_sum, float(low), float(high), round(passed.event_count))
