"""One network, trained and pruned under a rising penalty, and rounded at intervals."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Event
from typing import NamedTuple, Self

import numpy as np

from photrig.budget.estimate import LUT_MARGIN_FRACTION
from photrig.tables.network.elimination import propose_removal
from photrig.tables.network.model import TableNetwork
from photrig.tables.network.objective import NetworkObjective
from photrig.tables.network.propagation import WindowedEvents
from photrig.tables.network.rounding import RoundedNetwork, round_network
from photrig.tables.network.training import NetworkTrainer
from photrig.tables.pareto_front import ParetoPoint

_REMOVAL_FACTOR = 2  # Further training recovers more of the loss than the few steps of a trial.
_WORKING_POINT_LUTS = 10  # Left free below a limit.
_NEAR_LIMIT_FRACTION = 0.975
_MAX_LIMIT_TRIAL_COUNT = 3
_SIZE_EXPONENT = 0.2  # A rounded network's size falls about as this power of the penalty.
_MAX_PENALTY_FACTOR = 5
_MAX_SIZE_RATIO, _GAP_PENALTY_FACTORS = 2.5, (3, 8)

type PointBuilder = Callable[[TableNetwork, RoundedNetwork], ParetoPoint]


@dataclass(frozen=True)
class Schedule:
    """The penalties and the training steps of one path.

    Attributes:
        learning_rate: That of the first steps. A wider network needs a lower one.
        min_penalty, max_penalty: The first and last penalty per LUT, over the reducible loss.
        stage_count: The number of penalties, in geometric progression.
        first_rounded_stage, rounding_interval: The stages at which a design is made.
        initial_step_count, stage_step_count, rounding_step_count: The training steps before the
            first stage, in each stage, and after each round of rounding.
    """

    learning_rate: float
    min_penalty: float
    max_penalty: float
    stage_count: int
    first_rounded_stage: int
    rounding_interval: int
    initial_step_count: int
    stage_step_count: int
    rounding_step_count: int

    def scale_steps(self, factor: float) -> Self:
        """Return the schedule with `factor` times as many steps."""
        return replace(
            self,
            initial_step_count=math.ceil(factor * self.initial_step_count),
            stage_step_count=math.ceil(factor * self.stage_step_count),
            rounding_step_count=math.ceil(factor * self.rounding_step_count),
        )


class _Stage(NamedTuple):
    network: TableNetwork
    lut_penalty: float


@dataclass(frozen=True)
class PenaltyPath:
    """The designs that one network gives as its penalty rises.

    Attributes:
        network: The initial network, which is trained in place.
        schedule: The penalties and steps.
        events: The events.
        objective: The loss on those events.
        rng: Chooses the batches.
        build_point: Makes a design from a network before and after rounding.
    """

    network: TableNetwork
    schedule: Schedule
    events: WindowedEvents
    objective: NetworkObjective
    rng: np.random.Generator
    build_point: PointBuilder

    def iterate_points(self, max_luts: int | None) -> Iterator[ParetoPoint | None]:
        """Yield ever smaller designs, then some just below `max_luts`, and None at idle stages."""
        stages, points = list[_Stage](), dict[int, ParetoPoint]()
        for index, stage in enumerate(self._iterate_stages()):
            stages.append(stage)
            count, remainder = divmod(
                index - self.schedule.first_rounded_stage, self.schedule.rounding_interval
            )
            point = self._round_stage(stage) if count >= 0 and not remainder else None
            if point:
                points[index] = point
            yield point
        for index, next_index in pairwise(points):  # Fill the gaps that a removal leaves.
            if points[index].lut_count > _MAX_SIZE_RATIO * points[next_index].lut_count:
                network, penalty = stages[index]
                for factor in _GAP_PENALTY_FACTORS:
                    yield self._round_stage(_Stage(network, penalty * factor))
        if max_luts:
            target = max_luts / (1 + LUT_MARGIN_FRACTION) - _WORKING_POINT_LUTS
            yield from self._iterate_points_near_size(stages, points, target)

    def _iterate_stages(self) -> Iterator[_Stage]:
        schedule, rate = self.schedule, self.schedule.learning_rate / 2
        fractions = np.geomspace(schedule.min_penalty, schedule.max_penalty, schedule.stage_count)
        penalties = (fractions * self.objective.compute_reducible_loss()).tolist()
        trainer = self._create_trainer(self.network)
        trainer.train(schedule.initial_step_count, schedule.learning_rate, penalties[0] / 10)
        for penalty in penalties:
            trainer.rescale_hidden_sums(penalty)
            while removal := propose_removal(trainer, penalty):
                smaller = self._create_trainer(removal[0])
                smaller.train(schedule.stage_step_count // 8, rate, penalty)
                if trainer.measure_loss_increase(smaller) > _REMOVAL_FACTOR * penalty * removal[1]:
                    break
                trainer = smaller
            trainer.train(schedule.stage_step_count, rate, penalty)
            network = trainer.prune(penalty)
            if not network.window_count:
                return
            trainer = self._create_trainer(network.copy())
            yield _Stage(network, penalty)

    def _iterate_points_near_size(
        self, stages: Sequence[_Stage], points: dict[int, ParetoPoint], lut_count: float
    ) -> Iterator[ParetoPoint | None]:
        """Round the stage whose size is nearest to `lut_count` with the penalty that reaches it."""
        sizes = [point.lut_count for point in points.values()]
        if not (sizes and min(sizes) < lut_count < max(sizes)):
            return
        log_sizes = np.log(np.add(sizes, 1))
        indices = np.arange(min(points), max(points) + 1)
        distances = np.interp(indices, list(points), log_sizes) - math.log(lut_count)
        index = int(indices[np.abs(distances).argmin()])
        network, penalty = stages[index]
        size, factor = lut_count * math.exp(distances[index - indices[0]]), 1.0
        for _ in range(_MAX_LIMIT_TRIAL_COUNT):
            factor *= (size / lut_count * 2 / (1 + _NEAR_LIMIT_FRACTION)) ** (1 / _SIZE_EXPONENT)
            factor = min(max(factor, 1 / _MAX_PENALTY_FACTOR), _MAX_PENALTY_FACTOR)
            yield (point := self._round_stage(_Stage(network, penalty * factor)))
            if not point or _NEAR_LIMIT_FRACTION * lut_count <= point.lut_count <= lut_count:
                return
            size = point.lut_count

    def _round_stage(self, stage: _Stage) -> ParetoPoint | None:
        trainer, rate = self._create_trainer(stage.network.copy()), self.schedule.learning_rate
        rounded = round_network(
            trainer, stage.lut_penalty, self.schedule.rounding_step_count, 0.3 * rate
        )
        return self.build_point(stage.network, rounded) if rounded.tables else None

    def _create_trainer(self, network: TableNetwork) -> NetworkTrainer:
        return NetworkTrainer(network, self.events, self.objective, self.rng)


def run_paths(paths: Sequence[PenaltyPath], max_luts: int | None) -> list[ParetoPoint]:
    """Return the designs of all `paths` for the limit `max_luts`, from one thread for each."""
    is_cancelled = Event()

    def collect_points(path: PenaltyPath) -> list[ParetoPoint]:
        points = []
        for point in path.iterate_points(max_luts):
            if is_cancelled.is_set():
                break
            points += [point] if point else []
        return points

    with ThreadPoolExecutor(len(paths)) as executor:  # The inner loops release the GIL.
        try:
            return [point for points in executor.map(collect_points, paths) for point in points]
        finally:
            is_cancelled.set()  # After an interrupt, the threads stop at their next stage.
