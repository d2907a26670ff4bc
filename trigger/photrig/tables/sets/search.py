"""The search for compact designs on sets: the element's tables, the pooling and the head."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.errors import InputError
from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.progress import report_step
from photrig.set_layout import SetLayout
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.network.model import TableNetwork
from photrig.tables.network.objective import build_objective
from photrig.tables.network.path import PenaltyPath, Schedule, run_paths
from photrig.tables.network.points import PointFactory
from photrig.tables.network.rounding import RoundedNetwork
from photrig.tables.output_fitting import fit_output_stage
from photrig.tables.pareto_front import ParetoPoint
from photrig.tables.sets.coordinates import ElementCoordinates
from photrig.tables.sets.elements import PackedSets
from photrig.tables.sets.initialization import build_initial_network
from photrig.tables.sets.layers import build_set_layers
from photrig.tables.sets.moments import select_moments
from photrig.tables.sets.teacher import SetTeacher
from photrig.tables.sets.windows import SetWindows, rank_set_features
from photrig.tables.substrate_search import build_port_windows

SET_CASCADE_NAME = "Set cascade"
MAX_PAIRED_FEATURES = 6
# The schedules are for this many training events. Fewer get fewer steps, down to a fraction.
FULL_SCHEDULE_EVENT_COUNT, MIN_SCHEDULE_FRACTION = 60_000, 0.05
MIN_POOL_EVENT_COUNT = 16_000  # A smaller sample gets jittered copies.
_JITTER_SCALE, _DROPPED_FRACTION = 0.15, 0.05
_REFERENCE_SET_SIZE = 32
_MAX_CATEGORY_COUNT = 16  # A feature with so few values is not jittered.
_SAMPLE_ROW_COUNT, _MAX_SAMPLE_EVENTS = 100_000, 3000


@dataclass(frozen=True)
class SetPathSettings:
    """The initial shape of a network, and its schedule.

    Attributes:
        moment_count: The number of pooled values.
        head_sum_count: The number of hidden sums between those and the outputs.
        schedule: The steps, and the penalties for a set of `_REFERENCE_SET_SIZE` elements.
        combines_features: Whether a moment may depend on several features. That takes more LUTs
            than the smallest designs have.
    """

    moment_count: int
    head_sum_count: int
    schedule: Schedule
    combines_features: bool = True


PATHS = (
    SetPathSettings(
        moment_count=26,
        head_sum_count=19,
        schedule=Schedule(
            learning_rate=0.02,
            min_penalty=8e-7,
            max_penalty=9e-6,
            stage_count=7,
            first_rounded_stage=0,
            rounding_interval=2,
            initial_step_count=10000,
            stage_step_count=4500,
            rounding_step_count=400,
        ),
    ),
    SetPathSettings(
        moment_count=16,
        head_sum_count=11,
        schedule=Schedule(
            learning_rate=0.02,
            min_penalty=8e-6,
            max_penalty=2e-4,
            stage_count=11,
            first_rounded_stage=0,
            rounding_interval=1,
            initial_step_count=6000,
            stage_step_count=1600,
            rounding_step_count=120,
        ),
    ),
    SetPathSettings(
        moment_count=10,
        head_sum_count=6,
        schedule=Schedule(
            learning_rate=0.02,
            min_penalty=3e-5,
            max_penalty=2e-3,
            stage_count=9,
            first_rounded_stage=0,
            rounding_interval=1,
            initial_step_count=2500,
            stage_step_count=800,
            rounding_step_count=60,
        ),
        combines_features=False,
    ),
)


def search_set_points(
    calibration: CalibrationSet, layout: SetLayout, ports: tuple[FeaturePort, ...], goal: Goal
) -> list[ParetoPoint]:
    """Return designs of many sizes, whose scores depend on neither element order nor padding.

    Args:
        calibration: The training and validation events.
        layout: The arrangement of their features.
        ports: The input ports, equal for all elements.
        goal: The size limit, the target device and the working point.
    """
    if goal.reloadable:
        raise InputError(
            'a compact design on a set cannot be `reloadable`; use `form`="substrate" for that'
        )
    report_step("Training a Deep Sets teacher")
    teacher = EncodedTeacher(calibration, ports, partial(SetTeacher, layout=layout))
    plain_count = len(layout.plain_features)
    rng = np.random.default_rng(calibration.data_options.seed)
    plain_windows = [w for w in build_port_windows(teacher) if w.taps[0][0] < plain_count]
    teacher = teacher.replace_stage(fit_output_stage(calibration, teacher, plain_windows))
    factory = PointFactory(calibration, teacher, goal, SET_CASCADE_NAME)

    codes, weights = _add_jittered_sets(
        teacher.training_codes, teacher.training_weights, layout, rng
    )
    scores, order = teacher.compute_scores(codes), rng.permutation(len(codes))
    weights = weights * teacher.stage.compute_loss_weights(scores, codes)
    real_count = len(teacher.training_codes)
    objective = build_objective(
        teacher.task, scores.T, weights, real_count, factory.working_point, order
    )
    sets = PackedSets.from_padded(*layout.split_features(codes)).take_events(order)
    sample_size = min(round(_SAMPLE_ROW_COUNT / sets.mean_element_count), _MAX_SAMPLE_EVENTS)
    sample = sets.slice_events(slice(sample_size))
    windows = SetWindows.from_sample(layout, ports, sample, teacher.port_indices)
    events = windows.read_sets(sets)

    paired_features = rank_set_features(layout, teacher.port_indices)[:MAX_PAIRED_FEATURES]
    assert isinstance(teacher.model, SetTeacher)
    steps = np.array([port.step for port in ports])
    targets = teacher.model.compute_pooled_targets(codes[order[:sample_size]] * steps)

    def build_point(network: TableNetwork, rounded: RoundedNetwork) -> ParetoPoint:
        layers = build_set_layers(rounded, windows, ports)
        return factory.build_point(layers, network, windows.read_codes)

    def build_path(settings: SetPathSettings, path_rng: np.random.Generator) -> PenaltyPath:
        features = paired_features if settings.combines_features else []
        coordinates = ElementCoordinates.from_sample(windows.element, sample, features)
        network = build_initial_network(
            coordinates,
            select_moments(coordinates.candidates, sample.offsets, *targets, settings.moment_count),
            windows.candidates,
            events,
            set_size=layout.set_size,
            head_sum_count=settings.head_sum_count,
            output_count=teacher.task.output_count,
            rng=path_rng,
        )
        fraction = min(max(real_count / FULL_SCHEDULE_EVENT_COUNT, MIN_SCHEDULE_FRACTION), 1)
        schedule = settings.schedule.scale_steps(fraction)
        factor = (_REFERENCE_SET_SIZE / layout.set_size) ** 0.5
        schedule = replace(
            schedule,
            min_penalty=factor * schedule.min_penalty,
            max_penalty=factor * schedule.max_penalty,
        )
        return PenaltyPath(network, schedule, events, objective, path_rng, build_point)

    report_step("Training table networks")
    paths = list(map(build_path, PATHS, rng.spawn(len(PATHS)), strict=True))
    if not (points := run_paths(paths, None if goal.max_auc_loss else goal.max_luts)):
        raise InputError("no table improves on a constant score; check the labels and the features")
    return points


def _add_jittered_sets(
    codes: IntArray, weights: FloatArray, layout: SetLayout, rng: np.random.Generator
) -> tuple[IntArray, FloatArray]:
    """Append copies of events whose features are scaled at random, without a few elements."""
    copy_count = MIN_POOL_EVENT_COUNT - len(codes)
    if copy_count <= 0:
        return codes, weights
    plain, elements = layout.split_features(codes)
    ranges = [(c.min(), c.max(), len(np.unique(c))) for c in (*plain.T, *elements.T)]
    plain_count = plain.shape[1]
    low, high, value_counts = np.array(
        ranges[:plain_count] + ranges[plain_count:] * layout.set_size
    ).T
    scales = _JITTER_SCALE * (value_counts > _MAX_CATEGORY_COUNT)
    copies = codes[rng.choice(len(codes), copy_count, p=weights / weights.sum())]
    copies = (
        np.rint(copies * rng.lognormal(0, scales, copies.shape)).clip(low, high).astype(np.int64)
    )
    is_dropped = rng.random((copy_count, layout.set_size)) < _DROPPED_FRACTION
    copies[:, plain_count:][np.repeat(is_dropped, len(layout.set_features), axis=1)] = 0
    return np.vstack([codes, copies]), np.append(weights, np.ones(copy_count))
