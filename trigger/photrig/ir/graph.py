"""The dataflow graph of a design, or of a part of one."""

from functools import cached_property

from photrig.ir import dataflow
from photrig.ir.formats import Format, FrozenStruct
from photrig.ir.operations import Codes, Operation
from photrig.ir.ports import FeaturePort


class Graph(FrozenStruct, frozen=True, dict=True, cache_hash=True):
    """An immutable graph of integer operations, in topological order.

    Attributes:
        inputs: One port for each feature.
        layers: The operations. Each reads only the input and earlier layers.
        outputs: The names of the layers whose elements are concatenated into the result.
        missing: The raw value that the input stage replaces by each port's `fill`.
    """

    inputs: tuple[FeaturePort, ...]
    layers: tuple[Operation, ...]
    outputs: tuple[str, ...]
    missing: float

    @cached_property
    def formats(self) -> dict[str, tuple[Format, ...]]:
        """The format of each element of the input and of every layer, by name."""
        return dataflow.derive_layer_formats(self.layers, [port.format for port in self.inputs])

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the input ports."""
        return tuple(port.name for port in self.inputs)

    @property
    def output_formats(self) -> tuple[Format, ...]:
        """The format of each element of the result."""
        return self.concatenate_formats(self.outputs)

    def concatenate_formats(self, names: tuple[str, ...]) -> tuple[Format, ...]:
        """Return the formats of all elements of the layers called `names`, in order."""
        return dataflow.concatenate_formats(self.formats, names)

    def trace_layers(self, codes: Codes) -> dict[str, Codes]:
        """Return the codes of each layer by name, shaped (events, elements).

        Args:
            codes: Input codes, shaped (events, inputs). The results have their dtype.
        """
        return dataflow.trace_layers(self.layers, self.formats, codes)
