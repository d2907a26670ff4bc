"""An hls4ml project with a README, named ports and a test bench that compares every bit."""

from pathlib import Path
from typing import assert_never

from hls4ml.model import ModelGraph

from photrig.arrays import IntArray
from photrig.backends.hls import integer_frontend
from photrig.backends.hls.arrays import PortArrays
from photrig.backends.hls.hls4ml_writer import write_sources
from photrig.backends.hls.interface import TopInterface
from photrig.backends.hls.manifest import write_manifest
from photrig.backends.hls.model_graph import build_model_graph
from photrig.backends.hls.nodes import HlsGraphSpec
from photrig.backends.hls.options import HlsOptions
from photrig.backends.hls.path import select_hls_path
from photrig.backends.hls.readme import render_readme
from photrig.backends.hls.testbench import EVENT_FILES, TESTBENCH_FILES, write_vectors
from photrig.backends.port_names import quote_for_comment
from photrig.backends.qkeras.limits import MODEL_FILE
from photrig.backends.templates import render_template
from photrig.design.design import Design


def write_hls_project(
    design: Design, codes: IntArray, output_directory: Path, options: HlsOptions
) -> None:
    """Write the HLS sources, build scripts, README, test bench and test vectors.

    Args:
        design: The design to export.
        codes: The test vectors, shaped (events, inputs).
        output_directory: An empty directory.
        options: The name, target, interface, compiler and protocols.
    """
    write_firmware(design, output_directory, options)
    interface = TopInterface(design, options)
    testbench = render_template(
        "hls/templates/testbench.cpp.j2",
        interface=interface,
        name=options.name,
        files=TESTBENCH_FILES,
        event_files=EVENT_FILES,
    )
    (output_directory / f"{options.name}_test.cpp").write_text(testbench)
    (output_directory / "README.md").write_text(render_readme(design, interface), "utf-8")
    write_manifest(options, output_directory, interface.stream)
    write_vectors(design, codes, output_directory, options)


def write_firmware(
    design: Design, output_directory: Path, options: HlsOptions, namespace: str | None = None
) -> ModelGraph:
    """Convert a design with hls4ml, write its project, and return hls4ml's graph.

    firmware/NAME.cpp is the only file to compile, and firmware/NAME.h declares the top function.

    Args:
        design: The design to convert, by the path that `select_hls_path` gives.
        output_directory: The project directory.
        options: The name, target, interface, compiler and protocols.
        namespace: The C++ namespace of the top function. By default, it is global.
    """
    interface = TopInterface(design, options)
    spec = _build_graph_spec(design, interface.arrays)
    graph = build_model_graph(spec, interface, output_directory, namespace)
    write_sources(graph, options, [rom.format_pragma(options.hls_tool) for rom in spec.roms])
    templates = {"_ports.h": "ports.h", "_layers.h": "layers.h"}
    if spec.all_roms:
        templates["_tables.h"] = "tables.h"
    if options.top != "array":
        templates |= {".h": "top.h", ".cpp": "top.cpp"}
    for suffix, template in templates.items():
        text = render_template(
            f"hls/templates/{template}.j2",
            interface=interface,
            name=options.name,
            namespace=namespace,
            spec=spec,
            quote=quote_for_comment,
        )
        (output_directory / "firmware" / f"{options.name}{suffix}").write_text(text)
    # The build script requires this directory, which would otherwise be empty.
    note = f"The weights are the shifts and additions in ../{options.name}_layers.h.\n"
    (output_directory / "firmware" / "weights" / "README.txt").write_text(note)
    if spec.keras_model is not None:
        spec.keras_model.save(output_directory / MODEL_FILE)
    return graph


def _build_graph_spec(design: Design, ports: PortArrays) -> HlsGraphSpec:
    match key := select_hls_path(design).key:
        case "integer":
            return integer_frontend.build_nodes(design, ports)
        case "qkeras":
            from photrig.backends.hls import qkeras_frontend  # TensorFlow takes seconds to import.

            return qkeras_frontend.build_nodes(design, ports)
        case _:
            assert_never(key)
