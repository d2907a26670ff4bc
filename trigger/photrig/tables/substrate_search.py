"""The search for sparse substrates, from a large one down to the smallest."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from photrig.errors import InputError
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.progress import track_progress
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.importance_sampling import build_distillation_dataset
from photrig.tables.initialization import initialize_student
from photrig.tables.layers import add_readout_registers, build_table_layers
from photrig.tables.local_search import run_local_search
from photrig.tables.output_stage import RestoredModel
from photrig.tables.pareto_front import ParetoPoint
from photrig.tables.rounding import align_bias, quantize_student
from photrig.tables.student import Student
from photrig.tables.substrate import SparseSubstrate
from photrig.tables.validation import TargetWorkingPoint, ValidationScorer
from photrig.tables.windows import Window

SUBSTRATE_NAME = "Compact QELM"

MAX_SEARCH_EVENTS = 60_000
MAX_SEARCH_FEATURES = 64
MAX_WIDENED_FEATURES = 16  # Those of a regression whose tails get further, wider windows.
MIN_EVENTS_PER_CLASS = 10  # Among the training events.

# The penalty per LUT, as a fraction of the reducible loss. It first decreases while the student
# grows, which admits modes that only help in combination, and then increases to prune the student.
MIN_LUT_PENALTY, MAX_LUT_PENALTY = 1.2e-4, 3e-2
GROWTH_STEP_COUNT, PRUNING_STEP_COUNT = 4, 10
# With a lower penalty, tables would overfit the distillation events.
MIN_PENALTY_TO_NOISE_RATIO = 12
# Up to this size, a second round of search and a second rounding are fast and gain the most.
SMALL_STUDENT_TABLE_COUNT = 10
# The smallest correction factor is mostly its multiplier, so it is rounded again with LUTs that
# cost this many times more.
COARSE_FACTOR_WEIGHTS = (2, 5)


class SubstrateSearch:
    """The state that all designs of one search share: windows and distillation events.

    Args:
        calibration: At most about MAX_SEARCH_EVENTS events.
        teacher: It was fitted to them, and its `stage` gives the designs' scores.
        windows: The result of `build_port_windows`.
        goal: The working point, the target and whether the readout is reloadable.
    """

    def __init__(
        self,
        calibration: CalibrationSet,
        teacher: EncodedTeacher,
        windows: Sequence[Window],
        goal: Goal,
    ) -> None:
        self._calibration, self._teacher, self._goal = calibration, teacher, goal
        self._windows = _add_regression_windows(teacher, windows)
        working_point = TargetWorkingPoint.from_goal(calibration.task, goal)
        seed = calibration.data_options.seed % 2**32
        self._dataset = build_distillation_dataset(teacher, working_point, seed)
        teacher_scores = teacher.compute_scores(teacher.validation_codes).T
        self._scorer = ValidationScorer(calibration, teacher_scores, working_point)

    def build_points(self, max_luts: int | None) -> list[ParetoPoint]:
        """Return a design for each step of the penalty path, and some close to `max_luts`."""
        path = list(self.iterate_penalty_path())
        points = [self.build_point(*step) for step in track_progress(path, "Rounding")]
        if max_luts:
            points += self.build_points_near_limit(path, points, max_luts)
        if self._teacher.stage.raw_index is not None:
            student, lut_penalty = path[-1]
            points += [self.build_point(student, lut_penalty * k, k) for k in COARSE_FACTOR_WEIGHTS]
        return points

    def iterate_penalty_path(self) -> Iterator[tuple[Student, float]]:
        """Yield ever smaller students, each with the LUT penalty at which to round it."""
        student = initialize_student(self._dataset, self._windows)
        reducible_loss = max(
            fmean(objective.reducible_loss for objective in self._dataset.objectives), 1e-3
        )
        # Each output adds tables and search time, so several outputs stop at a higher penalty.
        min_fraction = MIN_LUT_PENALTY * len(student.readouts) ** 0.75
        fractions = np.geomspace(MAX_LUT_PENALTY / 15, min_fraction, GROWTH_STEP_COUNT)
        for fraction in track_progress(fractions, "Growing"):
            min_penalty = max(
                fraction * reducible_loss, MIN_PENALTY_TO_NOISE_RATIO * student.noise_level
            )
            student = run_local_search(student, min_penalty)
        max_penalty = max(MAX_LUT_PENALTY * reducible_loss, min_penalty)
        lut_penalties = np.geomspace(min_penalty, max_penalty, PRUNING_STEP_COUNT)
        for lut_penalty in track_progress(lut_penalties.tolist(), "Pruning"):
            student = run_local_search(student, lut_penalty)
            if sum(len(readout.modes) for readout in student.readouts) <= SMALL_STUDENT_TABLE_COUNT:
                student = run_local_search(student, lut_penalty)
                yield student, 0.3 * lut_penalty
            yield student, 0.8 * lut_penalty

    def build_point(
        self, student: Student, lut_penalty: float, lut_weight: float = 1
    ) -> ParetoPoint:
        """Round `student` at `lut_penalty`, and build, size and score its design.

        `lut_weight` is passed to `OutputStage.convert_layers`.
        """
        quantized = quantize_student(student, lut_penalty)
        ports, stage = tuple(self._teacher.ports), self._teacher.stage
        if stage.raw_index is not None:
            quantized = align_bias(quantized)
        layers = stage.convert_layers(build_table_layers(quantized, len(ports)), ports, lut_weight)
        if self._goal.reloadable:
            layers = add_readout_registers(layers, ports)
        design = self._calibration.build_design(ports, layers)
        if self._calibration.task.is_classification:
            design = design.replace(readout="logistic", may_overfit=True)
        substrate = RestoredModel(
            SparseSubstrate.from_student(design, quantized.student), stage, design
        )
        score = self._scorer.score_design(design)
        return ParetoPoint.from_design(design, self._goal.target, score, substrate, SUBSTRATE_NAME)

    def build_points_near_limit(
        self, path: Sequence[tuple[Student, float]], points: Sequence[ParetoPoint], max_luts: int
    ) -> list[ParetoPoint]:
        """Round the students on either side of the size limit again, to get closer to it.

        Args:
            path: The result of `iterate_penalty_path`.
            points: The point of each entry of `path`.
            max_luts: The size limit.
        """
        index = next((k for k, point in enumerate(points) if point.lut_count <= max_luts), None)
        if not index:  # No point fits, or the first does.
            return []
        penalty_factors = [(index, 0.35), (index, 0.6), (index - 1, 1.4), (index - 1, 2)]
        return [self.build_point(path[k][0], path[k][1] * factor) for k, factor in penalty_factors]


def build_port_windows(teacher: EncodedTeacher) -> list[Window]:
    """Return a window on each port that `teacher` ranks, the most important first."""
    codes, weights = teacher.training_codes, teacher.training_weights
    # A regression's ports are widened for its tails, so a narrower window pays off sooner.
    min_extra_bits = 3 if teacher.task.is_classification else 2
    return [
        Window.from_port(index, teacher.ports[index].format, codes, weights, min_extra_bits)
        for index in teacher.port_indices[:MAX_SEARCH_FEATURES]
    ]


def _add_regression_windows(teacher: EncodedTeacher, windows: Sequence[Window]) -> list[Window]:
    """Add wider windows for heavy tails, and finer ones for the bottom of a raw spectrum."""
    stage, codes, result = teacher.stage, teacher.training_codes, list(windows)
    if teacher.task.is_classification or not (stage.extrapolates or stage.is_relative):
        return result
    for window in windows[:MAX_WIDENED_FEATURES]:
        result += window.iterate_wider_windows(codes)
        if window.taps[0][0] == stage.raw_index:
            result[:0] = window.iterate_lower_windows(codes, teacher.training_weights)
    return result


def check_labels(calibration: CalibrationSet) -> None:
    """Raise InputError unless `calibration` has enough events of every class, or targets vary."""
    if not np.ptp(calibration.y):
        raise InputError(
            f"the target is {calibration.y[0]:g} in every event, so there is nothing to fit"
        )
    task, has_weight = calibration.task, calibration.weights != 0
    strata = task.get_strata(calibration.y)
    training_count, validation_count = (
        np.bincount(strata[has_weight & subset], minlength=task.stratum_count).min()
        for subset in (~calibration.validation, calibration.validation)
    )
    if training_count < MIN_EVENTS_PER_CLASS or not validation_count:
        raise InputError(
            f"the compact form needs {MIN_EVENTS_PER_CLASS} training events and 1 validation event "
            f"of every class, not {training_count} and {validation_count}"
        )
