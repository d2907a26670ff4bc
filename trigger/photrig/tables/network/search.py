"""The search for table networks on flat features, from a hundred LUTs to many thousand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from photrig.arrays import IntArray
from photrig.progress import report_step
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.network.layers import build_network_layers
from photrig.tables.network.model import Scope, TableNetwork
from photrig.tables.network.objective import build_training_pool
from photrig.tables.network.path import PenaltyPath, Schedule, run_paths
from photrig.tables.network.points import PointFactory
from photrig.tables.network.propagation import FlatEvents, compute_window_cells
from photrig.tables.network.rounding import RoundedNetwork
from photrig.tables.network.windows import select_windows
from photrig.tables.pareto_front import ParetoPoint
from photrig.tables.windows import Window

POOL_EVENT_COUNT = 200_000
JITTER_SCALE = 0.09  # In standard deviations of the features.
MAX_PORT_COUNT = 32


@dataclass(frozen=True)
class PathSettings:
    """The initial shape of a network, and its schedule.

    Attributes:
        layer_sizes: The number of hidden sums in each layer.
        zoom_count, coupling_count: The number of candidate windows of each kind.
        schedule: The penalties and the steps.
    """

    layer_sizes: tuple[int, ...]
    zoom_count: int
    coupling_count: int
    schedule: Schedule


SMALL_PATH = PathSettings(
    layer_sizes=(24,),
    zoom_count=7,
    coupling_count=8,
    schedule=Schedule(
        learning_rate=0.025,
        min_penalty=4e-6,
        max_penalty=5e-4,
        stage_count=19,
        first_rounded_stage=2,
        rounding_interval=2,
        initial_step_count=4000,
        stage_step_count=2000,
        rounding_step_count=300,
    ),
)
LARGE_PATH = PathSettings(
    layer_sizes=(32, 16),
    zoom_count=12,
    coupling_count=12,
    schedule=Schedule(
        learning_rate=0.012,
        min_penalty=5e-8,
        max_penalty=8e-6,
        stage_count=9,
        first_rounded_stage=0,
        rounding_interval=2,
        initial_step_count=3000,
        stage_step_count=1000,
        rounding_step_count=60,
    ),
)
MIN_LARGE_PATH_LUTS = 1500  # Under a lower limit, only SMALL_PATH runs.


def search_table_networks(
    teacher: EncodedTeacher, factory: PointFactory, max_luts: int | None, seed: int
) -> list[ParetoPoint]:
    """Return designs of many sizes.

    Args:
        teacher: The scores to imitate, and the training events.
        factory: Builds the designs.
        max_luts: The size limit, if any. Larger designs may be returned too.
        seed: The seed of the jitter, the initial tables and the batches.
    """
    pool, objective = build_training_pool(
        teacher, factory.working_point, np.random.default_rng(seed), POOL_EVENT_COUNT, JITTER_SCALE
    )
    port_windows, zooms, couplings = select_windows(
        pool,
        [port.format for port in teacher.ports],
        teacher.port_indices[:MAX_PORT_COUNT],
        teacher.compute_sensitivity_targets,
    )

    def build_path(settings: PathSettings) -> PenaltyPath:
        windows = port_windows + zooms[: settings.zoom_count] + couplings[: settings.coupling_count]
        read_windows, rng = partial(_read_windows, windows), np.random.default_rng(seed)

        def build_point(network: TableNetwork, rounded: RoundedNetwork) -> ParetoPoint:
            layers = build_network_layers(rounded, windows, len(teacher.ports))
            return factory.build_point(layers, network, read_windows)

        network = TableNetwork.draw_random(
            np.array([window.lut_count for window in windows]),
            [Scope.EVENT] * len(windows),
            [[Scope.EVENT] * size for size in settings.layer_sizes],
            teacher.task.output_count,
            rng,
        )
        return PenaltyPath(
            network, settings.schedule, read_windows(pool), objective, rng, build_point
        )

    report_step("Training table networks")
    needs_large_path = max_luts is None or max_luts >= MIN_LARGE_PATH_LUTS
    return run_paths(
        list(map(build_path, [SMALL_PATH] + [LARGE_PATH] * needs_large_path)), max_luts
    )


def _read_windows(windows: Sequence[Window], codes: IntArray) -> FlatEvents:
    return FlatEvents(compute_window_cells(windows, codes))
