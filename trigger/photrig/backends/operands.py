"""The inputs on which each output of a layer depends."""

from collections.abc import Sequence
from itertools import chain, compress

from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)


def list_operands(layer: Operation) -> Sequence[Sequence[int]]:
    """Return, for each output of `layer`, the indices of the inputs that it reads."""
    match layer:
        case Affine(registers=None):
            return [list(compress(range(len(row)), row)) for row in layer.weights]
        case Affine():
            return [range(len(row)) for row in layer.weights]
        case Requantize():
            return [[i] for i in range(len(layer.targets))]
        case Table():
            return [lookup.address for lookup in layer.lookups]
        case Product():
            return layer.pairs
        case Compare():
            return [[i] for i in layer.elements]
        case Pool():  # The mask reads every feature of each element.
            return [list(chain.from_iterable(layer.elements))] * len(layer.reductions)
        case _:
            reject_operation(layer, "the dependency analysis")
