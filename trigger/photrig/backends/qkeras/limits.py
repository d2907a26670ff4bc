"""Which designs QKeras computes exactly. This module does not import TensorFlow."""

from collections.abc import Iterable, Iterator, Sequence

from photrig.design.design import Design
from photrig.errors import InputError, UnsupportedOperationError
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    RoundingMode,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER

MODEL_FILE = "keras_model.keras"  # The name of the model file in an hls4ml project.

FLOAT32_SIGNIFICAND_BITS = 24  # QKeras computes in float32, which holds every integer up to 2^24.

# A quantizer multiplies by 2^bits before it rounds, and must stay below float32's 2^127.
_MIN_STEP_EXPONENT, _MAX_VALUE_EXPONENT, _MAX_EXPONENT_SPAN = -40, 26, 34


def qkeras_obstacle(design: Design) -> str | None:
    """Return why QKeras cannot compute `design` exactly for every input, or None if it can.

    An operation that this back end does not know takes precedence over any other reason.
    """
    try:
        return _find_first_obstacle(design)
    except UnsupportedOperationError as error:
        return str(error)


def check_qkeras_support(design: Design) -> None:
    """Raise `InputError` unless QKeras computes `design` exactly for every input."""
    if obstacle := _find_first_obstacle(design):
        raise InputError(f"QKeras cannot compute this design: {obstacle}; export it to hls instead")


def build_margin_layer(layer: Compare, input_formats: Sequence[Format]) -> Affine:
    """Return the sums code - threshold + 1, which saturate to the bits of a comparison.

    Args:
        layer: The comparison.
        input_formats: The format of each element that it reads.
    """
    rows = tuple(tuple(int(i == e) for i in range(len(input_formats))) for e in layer.elements)
    bias = tuple(1 - threshold for threshold in layer.thresholds)
    return Affine(layer.name, layer.sources, rows, bias, (0,) * len(rows))


def _find_first_obstacle(design: Design) -> str | None:
    obstacles = list(_iterate_obstacles(design))  # Visits every layer, to reject an unknown one.
    return obstacles[0] if obstacles else None


def _iterate_obstacles(design: Design) -> Iterator[str]:
    if design.reloadable:
        yield "its readout is stored in registers, which QKeras does not have"
    for port in design.inputs:
        for obstacle in _find_width_obstacles("codes", _list_bounds([port.format])):
            yield f'input "{port.name}" {obstacle}'
    for layer in design.all_layers:
        for obstacle in (
            *_find_arithmetic_obstacles(layer, design.get_source_formats(layer)),
            *_find_exponent_obstacles(design, layer),
        ):
            yield f'layer "{layer.name}" {obstacle}'


def _find_arithmetic_obstacles(layer: Operation, input_formats: Sequence[Format]) -> Iterable[str]:
    match layer:
        case Affine():
            return _find_width_obstacles("sums", iterate_partial_sum_bounds(layer, input_formats))
        case Compare():
            margins = build_margin_layer(layer, input_formats)
            return _find_arithmetic_obstacles(margins, input_formats)
        case Product():
            bounds = _list_bounds(layer.derive_formats(input_formats))
            return _find_width_obstacles("products", bounds)
        case Table():
            return ["is a table, which QKeras does not have"]
        case Pool():
            return ["pools a masked set, which no stock QKeras or Keras layer does"]
        case Requantize():
            return _find_quantizer_obstacles(layer, input_formats)
        case _:
            reject_operation(layer, "the QKeras back end")


def _find_quantizer_obstacles(layer: Requantize, input_formats: Sequence[Format]) -> Iterator[str]:
    target, *other_targets = layer.targets
    if layer.rounding is not RoundingMode.NEAREST_EVEN:
        yield "rounds down, but QKeras rounds to nearest"
    if any(other != target for other in other_targets):
        yield "has several formats, but a QKeras quantizer has one"
    if not target.is_full_range or target.high == 0:  # In QKeras, one signed bit means ±1.
        yield f"saturates at {target.low} and {target.high}, which no QKeras quantizer does"
    for source, shift in zip(input_formats, layer.compute_shifts(input_formats), strict=True):
        bounds = (bound << max(-shift, 0) for bound in _list_bounds([source]))
        yield from _find_width_obstacles("codes", bounds)


def iterate_partial_sum_bounds(layer: Affine, input_formats: Sequence[Format]) -> Iterator[int]:
    """Yield the extremes of each sum of `layer` over all orders of addition, given `input_formats`.

    They are the sum of all negative terms, and that of all positive terms.
    """
    for row, bias in zip(layer.weights, layer.bias, strict=True):
        terms = [(w * x.low, w * x.high) for w, x in zip(row, input_formats, strict=True) if w]
        yield min(bias, 0) + sum(min(*term, 0) for term in terms)
        yield max(bias, 0) + sum(max(*term, 0) for term in terms)


def _find_exponent_obstacles(design: Design, layer: Operation) -> Iterator[str]:
    # The model takes input codes, so the inputs' steps matter unless weights absorb them.
    absorbs_steps = isinstance(layer, Affine | Compare)
    input_exponents = [
        0 if absorbs_steps and source == INPUT_LAYER else element.exponent
        for source in layer.sources
        for element in design.formats[source]
    ]
    output_formats = design.formats[layer.name]
    exponents = [input_exponents, [element.exponent for element in output_formats]]
    if (
        min(map(min, exponents)) < _MIN_STEP_EXPONENT
        or max(element.exponent + element.bits for element in output_formats) > _MAX_VALUE_EXPONENT
        or sum(max(group) - min(group) for group in exponents) > _MAX_EXPONENT_SPAN
    ):
        yield "has steps too far from 1, or from each other, for QKeras's float32"


def _find_width_obstacles(quantity: str, bounds: Iterable[int]) -> Iterator[str]:
    if (max_magnitude := max(map(abs, bounds))) > 1 << FLOAT32_SIGNIFICAND_BITS:
        yield (
            f"has {quantity} of {max_magnitude.bit_length()} bits, "
            f"but float32 is exact to {FLOAT32_SIGNIFICAND_BITS}"
        )


def _list_bounds(formats: Iterable[Format]) -> list[int]:
    return [bound for element in formats for bound in (element.low, element.high)]
