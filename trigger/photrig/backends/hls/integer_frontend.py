"""The front end for designs that QKeras cannot compute: each layer becomes C++ on integer codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from photrig.backends.hls import pooling, statements
from photrig.backends.hls.arrays import CppArray, PortArrays, build_layer_array, build_local_array
from photrig.backends.hls.nodes import (
    CppFunction,
    HlsGraphSpec,
    HlsNode,
    build_statements_node,
    list_distinct_arrays,
)
from photrig.backends.hls.tables import LookupRom, TableScope, build_roms, emit_lookups
from photrig.backends.operands import list_operands
from photrig.backends.pool_terms import describe_pool_terms
from photrig.backends.port_names import build_port_names
from photrig.design.design import Design
from photrig.ir.operations import (
    Affine,
    Compare,
    ElementOperation,
    Operation,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER
from photrig.ir.registers import build_register_map


@dataclass(frozen=True)
class _Scope:
    """The layers so far of the whole graph, or of a subgraph."""

    tables: TableScope
    arrays: dict[str, CppArray]

    def get_sources(self, layer: Operation) -> list[CppArray]:
        return [self.arrays[name] for name in layer.sources]

    def add_layer(self, layer: Operation, output: CppArray) -> None:
        dependencies = self.tables.dependencies
        inputs = [features for name in layer.sources for features in dependencies[name]]
        if isinstance(layer, Pool):  # A list of every element's ports would not be readable.
            dependencies[layer.name] = [frozenset()] * len(output.formats)
        else:
            dependencies[layer.name] = [
                frozenset(chain.from_iterable(inputs[i] for i in operands))
                for operands in list_operands(layer)
            ]
        self.arrays[layer.name] = output


def build_nodes(design: Design, ports: PortArrays) -> HlsGraphSpec:
    """Return the graph of `design` between its `ports`, with one node of statements per layer."""
    identifiers = [name.removeprefix("in_") for name in build_port_names(design).inputs]
    tables = TableScope.from_inputs(design.formats, design.features, identifiers)
    scope = _Scope(tables, {INPUT_LAYER: ports.features})
    register_layers = [r.name.partition(".")[0] for r in build_register_map(design.firmware_graph)]
    spec = HlsGraphSpec([])
    for layer in design.all_layers:
        sources = scope.get_sources(layer)
        output = build_layer_array(layer.name, design.formats[layer.name], holds_values=False)
        if isinstance(layer, Pool):
            spec.nodes.append(_build_pool_node(layer, sources, output, ports, spec))
        else:
            roms = build_roms(layer, tables) if isinstance(layer, Table) else {}
            body = list(_emit_operation(layer, sources, output, roms))
            if ports.registers and layer.name in register_layers:
                indices = [k for k, name in enumerate(register_layers) if name == layer.name]
                body[:0] = _emit_register_reads(ports.registers, indices)
                sources.append(ports.registers)
            spec.nodes.append(build_statements_node(layer.name, sources, output, body, layer.name))
            spec.roms.extend(roms.values())
        scope.add_layer(layer, output)
    results = [scope.arrays[name] for name in design.firmware_graph.outputs]
    spec.nodes.append(_build_output_node(design, results, ports.outputs))
    return spec


def _build_pool_node(
    layer: Pool, sources: list[CppArray], output: CppArray, ports: PortArrays, spec: HlsGraphSpec
) -> HlsNode:
    """Return the node of `layer`, and add the functions of its subgraph to `spec`."""
    input_formats, prefix = statements.list_formats(sources), pooling.get_element_prefix(layer)
    formats = layer.derive_subgraph_formats(input_formats)
    element = build_local_array("element", formats[INPUT_LAYER])
    names = [f"x{i}" for i in range(len(element.formats))]
    tables = TableScope.from_inputs(formats, names, names, f"{prefix}_")
    scope, functions = _Scope(tables, {INPUT_LAYER: element}), []
    element_roms: list[LookupRom] = []
    for sublayer in layer.layers:
        inputs = scope.get_sources(sublayer)
        result = build_local_array(f"{sublayer.name}_out", formats[sublayer.name])
        roms = build_roms(sublayer, tables) if isinstance(sublayer, Table) else {}
        body = list(_emit_operation(sublayer, inputs, result, roms))
        arrays = list_distinct_arrays([*inputs, result])
        functions.append(CppFunction(f"compute_{prefix}_{sublayer.name}", arrays, body))
        element_roms += roms.values()
        scope.add_layer(sublayer, result)
    terms = describe_pool_terms(layer, input_formats)
    spec.element_functions.extend(functions)
    spec.element_functions.append(
        pooling.build_element_function(layer, terms, element, functions, element_roms)
    )
    lane_count, accumulators, flags = len(layer.elements), None, []
    if ports.stream and ports.first_cycle:
        lane_count, flags = ports.stream.lane_count, [ports.first_cycle]
        accumulators = replace(output, name=f"{layer.name}_accumulators")
    body = list(pooling.emit_pooling(layer, terms, sources, output, lane_count, accumulators))
    node = build_statements_node(layer.name, sources + flags, output, body, layer.name)
    return replace(node, state=accumulators)


def _emit_operation(
    layer: ElementOperation,
    sources: Sequence[CppArray],
    output: CppArray,
    roms: dict[int, LookupRom],
) -> Iterator[str]:
    match layer:
        case Affine(registers=None):
            yield from statements.emit_constant_sums(layer, sources, output)
        case Affine():
            yield from statements.emit_register_sums(layer, sources, output)
        case Requantize():
            yield from statements.emit_requantize(layer, sources, output)
        case Table():
            yield from emit_lookups(roms, sources, output)
        case Product():
            yield from statements.emit_reads(sources, chain.from_iterable(layer.pairs))
            yield from statements.emit_writes(output, (f"x{a} * x{b}" for a, b in layer.pairs))
        case Compare():
            yield from statements.emit_comparisons(layer, sources, output)
        case _:
            reject_operation(layer, "the HLS back end")


def _emit_register_reads(registers: CppArray, indices: Sequence[int]) -> list[str]:
    return [
        statements.format_declaration(f"r{k}", registers.formats[i], registers.format_read(i))
        for k, i in enumerate(indices)
    ]


def _build_output_node(design: Design, sources: Sequence[CppArray], output: CppArray) -> HlsNode:
    """Return the node that reinterprets the scores' and accept bits' codes as values."""
    indices = range(len(output.formats))
    writes = (output.format_write(j, f"x{j}") for j in indices)
    name = "all_outputs"
    while name in design.formats:
        name += "0"
    body = chain(statements.emit_reads(sources, indices), writes)
    return build_statements_node(name, sources, output, body)
