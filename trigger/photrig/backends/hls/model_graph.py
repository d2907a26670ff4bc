"""Construction of hls4ml's `ModelGraph`, with arrays that are named after the design's layers."""

import math
from pathlib import Path
from typing import Any

from hls4ml.model import ModelGraph
from hls4ml.utils.config import create_config

from photrig.backends.hls.arrays import CppArray
from photrig.backends.hls.interface import TopInterface
from photrig.backends.hls.nodes import HlsGraphSpec, HlsNode
from photrig.backends.hls.testbench import TRACE_MACRO
from photrig.backends.qkeras.limits import MODEL_FILE


def build_model_graph(
    spec: HlsGraphSpec, interface: TopInterface, output_directory: Path, namespace: str | None
) -> ModelGraph:
    """Return hls4ml's graph of the array function, ready for its writer.

    Args:
        spec: The nodes.
        interface: The ports, names and options of the project.
        output_directory: The project directory.
        namespace: The C++ namespace of the project, if any.
    """
    ports = interface.arrays.inputs
    layers: list[dict[str, Any]] = []
    types: dict[str, str] = {}
    tensor_names: dict[str, str] = {}  # By C++ variable.
    for array in ports:
        for variable, size in array.variables.items():
            name = tensor_names[variable] = f"{variable}_"  # No layer's name ends like this.
            layers.append({"class_name": "InputLayer", "name": name, "input_shape": [size]})
            types[name] = array.element_type
    input_names = list(types)
    for node in spec.nodes:
        outputs = [node.name + "_" * k for k in range(len(node.output.variables))]
        tensor_names |= zip(node.output.variables, outputs, strict=True)
        inputs = [tensor_names[variable] for array in node.inputs for variable in array.variables]
        layers.append(node.attributes | {"name": node.name, "inputs": inputs, "outputs": outputs})
        types[node.name] = node.result_type or node.output.element_type
    config = _build_config(types, interface, output_directory, namespace)
    if spec.keras_model is not None:
        config["KerasModel"] = MODEL_FILE
    graph = ModelGraph.from_layer_list(config, layers, input_names)
    _rename_variables(graph, [*ports, *(node.output for node in spec.nodes)], tensor_names)
    for node in spec.nodes:
        _set_function_call(graph.graph[node.name], node, f"{interface.options.name}_layers")
    return graph


def _build_config(
    types: dict[str, str], interface: TopInterface, output_directory: Path, namespace: str | None
) -> dict[str, Any]:
    options = interface.options
    config = create_config(
        output_dir=str(output_directory),
        project_name=interface.array_function,
        backend=options.hls_tool.capitalize(),
        part=options.target.part,
        clock_period=math.floor(options.target.period_ns * 1000) / 1000,
        namespace=namespace,
        write_weights_txt=False,
    )
    model_config = {
        "Precision": "ap_fixed<16,6>",  # hls4ml requires a default, but no array uses it.
        "ReuseFactor": 1,
        "Strategy": "Latency",
        "PipelineStyle": "pipeline",
        "PipelineInterval": 1,
    }
    layer_configs = {name: {"Precision": {"result": result}} for name, result in types.items()}
    hls_config = {"Model": model_config, "LayerName": layer_configs}
    return config | {"HLSConfig": hls_config, "Stamp": "photrig"}


def _rename_variables(
    graph: ModelGraph, arrays: list[CppArray], tensor_names: dict[str, str]
) -> None:
    """Replace hls4ml's layerN_out and layerN_t, and have it generate its calls again."""
    variables = {
        tensor: layer.get_output_variable(tensor)
        for layer in graph.get_layers()
        for tensor in layer.outputs
    }
    for array in arrays:
        for name in array.variables:
            variable = variables[tensor_names[name]]
            variable.name, variable.type.name = name, array.type_name
    graph.apply_flow("vivado:apply_templates", reapply="single")
    graph.config.config |= {
        "InputShapes": {v.name: list(v.shape) for v in graph.get_input_variables()},
        "OutputShapes": {v.name: list(v.shape) for v in graph.get_output_variables()},
    }


def _set_function_call(layer: Any, node: HlsNode, layers_namespace: str) -> None:
    lines = [layer.get_attr("function_cpp")]
    if node.statements:
        lines = node.state.format_declarations("static ") if node.state else []
        lines.append(f"{layers_namespace}::{node.function.format_call()}")
        layer.set_attr("include_header", [f"{layers_namespace}.h"])
    if node.design_layer:
        traces = (f'{TRACE_MACRO}("{node.design_layer}", {v});' for v in node.output.variables)
        lines += [f"#ifdef {TRACE_MACRO}", *traces, "#endif"]
    layer.set_attr("function_cpp", lines)
