"""The graph that both front ends pass to hls4ml, and the one layer type that photrig adds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hls4ml.model.layers import Layer, register_layer

from photrig.backends.hls.arrays import CppArray
from photrig.backends.hls.tables import LookupRom


@dataclass(frozen=True)
class CppFunction:
    """A function in NAME_layers.h.

    Attributes:
        name: Its C++ identifier.
        arrays: Its array parameters. The last is its output.
        statements: Its body.
        scalars: The declarations of the parameters before `arrays`.
        roms: The tables that it binds to storage, if it is not inlined.
        is_inlined: Whether it joins its caller's pipeline, or is a pipelined module.
    """

    name: str
    arrays: Sequence[CppArray]
    statements: Sequence[str]
    scalars: Sequence[str] = ()
    roms: Sequence[LookupRom] = ()
    is_inlined: bool = True

    @property
    def parameters(self) -> list[str]:
        """The C++ declaration of each parameter."""
        return [*self.scalars] + [
            f"{array.type_name} {name}[{size}]"
            for array in self.arrays
            for name, size in array.variables.items()
        ]

    def format_call(self) -> str:
        """Return the statement that calls it with variables that are named as its `arrays`."""
        return f"{self.name}({', '.join(v for array in self.arrays for v in array.variables)});"


@dataclass(frozen=True)
class HlsNode:
    """One node of hls4ml's graph.

    Attributes:
        name: Its unique name.
        attributes: The attributes of hls4ml's layer, with its "class_name".
        inputs: The arrays that it reads.
        output: The array that it writes.
        design_layer: The name of the design's layer whose elements `output` holds, if any.
        result_type: The C++ type of `output`, if assignment to it must round or saturate.
        statements: The body of its C++ function, or nothing if hls4ml's library has the layer.
        state: The static array that it keeps from one call to the next, if any.
    """

    name: str
    attributes: dict[str, Any]
    inputs: Sequence[CppArray]
    output: CppArray
    design_layer: str | None = None
    result_type: str | None = None
    statements: Sequence[str] = ()
    state: CppArray | None = None

    @property
    def function(self) -> CppFunction:
        """The function of its `statements`."""
        arrays = [*self.inputs, *filter(None, [self.state]), self.output]
        return CppFunction(f"compute_{self.name}", arrays, self.statements)


@dataclass(frozen=True)
class HlsGraphSpec:
    """The input of hls4ml's `ModelGraph`.

    Attributes:
        nodes: The nodes after the inputs, in topological order.
        roms: The tables that their statements read.
        keras_model: The QKeras model that `nodes` were parsed from, if any.
        element_functions: The functions of the subgraphs that `nodes` apply to a set's elements.
    """

    nodes: list[HlsNode]
    roms: list[LookupRom] = field(default_factory=list)
    keras_model: Any = None
    element_functions: list[CppFunction] = field(default_factory=list)

    @property
    def functions(self) -> list[CppFunction]:
        """All functions of NAME_layers.h, each before its callers."""
        return self.element_functions + [node.function for node in self.nodes if node.statements]

    @property
    def all_roms(self) -> list[LookupRom]:
        """The tables of `element_functions`, and then `roms`."""
        return [rom for function in self.element_functions for rom in function.roms] + self.roms


class CppStatementsLayer(Layer):
    """A layer that calls a function of straight-line C++, with one or more output variables."""

    def initialize(self) -> None:
        """Declare the output variables. hls4ml calls this when it creates the node."""
        for name, size in zip(self.outputs, self.attributes["output_sizes"], strict=True):
            self.add_output_variable([size], out_name=name)


register_layer("PhotrigStatements", CppStatementsLayer)


def build_statements_node(
    name: str,
    inputs: Sequence[CppArray],
    output: CppArray,
    statements: Iterable[str],
    design_layer: str | None = None,
) -> HlsNode:
    """Return a node of C++ statements.

    `name`, `inputs`, `output`, `statements` and `design_layer` are as in `HlsNode`.
    """
    attributes = {"class_name": "PhotrigStatements", "output_sizes": [*output.variables.values()]}
    distinct_inputs = list_distinct_arrays(inputs)
    return HlsNode(name, attributes, distinct_inputs, output, design_layer, None, list(statements))


def list_distinct_arrays(arrays: Iterable[CppArray]) -> list[CppArray]:
    """Return `arrays` without repetitions, in order."""
    return list({array.name: array for array in arrays}.values())
