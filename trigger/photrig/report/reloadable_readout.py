"""The report's section on the cost of storing the readout and the thresholds in registers."""

from msgspec.structs import replace

from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.design.design import Design
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    reject_operation,
)
from photrig.ir.operations import Table as TableOperation
from photrig.report.run_result import RunResult
from photrig.report.section import Section, Table

_COLUMN_BY_KEY = {"cycles": "Cycles", "lut": "LUT", "ff": "FF", "dsp": "DSP"}


def build_reloadable_readout_section(result: RunResult) -> Section:
    """Build the section that compares the design of `result` with its constant equivalent."""
    measurements = result.assessment.measurements
    target = Target(measurements.part, measurements.clock.mhz, measurements.device)
    constant_cost = _estimate_cost(_build_constant_design(result.design), target)
    reloadable_cost = _estimate_cost(result.design, target)
    extra_cost = {key: reloadable_cost[key] - constant_cost[key] for key in _COLUMN_BY_KEY}
    rows = [
        ["In registers", *(f"{count:,}" for count in reloadable_cost.values())],
        ["As constants", *(f"{count:,}" for count in constant_cost.values())],
        ["Extra cost", *(f"{count:+,}" for count in extra_cost.values())],
    ]
    resources = ", ".join(f"{extra_cost[key]:+,} {key.upper()}" for key in ("lut", "ff", "dsp"))
    return Section(
        "Reloadable readout",
        "The readout and the thresholds are stored in registers, so retraining needs no new "
        "bitstream. All values are estimates for the RTL.",
        tables=[Table(["Readout", *_COLUMN_BY_KEY.values()], rows)],
        summary={"Reloading": f"{resources}, {extra_cost['cycles']:+} cycles (RTL estimate)"},
        data={"reloading": extra_cost},
    )


def _estimate_cost(design: Design, target: Target) -> dict[str, int]:
    latency, resources = estimate_latency_and_resources(design, target)
    counts = (latency.cycles, resources.lut, resources.ff, resources.dsp)
    return {key: count or 0 for key, count in zip(_COLUMN_BY_KEY, counts, strict=True)}


def _build_constant_design(design: Design) -> Design:
    """Return a design that makes the same decisions without registers.

    Constant weights narrow the range of the scores, so the thresholds are clamped to that range.
    """
    layers = tuple(map(_remove_registers, design.layers))
    score_formats = Graph(design.inputs, layers, (design.score_layer,), 0).output_formats
    working_points = tuple(
        replace(point, threshold=score_formats[point.output].clamp_threshold(point.threshold))
        for point in design.working_points
    )
    return design.replace(layers=layers, working_points=working_points)


def _remove_registers(layer: Operation) -> Operation:
    match layer:
        case Affine():
            return replace(layer, registers=None)
        case Compare():
            return replace(layer, reloadable=False)
        case Pool() | Product() | Requantize() | TableOperation():  # A subgraph has no registers.
            return layer
        case _:
            reject_operation(layer, "the estimate of the reloading cost")
