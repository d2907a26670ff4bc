"""C++ statements on integer codes, in which every value has its own narrowest type.

A layer's inputs are named x0, x1, ..., its adders t0, t1, ... and its outputs y0, y1, ...
The helper functions are in templates/layers.h.j2.
"""

from collections.abc import Iterable, Iterator, Sequence

from photrig.backends.adder_graph import build_adder_graph
from photrig.backends.fixed_point import format_ap_int_type
from photrig.backends.hls.arrays import CppArray
from photrig.backends.subexpressions import ShiftedTerm
from photrig.ir.formats import Format
from photrig.ir.operations import Affine, Compare, Requantize, RoundingMode


def emit_reads(sources: Sequence[CppArray], indices: Iterable[int]) -> Iterator[str]:
    """Declare the inputs with the given `indices` among the concatenated elements of `sources`."""
    elements = [(array, index) for array in sources for index in range(len(array.formats))]
    for i in sorted(set(indices)):
        array, index = elements[i]
        yield format_declaration(f"x{i}", array.formats[index], array.format_read(index))


def emit_writes(output: CppArray, expressions: Iterable[str]) -> Iterator[str]:
    """Set the elements of `output` from the `expressions` of their codes, which may wrap."""
    for j, (element, expression) in enumerate(zip(output.formats, expressions, strict=True)):
        yield format_declaration(f"y{j}", element, expression)
        yield output.format_write(j, f"y{j}")


def emit_constant_sums(
    layer: Affine, sources: Sequence[CppArray], output: CppArray
) -> Iterator[str]:
    """Compute `layer` from `sources` into `output` with shifts and shared adders only."""
    inputs = list_formats(sources)
    graph = build_adder_graph(layer, inputs)

    def format_operand(term: ShiftedTerm) -> str:
        is_input = term.operand < len(inputs)
        return f"x{term.operand}" if is_input else f"t{term.operand - len(inputs)}"

    def format_argument(term: ShiftedTerm | int, bits: int) -> str:
        if isinstance(term, int):
            return f"{format_literal(term)}, 0"
        return f"{format_operand(term)}, {term.shift}" if term.shift < bits else "0, 0"

    columns = zip(*layer.weights, strict=True)
    yield from emit_reads(sources, (i for i, column in enumerate(columns) if any(column)))
    for k, adder in enumerate(graph.adders):
        function, terms = "add" if adder.right.sign > 0 else "subtract", [adder.left, adder.right]
        if isinstance(adder.left, ShiftedTerm) and adder.left.sign < 0:
            function, terms = "subtract", [adder.right, adder.left]
        arguments = ", ".join(format_argument(term, adder.integer_type.bits) for term in terms)
        yield f"const auto t{k} = {function}<{adder.integer_type.to_ap_int()}>({arguments});"
    expressions = (
        format_literal(term)
        if isinstance(term, int)
        else format_shift(format_operand(term), term.shift, element)
        for term, element in zip(graph.outputs, output.formats, strict=True)
    )
    yield from emit_writes(output, expressions)


def emit_register_sums(
    layer: Affine, sources: Sequence[CppArray], output: CppArray
) -> Iterator[str]:
    """Compute `layer` from `sources` into `output`, with its constants in r0, r1, ..."""
    input_count = len(layer.weights[0])
    yield from emit_reads(sources, range(input_count))
    for j, element in enumerate(output.formats):
        first = j * (input_count + 1)  # Each output has its weights, and then its bias.
        yield f"{format_ap_int_type([element])} y{j} = r{first + input_count};"
        yield from (f"y{j} += x{i} * r{first + i};" for i in range(input_count))
        yield output.format_write(j, f"y{j}")


def emit_comparisons(
    layer: Compare, sources: Sequence[CppArray], output: CppArray
) -> Iterator[str]:
    """Compute `layer` from `sources` into `output`. Reloadable thresholds are in r0, r1, ..."""
    yield from emit_reads(sources, layer.elements)
    expressions = (
        f"x{i} >= {f'r{j}' if layer.reloadable else format_literal(threshold)}"
        for j, (i, threshold) in enumerate(zip(layer.elements, layer.thresholds, strict=True))
    )
    yield from emit_writes(output, expressions)


def emit_requantize(
    layer: Requantize, sources: Sequence[CppArray], output: CppArray
) -> Iterator[str]:
    """Compute `layer` from `sources` into `output`, saturating only where a code can overflow."""
    inputs = list_formats(sources)
    yield from emit_reads(sources, range(len(inputs)))
    for j, shift in enumerate(layer.compute_shifts(inputs)):
        source, target = inputs[j], layer.targets[j]
        yield f"ap_int<{max(source.bits + max(-shift, 0), shift, target.bits) + 2}> y{j} = x{j};"
        if shift > 0 and layer.rounding is RoundingMode.NEAREST_EVEN:
            # Add half a step minus one, plus one if the truncated code is odd.
            yield f"y{j} += {format_literal((1 << shift - 1) - 1)} + y{j}.test({shift});"
        if shift:
            yield f"y{j} {'>>' if shift > 0 else '<<'}= {abs(shift)};"
        low, high = format_literal(target.low), format_literal(target.high)
        if source.low << max(-shift, 0) < target.low << max(shift, 0):
            yield f"if (y{j} < {low}) y{j} = {low};"
        if source.high << max(-shift, 0) > target.high << max(shift, 0):
            yield f"if (y{j} > {high}) y{j} = {high};"
        yield output.format_write(j, f"y{j}")


def list_formats(sources: Sequence[CppArray]) -> tuple[Format, ...]:
    """Return the formats of the concatenated elements of `sources`."""
    return tuple(element for array in sources for element in array.formats)


def format_shift(operand: str, shift: int, result: Format) -> str:
    """Return the expression `operand` << `shift`, modulo the width of `result`."""
    if shift >= result.bits:  # The compilers' shifts are undefined there.
        return "0"
    return f"{format_ap_int_type([result])}({operand}) << {shift}" if shift else operand


def format_declaration(name: str, element: Format, expression: str) -> str:
    """Return the declaration of the constant `name`, of the type of `element`, as `expression`."""
    return f"const {format_ap_int_type([element])} {name} = {expression};"


def format_literal(value: int) -> str:
    """Return `value` as a C++ literal, modulo 2^64."""
    value = (value + (1 << 63)) % (1 << 64) - (1 << 63)
    return f"{value}{'LL' * (abs(value) >= 1 << 30)}"
