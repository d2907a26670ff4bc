"""The README of an HLS project."""

from photrig.backends.adder_graph import build_adder_graph
from photrig.backends.hls.interface import TopInterface
from photrig.backends.hls.path import select_hls_path
from photrig.backends.port_names import escape_markdown
from photrig.backends.templates import render_template
from photrig.design.design import Design
from photrig.design.port_table import list_external_logic
from photrig.ir.operations import Affine, Operation, Pool, Table
from photrig.ir.registers import build_register_map


def render_readme(design: Design, interface: TopInterface) -> str:
    """Return the Markdown that describes the project of `design` with the top `interface`."""
    return render_template(
        "hls/templates/README.md.j2",
        design=design,
        interface=interface,
        name=interface.options.name,
        options=interface.options,
        path=select_hls_path(design),
        external_logic=list_external_logic(design),
        layers=[(layer, _describe_operation(design, layer)) for layer in design.all_layers],
        has_tables=any(map(_has_tables, design.all_layers)),
        register_count=len(build_register_map(design.firmware_graph)),
        escape=escape_markdown,
    )


def _has_tables(layer: Operation) -> bool:
    if isinstance(layer, Pool):
        return any(map(_has_tables, layer.layers))
    return isinstance(layer, Table)


def _describe_operation(design: Design, layer: Operation) -> str:
    operation = type(layer).__name__
    if isinstance(layer, Pool):
        names = ", ".join(f"`{sublayer.name}`" for sublayer in layer.layers)
        return f"{operation} of {len(layer.elements)} elements, each through {names}"
    if not isinstance(layer, Affine):
        return operation
    if layer.registers:
        return f"{operation} (multipliers: {sum(map(len, layer.weights)):,})"
    adders = build_adder_graph(layer, design.get_source_formats(layer)).adders
    return f"{operation} (adders: {len(adders):,})"
