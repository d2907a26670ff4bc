"""The compact search: substrates and cascades of many sizes, on one Pareto front."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.joint_design import build_shared_ports, combine_points
from photrig.tables.network.teacher import ThoroughTeacher
from photrig.tables.output_fitting import fit_output_stage
from photrig.tables.output_stage import OutputStage
from photrig.tables.pareto_front import (
    ParetoFront,
    ParetoPoint,
    filter_by_latency,
    find_within_loss,
)
from photrig.tables.ports import build_compact_ports
from photrig.tables.relative_loss import apply_regression_loss
from photrig.tables.substrate_search import (
    MAX_SEARCH_EVENTS,
    SubstrateSearch,
    build_port_windows,
    check_labels,
)
from photrig.tables.teacher import TeacherFactory
from photrig.tables.validation import ValidationScorer

CASCADE_NAME = "Table cascade"
# With fewer training events or LUTs, cascades gain too little for the time that they take.
MIN_CASCADE_EVENTS, MIN_CASCADE_LUTS = 30_000, 400

log = logging.getLogger(__name__)


def iterate_compact_candidates(
    calibration: CalibrationSet,
    goal: Goal,
    fit_teacher: TeacherFactory,
    fit_network_teacher: TeacherFactory | None = None,
) -> Iterator[LoweringResult]:
    """Search, and yield the designs of `ParetoFront.iterate_candidates`.

    Args:
        calibration, goal, fit_teacher, fit_network_teacher: As for `search_pareto_front`.
    """
    front = search_pareto_front(calibration, goal, fit_teacher, fit_network_teacher)
    yield from front.iterate_candidates(goal)


def search_pareto_front(
    calibration: CalibrationSet,
    goal: Goal,
    fit_teacher: TeacherFactory,
    fit_network_teacher: TeacherFactory | None = None,
) -> ParetoFront:
    """Distil a teacher into substrates and cascades of many sizes, and select one.

    Args:
        calibration: The training and validation events. If they have a `regression`, each design
            gives its prediction after the class scores. That has the default teachers.
        goal: The formats, the working point, and the limits for `ParetoFront.from_points`.
        fit_teacher: Makes the teacher, such as `EnsembleTeacher`.
        fit_network_teacher: Makes the teacher of the cascades, which gets all events. By default,
            `fit_teacher`.
    """
    check_labels(calibration)
    teachers = fit_teacher, fit_network_teacher or fit_teacher
    if (regression := calibration.regression) is None:
        events = apply_regression_loss(calibration, goal)
        ports = build_compact_ports(calibration, goal.parse_input_ports())
        points = _search_points(calibration, events, ports, goal, *teachers)
        return ParetoFront.from_points(points, calibration, goal)
    check_labels(regression)
    events = apply_regression_loss(regression, goal)
    ports = build_shared_ports(calibration, regression, goal)
    max_luts = None if goal.max_auc_loss else goal.max_luts
    regression_goal = replace(goal, mistag=None, max_auc_loss=None, max_luts=max_luts)
    regressions = _search_points(
        regression, events, ports, regression_goal, EnsembleTeacher, ThoroughTeacher
    )
    classifiers = _search_points(calibration, calibration, ports, goal, *teachers)
    points = combine_points(classifiers, regressions, goal)
    return ParetoFront.from_points(points, calibration, goal)


def _search_points(
    calibration: CalibrationSet,
    events: CalibrationSet,
    ports: tuple[FeaturePort, ...],
    goal: Goal,
    fit_teacher: TeacherFactory,
    fit_network_teacher: TeacherFactory,
) -> list[ParetoPoint]:
    """Return all designs for `events`, which are `calibration` with the search's loss."""

    def search_substrates() -> list[ParetoPoint]:
        with threadpool_limits(1, "openmp"):  # That limit applies to one thread.
            return _search_substrates(events, ports, goal, fit_teacher)

    # One thread per library is faster at this size, and reproducible on any number of cores. The
    # warning filters are shared by all threads, so the teachers' own filters are not enough.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ThreadPoolExecutor(1) as executor,
    ):
        if layout := events.set_layout:
            from photrig.tables.sets.search import search_set_points  # It compiles its own loops.

            return search_set_points(events, layout, ports, goal)
        if not _needs_cascades(calibration, goal):
            return search_substrates()
        substrates = executor.submit(search_substrates)
        if goal.max_auc_loss:  # A cascade is not smaller than a substrate that meets this limit.
            eligible = filter_by_latency(substrates.result(), goal.max_latency_ns)
            if find_within_loss(eligible, calibration, goal.max_auc_loss):
                return substrates.result()
        teacher = EncodedTeacher(events, ports, fit_network_teacher)
        points, scorer = _search_cascades(events, goal, teacher)
        for point in substrates.result():
            points.append(replace(point, validation_score=scorer.score_design(point.design)))
    return points


def _search_substrates(
    calibration: CalibrationSet,
    ports: tuple[FeaturePort, ...],
    goal: Goal,
    fit_teacher: TeacherFactory,
) -> list[ParetoPoint]:
    max_luts = None if goal.max_auc_loss else goal.max_luts
    calibration = calibration.subsample_events(MAX_SEARCH_EVENTS)
    teacher = EncodedTeacher(calibration, ports, fit_teacher)
    windows = build_port_windows(teacher)

    def build_points(stage: OutputStage) -> list[ParetoPoint]:
        search = SubstrateSearch(calibration, teacher.replace_stage(stage), windows, goal)
        return search.build_points(max_luts)

    points = build_points(stage := fit_output_stage(calibration, teacher, windows))
    if (
        max_luts
        and stage.extrapolates
        and not any(point.is_within_size(max_luts, goal.target) for point in points)
    ):
        log.warning(
            "No design that extrapolates fits in `max_luts`=%d, so this regression is flat "
            "beyond its training events.",
            max_luts,
        )
        points += build_points(fit_output_stage(calibration, teacher, windows, extrapolates=False))
    return points


def _needs_cascades(calibration: CalibrationSet, goal: Goal) -> bool:
    return (
        goal.curve_point is None  # It selects from the quick curve.
        and not goal.reloadable  # A cascade has too many tables to give each a register.
        and int(np.count_nonzero(~calibration.validation)) >= MIN_CASCADE_EVENTS
        and (goal.max_luts or MIN_CASCADE_LUTS) >= MIN_CASCADE_LUTS
    )


def _search_cascades(
    calibration: CalibrationSet, goal: Goal, teacher: EncodedTeacher
) -> tuple[list[ParetoPoint], ValidationScorer]:
    """Return the cascades, and the scorer that ranks them with `teacher` on all events."""
    from photrig.tables.network.points import PointFactory  # These compile their own loops.
    from photrig.tables.network.search import search_table_networks

    stage = fit_output_stage(calibration, teacher, build_port_windows(teacher))
    teacher = teacher.replace_stage(stage)
    factory = PointFactory(calibration, teacher, goal, CASCADE_NAME)
    max_luts, seed = None if goal.max_auc_loss else goal.max_luts, calibration.data_options.seed
    return search_table_networks(teacher, factory, max_luts, seed), factory.scorer
