"""Comparison of a design's QONNX model, in qonnx's executor, with the emulator."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.backends.qonnx.builder import QonnxRangeError
from photrig.backends.qonnx.model import INPUT_TENSOR, OUTPUT_TENSOR, QonnxModel, build_qonnx_model
from photrig.design.design import Design
from photrig.errors import MissingToolError
from photrig.extras import import_optional
from photrig.verify.options import VerificationOptions
from photrig.verify.results import (
    VerificationResult,
    VerificationStatus,
    compare_outputs,
    locate_first_mismatch,
)

_MAX_BATCH_ELEMENTS = 1 << 24  # The executor keeps every tensor of a batch.


def check_qonnx(
    design: Design, codes: IntArray, options: VerificationOptions
) -> VerificationResult:
    """Build the QONNX model, and compare it. It is not applicable if an integer is out of range.

    Args:
        design: The design that gives the expected outputs.
        codes: The test vectors, shaped (events, inputs).
        options: The model's name.
    """
    try:
        import_optional("qonnx.core.onnx_exec", "onnx")
        model = build_qonnx_model(design, options.name)
    except MissingToolError as error:
        return VerificationResult(VerificationStatus.TOOL_MISSING, reason=str(error))
    except QonnxRangeError as error:
        return VerificationResult(VerificationStatus.NOT_APPLICABLE, reason=str(error))
    return compare_model(design, codes, model)


def compare_model(design: Design, codes: IntArray, model: QonnxModel) -> VerificationResult:
    """Check the outputs of `model` for `codes` against `design`, and its declared data types."""
    from qonnx.core.modelwrapper import ModelWrapper

    wrapper = ModelWrapper(model.proto, make_deepcopy=True)
    datatypes = {
        annotation.tensor_name: wrapper.get_tensor_datatype(annotation.tensor_name)
        for annotation in wrapper.graph.quantization_annotation
    }
    # The executor would round each annotated tensor, which is slow and can hide an error.
    del wrapper.graph.quantization_annotation[:]
    batches, violations = [], []
    for tensors in _execute_batches(wrapper, codes):
        batches.append(tensors[OUTPUT_TENSOR])
        violations += [
            f'tensor "{name}" has values outside its data type, {datatype.name}'
            for name, datatype in datatypes.items()
            if not datatype.allowed(tensors[name]).all()
        ]
    steps = [output.step for output in design.output_formats]
    result = compare_outputs(design, codes, np.vstack(batches)[: len(codes)] / steps)
    if result.first_event is not None:
        (tensors,) = _execute_batches(wrapper, codes[result.first_event][None])
        layer_codes = {layer: tensors[name][0] for layer, name in model.layer_tensors.items()}
        return locate_first_mismatch(result, design, codes, layer_codes)
    if violations:
        return VerificationResult(VerificationStatus.FAILED, reason=violations[0])
    return result


def _execute_batches(wrapper: Any, codes: IntArray) -> Iterator[dict[str, NDArray[Any]]]:
    """Yield all tensors of equal batches of `codes`. Repeated events fill the last batch."""
    from onnx.helper import tensor_dtype_to_np_dtype
    from qonnx.core.onnx_exec import execute_onnx
    from qonnx.transformation.change_batchsize import ChangeBatchSize
    from qonnx.transformation.infer_shapes import InferShapes

    graph = wrapper.graph
    shapes = ([d.dim_value for d in info.type.tensor_type.shape.dim] for info in graph.value_info)
    event_size = sum(math.prod(shape) for shape in shapes if shape[1:] and shape[0] == 1)
    batch_count = math.ceil(len(codes) / max(_MAX_BATCH_ELEMENTS // (event_size + 1), 1))
    batch_size = math.ceil(len(codes) / batch_count)
    resized = wrapper.transform(ChangeBatchSize(batch_size), cleanup=False)
    resized = resized.transform(InferShapes(), cleanup=False)
    carrier = tensor_dtype_to_np_dtype(graph.input[0].type.tensor_type.elem_type)
    for rows in np.arange(batch_count * batch_size).reshape(batch_count, batch_size):
        inputs = {INPUT_TENSOR: codes[rows % len(codes)].astype(carrier)}
        yield execute_onnx(resized, inputs, return_full_exec_context=True)
