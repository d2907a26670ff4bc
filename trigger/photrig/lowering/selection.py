"""Checking candidate designs against a goal's limits on loss, size and latency."""

import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, NoReturn

from photrig.budget.assessment import Assessment, FitStatus
from photrig.budget.estimate import (
    LUT_MARGIN_FRACTION,
    estimate_latency_and_resources,
    estimate_lut_upper_bound,
)
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.fidelity import DEFAULT_MAX_AUC_LOSS, FidelityChecker
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.lowering.user_formats import log_lossy_formats

log = logging.getLogger(__name__)


class _Excess(NamedTuple):
    """A limit that a design exceeds: "max_luts", "max_latency_ns" or the name of a budget check."""

    name: str
    used: float
    limit: float


class CandidateSelector:
    """Accepts the first design that meets the limits, and records the excess of those before it.

    Args:
        calibration: The events on which the loss relative to the float model is measured.
        goal: The limits.
        assess: The function `photrig.assess`, which judges a design against the goal's budget.
    """

    def __init__(
        self,
        calibration: CalibrationSet,
        goal: Goal,
        assess: Callable[..., Assessment] | None = None,
    ) -> None:
        self._calibration, self._goal, self._assess = calibration, goal, assess
        self._fidelity = FidelityChecker(calibration, calibration.scores)
        self._rejections: list[list[_Excess]] = []

    def accept_design(self, design: Design) -> bool:
        """Return whether `design` meets the limits, and if so, warn of a loss above the default.

        Raises InputError if it loses more than `max_auc_loss`. That is checked first, so that
        `raise_size_error` only names a size that meets both limits.
        """
        goal, calibration = self._goal, self._calibration
        loss = self._fidelity.compute_loss(calibration.compute_design_scores(design))
        description = calibration.task.format_fidelity_loss(loss)
        if goal.max_auc_loss and loss > goal.max_auc_loss:
            raise InputError(
                f"this design {description} against the model, more than "
                f"`max_auc_loss`={goal.max_auc_loss:g}; raise it, or relax the other options"
            )
        if excesses := [*self._iterate_excesses(design), *self._iterate_budget_excesses(design)]:
            self._rejections.append(excesses)
            return False
        if loss > DEFAULT_MAX_AUC_LOSS:
            log.warning("The design %s against the model on the training events.", description)
            log_lossy_formats(calibration, goal)
        return True

    def raise_size_error(self) -> NoReturn:
        """Raise the InputError for the case that every design was rejected."""
        closest = min(
            self._rejections,
            key=lambda excesses: (len(excesses), max(e.used / (e.limit or 1) for e in excesses)),
        )
        match closest:
            case [_Excess("max_luts", used, limit)]:
                raise InputError(
                    f"no design with these options fits in {limit:,} LUTs; the smallest "
                    f"needs `max_luts`={used}"
                )
        raise InputError(
            f"no design with these options meets the {'budget' if self._goal.budget else 'limits'}"
            f"; the closest needs {' and '.join(map(_format_excess, closest))}"
        )

    def _iterate_excesses(self, design: Design) -> Iterator[_Excess]:
        max_luts, max_ns, target = self._goal.max_luts, self._goal.max_latency_ns, self._goal.target
        if max_luts and (lut_count := estimate_lut_upper_bound(design, target)) > max_luts:
            yield _Excess("max_luts", lut_count, max_luts)
        if max_ns:
            latency_ns = estimate_latency_and_resources(design, target)[0].ns or 0.0
            if latency_ns > max_ns and not math.isclose(latency_ns, max_ns):
                yield _Excess("max_latency_ns", latency_ns, max_ns)

    def _iterate_budget_excesses(self, design: Design) -> Iterator[_Excess]:
        goal = self._goal
        if not goal.has_budget_limits:
            return
        assert self._assess is not None
        options = goal.assessment_options.get_arguments()
        assessment = self._assess(design, goal.target, goal.budget, **options)
        for check in assessment.checks:
            if check.used is None or check.limit is None:
                estimate = assessment.measurements.hls_estimate
                reason = f": {estimate.unknown_reason}" if estimate and check.used is None else ""
                raise InputError(
                    f"the budget cannot be checked, as its {check.name} figure is unknown{reason}"
                )
            used = check.used
            if check.name == "lut":  # The count after synthesis must fit too.
                used = math.ceil(used * (1 + LUT_MARGIN_FRACTION))
            if check.is_enforced and replace(check, used=used).fit is FitStatus.EXCEEDED:
                yield _Excess(check.name, used, check.limit)


def select_curve_point(
    candidates: Iterator[LoweringResult], goal: Goal
) -> Iterator[LoweringResult]:
    """Yield the `candidates`, or if `goal` has a `curve_point`, that design and the larger ones."""
    if goal.curve_point is None:
        yield from candidates
        return
    curve = next(candidates).size_curve
    if goal.curve_point > len(curve):
        raise InputError(
            f"`curve_point` is {goal.curve_point}, but the curve has {len(curve)} designs"
        )
    for point in curve[goal.curve_point - 1 :]:
        yield LoweringResult(point.design, point.float_model, point.float_model_name, curve)


def _format_excess(excess: _Excess) -> str:
    """Format the smallest limit that the design meets, and the limit that was given."""
    used_ns, limit_ns = math.ceil(100 * excess.used - 1e-6) / 100, excess.limit
    match excess.name:
        case "max_luts":
            return f"`max_luts`={excess.used}"
        case "max_latency_ns":
            return f"`max_latency_ns`={used_ns:g}"
        case "latency":
            return f"a total latency of {used_ns:g} ns, where {limit_ns:.5g} ns are allowed"
        case "interval":
            return f"{excess.used:g} cycles for each event, where {excess.limit:g} are available"
    return (
        f"{math.ceil(excess.used):,} {excess.name.upper()}s for all instances, where "
        f"{math.floor(excess.limit):,} are allowed"
    )
