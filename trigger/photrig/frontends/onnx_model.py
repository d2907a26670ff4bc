"""The importer of ONNX and QONNX models, as PyTorch, Brevitas and Keras export them."""

from pathlib import Path
from typing import Any

import numpy as np

from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.frontends.imported_model import (
    ImportedModel,
    has_base_class,
    wrap_import_errors,
)
from photrig.frontends.onnx_operators import OnnxNode, Value
from photrig.frontends.tracer import NetworkTracer, Tensor, concatenate_tensors


def import_onnx_model(source: Any) -> ImportedModel | None:
    """Import `source` if it is an ONNX model, a QONNX wrapper or a path, and else return None."""
    is_file = isinstance(source, str | Path) and Path(source).is_file()
    is_file = is_file and Path(source).suffix.lower() in (".onnx", ".qonnx")
    if has_base_class(source, "qonnx"):
        source = source.model
    if not (is_file or type(source).__name__ == "ModelProto"):
        return None
    onnx = import_optional("onnx", "onnx")
    with wrap_import_errors(source, "ONNX"):
        if not is_file:
            return _convert_model(onnx, source, None)
        model = onnx.load_model_from_string(Path(source).read_bytes())
        return _convert_model(onnx, model, Path(source))


def _convert_model(onnx: Any, model: Any, path: Path | None) -> ImportedModel:
    graph = model.graph
    if not (graph.node and graph.output and model.opset_import):
        raise ValueError("its graph or its operator set is missing")
    values: dict[str, Value] = {
        tensor.name: _read_tensor(onnx, tensor, path) for tensor in graph.initializer
    }
    inputs = [entry for entry in graph.input if entry.name not in values]
    shapes = [[axis.dim_value for axis in entry.type.tensor_type.shape.dim] for entry in inputs]
    if not all(len(shape) > 1 and all(shape[1:]) for shape in shapes):
        raise InputError(f"each input must have a batch axis and fixed other axes, not {shapes}")
    tracer = NetworkTracer([shape[1:] for shape in shapes])
    values |= zip((entry.name for entry in inputs), tracer.inputs, strict=True)
    for node in graph.node:
        attributes = {entry.name: _read_attribute(onnx, entry, path) for entry in node.attribute}
        arguments = [values[name] if name else None for name in node.input]
        operator = OnnxNode(tracer, node, attributes, shapes[0][0])
        try:
            values |= zip(node.output, operator.apply(arguments), strict=False)
        except InputError as error:
            raise InputError(
                f'node "{node.name or node.output[0]}" ({node.op_type}): {error}'
            ) from None
    outputs = [values[entry.name] for entry in graph.output]
    tensors = [output.reshape([-1]) for output in outputs if isinstance(output, Tensor)]
    if len(tensors) < len(outputs):
        raise InputError("an output is constant, or does not have the batch as its first axis")
    traced = tracer.build_network(concatenate_tensors(tensors, 1))
    name = "QONNX network" if traced.network.has_quantizer else "ONNX network"
    return ImportedModel.from_traced(name, traced)


def _read_attribute(onnx: Any, attribute: Any, path: Path | None) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    if isinstance(value, onnx.TensorProto):
        return _read_tensor(onnx, value, path)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _read_tensor(onnx: Any, tensor: Any, path: Path | None) -> np.ndarray:
    """Return a constant. Only the data file that PyTorch writes beside a model may hold it."""
    if tensor.data_location != onnx.TensorProto.EXTERNAL:
        return onnx.numpy_helper.to_array(tensor)
    location = {entry.key: entry.value for entry in tensor.external_data}.get("location")
    if path is None or location != f"{path.name}.data" or path.with_name(location).is_symlink():
        raise InputError(
            f'"{tensor.name}" is stored in "{location}"; expected it in the model, or beside it in '
            "a file with the model's name and the suffix .data"
        )
    return onnx.numpy_helper.to_array(tensor, str(path.parent))
