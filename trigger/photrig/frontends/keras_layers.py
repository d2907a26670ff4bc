"""The translation of single Keras, QKeras and HGQ layers."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.frontends.activations import Activation, Clip, Rounding, Sigmoid, Softmax
from photrig.frontends.keras_storage import WeightStore
from photrig.frontends.qkeras_quantizers import apply_quantizer, is_quantizer, quantize_weights
from photrig.frontends.tracer import NetworkTracer, Tensor, concatenate_tensors, normalise_batch

_ACTIVATIONS: dict[str, Activation | Softmax] = {
    "relu": Clip(0),
    "relu6": Clip(0, 6),
    "hard_tanh": Clip(-1, 1),
    "tanh": Sigmoid.TANH,
    "sigmoid": Sigmoid.LOGISTIC,
    "softmax": Softmax(),
    "log_softmax": Softmax(),
}
# These layers act only in training.
_IDENTITY_LAYERS = (
    "Identity",
    "Dropout",
    "AlphaDropout",
    "GaussianDropout",
    "GaussianNoise",
    "ActivityRegularization",
)
_HGQ_ROUNDINGS = {
    "TRN": Rounding.FLOOR,
    "TRN_ZERO": Rounding.TO_ZERO,
    "RND": Rounding.HALF_TO_CEILING,
    "RND_CONV": Rounding.HALF_TO_EVEN,
    "RND_ZERO": Rounding.HALF_TO_ZERO,
    "RND_INF": Rounding.HALF_FROM_ZERO,
    "RND_MIN_INF": Rounding.HALF_TO_FLOOR,
}
_NORMALIZATION_EPSILON = 1e-7


class KerasLayer:
    """One layer, which can be applied to tensors.

    Args:
        tracer: Records its activations.
        config: Its configuration.
        store: Its weights.
    """

    def __init__(self, tracer: NetworkTracer, config: dict[str, Any], store: WeightStore) -> None:
        self._tracer, self._config, self._store = tracer, config, store

    def apply(self, class_name: str, inputs: Sequence[Tensor]) -> Tensor:
        """Return the output for `inputs`, if the layer is of the class `class_name`."""
        config, tracer, tensor = self._config, self._tracer, inputs[0]
        match class_name:
            case "Dense" | "QDense" | "QDenseBatchnorm":
                return self._apply_activation(self._apply_dense(tensor, class_name))
            case "BatchNormalization" | "QBatchNormalization":
                return self._apply_batch_normalization(tensor)
            case "Activation" | "QActivation":
                return self._apply_activation(tensor)
            case "ReLU":
                return self._apply_relu(tensor)
            case "LeakyReLU":
                slope = config["alpha" if "alpha" in config else "negative_slope"]
                return tracer.apply_leaky_relu(tensor, float(slope))
            case "Softmax":
                return tracer.apply_activation(tensor, Softmax())
            case "FixedPointQuantizer":
                return self._apply_hgq_quantizer(tensor)
            case "Normalization":
                return self._apply_normalization(tensor)
            case "Rescaling":
                return tensor * _to_array(config["scale"]) + _to_array(config["offset"])
            case "Add":
                return reduce(add, inputs)
            case "Average":
                return reduce(add, inputs) / len(inputs)
            case "Subtract":
                return tensor - inputs[1]
            case "Concatenate":
                return concatenate_tensors(inputs, config["axis"])
            case "Flatten" if config.get("data_format") != "channels_first":
                return tensor.reshape([-1])
            case "Reshape":
                return tensor.reshape(config["target_shape"])
            case _ if class_name in _IDENTITY_LAYERS:
                return tensor
        raise InputError(
            "this type is not supported; expected dense layers, normalisation, activations, "
            "quantizers, sums and concatenation"
        )

    def _read_weights(self, count: int) -> list[NDArray[Any]]:
        """Return the layer's `count` weight arrays. Scalars only count training steps."""
        weights = [array for array in self._store.read_weights() if array.ndim]
        if len(weights) != count:
            raise InputError(f"it has {len(weights)} weight arrays; expected {count}")
        return weights

    def _quantize(self, role: str, weights: NDArray[Any]) -> FloatArray:
        # QKeras does not serialize every argument of a quantizer, so a live one takes precedence.
        live = getattr(self._store.get_live_layer(), f"{role}_quantizer_internal", None)
        description = live or self._config.get(f"{role}_quantizer")
        return quantize_weights(description, weights, is_kernel=role != "bias")

    def _apply_dense(self, tensor: Tensor, class_name: str) -> Tensor:
        config = self._config
        has_bias, has_mask = config.get("use_bias", True), bool(config.get("kernel_pruner"))
        is_folded = class_name == "QDenseBatchnorm"
        weights = self._read_weights(1 + has_bias + has_mask + 4 * is_folded)
        kernel, *masks = (array for array in weights if array.ndim == 2)
        vectors = [array for array in weights if array.ndim == 1]
        if kernel.shape != (expected_shape := (tensor.shape[-1], config["units"])):
            raise InputError(f"its kernel is shaped {kernel.shape}; expected {expected_shape}")
        if kernel.dtype.kind != "f":
            raise InputError(f"its kernel has the type {kernel.dtype}; expected floating point")
        kernel = kernel * masks[0] if masks else kernel
        bias = vectors.pop(0) if has_bias else np.zeros_like(kernel[0])
        if is_folded:  # In single precision and in QKeras's order, since a quantizer follows.
            gamma, beta, mean, variance = vectors
            gains = 1 / np.sqrt(variance + np.float32(config["epsilon"])) * gamma
            kernel, bias = gains * kernel, gains * (bias - mean) + beta
        tensor = tensor @ self._quantize("kernel", kernel)
        return tensor + self._quantize("bias", bias) if has_bias or is_folded else tensor

    def _apply_batch_normalization(self, tensor: Tensor) -> Tensor:
        config = self._config
        roles = ["gamma"] * config["scale"] + ["beta"] * config["center"] + ["mean", "variance"]
        shape = self._get_broadcast_shape(tensor)
        constants: dict[str, Any] = {"gamma": 1.0, "beta": 0.0}
        for role, weights in zip(roles, self._read_weights(len(roles)), strict=True):
            constants[role] = self._quantize(role, weights).reshape(shape)
        constants["variance"] = constants["variance"] + config["epsilon"]
        if config.get("inverse_quantizer"):
            gains = np.ravel(constants["gamma"] / np.sqrt(constants["variance"]))
            constants |= {"gamma": self._quantize("inverse", gains).reshape(shape), "variance": 1}
        return normalise_batch(tensor, **constants)

    def _get_broadcast_shape(self, tensor: Tensor) -> list[int]:
        """Return the shape of constants that vary along the layer's `axis`, with a batch axis."""
        axis, shape = self._config["axis"], tensor.bias.shape
        axes = {k % len(shape) for k in np.ravel([] if axis is None else axis).astype(int)}
        return [length if k in axes else 1 for k, length in enumerate(shape)]

    def _apply_normalization(self, tensor: Tensor) -> Tensor:
        constants: list[Any] = [self._config.get(key) for key in ("mean", "variance")]
        if constants[0] is None:
            constants = self._store.read_weights()[:2]
        mean, variance = map(_to_array, constants)
        if mean.size > 1:
            shape = self._get_broadcast_shape(tensor)
            mean, variance = mean.reshape(shape), variance.reshape(shape)
        deviations = np.maximum(np.sqrt(variance), _NORMALIZATION_EPSILON)
        if self._config.get("invert"):
            return tensor * deviations + mean
        return (tensor - mean) / deviations

    def _apply_activation(self, tensor: Tensor) -> Tensor:
        activation = self._config.get("activation") or "linear"
        if is_quantizer(live := getattr(self._store.get_live_layer(), "activation", None)):
            activation = live
        if is_quantizer(activation):
            return apply_quantizer(self._tracer, tensor, activation)
        if isinstance(activation, dict):
            return self._apply_serialized_activation(tensor, activation)
        if not isinstance(activation, str):  # A live QActivation holds the function itself.
            is_keras = getattr(activation, "__module__", "").startswith("keras.")
            activation = activation.__name__ if is_keras else repr(activation)
        if activation == "linear":
            return tensor
        if activation == "leaky_relu":
            return self._tracer.apply_leaky_relu(tensor, 0.2)
        if activation not in _ACTIVATIONS:
            raise InputError(f'the activation "{activation}" is not supported')
        return self._tracer.apply_activation(tensor, _ACTIVATIONS[activation])

    def _apply_serialized_activation(self, tensor: Tensor, entry: dict[str, Any]) -> Tensor:
        """Apply a layer or a function that was passed as `activation`."""
        name, config = entry["class_name"], entry["config"]
        is_keras = str(entry.get("module") or "keras").partition(".")[0] in ("keras", "tf_keras")
        if is_keras and name in ("ReLU", "LeakyReLU", "Softmax", "Activation"):
            return KerasLayer(self._tracer, config, self._store).apply(name, [tensor])
        if (
            name == "function"
            and config in _ACTIVATIONS
            and entry.get("registered_name")
            in (
                "function",
                config,
            )
        ):
            return self._tracer.apply_activation(tensor, _ACTIVATIONS[config])
        raise InputError(
            f'the activation "{config if name == "function" else name}" is not supported'
        )

    def _apply_relu(self, tensor: Tensor) -> Tensor:
        slope, high = float(self._config["negative_slope"]), self._config["max_value"]
        if float(self._config["threshold"]) or (slope and high is not None):
            raise InputError(
                "a ReLU with a threshold, or with a slope and a maximum, is not supported"
            )
        if high is None:
            return self._tracer.apply_leaky_relu(tensor, slope)
        return self._tracer.apply_activation(tensor, Clip(0, float(high)))

    def _apply_hgq_quantizer(self, tensor: Tensor) -> Tensor:
        """Apply the quantizer of an HGQ proxy model: an ap_fixed type for each element."""
        is_signed, bits, integer_bits = (array.astype(np.int64) for array in self._read_weights(3))
        overflow = self._config["SAT"]
        if overflow not in ("WRAP", "SAT", "SAT_SYM"):
            raise InputError(f'the overflow mode "{overflow}" is not supported')
        high = np.where(bits > 0, np.exp2(bits - is_signed) - 1, 0)
        low = np.where(bits > 0, -is_signed * (high + (overflow != "SAT_SYM")), 0)
        rounding, step = _HGQ_ROUNDINGS[self._config["RND"]], np.exp2(integer_bits - bits)
        return self._tracer.quantize(tensor, step, (low, high), rounding, wraps=overflow == "WRAP")


def _to_array(value: Any) -> FloatArray:
    """Convert a number, a list or an array, which Keras may have wrapped in a dictionary."""
    return np.asarray(value["config"]["value"] if isinstance(value, dict) else value, np.float64)
