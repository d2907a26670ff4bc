"""The layers and ports of a design as table cells."""

from collections.abc import Iterable, Iterator, Sequence

from photrig.design.design import Design
from photrig.ir.formats import Format
from photrig.ir.operations import Pool
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.report.saturation import format_subgraph_layer_name

LAYER_COLUMNS = ("Layer", "Operation", "Elements", "Sign", "Bits", "Step")
PORT_COLUMNS = ("Input", "Sign", "Bits", "Step", "Range")

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_layer_cells(name: str, operation: str, formats: Sequence[Format]) -> list[str]:
    """Return the `LAYER_COLUMNS` for a `name`, `operation` and `formats` of `iterate_layers`."""
    return [name, operation, f"{len(formats):,}", *_describe_formats(formats)]


def format_port_cells(name: str, port: FeaturePort) -> list[str]:
    """Return the `PORT_COLUMNS` of `port`, labelled `name`."""
    sign, bits, step = _describe_formats([port.format])
    low, high = port.format.low * port.step, port.format.high * port.step
    return [
        name,
        sign,
        bits,
        step if port.scale == 1 else f"{port.step:.4g}",
        f"{low:.4g} to {high:.4g}",
    ]


def iterate_layers(design: Design) -> Iterator[tuple[str, str, Sequence[Format]]]:
    """Yield the name, operation and formats of each layer of `design`, and of each subgraph."""
    yield INPUT_LAYER, "port", design.formats[INPUT_LAYER]
    for layer in design.all_layers:
        if isinstance(layer, Pool):
            formats = layer.derive_subgraph_formats(design.get_source_formats(layer))
            for inner in layer.layers:
                name = format_subgraph_layer_name(layer, inner.name)
                yield name, type(inner).__name__.lower(), formats[inner.name]
        yield layer.name, type(layer).__name__.lower(), design.formats[layer.name]


def _describe_formats(formats: Sequence[Format]) -> tuple[str, str, str]:
    """Return the cells of the columns Sign, Bits and Step."""
    signs = {"signed" if element.signed else "unsigned" for element in formats}
    exponents = _format_extremes(element.exponent for element in formats)
    return (
        signs.pop() if len(signs) == 1 else "mixed",
        " to ".join(_format_extremes(element.bits for element in formats)),
        " to ".join("2" + exponent.translate(_SUPERSCRIPTS) for exponent in exponents),
    )


def _format_extremes(numbers: Iterable[int]) -> list[str]:
    """Return the minimum and the maximum, or one string if they are equal."""
    ordered = sorted(numbers)
    return [str(number) for number in sorted({ordered[0], ordered[-1]})]
