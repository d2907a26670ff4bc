"""A cut in a design's accept bits, and the wiring that keeps the scores apart from it."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from photrig.emulator.encoding import encode_features
from photrig.errors import InputError
from photrig.ir.formats import Format, FrozenStruct
from photrig.ir.operations import Affine, Compare, Operation, Pool, Requantize, build_sparse_affine
from photrig.ir.ports import INPUT_LAYER, FeaturePort

_LAYER_PREFIX = "cut_"
_FEATURES_LAYER = "cut_features"


class CompiledCut(FrozenStruct, frozen=True):
    """A selection that every accept bit requires.

    Attributes:
        text: Its formula.
        feature_ports: The ports that the design has without it.
        layers: Operations on the design's inputs. The only element of the last is 1 if it passes.
    """

    text: str
    feature_ports: tuple[FeaturePort, ...]
    layers: tuple[Operation, ...]


def connect_score_layers(
    layers: Sequence[Operation], feature_ports: Sequence[FeaturePort], inputs: Sequence[FeaturePort]
) -> tuple[Operation, ...]:
    """Return `layers`, rewired to compute the same scores from other ports.

    Args:
        layers: Operations that read `feature_ports`.
        feature_ports: The ports without the cut.
        inputs: The ports with it: each feature's, possibly finer or wider, and then new ones.
    """
    if reserved := [layer.name for layer in layers if layer.name.startswith(_LAYER_PREFIX)]:
        raise InputError(f'the layer name "{reserved[0]}" is reserved for the cut')
    if tuple(inputs) == tuple(feature_ports):
        return tuple(layers)
    changed = _list_changed_ports(feature_ports, inputs)
    front = [_build_restoring_layers(index, feature_ports[index], inputs) for index in changed]
    sources = (INPUT_LAYER, *(restoring[-1].name for restoring in front))
    positions, width = _list_feature_positions(feature_ports, inputs), len(inputs) + len(changed)

    def connect_layer(layer: Operation) -> Operation:
        # Copying a set's ports would take a layer whose size is the square of their number.
        reads_ports = layer.sources == (INPUT_LAYER,)
        if isinstance(layer, Pool) and reads_ports and not np.isin(layer.elements, changed).any():
            return layer
        if isinstance(layer, Affine) and _ends_with_input(layer.sources) and not layer.registers:
            offset = len(layer.weights[0]) - len(positions)
            indices = [*range(offset), *(offset + position for position in positions)]
            rows = [dict(zip(indices, row, strict=True)) for row in layer.weights]
            return build_sparse_affine(
                layer.name,
                (*layer.sources[:-1], *sources),
                offset + width,
                rows,
                layer.bias,
                layer.exponents,
            )
        return _rename_source(layer, INPUT_LAYER, _FEATURES_LAYER)

    connected = list(map(connect_layer, layers))
    if any(_FEATURES_LAYER in layer.sources for layer in connected):
        rows = [{position: 1} for position in positions]
        exponents = [port.format.exponent for port in feature_ports]
        front.append([build_sparse_affine(_FEATURES_LAYER, sources, width, rows, None, exponents)])
    return (*(layer for group in front for layer in group), *connected)


def disconnect_score_layers(
    layers: Sequence[Operation], feature_ports: Sequence[FeaturePort], inputs: Sequence[FeaturePort]
) -> tuple[Operation, ...]:
    """Undo `connect_score_layers`, which returned `layers` for `feature_ports` and `inputs`."""
    if tuple(inputs) == tuple(feature_ports):
        return tuple(layers)
    positions = _list_feature_positions(feature_ports, inputs)
    width = len(inputs) + len(_list_changed_ports(feature_ports, inputs))

    def disconnect_layer(layer: Operation) -> Operation:
        if isinstance(layer, Affine) and INPUT_LAYER in layer.sources:
            offset = len(layer.weights[0]) - width
            indices = [*range(offset), *(offset + position for position in positions)]
            weights = tuple(tuple(row[index] for index in indices) for row in layer.weights)
            sources = layer.sources[: layer.sources.index(INPUT_LAYER) + 1]
            return replace(layer, sources=sources, weights=weights)
        return _rename_source(layer, _FEATURES_LAYER, INPUT_LAYER)

    kept = (layer for layer in layers if not layer.name.startswith(_LAYER_PREFIX))
    return tuple(map(disconnect_layer, kept))


def _ends_with_input(sources: Sequence[str]) -> bool:
    return INPUT_LAYER in sources and sources.index(INPUT_LAYER) == len(sources) - 1


def _list_changed_ports(
    feature_ports: Sequence[FeaturePort], inputs: Sequence[FeaturePort]
) -> list[int]:
    return [index for index, port in enumerate(feature_ports) if port != inputs[index]]


def _list_feature_positions(
    feature_ports: Sequence[FeaturePort], inputs: Sequence[FeaturePort]
) -> list[int]:
    """Return each feature's index among the inputs followed by the restored features."""
    positions = list(range(len(feature_ports)))
    for position, index in enumerate(_list_changed_ports(feature_ports, inputs), len(inputs)):
        positions[index] = position
    return positions


def _rename_source(layer: Operation, old: str, new: str) -> Operation:
    return replace(layer, sources=tuple(new if name == old else name for name in layer.sources))


def _build_restoring_layers(
    index: int, original: FeaturePort, inputs: Sequence[FeaturePort]
) -> list[Operation]:
    """Return layers that convert the code of input `index` to a code of the port `original`."""
    port, name = inputs[index], f"{_LAYER_PREFIX}feature{index}"
    shift = original.format.exponent - port.format.exponent
    layers: list[Operation] = []
    row, bias = {index: 1}, 0
    if port.has_missing_code:
        fill_code = encode_features(np.array([[original.fill]]), [original], np.nan).item()
        bias = (fill_code << shift) - port.format.low
        row[len(inputs)] = -bias
        layers.append(Compare(f"{name}_present", (INPUT_LAYER,), (index,), (port.format.low + 1,)))
    sources = [INPUT_LAYER, *(layer.name for layer in layers)]
    width = len(inputs) + len(layers)
    code = build_sparse_affine(f"{name}_code", sources, width, [row], [bias], [-shift])
    target = Format(original.format.low, original.format.high, 0)
    return [*layers, code, Requantize(name, (code.name,), (target,))]
