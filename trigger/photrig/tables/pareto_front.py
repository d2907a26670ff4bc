"""The Pareto front of accuracy, LUTs and latency, and the selection of a design from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.design.design import Design
from photrig.learn.protocol import ScoreFunction
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.fidelity import DEFAULT_MAX_AUC_LOSS, FidelityChecker
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult, SizedDesign

_LATENCY_TOLERANCE_NS = 1e-9  # A limit of whole cycles is not exact in floating point.


@dataclass(frozen=True)
class ParetoPoint(SizedDesign):
    """A design of a search.

    Attributes:
        validation_score: The result of `ValidationScorer.score_design`; higher is better.
        float_model_name: The name of `float_model` in reports.
    """

    validation_score: float
    float_model_name: str

    @classmethod
    def from_design(
        cls,
        design: Design,
        target: Target,
        validation_score: float,
        float_model: ScoreFunction,
        float_model_name: str,
    ) -> Self:
        """Estimate the LUTs and latency of `design` on `target`. The rest are the attributes."""
        latency, resources = estimate_latency_and_resources(design, target)
        size = resources.lut or 0, latency.ns or 0.0
        return cls(design, *size, float_model, validation_score, float_model_name)

    def is_within_latency(self, max_latency_ns: float) -> bool:
        """Return whether its latency is at most `max_latency_ns`."""
        return self.latency_ns <= max_latency_ns + _LATENCY_TOLERANCE_NS

    def is_within_size(self, max_luts: int, target: Target) -> bool:
        """Return whether the upper bound on its LUTs on `target` is at most `max_luts`."""
        return (
            self.lut_count <= max_luts and estimate_lut_upper_bound(self.design, target) <= max_luts
        )


@dataclass(frozen=True)
class ParetoFront:
    """The designs that outperform every other that is neither larger nor slower.

    Attributes:
        points: The designs, by increasing size.
        selected: The one that the goal selects.
    """

    points: tuple[ParetoPoint, ...]
    selected: ParetoPoint

    @classmethod
    def from_points(
        cls, points: Iterable[ParetoPoint], calibration: CalibrationSet, goal: Goal
    ) -> Self:
        """Drop the dominated points, and select one.

        Args:
            points: Designs whose validation scores are on one scale.
            calibration: The events on which `max_auc_loss` is measured.
            goal: Among the designs within `max_latency_ns`, or else the fastest, it selects the
                smallest within `max_auc_loss` of `calibration.scores`; without that limit, the best
                within `max_luts`; and with neither, the smallest that is close to the best.
        """
        front: list[ParetoPoint] = []
        for point in sorted(points, key=lambda p: (p.lut_count, -p.validation_score, p.latency_ns)):
            if all(
                point.validation_score > other.validation_score
                or point.latency_ns < other.latency_ns
                for other in front
            ):
                front.append(point)
        eligible = filter_by_latency(front, goal.max_latency_ns)
        best_first = sorted(eligible, key=lambda point: -point.validation_score)
        if goal.max_auc_loss:
            selected = find_within_loss(eligible, calibration, goal.max_auc_loss) or best_first[0]
        elif max_luts := goal.max_luts:
            fitting = (point for point in best_first if point.is_within_size(max_luts, goal.target))
            selected = next(fitting, eligible[0])
        else:
            selected = select_near_best(eligible)
        return cls(tuple(front), selected)

    def iterate_candidates(self, goal: Goal) -> Iterator[LoweringResult]:
        """Yield the selected design, then the best of the rest that are within its size.

        Working points may add a few LUTs or a cycle. With the `max_auc_loss` of `goal`, only the
        selected design is yielded: no smaller one meets that limit.
        """
        others = [
            point
            for point in filter_by_latency(self.points, goal.max_latency_ns)
            if point is not self.selected
            and not goal.max_auc_loss
            and point.lut_count <= max(self.selected.lut_count, goal.max_luts or 0)
        ]
        for point in (self.selected, *sorted(others, key=lambda point: -point.validation_score)):
            yield LoweringResult(
                point.design, point.float_model, point.float_model_name, self.points
            )


def select_near_best(points: Sequence[ParetoPoint]) -> ParetoPoint:
    """Return the smallest of `points` whose validation score is close to the best."""
    min_score = max(point.validation_score for point in points) - DEFAULT_MAX_AUC_LOSS
    close_points = (point for point in points if point.validation_score >= min_score)
    return min(close_points, key=lambda point: point.lut_count)


def filter_by_latency(
    points: Sequence[ParetoPoint], max_latency_ns: float | None
) -> list[ParetoPoint]:
    """Return the `points` within `max_latency_ns`, if it is given, or else the fastest ones."""
    if max_latency_ns is None:
        return list(points)
    limit = max(max_latency_ns, min(point.latency_ns for point in points))
    return [point for point in points if point.is_within_latency(limit)]


def find_within_loss(
    points: Iterable[ParetoPoint], calibration: CalibrationSet, max_auc_loss: float
) -> ParetoPoint | None:
    """Return the first of `points` within `max_auc_loss` of `calibration.scores`, if any."""
    fidelity = FidelityChecker(calibration, calibration.scores)
    for point in points:
        if fidelity.compute_loss(calibration.compute_design_scores(point.design)) <= max_auc_loss:
            return point
    return None
