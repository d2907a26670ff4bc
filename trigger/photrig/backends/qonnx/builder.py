"""Construction of an ONNX graph whose tensors carry integer codes, with QONNX's annotations.

QONNX carries integers in float32. A tensor whose codes need more than 24 bits is float64 here.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.backends.fixed_point import FixedPointType, convert_to_integer_formats
from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.ir.formats import Format

QONNX_DOMAIN = "qonnx.custom_op.general"

_OPSET_VERSIONS = {"": 11, QONNX_DOMAIN: 1}  # Those that qonnx prefers.
_IR_VERSION = 7
_MAX_FLOAT32_EXPONENT = 100

type Carrier = type[np.generic]

_SIGNIFICAND_BITS: dict[Carrier, int] = {np.float32: 24, np.float64: 53}


class QonnxRangeError(InputError):
    """A design has an integer that no floating-point tensor holds exactly."""


@dataclass(frozen=True)
class Tensor:
    """A tensor of the graph.

    Attributes:
        name: Its unique name.
        shape: Its shape. Unless it is constant, the first axis is the batch, of size 1.
        carrier: The type of its elements.
    """

    name: str
    shape: tuple[int, ...]
    carrier: Carrier


def select_carrier(bounds: Iterable[int]) -> Carrier:
    """Return the narrowest floating-point type that holds every integer between the `bounds`.

    Raises:
        QonnxRangeError: There is none.
    """
    bits = max(max(bound, ~bound).bit_length() for bound in bounds)
    for carrier, max_bits in _SIGNIFICAND_BITS.items():
        if bits <= max_bits:
            return carrier
    raise QonnxRangeError(f"has integers of {bits} bits, but float64 is exact to 53")


def select_format_carrier(formats: Iterable[Format]) -> Carrier:
    """Return the result of `select_carrier` for all codes of `formats`."""
    return select_carrier(bound for element in formats for bound in (element.low, element.high))


def derive_integer_type(formats: Iterable[Format]) -> FixedPointType:
    """Return a type for the codes of `formats`. One signed bit is avoided: QONNX reads it as ±1."""
    common = FixedPointType.from_formats(convert_to_integer_formats(formats))
    return FixedPointType(max(common.bits, 1 + common.signed), 0, common.signed)


class GraphBuilder:
    """Appends nodes in topological order, and records each tensor's shape and type.

    Attributes:
        scope: The prefix of the names of new tensors.
    """

    def __init__(self) -> None:
        self.scope = ""
        self._onnx = import_optional("onnx", "onnx")
        self._nodes: list[Any] = []
        self._initializers: list[Any] = []
        self._tensors: dict[str, Tensor] = {}
        self._datatypes: dict[str, str] = {}

    def add_input(self, name: str, size: int, carrier: Carrier) -> Tensor:
        """Return the graph's input `name`, with `size` elements of the type `carrier`."""
        self._tensors[name] = Tensor(name, (1, size), carrier)
        return self._tensors[name]

    def add_initializer(self, values: ArrayLike, carrier: Carrier, role: str) -> Tensor:
        """Return the constant `values` of the type `carrier`, named after their `role`."""
        array: NDArray[Any] = np.asarray(values, carrier)
        tensor = self._declare_tensor(role, array.shape, carrier)
        self._initializers.append(self._onnx.numpy_helper.from_array(array, tensor.name))
        return tensor

    def add_integers(self, values: ArrayLike, role: str) -> Tensor:
        """Return the integer constant `values`, named after their `role`, behind a quantizer."""
        array = np.asarray(values, np.int64)
        formats = [Format(int(array.min()), int(array.max()), 0)]
        tensor = self.add_initializer(array, select_format_carrier(formats), role)
        return self.add_integer_quantizer(tensor, formats)

    def add_scaling(self, source: Tensor, exponents: Sequence[int]) -> Tensor:
        """Return `source` times 2 ** `exponents`, with one exponent for each of its columns."""
        low, high = min(exponents), max(exponents)
        if low == high == 0:
            return source
        fits_float32 = max(-low, high) <= _MAX_FLOAT32_EXPONENT
        values = np.ldexp(1.0, np.array(exponents))
        factors = self.add_initializer(values, np.float32 if fits_float32 else np.float64, "steps")
        if fits_float32 and high - low < _SIGNIFICAND_BITS[np.float32]:
            factors = self.add_quantizer(factors, FixedPointType(high - low + 1, low, False))
        return self.add_elementwise("Mul", source, factors)

    def add_node(
        self,
        operator: str,
        inputs: Sequence[Tensor],
        shape: tuple[int, ...],
        carrier: Carrier | None = None,
        **attributes: object,
    ) -> Tensor:
        """Return the output of a new node.

        Args:
            operator: Its ONNX operator.
            inputs: Its input tensors.
            shape: The shape of its output.
            carrier: The type of its output. By default, that of the first input.
            attributes: Its ONNX attributes, and any "domain".
        """
        carrier = carrier or inputs[0].carrier
        output = self._declare_tensor(operator.lower(), shape, carrier)
        names = [tensor.name for tensor in inputs]
        self._nodes.append(
            self._onnx.helper.make_node(
                operator, names, [output.name], f"{output.name}_node", **attributes
            )
        )
        return output

    def add_elementwise(self, operator: str, *operands: Tensor) -> Tensor:
        """Return `operator` of the broadcast `operands`, in the widest of their types."""
        shape = np.broadcast_shapes(*(tensor.shape for tensor in operands))
        return self.add_node(operator, self.unify_carriers(operands), shape)

    def add_cast(self, source: Tensor, carrier: Carrier) -> Tensor:
        """Return `source` in the type `carrier`."""
        if source.carrier is carrier:
            return source
        to = self._onnx.helper.np_dtype_to_tensor_dtype(np.dtype(carrier))
        return self.add_node("Cast", [source], source.shape, carrier, to=to)

    def unify_carriers(self, tensors: Sequence[Tensor], *carriers: Carrier) -> list[Tensor]:
        """Return `tensors` in the widest of their own types and the `carriers`."""
        carrier = np.result_type(*carriers, *(tensor.carrier for tensor in tensors)).type
        return [self.add_cast(tensor, carrier) for tensor in tensors]

    def add_gather(self, source: Tensor, indices: ArrayLike) -> Tensor:
        """Return the columns of `source` at the constant `indices`, which may have two axes."""
        index = self.add_initializer(indices, np.int64, "indices")
        shape = (*source.shape[:-1], *index.shape)
        return self.add_node("Gather", [source, index], shape, axis=len(source.shape) - 1)

    def add_concatenation(self, tensors: Sequence[Tensor]) -> Tensor:
        """Return the columns of all `tensors`. hls4ml can concatenate only two at a time."""
        result, *others = self.unify_carriers(tensors)
        for other in others:
            shape = (*result.shape[:-1], result.shape[-1] + other.shape[-1])
            result = self.add_node("Concat", [result, other], shape, axis=len(shape) - 1)
        return result

    def add_quantizer(
        self, source: Tensor, target: FixedPointType, rounding_mode: str = "ROUND"
    ) -> Tensor:
        """Return `source` in the type `target`, of at most 24 bits besides the sign.

        It is rounded by QONNX's `rounding_mode`, and saturated.
        """
        parameters = {"scale": 2.0**target.exponent, "zero_point": 0, "bits": target.bits}
        constants = [self.add_initializer(v, np.float32, role) for role, v in parameters.items()]
        return self.add_node(
            "Quant",
            [source, *constants],
            source.shape,
            np.float32,
            domain=QONNX_DOMAIN,
            signed=int(target.signed),
            narrow=0,
            rounding_mode=rounding_mode,
        )

    def add_integer_quantizer(self, codes: Tensor, formats: Sequence[Format]) -> Tensor:
        """Return `codes` of `formats` behind a quantizer that only declares their width."""
        if codes.carrier is np.float32:
            codes = self.add_quantizer(
                self.set_datatype(codes, formats), derive_integer_type(formats)
            )
        return self.set_datatype(codes, formats)

    def set_datatype(self, codes: Tensor, formats: Sequence[Format]) -> Tensor:
        """Give `codes` the QONNX data type that holds all `formats`, unless it has one."""
        integer_type = derive_integer_type(formats)
        name = f"{'INT' if integer_type.signed else 'UINT'}{integer_type.bits}"
        self._datatypes.setdefault(codes.name, "BINARY" if name == "UINT1" else name)
        return codes

    def build_model(self, name: str, features: Tensor, result: Tensor, output_name: str) -> Any:
        """Return the `onnx.ModelProto` called `name`, from `features` to the last node's `result`.

        The result is renamed to `output_name`.
        """
        helper = self._onnx.helper

        def describe_tensor(tensor_name: str, tensor: Tensor) -> Any:
            element_type = helper.np_dtype_to_tensor_dtype(np.dtype(tensor.carrier))
            return helper.make_tensor_value_info(tensor_name, element_type, tensor.shape)

        self._nodes[-1].output[0] = output_name
        graph = helper.make_graph(
            self._nodes,
            name,
            [describe_tensor(features.name, features)],
            [describe_tensor(output_name, result)],
            self._initializers,
            value_info=[
                describe_tensor(tensor_name, tensor)
                for tensor_name, tensor in self._tensors.items()
                if tensor not in (features, result)
            ],
        )
        for tensor_name, datatype in self._datatypes.items():
            annotation = graph.quantization_annotation.add(tensor_name=tensor_name)
            annotation.quant_parameter_tensor_names.add(key="finn_datatype", value=datatype)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSET_VERSIONS.items()]
        return helper.make_model(
            graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="photrig"
        )

    def _declare_tensor(self, role: str, shape: tuple[int, ...], carrier: Carrier) -> Tensor:
        names = (f"{self.scope}_{role}{index or ''}" for index in count())
        name = next(name for name in names if name not in self._tensors)
        self._tensors[name] = Tensor(name, shape, carrier)
        return self._tensors[name]
