"""The limits on one design that follow from a budget."""

import math
from dataclasses import replace

from photrig.budget.assessment import Assessment, FitStatus
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.quantities import Latency, MeasurementSource, Resources
from photrig.errors import InputError
from photrig.lowering.goal import Goal

_LATENCY_TOLERANCE_NS = 1e-6  # Makes 18 cycles at 360 MHz fit in 50 ns.


def build_search_goal(goal: Goal, set_size: int | None) -> Goal:
    """Return `goal` with the `max_luts` and `max_latency_ns` that its budget leaves for a design.

    They describe RTL for one object, with all elements of a set in one cycle, which is what the
    search estimates. `CandidateSelector` then assesses the firmware itself.

    Args:
        goal: The goal. It is returned unchanged if it has no limits from a budget.
        set_size: The number of elements of the set, if the features include one.

    Raises:
        InputError: No design can meet the budget.
    """
    if not (goal.budget and goal.has_budget_limits):
        return goal
    budget, options, period_ns = goal.budget, goal.assessment_options, goal.target.period_ns
    interval = math.ceil((set_size or 1) / (options.elements_per_cycle or set_size or 1))
    slot_count = budget.objects if options.top == "event" else None
    # The firmware of an empty design still waits for the last elements of a set.
    measurements = replace(MeasurementSet.from_target(goal.target), object_slots=slot_count)
    latency = Latency(interval - 1, (interval - 1) * period_ns, interval)
    assessment = Assessment(
        measurements.merge_source(MeasurementSource.ESTIMATE, latency, Resources(0, 0, 0, 0)),
        budget,
    )
    if (check := assessment.check("interval")).fit is FitStatus.EXCEEDED:
        raise InputError(
            f"no design meets the budget: an instance needs {check.used:g} cycles for each event, "
            f"and events are {check.limit:g} cycles apart; raise `instances` or "
            "`time_multiplexing`"
        )
    max_latency_ns = goal.max_latency_ns
    if budget.latency:
        fixed_ns = assessment.total_ns or 0.0
        remaining_ns = assessment.limit_ns - fixed_ns + _LATENCY_TOLERANCE_NS
        if remaining_ns < period_ns:
            raise InputError(
                f"no design meets the budget of {assessment.limit_ns:.4g} ns: other stages and the "
                f"queue take {fixed_ns:.4g} ns, and one clock cycle takes {period_ns:.4g} ns"
            )
        max_latency_ns = min(remaining_ns, max_latency_ns or math.inf)
    max_luts = goal.max_luts
    if (lut_limit := assessment.check("lut").limit) is not None:
        # Elements that arrive in turn share their logic.
        allowance = max(math.floor(interval * lut_limit / budget.instances / (slot_count or 1)), 1)
        max_luts = min(allowance, max_luts or allowance)
    return replace(goal, max_luts=max_luts, max_latency_ns=max_latency_ns)
