"""The curve of compact designs in the report of a run."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from photrig.errors import InputError
from photrig.events.events import Events
from photrig.flow.lowering import start_lowering
from photrig.flow.quantize import Quantizer
from photrig.flow.subprocess_call import start_subprocess_call
from photrig.learn.protocol import FloatModel
from photrig.lowering.budget_limits import build_search_goal
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.report.size_curve import SizeCurve, SizeCurvePoint, find_chosen_index

# Beyond these, the quick search would take longer than the rest of the run.
MAX_CURVE_OUTPUTS, MAX_CURVE_FEATURES = 10, 64

log = logging.getLogger(__name__)


@contextmanager
def start_quick_search(
    quantizer: Quantizer, test: Events
) -> Iterator[Callable[[], list[SizeCurvePoint]]]:
    """Start the compact search without limits in a subprocess, to compare with another design.

    Args:
        quantizer: The model, the events and the goal of that design.
        test: The events on which the compact designs are measured.

    Yields:
        A function that waits for the points, by increasing size. If the search is skipped or fails,
        it logs the reason and returns none.
    """
    calibration = quantizer.calibration
    if reason := _find_skip_reason(calibration):
        log.info('The report has no compact curve for %s; `form`="compact" searches it.', reason)
        yield list
        return
    goal = replace(_remove_limits(quantizer.goal), form="compact", curve_point=1)
    search = partial(_measure_quick_curve, quantizer.model, calibration, goal, test)
    with start_subprocess_call(search) as wait_for_result:

        def wait_for_points() -> list[SizeCurvePoint]:
            try:
                return wait_for_result()
            except InputError as error:
                log.info("The report has no compact curve: %s.", error)
            except ChildProcessError as error:
                log.warning("The report has no compact curve: its search failed with %s", error)
            return []

        yield wait_for_points


def build_size_curve(
    lowered: LoweringResult, quick_points: list[SizeCurvePoint], goal: Goal, test: Events
) -> SizeCurve | None:
    """Return the curve of the search that gave a design, or else that of the quick search, if any.

    Args:
        lowered: The exported design.
        quick_points: The result of `start_quick_search`, if it was run.
        goal: The goal of `lowered`.
        test: The test events.
    """
    points = [SizeCurvePoint.from_sized_design(point, test) for point in lowered.size_curve]
    if not (points or quick_points):
        return None
    return SizeCurve(
        points=points or quick_points,
        exported=SizeCurvePoint.from_lowering_result(lowered, goal.target, test),
        chosen_index=find_chosen_index(lowered.size_curve, lowered.design),
        is_selectable=not points or goal.curve_point is not None,
    )


def add_curve_limits(curve: SizeCurve, goal: Goal, set_size: int | None) -> SizeCurve:
    """Return `curve` with the limits that the compact `goal` sets for a set of `set_size`."""
    limits = goal
    with suppress(InputError):  # The verdict explains a budget that no design can meet.
        limits = build_search_goal(goal, set_size)
    # The curve is for parallel elements, and the device's capacity is not a limit of interest.
    has_allowance = bool(goal.budget and "lut" in goal.budget.allowances)
    is_parallel = goal.assessment_options.elements_per_cycle is None
    max_luts = (limits if has_allowance and is_parallel else goal).max_luts
    max_latency_ns = limits.max_latency_ns and round(limits.max_latency_ns, 3)
    return replace(curve, max_luts=max_luts, max_latency_ns=max_latency_ns)


def _remove_limits(goal: Goal) -> Goal:
    return replace(
        goal, bits=None, max_auc_loss=None, max_luts=None, max_latency_ns=None, budget=None
    )


def _find_skip_reason(calibration: CalibrationSet) -> str | None:
    if calibration.data_options.set_size:
        return "a set"
    if calibration.task.output_count > MAX_CURVE_OUTPUTS:
        return f"more than {MAX_CURVE_OUTPUTS} outputs"
    if len(calibration.feature_names) > MAX_CURVE_FEATURES:
        return f"more than {MAX_CURVE_FEATURES} features"
    return None


def _measure_quick_curve(
    model: FloatModel, calibration: CalibrationSet, goal: Goal, test: Events
) -> list[SizeCurvePoint]:
    candidates, _ = start_lowering(model, calibration, goal)
    return [SizeCurvePoint.from_lowering_result(result, goal.target, test) for result in candidates]
