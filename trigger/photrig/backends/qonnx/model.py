"""A design as a QONNX model, from input codes to the scores' values and the accept bits."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.element_stream import find_element_ports
from photrig.backends.options import ExportOptions
from photrig.backends.port_names import escape_markdown
from photrig.backends.qonnx.builder import GraphBuilder, QonnxRangeError, select_format_carrier
from photrig.backends.qonnx.layers import add_layers
from photrig.backends.templates import render_template
from photrig.design.design import Design
from photrig.design.port_table import (
    describe_input_ports,
    describe_output_ports,
    list_external_logic,
)
from photrig.design.working_points import ACCEPT_LAYER
from photrig.errors import InputError
from photrig.ir.ports import INPUT_LAYER

INPUT_TENSOR, OUTPUT_TENSOR = "global_in", "global_out"  # The names that qonnx's cleanup gives.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class QonnxModel:
    """The QONNX model of a design.

    Attributes:
        proto: The `onnx.ModelProto`, with a batch of one event.
        layer_tensors: The name of the tensor that holds each layer's codes, by the layer's name.
    """

    proto: Any
    layer_tensors: dict[str, str]

    @property
    def uses_float64(self) -> bool:
        """Whether any tensor is float64, because float32 cannot hold its values."""
        graph = self.proto.graph
        double = graph.initializer[0].DOUBLE
        tensors = (*graph.input, *graph.output, *graph.value_info)
        return any(tensor.type.tensor_type.elem_type == double for tensor in tensors)


def build_qonnx_model(design: Design, name: str) -> QonnxModel:
    """Return the model of `design`, whose graph is called `name`.

    Raises:
        QonnxRangeError: An integer of the design is not exact in float64.
        MissingToolError: The onnx package is not installed.
    """
    builder, formats = GraphBuilder(), design.formats[INPUT_LAYER]
    features = builder.add_input(INPUT_TENSOR, len(formats), select_format_carrier(formats))
    builder.scope = INPUT_LAYER
    codes = builder.add_integer_quantizer(features, formats)
    builder.scope = ""
    tensors = add_layers(builder, design.all_layers, design.formats, codes)
    builder.scope = "outputs"
    exponents = [score.exponent for score in design.score_formats]
    scores = builder.add_scaling(tensors[design.score_layer], exponents)
    result = builder.add_concatenation([scores, tensors[ACCEPT_LAYER]])
    proto = builder.build_model(name, features, result, OUTPUT_TENSOR)
    return QonnxModel(proto, {layer: tensor.name for layer, tensor in tensors.items()})


def write_qonnx_model(
    design: Design, codes: IntArray, output_directory: Path, options: ExportOptions
) -> None:
    """Write NAME.onnx, a README with its port table, and test vectors.

    Args:
        design: The design to export.
        codes: The test vectors, shaped (events, inputs).
        output_directory: An empty directory.
        options: The model's name.
    """
    try:
        model = build_qonnx_model(design, options.name)
    except QonnxRangeError as error:
        raise InputError(
            f"QONNX cannot compute this design: {error}; export it to hls instead"
        ) from None
    if model.uses_float64:
        logger.warning(
            "The QONNX model has float64 tensors, because float32 is exact only to 24 bits. "
            "A tool that converts them to float32 can change the outputs."
        )
    (output_directory / f"{options.name}.onnx").write_bytes(model.proto.SerializeToString())
    steps = [output.step for output in design.output_formats]
    vectors = {INPUT_TENSOR: codes, OUTPUT_TENSOR: design.run(codes) * steps}
    np.savez(output_directory / "test_vectors.npz", allow_pickle=False, **vectors)
    elements = find_element_ports(design)
    omitted = {index for element in elements[1:] for index in element}
    readme = render_template(
        "qonnx/README.md.j2",
        name=options.name,
        design=design,
        uses_float64=model.uses_float64,
        elements=elements,
        inputs=[row for row in enumerate(describe_input_ports(design)) if row[0] not in omitted],
        outputs=list(enumerate(describe_output_ports(design))),
        external_logic=list_external_logic(design),
        escape=escape_markdown,
    )
    (output_directory / "README.md").write_text(readme, "utf-8")
