"""The C++ of a `Pool`: one function for an element, and a balanced tree for each reduction."""

from collections.abc import Iterator, Sequence

from photrig.backends.fixed_point import format_ap_int_type
from photrig.backends.hls import statements
from photrig.backends.hls.arrays import FIRST_CYCLE_PORT, CppArray, build_local_array
from photrig.backends.hls.nodes import CppFunction
from photrig.backends.hls.tables import LookupRom
from photrig.backends.pool_terms import PoolTerm
from photrig.ir.operations import Pool, Reduction

_TREE_FUNCTIONS = {Reduction.SUM: "sum", Reduction.MAX: "maximum"}


def get_element_prefix(layer: Pool) -> str:
    """Return the prefix of the C++ names in the subgraph of `layer`. No layer has a capital."""
    return f"{layer.name}_Element"


def build_element_function(
    layer: Pool,
    terms: Sequence[PoolTerm],
    element: CppArray,
    layer_functions: Sequence[CppFunction],
    roms: Sequence[LookupRom],
) -> CppFunction:
    """Return the function from the features x0, x1, ... of one element to its masked terms.

    It is not inlined, so the tool schedules it once, and each instance has its own ROMs.

    Args:
        layer: The layer.
        terms: The term of each of its outputs.
        element: The array that the subgraph reads.
        layer_functions: The function of each layer of the subgraph, whose last array is its output.
        roms: The tables that those functions read.
    """
    features = [f"x{i}" for i in range(len(element.formats))]
    output, result = _build_term_array("terms", terms), layer_functions[-1].arrays[-1]
    body = [*output.format_pragmas(), *element.format_declarations()]
    body += [element.format_write(i, name) for i, name in enumerate(features)]
    for function in layer_functions:
        body += [*function.arrays[-1].format_declarations(), function.format_call()]
    if any(term.needs_mask for term in terms):
        body.append(f"const bool is_padding = {' & '.join(f'({x} == 0)' for x in features)};")
    for j, term in enumerate(terms):
        body.append(output.format_write(j, result.format_read(j)))
        if term.needs_mask:
            identity = statements.format_literal(term.identity)
            body.append(f"if (is_padding) {output.format_write(j, identity)}")
    scalars = [
        f"const {format_ap_int_type([feature])} {name}"
        for name, feature in zip(features, element.formats, strict=True)
    ]
    name = f"compute_{get_element_prefix(layer)}"
    return CppFunction(name, [output], body, scalars, roms, is_inlined=False)


def emit_pooling(
    layer: Pool,
    terms: Sequence[PoolTerm],
    sources: Sequence[CppArray],
    output: CppArray,
    lane_count: int,
    accumulators: CppArray | None,
) -> Iterator[str]:
    """Call the element function for each lane, and reduce the terms.

    Args:
        layer: The layer.
        terms: The term of each of its outputs.
        sources: The arrays that it reads.
        output: The array that it writes.
        lane_count: The number of leading elements that `sources` hold.
        accumulators: The results of the event's earlier cycles, if its elements take several.
    """
    inputs = [(array, index) for array in sources for index in range(len(array.formats))]
    lanes = [_build_term_array(f"element{k}_terms", terms) for k in range(lane_count)]
    for element, lane in zip(layer.elements, lanes, strict=False):
        arguments = [inputs[i][0].format_read(inputs[i][1]) for i in element] + [*lane.variables]
        yield from lane.format_declarations()
        yield f"compute_{get_element_prefix(layer)}({', '.join(arguments)});"
    for j, (term, pooled) in enumerate(zip(terms, output.formats, strict=True)):
        codes = ", ".join(lane.format_read(j) for lane in lanes)
        tree = f"Tree<{lane_count}>::{_TREE_FUNCTIONS[term.reduction]}"
        yield f"const {format_ap_int_type([term.format])} terms{j}[{lane_count}] = {{{codes}}};"
        yield f"#pragma HLS ARRAY_PARTITION variable=terms{j} complete dim=0"
        pooled_type = format_ap_int_type([pooled])
        yield f"{pooled_type} y{j} = {tree}<{pooled_type}>(terms{j});"
        if accumulators:  # Only one adder or comparator is in the loop, which allows II=1.
            yield statements.format_declaration(f"a{j}", pooled, accumulators.format_read(j))
            if term.reduction is Reduction.SUM:
                yield f"if (!{FIRST_CYCLE_PORT}[0]) y{j} += a{j};"
            else:
                yield f"if (!{FIRST_CYCLE_PORT}[0] && a{j} > y{j}) y{j} = a{j};"
            yield accumulators.format_write(j, f"y{j}")
        yield output.format_write(j, f"y{j}")


def _build_term_array(name: str, terms: Sequence[PoolTerm]) -> CppArray:
    return build_local_array(name, [term.format for term in terms])
