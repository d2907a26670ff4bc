"""A rate study: set thresholds on background, then measure them on background and signal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from photrig.metrics.goals import RateOptions, WorkingPointGoal
from photrig.metrics.grouping import ScoredRecords
from photrig.metrics.paired_comparison import (
    DisagreementAccumulator,
    ThresholdPair,
    compute_paired_error,
)
from photrig.metrics.performance import EfficiencyCurve, TaggerComparison, WorkingPointResult
from photrig.metrics.rate_curve import (
    RateAccumulator,
    RateCurve,
    RateNormalization,
    SamplePartition,
)
from photrig.metrics.sparse_histogram import ALWAYS_ACCEPTED_KEY, ALWAYS_REJECTED_KEY
from photrig.metrics.turn_on import TurnOnAccumulator, TurnOnAxis

_CURVE_POINT_COUNT = 48
_SIGNAL_NORMALIZATION = RateNormalization("the signal")


@dataclass(frozen=True)
class RateStudy:
    """Sets working points for a reference tagger, and compares other taggers with it.

    Attributes:
        tagger_names: One name for each leading key of a record. The first is the reference.
        background: Chunks of whole events. It must support repeated iteration.
        normalization: How the weights of `background` convert to rates.
        signal: Chunks of whole events, with one further key for each of `axes`. If None, only
            rates are measured.
        options: Supplies the precision that each goal requires.
        axes: The columns of the turn-on curves.
        match_achieved_rates: Each other tagger's threshold is set for the reference's goal. If
            this is true, the reference is then compared at the rate that the tagger achieves,
            which for a coarse column or a Boolean cut can be far from the goal.
    """

    tagger_names: Sequence[str]
    background: Iterable[ScoredRecords]
    normalization: RateNormalization
    signal: Iterable[ScoredRecords] | None
    options: RateOptions
    axes: Sequence[TurnOnAxis] = ()
    match_achieved_rates: bool = False

    def run(
        self, goals: Sequence[WorkingPointGoal]
    ) -> tuple[list[WorkingPointResult], list[EfficiencyCurve]]:
        """Return a result for each of `goals` and, with signal, a curve for each tagger."""
        fixed_thresholds = [int(goal.value) for goal in goals if goal.kind == "threshold"]
        accumulator = RateAccumulator(self.normalization, len(self.tagger_names), fixed_thresholds)
        _accumulate_events(self.background, accumulator)
        background_curves = accumulator.build_rate_curves()
        results = [self._set_working_point(goal, background_curves[0]) for goal in goals]
        if self.signal is None:
            return results, []
        pairs_by_goal = [
            self._find_threshold_pairs(goal, result.threshold, background_curves)
            for goal, result in zip(goals, results, strict=True)
        ]
        return self._measure_signal(self.signal, results, pairs_by_goal, background_curves)

    def _set_working_point(self, goal: WorkingPointGoal, curve: RateCurve) -> WorkingPointResult:
        partition = SamplePartition.MEASUREMENT
        if goal.kind == "threshold":
            threshold = int(goal.value)
            if self.normalization.in_hz:  # No event of a rate sample was used to set it.
                partition = SamplePartition.ALL
        else:
            threshold = curve.find_goal_threshold(goal, self.options.get_precision(goal.kind))
        rate, crossing_hz = (
            curve.estimate_rate(threshold, partition),
            self.normalization.crossing_hz,
        )
        return WorkingPointResult(
            name=goal.name,
            goal=None if goal.kind == "threshold" else str(goal),
            threshold=threshold,
            rate=rate,
            events=round(curve.compute_total_count(partition).event_count),
            pass_fraction=rate.value / crossing_hz if crossing_hz else None,
        )

    def _find_threshold_pairs(
        self, goal: WorkingPointGoal, goal_threshold: int, background_curves: list[RateCurve]
    ) -> list[ThresholdPair]:
        reference_curve, *other_curves = background_curves
        pairs = []
        for tagger_index, curve in enumerate(other_curves, 1):
            max_rate = goal.value
            if goal.kind == "threshold":
                max_rate = _compute_calibration_rate(reference_curve, goal_threshold)
            threshold = min(curve.find_lowest_threshold(max_rate), ALWAYS_ACCEPTED_KEY)
            reference_threshold = goal_threshold
            if self.match_achieved_rates:
                # Accept at least the highest level, so that a Boolean cut is applied as it is.
                if (curve.histogram.levels > ALWAYS_REJECTED_KEY).sum() > 1:
                    threshold = min(threshold, curve.histogram.find_threshold_for_level_count(1))
                achieved_rate = _compute_calibration_rate(curve, threshold)
                reference_threshold = min(
                    reference_curve.find_lowest_threshold(achieved_rate), ALWAYS_ACCEPTED_KEY
                )
            pairs.append(ThresholdPair(tagger_index, threshold, reference_threshold))
        return pairs

    def _measure_signal(
        self,
        signal: Iterable[ScoredRecords],
        results: list[WorkingPointResult],
        pairs_by_goal: list[list[ThresholdPair]],
        background_curves: list[RateCurve],
    ) -> tuple[list[WorkingPointResult], list[EfficiencyCurve]]:
        all_pairs = [pair for pairs in pairs_by_goal for pair in pairs]
        signal_disagreements = DisagreementAccumulator(all_pairs)
        background_disagreements = DisagreementAccumulator(all_pairs)
        if all_pairs:
            _accumulate_events(self.background, background_disagreements)
        thresholds = [result.threshold for result in results]
        pair_thresholds = [
            threshold
            for pair in all_pairs
            for threshold in (pair.threshold, pair.reference_threshold)
        ]
        tagger_count = len(self.tagger_names)
        accumulator = RateAccumulator(
            _SIGNAL_NORMALIZATION, tagger_count, thresholds + pair_thresholds
        )
        turn_ons = [
            TurnOnAccumulator(axis, key_index, thresholds)
            for key_index, axis in enumerate(self.axes, tagger_count)
        ]
        _accumulate_events(signal, accumulator, signal_disagreements, *turn_ons)
        signal_curves = accumulator.build_rate_curves()

        def build_comparison(pair: ThresholdPair) -> TaggerComparison:
            return TaggerComparison(
                tagger=self.tagger_names[pair.tagger_index],
                threshold=pair.threshold,
                rate=background_curves[pair.tagger_index].estimate_rate(pair.threshold),
                efficiency=signal_curves[pair.tagger_index].estimate_rate(pair.threshold),
                reference_rate=background_curves[0].estimate_rate(pair.reference_threshold),
                reference_efficiency=signal_curves[0].estimate_rate(pair.reference_threshold),
                error=compute_paired_error(
                    pair,
                    (signal_curves[0], signal_disagreements),
                    (background_curves[0], background_disagreements),
                ),
                signal_flips=signal_disagreements.compute_disagreement_fraction(pair),
                background_flips=background_disagreements.compute_disagreement_fraction(pair),
            )

        curves_by_axis = (turn_on.build_turn_on_curves() for turn_on in turn_ons)
        results = [
            replace(
                result,
                efficiency=signal_curves[0].estimate_rate(result.threshold),
                turn_ons=tuple(curves),
                comparisons=tuple(map(build_comparison, pairs)),
            )
            for result, pairs, *curves in zip(results, pairs_by_goal, *curves_by_axis, strict=True)
        ]
        efficiency_curves = map(
            _build_efficiency_curve,
            self.tagger_names,
            background_curves,
            signal_curves,
            strict=True,
        )
        return results, list(efficiency_curves)


def _accumulate_events(
    chunks: Iterable[ScoredRecords],
    *accumulators: RateAccumulator | DisagreementAccumulator | TurnOnAccumulator,
) -> None:
    for events in chunks:
        for accumulator in accumulators:
            accumulator.add_events(events)


def _compute_calibration_rate(curve: RateCurve, threshold: int) -> float:
    return max(curve.estimate_rate(threshold, SamplePartition.CALIBRATION).value, 0)


def _build_efficiency_curve(
    tagger_name: str, background: RateCurve, signal: RateCurve
) -> EfficiencyCurve:
    """The thresholds are evenly spaced in the logarithm of the passing background event count."""
    in_hz, histogram = background.normalization.in_hz, background.histogram
    partition = SamplePartition.ALL if in_hz else SamplePartition.MEASUREMENT
    passing_counts = partition.select_sums(histogram.sums)[:, 2]
    target_counts = np.geomspace(1, passing_counts[-1], _CURVE_POINT_COUNT).round()
    level_counts = passing_counts.searchsorted(target_counts).tolist()
    thresholds = set(map(histogram.find_threshold_for_level_count, level_counts))
    points = [
        (background.estimate_rate(threshold, partition), signal.estimate_rate(threshold))
        for threshold in sorted(thresholds, reverse=True)
    ]
    return EfficiencyCurve(tagger_name, *zip(*points, strict=True))
