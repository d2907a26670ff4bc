"""The reloadable constants of a graph: their addresses, and the image that loads them."""

from collections.abc import Iterator
from dataclasses import dataclass

from photrig.ir.formats import Format
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Affine,
    Bounds,
    Compare,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)

WORD_BITS = 32


@dataclass(frozen=True)
class RegisterMapEntry:
    """One reloadable constant.

    Attributes:
        name: The layer and index of the constant, such as "readout.bias[0]".
        format: The range of its register.
        value: Its value in the graph.
        address: The address of its least significant word.
    """

    name: str
    format: Format
    value: int
    address: int

    @property
    def word_count(self) -> int:
        """The number of consecutive words that it occupies."""
        return -(-self.format.bits // WORD_BITS)


def build_register_map(graph: Graph) -> list[RegisterMapEntry]:
    """List the reloadable constants of `graph`: each output's weights and bias, then thresholds."""
    registers, address = [], 0
    for name, bounds, value in _iterate_constants(graph):
        registers.append(RegisterMapEntry(name, Format(*bounds, 0), value, address))
        address += registers[-1].word_count
    return registers


def build_register_image(graph: Graph) -> list[int]:
    """Return the two's-complement word at each register address of `graph`, from zero up."""
    return [
        register.value >> WORD_BITS * word & (1 << WORD_BITS) - 1
        for register in build_register_map(graph)
        for word in range(register.word_count)
    ]


def _iterate_constants(graph: Graph) -> Iterator[tuple[str, Bounds, int]]:
    for layer in graph.layers:
        match layer:
            case Affine() if layer.registers:
                for j, (row, bias) in enumerate(zip(layer.weights, layer.bias, strict=True)):
                    for i, weight in enumerate(row):
                        yield f"{layer.name}.weights[{j}][{i}]", layer.registers.weights, weight
                    yield f"{layer.name}.bias[{j}]", layer.registers.bias, bias
            case Compare() if layer.reloadable:
                sources = graph.concatenate_formats(layer.sources)
                for j, element in enumerate(layer.elements):
                    bounds = sources[element].low, sources[element].high + 1
                    yield f"{layer.name}.thresholds[{j}]", bounds, layer.thresholds[j]
            case Affine() | Compare() | Product() | Requantize() | Table() | Pool():
                pass
            case _:
                reject_operation(layer, "the register map")
