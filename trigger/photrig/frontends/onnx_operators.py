"""The translation of single ONNX and QONNX operators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.frontends.activations import Activation, Clip, Rounding, Sigmoid, Softmax
from photrig.frontends.tracer import NetworkTracer, Tensor, concatenate_tensors, normalise_batch

_QONNX_DOMAINS = ("qonnx.custom_op.general", "finn.custom_op.general", "onnx.brevitas")
_QONNX_ROUNDINGS = {
    "ROUND": Rounding.HALF_TO_EVEN,
    "HALF_EVEN": Rounding.HALF_TO_EVEN,
    "HALF_UP": Rounding.HALF_FROM_ZERO,
    "HALF_DOWN": Rounding.HALF_TO_ZERO,
    "CEIL": Rounding.CEILING,
    "FLOOR": Rounding.FLOOR,
    "UP": Rounding.FROM_ZERO,
    "DOWN": Rounding.TO_ZERO,
    "ROUND_TO_ZERO": Rounding.TO_ZERO,
}
_ACTIVATIONS: dict[str, Activation | Softmax] = {
    "Relu": Clip(0),
    "Tanh": Sigmoid.TANH,
    "Sigmoid": Sigmoid.LOGISTIC,
    "Softmax": Softmax(),
    "LogSoftmax": Softmax(),
}
_FLOAT_TYPES = (1, 11)  # ONNX's codes of float and double.
_ELEMENTWISE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Sqrt": np.sqrt,
    "Reciprocal": np.reciprocal,
}


@dataclass(frozen=True)
class Transposed:
    """A matrix `tensor` whose batch axis is last, as keras2onnx gives it to batch normalisation."""

    tensor: Tensor


type Value = Tensor | Transposed | NDArray[Any]


@dataclass(frozen=True)
class OnnxNode:
    """One node, which can be applied to tensors and to constants.

    Attributes:
        tracer: Records its activations.
        node: The NodeProto.
        attributes: Its attributes, by name.
        batch_size: The declared number of events in a batch, or 0.
    """

    tracer: NetworkTracer
    node: Any
    attributes: dict[str, Any]
    batch_size: int

    def apply(self, arguments: Sequence[Any]) -> Sequence[Value]:
        """Return the outputs for `arguments`, each a `Value`, or None for an omitted input."""
        name = self.node.op_type
        if self.node.domain in _QONNX_DOMAINS:
            return [self._apply_qonnx_quantizer(*arguments)]
        if self.node.domain not in ("", "ai.onnx"):
            raise InputError(f'the operators of the domain "{self.node.domain}" are not supported')
        match name, arguments:
            case "Constant", _:
                return [np.asarray(*self.attributes.values())]
            case "Transpose", [Transposed(tensor)]:
                return [tensor]
            case "BatchNormalization", [Transposed(tensor), *constants]:
                return [Transposed(self._apply_batch_normalization(tensor, *constants))]
            case "Split", [Tensor() as tensor, *sizes]:
                return self._split_tensor(tensor, *sizes)
            case _ if any(isinstance(argument, Transposed) for argument in arguments):
                raise InputError("its input does not have the batch as its first axis")
        return [self._apply_standard(name, *arguments)]

    def _apply_standard(self, name: str, x: Any, *others: Any) -> Value:
        attributes, tracer, is_tensor = self.attributes, self.tracer, isinstance(x, Tensor)
        has_other_tensor = any(isinstance(other, Tensor) for other in others)
        match name:
            case "Identity" | "Dropout":
                return x
            case "Cast" if not is_tensor:
                return x if attributes["to"] in _FLOAT_TYPES else np.trunc(x).astype(np.int64)
            case "Cast" if attributes["to"] in _FLOAT_TYPES:
                return x
            case "Add" | "Sum":
                return _add_values(x, *others)
            case "Sub":
                return _add_values(x, others[0] * -1)
            case "Neg":
                return x * -1
            case "Mul" if not (is_tensor and has_other_tensor):
                return others[0] * x if has_other_tensor else x * others[0]
            case "Div" if not has_other_tensor:
                return x // others[0] if not is_tensor and x.dtype.kind == "i" else x / others[0]
            case "MatMul" if not has_other_tensor:
                return x @ others[0]
            case "Gemm" if not (attributes.get("transA") or isinstance(others[0], Tensor)):
                weights, bias, *_ = *others, None
                weights = weights.T if attributes.get("transB") else weights
                sums = (x @ weights) * attributes.get("alpha", 1)
                return sums if bias is None else _add_values(sums, bias * attributes.get("beta", 1))
            case "BatchNormalization" if is_tensor:
                return self._apply_batch_normalization(x, *others)
            case "LeakyRelu" if is_tensor:
                return tracer.apply_leaky_relu(x, attributes.get("alpha", 0.01))
            case "PRelu" if is_tensor and not has_other_tensor:
                return tracer.apply_leaky_relu(x, others[0])
            case "Clip":
                low, high, *_ = *others, None, None
                low = float(attributes.get("min", -np.inf) if low is None else low.item())
                high = float(attributes.get("max", np.inf) if high is None else high.item())
                return (
                    tracer.apply_activation(x, Clip(low, high))
                    if is_tensor
                    else np.clip(x, low, high)
                )
            case "QuantizeLinear":
                return self._quantize_linear(x, *others)
            case "DequantizeLinear":
                scale, zero = self._align_with_axis(x, *others)
                return ((x if is_tensor else x.astype(np.float64)) - zero) * scale
            case "Concat":
                return self._concatenate([x, *others])
            case "Shape":
                shape = x.bias.shape if is_tensor else x.shape
                return np.array(shape[attributes.get("start") : attributes.get("end")])
            case "Transpose" if is_tensor and len(x.shape) == 1:
                return x if list(attributes.get("perm", ())) == [0, 1] else Transposed(x)
            case "Reshape" if is_tensor:
                return self._reshape_tensor(x, others[0].tolist())
            case _ if name in _ACTIVATIONS and is_tensor:
                return tracer.apply_activation(x, _ACTIVATIONS[name])
            case _ if name in _ELEMENTWISE_FUNCTIONS and not is_tensor:
                return _ELEMENTWISE_FUNCTIONS[name](x)
            case _ if not has_other_tensor and (select := self._build_selection(name, *others)):
                return x.apply_linear(select) if is_tensor else select(x)
        raise InputError(
            "this operator is not supported, or not on these inputs; expected dense layers, batch "
            "normalisation, activations, quantizers, sums and concatenation"
        )

    def _get_integers(self, key: str, argument: Any) -> list[int]:
        """Return a list that older operator sets have as an attribute, and newer as an input."""
        return np.ravel(self.attributes.get(key, ()) if argument is None else argument).tolist()

    def _build_selection(self, name: str, *others: Any) -> Callable[[Any], Any] | None:
        """Return the function of an operator that only moves values, or None for another."""
        first, second, third, fourth, *_ = *others, None, None, None, None
        axis, axes = self.attributes.get("axis", 0), tuple(self._get_integers("axes", first))

        def squeeze_axes(x: Any) -> Any:
            return np.squeeze(x, axes or tuple(k for k in range(1, x.ndim) if x.shape[k] == 1))

        def slice_axes(x: Any) -> Any:
            starts, ends = self._get_integers("starts", first), self._get_integers("ends", second)
            steps = self._get_integers("steps", fourth) or [1] * len(starts)
            index = [slice(None)] * x.ndim
            for k, sliced_axis in enumerate(
                self._get_integers("axes", third) or range(len(starts))
            ):
                index[sliced_axis] = slice(starts[k], ends[k], steps[k])
            return x[tuple(index)]

        functions: dict[str, Callable[[Any], Any]] = {
            "Flatten": lambda x: x.reshape(np.prod(x.shape[: self.attributes.get("axis", 1)]), -1),
            "Gather": lambda x: np.take(x, first, axis),
            "Reshape": lambda x: x.reshape([n or x.shape[k] for k, n in enumerate(first)]),
            "Slice": slice_axes,
            "Squeeze": squeeze_axes,
            "Transpose": lambda x: np.transpose(x, self.attributes.get("perm")),
            "Unsqueeze": lambda x: np.expand_dims(x, axes),
        }
        return functions.get(name)

    def _reshape_tensor(self, tensor: Tensor, shape: list[int]) -> Tensor:
        if shape[0] not in (-1, 0, 1, self.batch_size):
            raise InputError(f"the shape {shape} does not keep the batch axis")
        return tensor.reshape([n or tensor.shape[k] for k, n in enumerate(shape[1:])])

    def _split_tensor(self, tensor: Tensor, sizes: Any = None) -> list[Tensor]:
        axis, count = self.attributes.get("axis", 0), len(self.node.output)
        indices = np.arange(tensor.bias.shape[axis])
        sizes = self._get_integers("split", sizes) or [-(-len(indices) // count)] * count
        parts = np.split(indices, np.cumsum(sizes)[:-1])
        return [tensor.apply_linear(lambda x, part=part: x.take(part, axis)) for part in parts]  # type: ignore[misc]

    def _concatenate(self, values: Sequence[Any]) -> Value:
        if not any(isinstance(value, Tensor) for value in values):
            return np.concatenate(values, self.attributes["axis"])
        tensors = [v if isinstance(v, Tensor) else Tensor({}, v[:1] * 1.0) for v in values]
        return concatenate_tensors(tensors, self.attributes["axis"])

    def _apply_batch_normalization(self, tensor: Tensor, *constants: Any) -> Tensor:
        if self.attributes.get("training_mode") or any(self.node.output[1:]):
            raise InputError("it was exported in training mode; export the model after eval()")
        shape = (-1, *[1] * (len(tensor.shape) - 1))
        gamma, beta, mean, variance = (
            array.astype(np.float64).reshape(shape) for array in constants
        )
        variance += self.attributes.get("epsilon", 1e-5)
        return normalise_batch(tensor, gamma, beta, mean, variance)

    def _align_with_axis(self, x: Any, scale: Any, zero: Any = None) -> list[FloatArray]:
        """Return the scale and the zero point of a linear quantizer, shaped to broadcast to `x`."""
        if self.attributes.get("block_size"):
            raise InputError("blocked quantization is not supported")
        rank = x.bias.ndim if isinstance(x, Tensor) else x.ndim
        trailing_axes = [1] * (rank - 1 - self.attributes.get("axis", 1) % rank)
        arrays = (np.asarray(0 if a is None else a).astype(np.float64) for a in (scale, zero))
        return [a.reshape((-1, *trailing_axes) if a.size > 1 else ()) for a in arrays]

    def _quantize_linear(self, x: Any, scale: Any, zero: Any = None) -> Value:
        dtype = np.dtype(np.uint8) if zero is None else zero.dtype
        if dtype.kind not in "iu" or (zero is None and self.attributes.get("output_dtype")):
            raise InputError("only a zero point of 8 or 16 integer bits is supported")
        scale, zero = self._align_with_axis(x, scale, zero)
        limits = np.iinfo(dtype).min - zero, np.iinfo(dtype).max - zero
        if isinstance(x, Tensor):
            return self.tracer.quantize(x / scale, 1, limits) + zero
        return np.rint(x / scale.astype(x.dtype)).clip(*limits) + zero

    def _apply_qonnx_quantizer(self, x: Any, scale: Any = None, *others: Any) -> Value:
        name, attributes = self.node.op_type, self.attributes
        is_supported = name in ("Quant", "IntQuant", "BipolarQuant")
        if not is_supported or any(isinstance(v, Tensor) for v in (scale, *others)):
            raise InputError(
                "only Quant, IntQuant and BipolarQuant with constant scales are supported"
            )
        zero, bits = others or (np.zeros(()), np.ones(()))
        is_signed, is_narrow = attributes.get("signed", 1), attributes.get("narrow", 1)
        mode = attributes.get("rounding_mode", "ROUND").upper()
        if mode not in _QONNX_ROUNDINGS:
            raise InputError(f'the rounding mode "{mode}" is not supported')
        count = np.exp2(bits.astype(np.float64) - is_signed)
        limits = is_signed * (is_narrow - count), count - 1 - is_narrow * (1 - is_signed)
        is_bipolar = is_signed and np.all(bits == 1)
        # A constant is divided in its own precision, so that it rounds as in the framework.
        sums, rounding = x / scale + zero.astype(scale.dtype), _QONNX_ROUNDINGS[mode]
        codes: Any
        if isinstance(x, Tensor):
            tracer = self.tracer
            codes = (
                tracer.apply_sign(sums)
                if is_bipolar
                else tracer.quantize(sums, 1, limits, rounding)
            )
        elif is_bipolar:
            codes = np.where(sums < 0, -1.0, 1.0)
        else:
            codes = rounding.round_values(sums).astype(np.float64).clip(*limits)
        return (codes - zero) * scale.astype(np.float64)


def _add_values(*values: Any) -> Value:
    """Add with the tensors first, because NumPy would treat one as an object to broadcast."""
    return reduce(add, sorted(values, key=lambda value: not isinstance(value, Tensor)))
