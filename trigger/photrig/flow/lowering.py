"""From a trained model to a design, in the form that the goal names."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import override

from numpy.typing import ArrayLike

from photrig.backends.target import PartLike, Target
from photrig.budget.limits import Budget
from photrig.budget.loading import load_budget
from photrig.design.design import Design
from photrig.design.feature_profile import compute_feature_profiles
from photrig.design.input_ranges import check_input_ranges
from photrig.design.working_points import find_output_index
from photrig.emulator.encoding import to_feature_matrix
from photrig.errors import InputError
from photrig.files import PathLike
from photrig.flow.budget import assess
from photrig.flow.extra_target import attach_array_target, check_extra_target
from photrig.flow.model_binding import bind_model_to_arrays, flatten_labels
from photrig.flow.range_monitor import build_input_ranges
from photrig.frontends.binding import BoundModel
from photrig.frontends.distillation import ImportedTeacher, log_distillation_loss
from photrig.ir.formats import Format
from photrig.learn.protocol import FloatModel
from photrig.lowering.budget_limits import build_search_goal
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.lowering.selection import CandidateSelector, select_curve_point
from photrig.lowering.threshold import compute_default_working_point
from photrig.lowering.user_formats import apply_input_formats, apply_score_format
from photrig.lowering.width_search import iterate_substrate_candidates
from photrig.lowering.widths import Widths

# Enough to measure an AUC. A working point needs the whole tail of the background.
_AUC_EVENT_COUNT = 20_000
# Of the AUC plus the accuracy, by which cascades of several classes are ranked. A cascade's last
# steps towards a large teacher take more than half of its LUTs.
_DISTILLATION_TOLERANCE = 0.004


def quantize(
    model: object,
    X: ArrayLike,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    form: str = "substrate",
    bits: int | Widths | None = None,
    max_auc_loss: float | None = None,
    max_luts: int | None = None,
    max_latency_ns: float | None = None,
    budget: Budget | PathLike | None = None,
    curve_point: int | None = None,
    mistag: float | None = None,
    accept_output: str | None = None,
    reloadable: bool = False,
    input_format: Mapping[str, Format | str] | None = None,
    score_format: Format | str | None = None,
    part: PartLike = Target.part,
    clock: float = Target.clock_mhz,
    skip_range_check: Collection[str] = (),
    regression_loss: str = "auto",
    target: ArrayLike | None = None,
) -> Design:
    """Convert a fitted model to an integer design, using events that are not test events.

    Args:
        model: A fitted photrig, Keras, QKeras, ONNX, XGBoost or scikit-learn model, or the path of
            a saved one.
        X: Raw features, shaped (events, features).
        y: Class labels or regression targets, shaped (events,).
        sample_weight: Signed event weights, shaped (events,). By default all are 1.
        form: "substrate" keeps the model's own layers. "compact" searches for a sparse substrate
            of tables on the same features.
        bits: One width for every layer of the substrate form, or a `Widths`. By default, the
            narrowest widths that meet the limits below.
        max_auc_loss: The largest decrease of the AUC relative to the model; 0.001 by default. For
            a regression, the increase of the RMS error over the target's standard deviation.
        max_luts: The largest number of LUTs.
        max_latency_ns: The largest estimated latency of the RTL, in ns.
        budget: With `form`="compact", return the best design whose RTL meets this budget, in any
            form that `assess` accepts.
        curve_point: With `form`="compact" and no limit, the design of this rank in size, from 1.
        mistag: Set the threshold to accept this fraction of the background, and choose widths that
            preserve the efficiency there.
        accept_output: With several classes, the one whose score sets the accept bit.
        reloadable: Put the readout's constants and the threshold in registers, for `retrain`.
        input_format: Formats such as "u12:0.25", by feature name.
        score_format: The format to which the scores are rounded and saturated.
        part: The FPGA for which `max_luts` is counted.
        clock: Its clock frequency, in MHz.
        skip_range_check: Features whose units are correct, however much they differ from the
            training's.
        regression_loss: The error that a compact regression minimises: "relative", "absolute", or
            "auto", which is relative for a positive target whose errors grow with it.
        target: Values shaped (events,) that a classifier's compact design also predicts, as its
            last score. NaN marks an event without one.
    """
    goal = Goal(
        form=form,
        bits=bits,
        max_auc_loss=max_auc_loss,
        max_luts=max_luts,
        max_latency_ns=max_latency_ns,
        budget=None if budget is None else load_budget(budget),
        curve_point=curve_point,
        mistag=mistag,
        accept_output=accept_output,
        reloadable=reloadable,
        input_formats=input_format or {},
        score_format=score_format,
        target=Target(part, clock),
        regression_loss=regression_loss,
    )
    y = flatten_labels(y)
    float_model = bind_model_to_arrays(model, X, y, sample_weight)
    ranges = build_input_ranges(float_model)
    check_input_ranges(ranges, to_feature_matrix(X, ranges.feature_names), skip_range_check)
    calibration = CalibrationSet.from_model(float_model, X, y, sample_weight)
    calibration = attach_array_target(calibration, X, target, sample_weight)
    if mistag and calibration.task.is_classification:
        _check_background_count(calibration, mistag, accept_output)
    return lower_model(float_model, calibration, goal).design


def lower_model(model: FloatModel, calibration: CalibrationSet, goal: Goal) -> LoweringResult:
    """Return the first candidate that meets the goal, with its default working point.

    Args:
        model: The trained model.
        calibration: Its training and validation events.
        goal: The form and the limits.
    """
    candidates, selector = start_lowering(model, calibration, goal)
    for candidate in candidates:
        if selector.accept_design(candidate.design):
            return candidate
    return selector.raise_size_error()


def start_lowering(
    model: FloatModel, calibration: CalibrationSet, goal: Goal
) -> tuple[Iterator[LoweringResult], CandidateSelector]:
    """Return the candidates in order of preference, and the selector that checks their limits.

    Each candidate is built on demand, with a default working point. Working points take LUTs, so
    a caller that sets its own does so before it passes the design to the selector.

    Args:
        model: The trained model.
        calibration: Its training and validation events.
        goal: The form and the limits.
    """
    check_extra_target(calibration.data_options, goal)
    output_index = find_output_index(calibration.task.output_names, goal.accept_output)
    if goal.mistag and not calibration.task.is_classification:
        raise InputError(f"a regression has no background; omit `mistag`={goal.mistag:g}")
    profiles = model.get_metadata().input_profiles or compute_feature_profiles(
        calibration.X, calibration.data_options.missing, set_layout=calibration.set_layout
    )
    if goal.form == "substrate" and not goal.mistag:
        calibration = calibration.subsample_events(_AUC_EVENT_COUNT)

    def finish_candidate(candidate: LoweringResult) -> LoweringResult:
        design = apply_score_format(candidate.design, goal)
        point = compute_default_working_point(design, calibration, output_index, goal.mistag)
        design = design.replace(working_points=(point,), input_profiles=profiles)
        return replace(candidate, design=design)

    search_goal = build_search_goal(goal, calibration.data_options.set_size)
    formatted = apply_input_formats(model, calibration, goal)
    candidates = select_curve_point(_iterate_candidates(model, formatted, search_goal), goal)
    selector = CandidateSelector(calibration, goal, assess)
    if goal.form == "compact" and isinstance(model, BoundModel):
        selector = _DistillationSelector(model, calibration, goal)
    return map(finish_candidate, candidates), selector


class _DistillationSelector(CandidateSelector):
    """Also reports what the accepted design has lost against the imported model."""

    def __init__(self, model: BoundModel, calibration: CalibrationSet, goal: Goal) -> None:
        super().__init__(calibration, goal, assess)
        self._log_loss = partial(log_distillation_loss, model, calibration)

    @override
    def accept_design(self, design: Design) -> bool:
        if is_accepted := super().accept_design(design):
            self._log_loss(design)
        return is_accepted


def _iterate_candidates(
    model: FloatModel, calibration: CalibrationSet, goal: Goal
) -> Iterator[LoweringResult]:
    if goal.form == "substrate":
        return iterate_substrate_candidates(model, calibration, goal)
    # Imported on demand, because numba takes a second to start.
    from photrig.tables.ensemble import EnsembleTeacher
    from photrig.tables.network.teacher import ThoroughTeacher
    from photrig.tables.pareto_search import iterate_compact_candidates

    if isinstance(model, BoundModel):
        return _iterate_distilled_candidates(model, calibration, goal)
    return iterate_compact_candidates(calibration, goal, EnsembleTeacher, ThoroughTeacher)


def _iterate_distilled_candidates(
    model: BoundModel, calibration: CalibrationSet, goal: Goal
) -> Iterator[LoweringResult]:
    from photrig.tables.pareto_search import search_pareto_front

    front = search_pareto_front(calibration, goal, partial(ImportedTeacher, model))
    has_limit = goal.max_luts or goal.max_auc_loss or goal.max_latency_ns or goal.mistag
    if not has_limit and calibration.task.output_count > 1 and front.selected.design.may_overfit:
        min_score = max(point.validation_score for point in front.points) - _DISTILLATION_TOLERANCE
        smallest = next(point for point in front.points if point.validation_score >= min_score)
        front = replace(front, selected=smallest)
    yield from front.iterate_candidates(goal)


def _check_background_count(
    calibration: CalibrationSet, mistag: float, accept_output: str | None
) -> None:
    output_index = find_output_index(calibration.task.output_names, accept_output)
    background_count = (~calibration.select_signal(output_index)).sum()
    if background_count * mistag < 1:
        raise InputError(
            f"`mistag`={mistag:g} needs at least {math.ceil(1 / mistag):,} background events, "
            f"not {background_count:,}"
        )
