"""Subclasses of hls4ml's writers, for the changes that hls4ml has no setting for.

This is the only module that depends on the steps of hls4ml's writers or on the text that they
generate. tests/backends/hls/test_hls4ml_writer.py fails if either changes.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml
from hls4ml.model import ModelGraph
from hls4ml.writer import VitisWriter, VivadoWriter

from photrig.backends.hls.options import HlsOptions

PORT_PRAGMA = "#pragma HLS INTERFACE ap_vld "  # hls4ml hard-codes this protocol.


class ProjectWriter(VivadoWriter):
    """Writes a relocatable Vivado HLS project.

    Unless the project has a namespace, its layers are put in an unnamed one. That separates them
    from those of other designs, and leaves the top function global, where the vendor's tools look
    for it.

    Args:
        options: The name, interface and protocols of the top function.
        pragmas: Further pragmas for the array function.
    """

    def __init__(self, options: HlsOptions, pragmas: Sequence[str]) -> None:
        super().__init__()
        self._options, self._pragmas = options, pragmas

    def write_project_cpp(self, model: ModelGraph) -> None:
        """Write the array function of `model`, and replace its interface pragma."""
        super().write_project_cpp(model)
        pragmas = ["#pragma HLS INLINE recursive", *self._pragmas]
        if self._options.top == "array":
            ports = [*model.get_input_variables(), *model.get_output_variables()]
            port_names = ",".join(port.name for port in ports)
            pragmas[:0] = [
                f"#pragma HLS INTERFACE {self._options.handshake} port=return",
                f"#pragma HLS INTERFACE {self._options.port_protocol} port={port_names}",
            ]
        file_name = f"firmware/{model.config.get_project_name()}.cpp"
        _replace_line(model, file_name, PORT_PRAGMA, "\n    ".join(pragmas))

    def write_project_header(self, model: ModelGraph) -> None:
        """Write the header of the array function of `model`, and include the ports' header."""
        super().write_project_header(model)
        file_name, include = f"firmware/{model.config.get_project_name()}.h", '#include "defines.h"'
        _replace_line(
            model, file_name, include, f'{include}\n#include "{self._options.name}_ports.h"'
        )

    def write_test_bench(self, model: ModelGraph) -> None:
        """Write nothing for `model`: hls4ml's test bench prints its results without comparing."""

    def write_build_script(self, model: ModelGraph) -> None:
        """Write the scripts of `model`, for the top function and not a function that it wraps."""
        super().write_build_script(model)
        command = "set project_name "
        _replace_line(model, "project.tcl", command, f'{command}"{self._options.name}"')

    def write_parameters(self, model: ModelGraph) -> None:
        """Write the layers of `model` to parameters.h, always in a namespace."""
        writer_config = model.config.get_writer_config()
        namespace = writer_config["Namespace"]
        writer_config["Namespace"] = namespace or ""
        super().write_parameters(model)
        writer_config["Namespace"] = namespace

    def write_yml(self, model: ModelGraph) -> None:
        """Write the configuration of `model`. hls4ml would import Keras and store the full path."""
        text = yaml.safe_dump(model.config.config | {"OutputDir": "."})
        Path(model.config.get_output_dir(), "hls4ml_config.yml").write_text(text)


class VitisProjectWriter(ProjectWriter, VitisWriter):
    """Writes the same project for Vitis HLS."""


def write_sources(graph: ModelGraph, options: HlsOptions, pragmas: Sequence[str]) -> None:
    """Write the project of `graph`. `options` and `pragmas` are as for `ProjectWriter`."""
    writer_class = {"vitis": VitisProjectWriter, "vivado": ProjectWriter}[options.hls_tool]
    writer_class(options, pragmas).write_hls(graph)


def _replace_line(model: ModelGraph, file_name: str, prefix: str, replacement: str) -> None:
    """Replace the one line of a generated file that starts with `prefix`, after its indentation."""
    path = Path(model.config.get_output_dir(), file_name)
    text, count = re.subn(f"{re.escape(prefix)}.*", lambda _: replacement, path.read_text())
    if count != 1:
        raise RuntimeError(f'hls4ml wrote {count} lines with "{prefix}" in {file_name}; expected 1')
    path.write_text(text)
