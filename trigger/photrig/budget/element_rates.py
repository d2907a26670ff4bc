"""The estimates of a design with a set, for several numbers of elements per cycle."""

from dataclasses import replace

from photrig.backends.element_stream import get_set_size, plan_element_stream
from photrig.backends.hls.options import HlsOptions
from photrig.budget.assessment import Assessment
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.budget.hls_estimate import estimate_hls_project
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.quantities import (
    RESOURCE_KINDS,
    FirmwareKind,
    Latency,
    MeasurementSource,
    Resources,
)
from photrig.design.design import Design
from photrig.errors import InputError

# The RTL estimate builds the netlist, at about 10,000 LUTs per second.
MAX_BUILT_LUTS = 40_000

_INTERVALS = (1, 2, 4, 8)


def list_element_rates(design: Design, selected: int | None, max_interval: int) -> list[int]:
    """Return a few values of `elements_per_cycle`, from 1 up to the set's size.

    The list is empty if the design has no set whose elements can arrive in turn.

    Args:
        design: The design.
        selected: A value to include, if any.
        max_interval: The longest initiation interval that the budget allows, in cycles. The
            smallest value within it is included.
    """
    try:
        if plan_element_stream(design, 1) is None:
            return []
    except InputError:
        return []
    set_size = get_set_size(design) or 1
    rates = {-(-set_size // interval) for interval in (*_INTERVALS, max(max_interval, 1), set_size)}
    return sorted(rates | {min(selected or set_size, set_size)})


def estimate_element_rates(
    design: Design, options: HlsOptions, selected: Assessment
) -> list[MeasurementSet]:
    """Return the estimate for each of `list_element_rates`, from the most elements per cycle down.

    Once the RTL netlists would exceed `MAX_BUILT_LUTS` in total, the remaining cell counts are
    extrapolated from two that were built, and their latency is unknown.

    Args:
        design: The design.
        options: Its target and interface.
        selected: The assessment with `options`, which gives the firmware and the budget.
    """
    measurements, source = selected.measurements, MeasurementSource.ESTIMATE
    base = replace(
        MeasurementSet.from_target(options.target),
        firmware=measurements.firmware,
        object_slots=measurements.object_slots,
    )
    selected_rate = measurements.elements_per_cycle or 0
    known = {selected_rate: (measurements.latency[source], measurements.resources[source])}
    estimates, built_lut_count = [], 0
    for rate in list_element_rates(design, selected_rate, selected.max_interval):
        changed, is_extrapolated = replace(options, elements_per_cycle=rate), False
        if rate in known:
            estimate = known[rate]
        elif measurements.firmware is FirmwareKind.HLS:
            hls_estimate = estimate_hls_project(design, changed)
            estimate = hls_estimate.latency, hls_estimate.resources
        else:
            resources = _extrapolate_resources({k: pair[1] for k, pair in known.items()}, rate)
            if resources and built_lut_count + (resources.lut or 0) > MAX_BUILT_LUTS:
                is_extrapolated = True
                interval = -(-(get_set_size(design) or 1) // rate)
                estimate = Latency(None, None, interval), resources
            else:
                estimate = estimate_latency_and_resources(design, options.target, changed)
                known[rate] = estimate
                built_lut_count += estimate[1].lut or 0
        row = replace(base, elements_per_cycle=rate, is_extrapolated=is_extrapolated)
        estimates.append(row.merge_source(source, *estimate))
    return estimates[::-1]


def _extrapolate_resources(known: dict[int, Resources], rate: int) -> Resources | None:
    """Return the cells at `rate`, on the line through the lowest and highest `known` rates."""
    if len(known) < 2:
        return None
    first, second = min(known), max(known)
    weight = (rate - first) / (second - first)
    pairs = ((getattr(known[first], kind), getattr(known[second], kind)) for kind in RESOURCE_KINDS)
    lut, ff, dsp, bram = (max(round(a + weight * (b - a)), 0) for a, b in pairs)
    return Resources(lut, ff, dsp, bram)
