"""A design as a model of stock QKeras and Keras layers, which loads without photrig.

The model takes input codes. Every other tensor holds values: each code times its step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

import keras
import numpy as np
from qkeras import QActivation, QDense, quantized_bits

from photrig.arrays import FloatArray, IntArray
from photrig.backends.fixed_point import FixedPointType, convert_to_integer_formats
from photrig.backends.options import ExportOptions
from photrig.backends.qkeras.limits import MODEL_FILE, build_margin_layer, check_qkeras_support
from photrig.design.design import Design
from photrig.design.working_points import ACCEPT_LAYER
from photrig.ir.formats import Format
from photrig.ir.operations import (
    BIT_FORMAT,
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER


@dataclass(frozen=True)
class _TypedTensor:
    keras_tensor: Any
    formats: tuple[Format, ...]


class QKerasNetwork:
    """The QKeras model of `design`, which must pass `check_qkeras_support`.

    Attributes:
        model: The Keras model, from input codes to scores and accept bits.
        formats: By Keras layer name, the exact format of each element of the layer's output.
    """

    def __init__(self, design: Design) -> None:
        check_qkeras_support(design)
        self._design = design
        self._used_names = set(design.formats)
        features = keras.Input((len(design.inputs),), name=self._allocate_name("features"))
        input_formats = convert_to_integer_formats(design.formats[INPUT_LAYER])
        self.formats: dict[str, tuple[Format, ...]] = {features.name: input_formats}
        self._tensors = {INPUT_LAYER: _TypedTensor(features, input_formats)}
        for layer in design.all_layers:
            self._tensors[layer.name] = self._convert_operation(layer)
        outputs = self._concatenate_sources((design.score_layer, ACCEPT_LAYER), "outputs")
        self.model = keras.Model(features, outputs.keras_tensor, name="design")

    def _convert_operation(self, layer: Operation) -> _TypedTensor:
        name, formats = get_keras_layer_name(layer.name), self._design.formats[layer.name]
        source = self._concatenate_sources(layer.sources, f"{layer.name}_in")
        match layer:
            case Affine():
                return self._add_affine(name, layer, source)
            case Compare():
                sums = build_margin_layer(layer, source.formats)
                margin = self._add_affine(self._allocate_name(f"{layer.name}_margin"), sums, source)
                activation = QActivation(_build_quantizer([BIT_FORMAT]), name=name)
                return self._add_layer(activation, [margin], formats)
            case Requantize():
                activation = QActivation(_build_quantizer(formats), name=name)
                return self._add_layer(activation, [self._scale_codes(layer, source)], formats)
            case Product():
                values = self._scale_codes(layer, source)
                left_indices, right_indices = zip(*layer.pairs, strict=True)
                left = self._select_elements(f"{layer.name}_left", values, left_indices)
                right = self._select_elements(f"{layer.name}_right", values, right_indices)
                return self._add_layer(keras.layers.Multiply(name=name), [left, right], formats)
            case Table() | Pool():
                raise AssertionError(f'`check_qkeras_support` accepted the layer "{layer.name}"')
            case _:
                reject_operation(layer, "the QKeras back end")

    def _scale_codes(self, layer: Operation, source: _TypedTensor) -> _TypedTensor:
        """Return the input of `layer` with any input codes converted to values."""
        formats = self._design.get_source_formats(layer)
        if formats == source.formats:
            return source
        identity = tuple(map(tuple, np.eye(len(formats), dtype=int).tolist()))
        exponents = tuple(element.exponent for element in formats)
        scaling = Affine(layer.name, layer.sources, identity, (0,) * len(formats), exponents)
        return self._add_affine(self._allocate_name(f"{layer.name}_values"), scaling, source)

    def _add_affine(self, name: str, layer: Affine, source: _TypedTensor) -> _TypedTensor:
        exponents = np.array(layer.exponents)
        shifts = exponents - np.array([[element.exponent] for element in source.formats])
        kernel = np.ldexp(np.array(layer.weights, np.float64).T, shifts)
        bias = np.ldexp(np.array(layer.bias, np.float64), exponents)
        return self._add_dense(name, source, layer.derive_formats(source.formats), kernel, bias)

    def _select_elements(
        self, name_prefix: str, source: _TypedTensor, indices: Sequence[int]
    ) -> _TypedTensor:
        """Select by a product with zeros and ones, since no stock layer gathers elements."""
        if list(indices) == list(range(len(source.formats))):
            return source
        formats = tuple(source.formats[index] for index in indices)
        kernel = np.eye(len(source.formats))[:, list(indices)]
        return self._add_dense(self._allocate_name(name_prefix), source, formats, kernel)

    def _add_dense(
        self,
        name: str,
        source: _TypedTensor,
        formats: tuple[Format, ...],
        kernel: FloatArray,
        bias: FloatArray | None = None,
    ) -> _TypedTensor:
        dense = QDense(
            len(formats),
            use_bias=bias is not None,
            kernel_quantizer=_build_quantizer(_derive_exact_formats(kernel)),
            bias_quantizer=None if bias is None else _build_quantizer(_derive_exact_formats(bias)),
            kernel_initializer="zeros",
            name=name,
        )
        output = self._add_layer(dense, [source], formats)
        dense.set_weights([kernel] if bias is None else [kernel, bias])
        return output

    def _concatenate_sources(self, sources: Sequence[str], name_prefix: str) -> _TypedTensor:
        def concatenate_pair(first: _TypedTensor, second: _TypedTensor) -> _TypedTensor:
            layer = keras.layers.Concatenate(name=self._allocate_name(name_prefix))
            return self._add_layer(layer, [first, second], first.formats + second.formats)

        # hls4ml concatenates only two tensors at a time.
        return reduce(concatenate_pair, (self._tensors[source] for source in sources))

    def _add_layer(
        self, keras_layer: Any, inputs: list[_TypedTensor], formats: tuple[Format, ...]
    ) -> _TypedTensor:
        self.formats[keras_layer.name] = formats
        tensors = [tensor.keras_tensor for tensor in inputs]
        return _TypedTensor(keras_layer(tensors if len(tensors) > 1 else tensors[0]), formats)

    def _allocate_name(self, prefix: str) -> str:
        candidates = (f"{prefix}{index or ''}" for index in count())
        name = next(name for name in candidates if name not in self._used_names)
        self._used_names.add(name)
        return name


def get_keras_layer_name(layer_name: str) -> str:
    """Return the name of the Keras layer that computes the design's layer `layer_name`.

    A single letter is capitalized, because hls4ml's Keras parser renames some lower-case ones.
    """
    return layer_name if len(layer_name) > 1 else layer_name.upper()


def write_qkeras_model(
    design: Design, codes: IntArray, output_directory: Path, options: ExportOptions
) -> None:
    """Save the QKeras model of `design` in `output_directory`. `codes` and `options` are unused."""
    QKerasNetwork(design).model.save(output_directory / MODEL_FILE)


def _build_quantizer(formats: Sequence[Format]) -> Any:
    fixed_type = FixedPointType.from_formats(formats)
    integer_bits = fixed_type.integer_bits - fixed_type.signed  # QKeras excludes the sign bit.
    return quantized_bits(fixed_type.bits, integer_bits, keep_negative=fixed_type.signed, alpha=1)


def _derive_exact_formats(constants: FloatArray) -> list[Format]:
    """Return formats that hold `constants`, never of one signed bit, which is ±1 in QKeras."""
    formats = []
    for value in np.unique(constants[constants != 0]).tolist():
        numerator, denominator = value.as_integer_ratio()
        trailing_zeros = (numerator & -numerator).bit_length() - 1
        code, exponent = numerator >> trailing_zeros, trailing_zeros + 1 - denominator.bit_length()
        formats.append(Format(min(code, 0), max(code, 1), exponent))
    return formats or [BIT_FORMAT]
