"""QKeras's quantizers. QKeras itself quantizes the weights; activations are translated."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.frontends.activations import Rounding, Sigmoid
from photrig.frontends.tracer import NetworkTracer, Tensor

# Only these are built from a file's text. Their constructors take plain numbers and strings.
_QUANTIZER_NAMES = (
    "quantized_bits",
    "quantized_linear",
    "quantized_relu",
    "quantized_tanh",
    "quantized_sigmoid",
    "quantized_po2",
    "quantized_relu_po2",
    "binary",
    "stochastic_binary",
    "ternary",
    "stochastic_ternary",
)


def is_quantizer(description: Any) -> bool:
    """Return whether `description`, as in `build_quantizer`, is one of QKeras's quantizers."""
    return _get_name(description) in _QUANTIZER_NAMES


def build_quantizer(description: Any) -> Any:
    """Return the QKeras object for `description`: text, a serialized object, or that object."""
    if not is_quantizer(description):
        raise InputError(f"the quantizer {_get_name(description)} is not supported")
    from qkeras import quantizers  # TensorFlow takes seconds to import.

    if isinstance(description, str):
        with warnings.catch_warnings(action="ignore"):  # Its parser uses deprecated functions.
            return quantizers.get_quantizer(description)
    if not isinstance(description, dict):
        return description
    # Keras wraps arrays and tensors in a dictionary.
    arguments = {
        key: np.array(value["config"]["value"]) if isinstance(value, dict) else value
        for key, value in description["config"].items()
    }
    return getattr(quantizers, _get_name(description))(**arguments)


def quantize_weights(description: Any, weights: NDArray[Any], *, is_kernel: bool) -> FloatArray:
    """Return `weights` as a QKeras layer uses them.

    Args:
        description: Their quantizer as in `build_quantizer`, or None.
        weights: The stored weights, of any shape.
        is_kernel: Whether they are multipliers, whose scale is automatic unless `alpha` is set.
    """
    if not description:
        return weights.astype(np.float64)
    quantizer = build_quantizer(description)
    if is_kernel and quantizer is not description and hasattr(quantizer, "alpha"):
        quantizer._set_trainable_parameter()  # As the constructors of QKeras's layers do.
    import keras

    return np.asarray(quantizer(keras.ops.convert_to_tensor(weights, "float32")), np.float64)


def apply_quantizer(tracer: NetworkTracer, tensor: Tensor, description: Any) -> Tensor:
    """Return `tensor` after the activation quantizer in `description`, recorded in `tracer`."""
    quantizer, name = build_quantizer(description), _get_name(description)
    alpha = getattr(quantizer, "alpha", None)
    if isinstance(alpha, str):
        raise InputError(f'{name} with alpha="{alpha}" scales by the other events of a batch')
    if float(getattr(quantizer, "qnoise_factor", 1)) != 1:
        raise InputError(f"{name} with a qnoise_factor other than 1 does not quantize")
    scale = 1.0 if alpha is None else np.asarray(alpha, np.float64)
    match name:
        case "quantized_bits" | "quantized_linear":
            return _apply_fixed_point(tracer, tensor, quantizer, scale)
        case "quantized_relu":
            return _apply_relu(tracer, tensor, quantizer)
        case "quantized_tanh":
            count = 2 ** (quantizer.bits - 1)
            if quantizer.use_real_tanh:
                tensor = tracer.apply_activation(tensor, Sigmoid.TANH)
            else:
                tensor = _approximate_sigmoid(tensor) * 2 - 1
            return tracer.quantize(tensor, 1 / count, (quantizer.symmetric - count, count - 1))
        case "quantized_sigmoid":
            count = 2**quantizer.bits
            if quantizer.use_real_sigmoid:
                tensor = tracer.apply_activation(tensor, Sigmoid.LOGISTIC)
            else:
                tensor = _approximate_sigmoid(tensor)
            return tracer.quantize(tensor, 1 / count, (int(quantizer.symmetric), count - 1))
        case "binary" | "stochastic_binary":
            signs = tracer.apply_sign(tensor)
            return ((signs + 1) / 2 if quantizer.use_01 else signs) * scale
        case "ternary" | "stochastic_ternary":
            threshold = quantizer.threshold
            threshold = float(
                np.float32(quantizer.default_threshold if threshold is None else threshold)
            )
            return tracer.quantize(tensor / threshold, 1, (-1, 1), Rounding.TO_ZERO) * scale
    raise InputError(f"{name} is supported for weights, but not as an activation")


def _get_name(description: Any) -> str:
    if isinstance(description, str):
        return description.partition("(")[0]
    if isinstance(description, dict):
        module = description.get("module") or "qkeras"
        name = str(description["class_name"]).removeprefix("qkeras>")
    else:
        module, name = type(description).__module__, type(description).__name__
    return name if module.partition(".")[0] == "qkeras" else f"{module}.{name}"


def _apply_fixed_point(tracer: NetworkTracer, tensor: Tensor, quantizer: Any, scale: Any) -> Tensor:
    is_signed = int(bool(quantizer.keep_negative))
    bits = quantizer.bits - is_signed
    step = np.exp2(np.asarray(quantizer.integer, np.float64) - bits)
    # quantized_linear's scale also applies to its input.
    is_linear = type(quantizer).__name__ == "quantized_linear"
    if (
        is_linear and not bits
    ):  # Its two values are half a step from zero, and zero goes to the upper.
        return tracer.apply_sign(tensor) * (scale * step / 2)
    if not bits:
        return tracer.apply_sign(tensor) * scale
    limits = is_signed * (int(quantizer.symmetric) - 2**bits), 2**bits - 1
    if is_linear:
        return tracer.quantize(tensor, step * scale, limits)
    return tracer.quantize(tensor, step, limits) * scale


def _apply_relu(tracer: NetworkTracer, tensor: Tensor, quantizer: Any) -> Tensor:
    slope = float(quantizer.negative_slope)
    count = 2 ** (quantizer.bits - bool(slope))
    step = np.exp2(np.asarray(quantizer.integer, np.float64)) / count
    high = count - 1
    if quantizer.relu_upper_bound and not quantizer.is_quantized_clip:
        high = np.minimum(high, quantizer.relu_upper_bound / step)
    if quantizer.use_sigmoid or np.any(np.mod([*np.ravel(high), slope * count], 1)):
        raise InputError(
            "quantized_relu with use_sigmoid, or a limit between codes, is not supported"
        )
    positive = tracer.quantize(tensor, step, (0, high))
    if not slope:
        return positive
    return positive + tracer.quantize(tensor * slope, step, (-slope * count, 0))


def _approximate_sigmoid(tensor: Tensor) -> Tensor:
    """Return QKeras's internal sigmoid, without the clip that the quantizer after it implies."""
    from qkeras import quantizers

    if quantizers._sigmoid is not quantizers.hard_sigmoid:  # There is no public getter.
        raise InputError('only the internal sigmoid "hard" of QKeras is supported')
    return tensor / 2 + 0.5
