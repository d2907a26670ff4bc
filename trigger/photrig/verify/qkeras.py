"""Comparison of a design's QKeras model with the emulator."""

from pathlib import Path
from typing import Any

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.backends.qkeras.limits import MODEL_FILE, qkeras_obstacle
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.verify.options import VerificationOptions
from photrig.verify.results import (
    VerificationResult,
    VerificationStatus,
    compare_outputs,
    locate_first_mismatch,
)

_BATCH_SIZE = 16_384


def check_qkeras(
    design: Design, codes: IntArray, options: VerificationOptions
) -> VerificationResult:
    """Run the QKeras model on the CPU. It is not applicable if `qkeras_obstacle` gives a reason.

    Args:
        design: The design that gives the expected outputs.
        codes: The test vectors, shaped (events, inputs).
        options: The model is loaded from its `hls_project`, or built if that is None.
    """
    if obstacle := qkeras_obstacle(design):
        return VerificationResult(VerificationStatus.NOT_APPLICABLE, reason=obstacle)
    import keras

    from photrig.backends.qkeras.model import QKerasNetwork

    project = options.hls_project
    with keras.device("cpu:0"):  # A GPU may multiply in TensorFloat-32, which has 11 bits.
        model = _load_model(project / MODEL_FILE) if project else QKerasNetwork(design).model
        return _compare_model(design, codes, model)


def _compare_model(design: Design, codes: IntArray, model: Any) -> VerificationResult:
    shapes = (model.input_shape[1:], model.output_shape[1:])
    if shapes != (codes.shape[1:], (len(design.output_formats),)):
        reason = "the model's ports are not those of this design"
        return VerificationResult(VerificationStatus.FAILED, reason=reason)
    batches = np.split(codes.astype(np.float32), range(_BATCH_SIZE, len(codes), _BATCH_SIZE))
    outputs = [_convert_to_codes(model(batch), design.output_formats) for batch in batches]
    result = compare_outputs(design, codes, np.vstack(outputs))
    if result.first_event is None:
        return result
    layer_codes = _trace_event(design, codes[result.first_event], model)
    return locate_first_mismatch(result, design, codes, layer_codes)


def _trace_event(design: Design, event: IntArray, model: Any) -> dict[str, FloatArray]:
    """Return the codes of each of the design's layers that `model` has, for one event."""
    import keras

    from photrig.backends.qkeras.model import get_keras_layer_name

    tensors = {layer.name: layer.output for layer in model.layers}
    outputs = {
        name: tensors[keras_name]
        for name in design.formats
        if (keras_name := get_keras_layer_name(name)) in tensors
    }
    values = keras.Model(model.input, outputs)(event[None].astype(np.float32))
    return {name: _convert_to_codes(values[name][0], design.formats[name]) for name in outputs}


def _load_model(path: Path) -> Any:
    import keras

    if not path.is_file():
        raise InputError(f"{path}: no such file; export the design again")
    try:
        return keras.saving.load_model(path, compile=False, safe_mode=True)
    except (ValueError, TypeError, KeyError, OSError) as error:
        raise InputError(f"{path} is not a QKeras model: {error}") from None


def _convert_to_codes(values: Any, formats: tuple[Format, ...]) -> FloatArray:
    """Divide by the steps without rounding, so that an error below one step is a mismatch too."""
    values = np.asarray(values, np.float64)
    return values / np.resize([element.step for element in formats], values.shape[-1])
