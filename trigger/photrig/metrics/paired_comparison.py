"""Event-by-event comparison of two taggers at the same rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photrig.metrics.grouping import ScoredRecords
from photrig.metrics.rate_curve import RateCurve, SamplePartition
from photrig.metrics.sparse_histogram import ALWAYS_ACCEPTED_KEY


@dataclass(frozen=True)
class ThresholdPair:
    """The thresholds at which a tagger is compared with the reference tagger, which has index 0.

    Attributes:
        tagger_index: The tagger's index among the keys of a record.
        threshold: The lowest key that the tagger accepts.
        reference_threshold: The lowest key that the reference accepts.
    """

    tagger_index: int
    threshold: int
    reference_threshold: int


class DisagreementAccumulator:
    """Sums the weights of the events on which the two taggers of each of `pairs` disagree."""

    def __init__(self, pairs: Sequence[ThresholdPair]) -> None:
        # For each partition: sum of |w| that the reference accepts, then sums of |w| and of w^2
        # over the disagreements.
        self._sums = {pair: np.zeros((2, 3)) for pair in pairs}

    def add_events(self, events: ScoredRecords) -> None:
        """Add a chunk of `events` to the sums."""
        keys, absolute_weights = events["keys"], np.abs(events["weight"])
        is_measurement = events["is_measurement"]
        partition_weights = np.array([~is_measurement, is_measurement]) * absolute_weights
        for pair, sums in self._sums.items():
            accepted = keys[:, 0] >= pair.reference_threshold
            differs = accepted != (keys[:, pair.tagger_index] >= pair.threshold)
            sums += partition_weights @ np.array([accepted, differs, differs * absolute_weights]).T

    def compute_disagreement_fraction(self, pair: ThresholdPair) -> float | None:
        """Return the weight on which `pair` disagrees, over the weight that the reference accepts.

        Only the measurement partition counts. The result is None if the reference accepts nothing.
        """
        accepted, differing, _ = (SamplePartition.MEASUREMENT.value @ self._sums[pair]).tolist()
        return differing / accepted if accepted else None

    def compute_difference_std(self, pair: ThresholdPair, partition: SamplePartition) -> float:
        """Return the standard deviation of the difference in accepted weight.

        The difference is between the two taggers of `pair`, on the events of `partition`.
        """
        return math.sqrt((partition.value @ self._sums[pair])[2])


def compute_paired_error(
    pair: ThresholdPair,
    signal: tuple[RateCurve, DisagreementAccumulator],
    background: tuple[RateCurve, DisagreementAccumulator],
) -> float:
    """Return the standard error of the difference between two taggers' efficiencies.

    Disagreements on signal enter directly. Disagreements on background make the two true rates
    differ, which moves the efficiency along the slope of the reference's efficiency curve.

    Args:
        pair: The taggers and their thresholds.
        signal: The reference's curve and the disagreements, on signal.
        background: The same on background.
    """
    calibration, measurement = SamplePartition.CALIBRATION, SamplePartition.MEASUREMENT
    signal_curve, signal_disagreements = signal
    background_curve, background_disagreements = background
    signal_error = signal_disagreements.compute_difference_std(pair, measurement)
    signal_error *= signal_curve.compute_rate_per_weight(measurement)
    rate = background_curve.estimate_rate(pair.reference_threshold, calibration).value
    if rate <= 0:
        return signal_error
    tight_efficiency, loose_efficiency = (
        signal_curve.estimate_rate(min(threshold, ALWAYS_ACCEPTED_KEY)).value
        for threshold in map(background_curve.find_lowest_threshold, (rate / 2, rate * 2))
    )
    slope = (loose_efficiency - tight_efficiency) / (rate * math.log(4))
    rate_error = background_disagreements.compute_difference_std(pair, calibration)
    rate_error *= background_curve.compute_rate_per_weight(calibration)
    return math.hypot(signal_error, slope * rate_error)
