"""The operations of a graph. Each class name, in lower case, is its tag in design.json."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import compress
from typing import Any, Never, NoReturn, override

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError, UnsupportedOperationError
from photrig.ir import dataflow
from photrig.ir.formats import MAX_BITS, Format, FrozenStruct

Codes = NDArray[Any]
Bounds = tuple[int, int]

BIT_FORMAT = Format(0, 1, 0)


class RoundingMode(StrEnum):
    """How `Requantize` rounds when it drops fraction bits."""

    NEAREST_EVEN = "nearest-even"
    FLOOR = "floor"


class BaseOperation(FrozenStruct, frozen=True, tag_field="operation", tag=str.lower):
    """Base class of the operations. One instance is a layer of a graph.

    Attributes:
        name: The layer's unique name.
        sources: The names of the layers whose elements, concatenated, are its inputs.
    """

    name: str
    sources: tuple[str, ...]

    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        """Return the exact format of each output, so that no value can overflow.

        Args:
            inputs: The format of each input element.

        Raises:
            InputError: The layer's constants do not match `inputs`.
        """
        raise NotImplementedError

    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        """Return the output codes, shaped (events, outputs).

        On an array of Python integers, this is the definition of the operation.

        Args:
            codes: The input codes, shaped (events, inputs).
            inputs: The format of each input element.
        """
        raise NotImplementedError


class RegisterBounds(FrozenStruct, frozen=True):
    """The intervals within which the constants of an `Affine` may be reloaded.

    Attributes:
        weights: The lowest and highest weight.
        bias: The lowest and highest bias.
    """

    weights: Bounds
    bias: Bounds


class Affine(BaseOperation, frozen=True):
    """out[j] = bias[j] + sum_i weights[j][i] * in[i], on codes.

    Attributes:
        weights: Integers shaped (outputs, inputs).
        bias: One integer for each output.
        exponents: The base-2 logarithm of each output's step.
        registers: The bounds of the constants if they are reloadable, else None.
    """

    weights: tuple[tuple[int, ...], ...]
    bias: tuple[int, ...]
    exponents: tuple[int, ...]
    registers: RegisterBounds | None = None

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        _check_condition(
            len(self.weights) == len(self.bias) == len(self.exponents)
            and all(len(row) == len(inputs) for row in self.weights),
            f"each output needs a bias, an exponent and {len(inputs)} weights",
        )
        outputs = []
        for row, bias, exponent in zip(self.weights, self.bias, self.exponents, strict=True):
            low, high = _get_constant_bounds(bias, self.registers.bias if self.registers else None)
            terms = zip(row, inputs, strict=True)  # Most of a substrate's weights are zero.
            for weight, source in terms if self.registers else compress(terms, row):
                weights = _get_constant_bounds(
                    weight, self.registers.weights if self.registers else None
                )
                lowest, highest = _compute_product_bounds(weights, (source.low, source.high))
                low, high = low + lowest, high + highest
            outputs.append(Format(low, high, exponent))
        return tuple(outputs)

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        weights, bias = np.array(self.weights), np.array(self.bias)[:, None]
        max_sums = np.abs(weights) @ [float(source.max_magnitude) for source in inputs]
        if codes.dtype != object and np.max(max_sums + np.abs(bias.T)) < 2**52:
            weights = weights.astype(np.float64)  # Exact, and NumPy's integer product is slow.
        sums = weights @ codes.T.astype(np.result_type(weights, codes))
        sums += bias
        return sums.T.astype(codes.dtype)


def build_sparse_affine(
    name: str,
    sources: Sequence[str],
    input_count: int,
    rows: Sequence[Mapping[int, int]],
    bias: Sequence[int] | None = None,
    exponents: Sequence[int] | None = None,
) -> Affine:
    """Return the `Affine` whose weights are zero except for those in `rows`.

    Args:
        name: The layer's name.
        sources: The layers that it reads.
        input_count: The number of their elements.
        rows: For each output, its weights by input index.
        bias: One integer for each output; zero by default.
        exponents: The base-2 logarithm of each output's step; zero by default.
    """
    weights = tuple(tuple(row.get(index, 0) for index in range(input_count)) for row in rows)
    zeros = (0,) * len(rows)
    return Affine(name, tuple(sources), weights, tuple(bias or zeros), tuple(exponents or zeros))


class Product(BaseOperation, frozen=True):
    """out[j] = in[a] * in[b], where (a, b) = pairs[j].

    Attributes:
        pairs: The indices of the two factors of each output.
    """

    pairs: tuple[tuple[int, int], ...]

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        outputs = []
        for pair in self.pairs:
            a, b = _select_formats(inputs, pair)
            low, high = _compute_product_bounds((a.low, a.high), (b.low, b.high))
            lowest = max(low, 0) if pair[0] == pair[1] else low
            outputs.append(Format(lowest, high, a.exponent + b.exponent))
        return tuple(outputs)

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        left, right = np.array(self.pairs).T
        return (codes.T[left] * codes.T[right]).T


class Requantize(BaseOperation, frozen=True):
    """out[j] = in[j], rounded to the step of targets[j] and then saturated to its interval.

    Attributes:
        targets: The format of each output.
        rounding: The rounding mode.
    """

    targets: tuple[Format, ...]
    rounding: RoundingMode = RoundingMode.NEAREST_EVEN

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        _check_condition(len(self.targets) == len(inputs), f"it needs {len(inputs)} targets")
        _check_condition(
            all(abs(shift) < MAX_BITS for shift in self.compute_shifts(inputs)),
            f"it shifts by {MAX_BITS} bits or more",
        )
        extremes = np.array([(source.low, source.high) for source in inputs], object).T
        for low, high in self.round_codes(extremes, inputs).T:
            Format(low, high, 0)  # Rejects a left shift that overflows the emulator's integers.
        return self.targets

    def compute_shifts(self, inputs: Sequence[Format]) -> list[int]:
        """Return the right shift in bits of each element of `inputs`; negative for a left shift."""
        return [
            target.exponent - source.exponent
            for source, target in zip(inputs, self.targets, strict=True)
        ]

    def round_codes(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        """Return the outputs before saturation. `codes` and `inputs` are as for `apply`."""
        shifts = np.array(self.compute_shifts(inputs), codes.dtype)
        dropped = np.maximum(shifts, 0)
        if self.rounding is RoundingMode.NEAREST_EVEN:
            # Add just under half a step, or half a step where the floor is odd.
            biased = codes >> dropped
            biased &= np.minimum(dropped, 1)
            biased += ((1 << dropped) - 1) >> 1
            biased += codes
            codes = biased
        floor = codes >> dropped
        return floor << dropped - shifts if shifts.min() < 0 else floor

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        low, high = np.array([(target.low, target.high) for target in self.targets], codes.dtype).T
        rounded = self.round_codes(codes, inputs)
        return np.minimum(np.maximum(rounded, low, out=rounded), high, out=rounded)


class Lookup(FrozenStruct, frozen=True):
    """One lookup table.

    Attributes:
        address: The indices of the input elements that address it.
        entries: One output code for each combination of address codes, from low to high, with the
            last element varying fastest.
        exponent: The base-2 logarithm of the output's step.
    """

    address: tuple[int, ...]
    entries: tuple[int, ...]
    exponent: int

    def compute_strides(self, inputs: Sequence[Format]) -> list[int]:
        """Return each address element's stride in `entries`, given the layer's `inputs`."""
        sizes = [inputs[element].code_count for element in self.address]
        return [math.prod(sizes[k + 1 :]) for k in range(len(sizes))]


class Table(BaseOperation, frozen=True):
    """out[j] = the entry of lookups[j] at the codes of its address elements.

    Attributes:
        lookups: One table for each output.
    """

    lookups: tuple[Lookup, ...]

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        for lookup in self.lookups:
            size = math.prod(
                source.code_count for source in _select_formats(inputs, lookup.address)
            )
            _check_condition(bool(lookup.address), "a table has no address")
            _check_condition(len(lookup.entries) == size, f"a table needs {size} entries")
        return tuple(
            Format(min(lookup.entries), max(lookup.entries), lookup.exponent)
            for lookup in self.lookups
        )

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        columns = []
        for lookup in self.lookups:
            index = np.zeros(len(codes), np.int64)
            for element in lookup.address:
                offset = (codes[:, element] - inputs[element].low).astype(np.int64)
                index = index * inputs[element].code_count + offset
            columns.append(np.array(lookup.entries, codes.dtype)[index])
        return np.array(columns).T


class Compare(BaseOperation, frozen=True):
    """out[j] = 1 if in[elements[j]] >= thresholds[j], else 0.

    Attributes:
        elements: The index of the input element of each output.
        thresholds: For each output, a code of its input, or one above the highest.
        reloadable: Whether the thresholds are held in registers.
    """

    elements: tuple[int, ...]
    thresholds: tuple[int, ...]
    reloadable: bool = False

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        _check_condition(
            len(self.elements) == len(self.thresholds), "each element needs one threshold"
        )
        for source, threshold in zip(
            _select_formats(inputs, self.elements), self.thresholds, strict=True
        ):
            _get_constant_bounds(threshold, (source.low, source.high + 1))
        return (BIT_FORMAT,) * len(self.elements)

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        is_accepted = codes[:, list(self.elements)] >= np.array(self.thresholds, codes.dtype)
        return is_accepted.astype(np.int64).astype(codes.dtype)


ElementOperation = Affine | Product | Requantize | Table | Compare


class Reduction(StrEnum):
    """How `Pool` combines the elements of a set."""

    SUM = "sum"
    MAX = "max"


class Pool(BaseOperation, frozen=True):
    """out[j] = reductions[j], over the set's unmasked elements, of output j of a shared subgraph.

    The mask removes padding: each set element whose input codes are all zero. For an empty set, a
    sum is zero and a maximum is the lowest code of its format.

    Attributes:
        elements: The input indices of each set element, shaped (set size, set features).
        layers: The subgraph. Its "input" is one set element, and its last layer gives the outputs.
        reductions: One for each output of the subgraph.
    """

    elements: tuple[tuple[int, ...], ...]
    layers: tuple[ElementOperation, ...]
    reductions: tuple[Reduction, ...]

    def derive_subgraph_formats(self, inputs: Sequence[Format]) -> dataflow.LayerFormats:
        """Return the formats of the subgraph's layers by name, given this layer's `inputs`."""
        return dataflow.derive_layer_formats(self.layers, _select_formats(inputs, self.elements[0]))

    def evaluate_subgraph(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        """Return the subgraph's outputs before the mask, shaped (set elements, outputs).

        Args:
            codes: The codes of any set elements, shaped (set elements, set features).
            inputs: The format of each input of this layer.
        """
        formats = self.derive_subgraph_formats(inputs)
        return dataflow.trace_layers(self.layers, formats, codes)[self.layers[-1].name]

    @override
    def derive_formats(self, inputs: Sequence[Format]) -> tuple[Format, ...]:
        _check_condition(bool(self.elements and self.layers), "it needs a set element and a layer")
        _check_condition(
            len({tuple(_select_formats(inputs, element)) for element in self.elements}) == 1,
            "all set elements must have the same formats",
        )
        _check_condition(
            not any(map(_has_registers, self.layers)), "its subgraph cannot be reloadable"
        )
        outputs = self.derive_subgraph_formats(inputs)[self.layers[-1].name]
        _check_condition(
            len(outputs) == len(self.reductions), f"it needs {len(outputs)} reductions"
        )
        size = len(self.elements)
        return tuple(
            Format(size * min(output.low, 0), size * max(output.high, 0), output.exponent)
            if reduction is Reduction.SUM
            else output
            for output, reduction in zip(outputs, self.reductions, strict=True)
        )

    @override
    def apply(self, codes: Codes, inputs: Sequence[Format]) -> Codes:
        elements = codes[:, np.array(self.elements)]
        values = self.evaluate_subgraph(elements.reshape(-1, elements.shape[2]), inputs)
        values = values.reshape(*elements.shape[:2], len(self.reductions))
        is_present = (elements != 0).any(axis=2)
        columns = []
        for index, output in enumerate(self.derive_formats(inputs)):
            if self.reductions[index] is Reduction.SUM:
                columns.append(np.where(is_present, values[..., index], 0).sum(axis=1))
            else:
                columns.append(np.where(is_present, values[..., index], output.low).max(axis=1))
        return np.array(columns, codes.dtype).T


def _has_registers(layer: ElementOperation) -> bool:
    return (isinstance(layer, Affine) and layer.registers is not None) or (
        isinstance(layer, Compare) and layer.reloadable
    )


Operation = ElementOperation | Pool


def reject_operation(layer: Never, consumer: str) -> NoReturn:
    """End a dispatch over `Operation`. mypy reports each call that an operation can reach.

    Args:
        layer: The layer that no case matched.
        consumer: What cannot handle it, such as "the RTL back end".

    Raises:
        UnsupportedOperationError: Always. The message names the operation and the layer.
    """
    unmatched: BaseOperation = layer
    raise UnsupportedOperationError(
        f"{consumer} does not support the operation {type(unmatched).__name__} "
        f'of layer "{unmatched.name}"'
    )


def _check_condition(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def _select_formats(inputs: Sequence[Format], elements: Sequence[int]) -> list[Format]:
    _check_condition(
        all(0 <= e < len(inputs) for e in elements), f"it has only {len(inputs)} inputs"
    )
    return [inputs[element] for element in elements]


def _get_constant_bounds(constant: int, register: Bounds | None) -> Bounds:
    """Return the interval of a constant: its own value, or the range of its register."""
    low, high = register or (constant, constant)
    if not low <= constant <= high:
        raise InputError(f"the constant {constant} is outside its interval, {low} to {high}")
    if max(~low, high).bit_length() > MAX_BITS:
        raise InputError(f"a constant needs more than {MAX_BITS} bits")
    return low, high


def _compute_product_bounds(a: Bounds, b: Bounds) -> Bounds:
    corners = [x * y for x in a for y in b]
    return min(corners), max(corners)
