"""The expected latency and resources of an HLS project that has not been built, and upper bounds.

The operators are those of the generated C++. docs/budget.md gives the method and its error.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import assert_never

from photrig.backends.adder_graph import build_adder_graph
from photrig.backends.element_stream import ElementStream, plan_element_stream
from photrig.backends.families import Family
from photrig.backends.hls.options import HlsOptions
from photrig.backends.pool_terms import describe_pool_terms
from photrig.backends.subexpressions import ShiftedTerm
from photrig.backends.target import Target
from photrig.budget.hls_model import (
    HlsCoefficients,
    HlsCounts,
    HlsDelays,
    HlsSchedule,
    SpeedClass,
    compute_upper_bounds,
    predict_counts,
    schedule_logic,
)
from photrig.budget.hls_operators import OperatorGraph, OperatorKind, PipelineLogic, Signal
from photrig.budget.quantities import ARRIVAL_STAGE, HlsEstimate, Latency, LatencyStage, Resources
from photrig.design.design import Design
from photrig.design.working_points import ACCEPT_LAYER
from photrig.ir.dataflow import LayerFormats, concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    Compare,
    ElementOperation,
    Operation,
    Pool,
    Product,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER

# As benchmarks/hls_estimate.py prints them.
COEFFICIENTS = HlsCoefficients(
    delays=HlsDelays(0.829, 0.943, 0.01, 2.02, 1.885, 1.056, 1.806, 2.521, 4.374),
    lut=(1.013, 6.979, 1.168, 2.297),
    ff=(0.967, 1.073),
    dsp=(0.997,),
    bound_ratios=HlsCounts(cycles=1.4, lut=1.21, ff=1.87, dsp=1.09),
)
MAX_FITTED_CLOCK_MHZ = 500
# The fraction of the clock period that hls4ml's scripts reserve for routing, by HLS tool.
CLOCK_UNCERTAINTY_FRACTIONS = {"vitis": 0.27, "vivado": 0.125}


class _NoBasisError(Exception):
    """The reports of the fit do not cover the target."""


def estimate_hls_project(design: Design, options: HlsOptions) -> HlsEstimate:
    """Estimate the HLS project of `design` with the target, tool and interface of `options`.

    Raises:
        UnsupportedOperationError: There is no estimate for an operation of `design`.
    """
    target, stream = options.target, plan_element_stream(design, options.elements_per_cycle)
    interval = stream.cycle_count if stream else 1
    graph, object_logic, logic = _build_logic(design, options, stream)
    try:
        speed_class = _select_speed_class(target)
    except _NoBasisError as error:
        unknown = Latency(None, None, interval), Resources(None, None, None, None)
        return HlsEstimate(*unknown, *unknown, f"none of the fitted HLS reports {error}")
    usable_period_ns = target.period_ns * (1 - CLOCK_UNCERTAINTY_FRACTIONS[options.hls_tool])

    def predict_report(part: PipelineLogic) -> tuple[HlsSchedule, HlsCounts]:
        schedule = schedule_logic(
            part,
            COEFFICIENTS.delays,
            speed_class,
            usable_period_ns,
            is_inlined=True,
            module_ends=graph.module_ends,
        )
        return schedule, predict_counts(part, schedule, COEFFICIENTS)

    schedule, counts = predict_report(logic)
    copy_counts = predict_report(object_logic)[1]
    resource_counts = (
        count + ((options.objects or 1) - 1) * copy_count
        for count, copy_count in zip(counts[1:], copy_counts[1:], strict=True)
    )
    expected = HlsCounts(counts.cycles, *resource_counts)
    bounds = compute_upper_bounds(expected, COEFFICIENTS.bound_ratios)
    stages = list(_iterate_stage_cycles(graph.function_names, schedule))
    margin = "model margin", bounds.cycles - expected.cycles
    return HlsEstimate(
        *_build_records(bounds, [*stages, margin], interval, target),
        *_build_records(expected, stages, interval, target),
    )


def _select_speed_class(target: Target) -> SpeedClass:
    if target.clock_mhz > MAX_FITTED_CLOCK_MHZ:
        raise _NoBasisError(f"has a clock above {MAX_FITTED_CLOCK_MHZ} MHz")
    speed_class = find_speed_class(target.device.family, target.speed_grade)
    if speed_class is None:
        raise _NoBasisError(f"is for the {target.device.family} family")
    return speed_class


def find_speed_class(family: Family, speed_grade: str | None) -> SpeedClass | None:
    """Return the model's class for `family` at a `speed_grade` such as "-2", if it has one."""
    match family:
        case Family.ULTRASCALE_PLUS:
            return "ultrascale_plus" if speed_grade in ("-2", "-3") else "slow_ultrascale_plus"
        case Family.ULTRASCALE | Family.KINTEX_7:
            return "virtex_7"
        case Family.ARTIX_7:
            return "artix_7"
        case Family.VERSAL:
            return None
        case _:
            assert_never(family)


def _iterate_stage_cycles(
    names: Sequence[str], schedule: HlsSchedule
) -> Iterator[tuple[str, float]]:
    """Divide the cycles among the functions, in proportion to the time that each takes."""
    scale = schedule.cycles / (schedule.end_times[-1] or 1)
    end_times = [round(scale * time, 2) for time in (0, *schedule.end_times)]
    for name, (start_time, end_time) in zip(names, pairwise(end_times), strict=True):
        yield name, round(end_time - start_time, 2)


def _build_records(
    counts: HlsCounts, stage_cycles: Sequence[tuple[str, float]], interval: int, target: Target
) -> tuple[Latency, Resources]:
    """Return the values of an event that takes `interval` calls, given the `counts` of one."""
    cycles, lut, ff, dsp = map(round, counts)
    cycles, stage_cycles = cycles + interval - 1, [(ARRIVAL_STAGE, interval - 1), *stage_cycles]
    stages = tuple(
        LatencyStage(name, count, count * target.period_ns) for name, count in stage_cycles if count
    )
    return Latency(cycles, cycles * target.period_ns, interval, stages), Resources(lut, ff, dsp, 0)


def _build_logic(
    design: Design, options: HlsOptions, stream: ElementStream | None
) -> tuple[OperatorGraph, PipelineLogic, PipelineLogic]:
    """Return the graph, the logic for one object, and that logic with any event decision."""
    graph = OperatorGraph()
    port_indices = set(stream.port_indices if stream else range(len(design.inputs)))
    inputs = [
        graph.add_input(port.low, port.high) if index in port_indices else Signal(None, 0, 0)
        for index, port in enumerate(design.formats[INPUT_LAYER])
    ]
    signals = _add_layers(graph, design.all_layers, design.formats, inputs, stream)
    accept_bits = signals[ACCEPT_LAYER]
    if options.objects is None:
        logic = graph.compute_levels([*signals[design.score_layer], *accept_bits])
        return graph, logic, logic
    object_logic = graph.compute_levels(accept_bits)
    graph.start_function("event decision")
    counts = [graph.add_sum([bit] * options.objects) for bit in accept_bits]
    decisions = [graph.add_operator(OperatorKind.ADDER, [count], 0, 1) for count in counts]
    return graph, object_logic, graph.compute_levels(decisions)


def _add_layers(
    graph: OperatorGraph,
    layers: Sequence[Operation],
    formats: LayerFormats,
    inputs: list[Signal],
    stream: ElementStream | None = None,
) -> dict[str, list[Signal]]:
    """Add a function for each of `layers`, and return the signals of every layer by name."""
    signals = {INPUT_LAYER: inputs}
    for layer in layers:
        sources = [signal for source in layer.sources for signal in signals[source]]
        source_formats = concatenate_formats(formats, layer.sources)
        if isinstance(layer, Pool):
            results = _add_pool(graph, layer, sources, source_formats, stream)
        else:
            graph.start_function(layer.name)
            results = _add_layer(graph, layer, sources, source_formats)
        signals[layer.name] = [
            Signal(result.driver, output.low, output.high) if result.driver is not None else result
            for result, output in zip(results, formats[layer.name], strict=True)
        ]
    return signals


def _add_pool(
    graph: OperatorGraph,
    layer: Pool,
    inputs: list[Signal],
    formats: tuple[Format, ...],
    stream: ElementStream | None,
) -> list[Signal]:
    """Add a module for each lane, the trees of the reductions, and any accumulators."""
    elements = layer.elements[: stream.lane_count] if stream else layer.elements
    lanes = [[inputs[i] for i in element] for element in elements]
    terms, first_function = describe_pool_terms(layer, formats), len(graph.function_names)
    with graph.replicate_operators(lanes):
        signals = _add_layers(graph, layer.layers, layer.derive_subgraph_formats(formats), lanes[0])
        flags = [graph.add_operator(OperatorKind.ADDER, [x], 0, 1) for x in lanes[0]]
        values = [
            graph.add_operator(OperatorKind.CLAMP, [x, *flags], term.format.low, term.format.high)
            if term.needs_mask
            else x
            for x, term in zip(signals[layer.layers[-1].name], terms, strict=True)
        ]
    graph.end_module(layer.name, first_function)
    graph.start_function(layer.name)
    results = []
    for value, term, pooled in zip(values, terms, layer.derive_formats(formats), strict=True):
        reduce_terms = graph.add_sum if term.reduction is Reduction.SUM else graph.add_maximum
        result = reduce_terms([value] * len(lanes))
        if stream:  # The accumulator's register, its operator, and a multiplexer for `first`.
            total = reduce_terms([result, graph.add_input(pooled.low, pooled.high)])
            result = graph.add_operator(OperatorKind.CLAMP, [total], pooled.low, pooled.high)
        results.append(result)
    return results


def _add_layer(
    graph: OperatorGraph, layer: ElementOperation, inputs: list[Signal], formats: tuple[Format, ...]
) -> list[Signal]:
    match layer:
        case Affine(registers=None):
            return _add_adder_graph(graph, layer, inputs, formats)
        case Affine():
            assert layer.registers is not None
            weight_bounds, bias_bounds = layer.registers.weights, layer.registers.bias
            return [
                graph.add_sum(
                    [graph.add_product(x, graph.add_input(*weight_bounds)) for x in inputs]
                    + [graph.add_input(*bias_bounds)]
                )
                for _ in layer.weights
            ]
        case Product():
            pairs = dict.fromkeys((min(pair), max(pair)) for pair in layer.pairs)
            products = {(a, b): graph.add_product(inputs[a], inputs[b]) for a, b in pairs}
            return [products[min(pair), max(pair)] for pair in layer.pairs]
        case Requantize():
            is_rounded = layer.rounding is RoundingMode.NEAREST_EVEN
            shifted = (
                graph.add_rounding(signal, shift) if is_rounded else signal.scale(1, shift)
                for signal, shift in zip(inputs, layer.compute_shifts(formats), strict=True)
            )
            return [
                graph.add_saturation(signal, target.low, target.high)
                for signal, target in zip(shifted, layer.targets, strict=True)
            ]
        case Compare():
            return [
                graph.add_operator(OperatorKind.ADDER, [inputs[i]], 0, 1) for i in layer.elements
            ]
        case Table():
            return [
                graph.add_rom(
                    [inputs[i] for i in lookup.address],
                    1 << sum((formats[i].code_count - 1).bit_length() for i in lookup.address),
                    min(lookup.entries),
                    max(lookup.entries),
                )
                for lookup in layer.lookups
            ]
        case _:
            reject_operation(layer, "the HLS estimate")


def _add_adder_graph(
    graph: OperatorGraph, layer: Affine, inputs: list[Signal], formats: tuple[Format, ...]
) -> list[Signal]:
    """Add the layer's adders. None is taken to fuse, because shifts and sharing can prevent it."""
    adder_graph, operands = build_adder_graph(layer, formats), list(inputs)

    def get_signal(term: ShiftedTerm | int) -> Signal:
        return Signal(None, term, term) if isinstance(term, int) else operands[term.operand]

    for adder in adder_graph.adders:
        terms = [get_signal(adder.left), get_signal(adder.right)]
        max_code = (1 << adder.integer_type.bits) - 1
        operands.append(graph.add_operator(OperatorKind.ADDER, terms, 0, max_code))
    return list(map(get_signal, adder_graph.outputs))
