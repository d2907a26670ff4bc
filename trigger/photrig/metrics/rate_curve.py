"""The rate of a sample as a function of a tagger's threshold, and the threshold for a rate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.metrics.goals import WorkingPointGoal
from photrig.metrics.grouping import ScoredRecords
from photrig.metrics.intervals import (
    IntervalEstimate,
    WeightedCount,
    build_count_terms,
    estimate_fraction,
    estimate_weight_sum,
)
from photrig.metrics.roc import find_last_index_within_limit
from photrig.metrics.sparse_histogram import (
    ALWAYS_ACCEPTED_KEY,
    ALWAYS_REJECTED_KEY,
    CumulativeHistogram,
    SparseHistogram,
)


class SamplePartition(Enum):
    """A subset of a sample. Thresholds are set on CALIBRATION and measured on MEASUREMENT."""

    CALIBRATION = (1, 0)
    MEASUREMENT = (0, 1)
    ALL = (1, 1)

    def select_sums(self, sums: FloatArray) -> FloatArray:
        """Return this partition's WeightedCount terms, shaped (..., 3).

        Args:
            sums: The terms of CALIBRATION followed by those of MEASUREMENT, shaped (..., 6).
        """
        calibration_factor, measurement_factor = self.value
        return calibration_factor * sums[..., :3] + measurement_factor * sums[..., 3:]


@dataclass(frozen=True)
class RateNormalization:
    """How a sample's weights convert to rates. By default, rates are fractions of the sample.

    Attributes:
        sample_name: A noun phrase for messages, such as "the rate sample".
        crossing_hz: The rate in Hz that a whole minimum-bias sample represents.
        weights_in_hz: Whether each weight is that event's rate in Hz.
        generated_event_count: The number (or total weight) of events that the sample was produced
            from, if its files omit the events without objects.
    """

    sample_name: str
    crossing_hz: float | None = None
    weights_in_hz: bool = False
    generated_event_count: float | None = None

    @property
    def in_hz(self) -> bool:
        """Whether rates are in Hz."""
        return self.weights_in_hz or self.crossing_hz is not None


class RateAccumulator:
    """Histograms the taggers' keys over the chunks of one sample.

    Args:
        normalization: How the sample's weights convert to rates.
        tagger_count: The number of leading keys of each record to histogram.
        thresholds: Keys at which the rates must be exact, however many distinct keys there are.
    """

    def __init__(
        self, normalization: RateNormalization, tagger_count: int, thresholds: Iterable[int]
    ) -> None:
        exact_thresholds = list(thresholds)
        self._normalization = normalization
        self._histograms = [SparseHistogram(6, exact_thresholds) for _ in range(tagger_count)]

    def add_events(self, events: ScoredRecords) -> None:
        """Add a chunk of `events` to the histograms."""
        is_measurement = events["is_measurement"]
        terms = build_count_terms(events["weight"], ~is_measurement, is_measurement)
        for tagger_index, histogram in enumerate(self._histograms):
            histogram.add_entries(events["keys"][:, tagger_index], terms)

    def build_rate_curves(self) -> list[RateCurve]:
        """Return one curve for each tagger."""
        return [
            RateCurve(histogram.to_cumulative(), self._normalization)
            for histogram in self._histograms
        ]


@dataclass(frozen=True)
class RateCurve:
    """The rate of one tagger on one sample, as a function of its threshold.

    Attributes:
        histogram: The WeightedCount terms of both partitions, accumulated over the keys.
        normalization: Determines whether rates are in Hz or fractions.
    """

    histogram: CumulativeHistogram
    normalization: RateNormalization

    def estimate_rate(
        self, threshold: int, partition: SamplePartition = SamplePartition.MEASUREMENT
    ) -> IntervalEstimate:
        """Estimate, from `partition`, the rate of the events whose key is at least `threshold`."""
        passed = self._count_passing(threshold, partition)
        rate_per_weight = self.compute_rate_per_weight(partition)
        total = self.compute_total_count(partition)
        if self.normalization.weights_in_hz:
            return estimate_weight_sum(passed, total).scale(rate_per_weight)
        return estimate_fraction(passed, total).scale(self.normalization.crossing_hz or 1)

    def find_lowest_threshold(
        self, max_rate: float, partition: SamplePartition = SamplePartition.CALIBRATION
    ) -> int:
        """Return the lowest threshold from which the rate in `partition` is at most `max_rate`."""
        weight_sums = partition.select_sums(self.histogram.sums)[:, 0]
        rates = weight_sums * self.compute_rate_per_weight(partition)
        level_count = find_last_index_within_limit(rates, max_rate)
        return self.histogram.find_threshold_for_level_count(level_count)

    def find_goal_threshold(self, goal: WorkingPointGoal, precision: float) -> int:
        """Return the lowest threshold that meets `goal` on the calibration partition.

        Raises:
            InputError: If the relative error of the rate would exceed `precision`, or the events
                that are always accepted exceed the goal.
        """
        self._check_sample_size(goal, precision)
        threshold = self.find_lowest_threshold(goal.value)
        if threshold > ALWAYS_ACCEPTED_KEY:
            min_rate = self.estimate_rate(ALWAYS_ACCEPTED_KEY, SamplePartition.CALIBRATION).value
            raise InputError(
                f"the events accepted for a saturated input alone give {min_rate / goal.value:.3g} "
                f"times {goal}; raise `{goal.kind}`, or list fewer inputs in `accept_saturated`"
            )
        return threshold

    def compute_total_count(self, partition: SamplePartition) -> WeightedCount:
        """Return the denominator of `partition`, with omitted events added in proportion."""
        observed = self._count_passing(ALWAYS_REJECTED_KEY, SamplePartition.ALL).weight_sum
        generated = self.normalization.generated_event_count
        if generated and generated < observed * (1 - 1e-6):
            raise InputError(
                f"`rate_events` is {generated:,.10g}, but the sample holds {observed:,.10g} events"
            )
        factor = generated / observed if generated and observed > 0 else 1
        count = self._count_passing(ALWAYS_REJECTED_KEY, partition)
        return WeightedCount(*(term * factor for term in count))

    def compute_rate_per_weight(self, partition: SamplePartition) -> float:
        """Return the rate that one unit of weight in `partition` represents."""
        total = self.compute_total_count(partition)
        if not total.weight_sum > 0:
            purpose = {
                SamplePartition.CALIBRATION: " to set a threshold on",
                SamplePartition.MEASUREMENT: " to measure on",
                SamplePartition.ALL: "",
            }[partition]
            raise InputError(
                f"{self.normalization.sample_name} has {total.event_count:,.0f} events{purpose}, "
                f"with a total weight of {total.weight_sum:g}; the total must be positive"
            )
        if self.normalization.weights_in_hz:
            return self.compute_total_count(SamplePartition.ALL).event_count / total.event_count
        return (self.normalization.crossing_hz or 1) / total.weight_sum

    def _count_passing(self, threshold: int, partition: SamplePartition) -> WeightedCount:
        sums = self.histogram.get_sums_at_or_above(threshold)
        return WeightedCount(*partition.select_sums(sums).tolist())

    def _check_sample_size(self, goal: WorkingPointGoal, precision: float) -> None:
        """A rate that consists of n events of equal weight has a relative error of 1 / sqrt(n)."""
        partition = SamplePartition.ALL
        rate_per_weight = self.compute_rate_per_weight(partition)
        total = self.compute_total_count(partition)
        tail = self._count_passing(self.find_lowest_threshold(goal.value, partition) - 1, partition)
        if not tail.weight_sum > 0:
            tail = total
        passing_count = goal.value / (rate_per_weight * tail.squared_weight_sum / tail.weight_sum)
        required_count = math.inf
        if passing_count:
            required_count = np.ceil(
                total.event_count / (passing_count * precision**2) * (1 - 1e-12)
            )
        if total.event_count < required_count:
            raise InputError(
                f"measuring {goal} to {precision * 100:.3g}% requires {required_count:,.15g} "
                f"events, but {self.normalization.sample_name} has {total.event_count:,.0f}; "
                f"give more events, or raise `{goal.kind}` or `rate_precision`"
            )
