"""Formats and codes along a sequence of layers: a whole graph, or the subgraph of a set element."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError, format_unknown_name
from photrig.ir.formats import Format
from photrig.ir.ports import INPUT_LAYER

type LayerFormats = dict[str, tuple[Format, ...]]


class Layer(Protocol):
    """The members of `BaseOperation`, which documents them."""

    @property
    def name(self) -> str: ...

    @property
    def sources(self) -> tuple[str, ...]: ...

    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]: ...

    def apply(self, codes: NDArray[Any], inputs: Sequence[Format]) -> NDArray[Any]: ...


def derive_layer_formats(layers: Sequence[Layer], inputs: Sequence[Format]) -> LayerFormats:
    """Return the formats of the `inputs` and of each of the `layers`, by name."""
    formats_by_layer = {INPUT_LAYER: tuple(inputs)}
    for layer in layers:
        try:
            formats_by_layer[layer.name] = _derive_output_formats(layer, formats_by_layer)
        except InputError as error:
            raise InputError(f'layer "{layer.name}": {error}') from None
    return formats_by_layer


def concatenate_formats(formats: LayerFormats, names: Sequence[str]) -> tuple[Format, ...]:
    """Return the `formats` of all elements of the layers called `names`, in order."""
    return tuple(element for name in names for element in formats[name])


def trace_layers(
    layers: Sequence[Layer], formats: LayerFormats, codes: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    """Return the codes of the input and of each layer by name, shaped (events, elements).

    Args:
        layers: The layers, in topological order.
        formats: The result of `derive_layer_formats`.
        codes: Input codes, shaped (events, inputs). The results have their dtype.
    """
    codes_by_layer = {INPUT_LAYER: codes}
    for layer in layers:
        first, *others = (codes_by_layer[name] for name in layer.sources)
        codes_by_layer[layer.name] = layer.apply(
            np.hstack([first, *others]) if others else first,
            concatenate_formats(formats, layer.sources),
        )
    return codes_by_layer


def _derive_output_formats(layer: Layer, formats_by_layer: LayerFormats) -> tuple[Format, ...]:
    if layer.name in formats_by_layer or not re.fullmatch(
        r"[a-z][a-z0-9]*(_[a-z0-9]+)*", layer.name
    ):
        raise InputError("its name must be unique, and lower-case words joined by underscores")
    for source in layer.sources:
        if source not in formats_by_layer:
            raise InputError(format_unknown_name("earlier layer", source, formats_by_layer))
    inputs = concatenate_formats(formats_by_layer, layer.sources)
    if not (inputs and (formats := layer.derive_formats(inputs))):
        raise InputError("it needs an input and an output")
    return formats
