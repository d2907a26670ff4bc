"""A constant affine layer as two-input adders of shifted operands, as the HLS C++ computes it."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched

from photrig.backends.fixed_point import FixedPointType
from photrig.backends.subexpressions import BLOCK_SIZE, ShiftedTerm, eliminate_subexpressions
from photrig.ir.formats import Format
from photrig.ir.operations import Affine


@dataclass(frozen=True, slots=True)
class TwoInputAdder:
    """left + right. At most one of the two is a negative term.

    Attributes:
        left: A term, or an integer constant.
        right: A term.
        integer_type: The narrowest type of the sum, but no wider than the layer's widest output.
            A sum may therefore wrap. Every output fits its own format, so it is still exact.
        depth: The number of adders on the longest path from an input, including this one.
    """

    left: ShiftedTerm | int
    right: ShiftedTerm
    integer_type: FixedPointType
    depth: int


@dataclass(frozen=True)
class AdderGraph:
    """The adders of one layer. A term's `operand` indexes the layer's inputs and then `adders`.

    Attributes:
        adders: The adders, in topological order.
        outputs: For each output, a positive term or an integer constant.
    """

    adders: tuple[TwoInputAdder, ...]
    outputs: tuple[ShiftedTerm | int, ...]


@lru_cache(maxsize=8)  # The export and the estimate of one design need the same graphs.
def build_adder_graph(layer: Affine, input_formats: tuple[Format, ...]) -> AdderGraph:
    """Return the adders that compute a layer. Zero weights need none, and outputs share sums.

    Args:
        layer: The layer. Its weights and bias are taken as constants.
        input_formats: The format of each element that it reads.
    """
    max_bits = max(output.bits for output in layer.derive_formats(input_formats))
    builder = _AdderGraphBuilder(input_formats, max_bits)
    rows: list[list[ShiftedTerm]] = [[] for _ in layer.weights]
    used_inputs = [i for i, column in enumerate(zip(*layer.weights, strict=True)) if any(column)]
    for block in batched(used_inputs, BLOCK_SIZE, strict=False):
        shared_sums, block_rows = eliminate_subexpressions(
            [[row[i] for i in block] for row in layer.weights]
        )
        operands = list(block)
        for pair in shared_sums:
            operands.append(builder.add_terms(*_rename_operands(pair, operands)).operand)
        for row, block_row in zip(rows, block_rows, strict=True):
            row += _rename_operands(block_row, operands)
    outputs = tuple(map(builder.add_row, rows, layer.bias, strict=True))
    return AdderGraph(tuple(builder.adders), outputs)


def _rename_operands(terms: Sequence[ShiftedTerm], operands: Sequence[int]) -> list[ShiftedTerm]:
    return [ShiftedTerm(operands[term.operand], term.shift, term.sign) for term in terms]


class _AdderGraphBuilder:
    def __init__(self, input_formats: Sequence[Format], max_bits: int) -> None:
        self.adders: list[TwoInputAdder] = []
        self._max_bits = max_bits
        self._bounds = [(element.low, element.high) for element in input_formats]
        self._depths = [0] * len(input_formats)

    def add_row(self, terms: Sequence[ShiftedTerm], bias: int) -> ShiftedTerm | int:
        """Sum the shallowest terms first, and among them the smallest, for narrow adders."""
        if not terms:
            return bias
        queue = [self._rank_term(term) for term in terms]
        heapq.heapify(queue)
        if bias or all(term.sign < 0 for term in terms):  # 0 - x makes one term positive.
            first = heapq.heappop(queue)[-1]
            heapq.heappush(queue, self._rank_term(self._add_constant(bias, first)))
        while len(queue) > 1:
            total = self.add_terms(heapq.heappop(queue)[-1], heapq.heappop(queue)[-1])
            heapq.heappush(queue, self._rank_term(total))
        return queue[0][-1]

    def add_terms(self, left: ShiftedTerm, right: ShiftedTerm) -> ShiftedTerm:
        """Return the sum, with any common shift and negation left outside of its adder."""
        shift, sign = min(left.shift, right.shift), max(left.sign, right.sign)
        left, right = (
            ShiftedTerm(t.operand, t.shift - shift, t.sign * sign) for t in (left, right)
        )
        return ShiftedTerm(self._append_adder(left, right), shift, sign)

    def _add_constant(self, constant: int, term: ShiftedTerm) -> ShiftedTerm:
        shift = min(term.shift, (constant & -constant).bit_length() - 1) if constant else term.shift
        operand = self._append_adder(constant >> shift, term._replace(shift=term.shift - shift))
        return ShiftedTerm(operand, shift, 1)

    def _append_adder(self, left: ShiftedTerm | int, right: ShiftedTerm) -> int:
        if isinstance(left, int):
            left_bounds, left_depth = (left, left), 0
        else:
            left_bounds, left_depth = self._compute_bounds(left), self._depths[left.operand]
        right_bounds = self._compute_bounds(right)
        low, high = left_bounds[0] + right_bounds[0], left_bounds[1] + right_bounds[1]
        bits = max(~low, high, 0).bit_length() + (low < 0)
        integer_type = FixedPointType(min(max(bits, 1), self._max_bits), 0, low < 0)
        self._bounds.append((low, high))
        self._depths.append(max(left_depth, self._depths[right.operand]) + 1)
        self.adders.append(TwoInputAdder(left, right, integer_type, self._depths[-1]))
        return len(self._depths) - 1

    def _compute_bounds(self, term: ShiftedTerm) -> tuple[int, int]:
        low, high = self._bounds[term.operand]
        low, high = low << term.shift, high << term.shift
        return (low, high) if term.sign > 0 else (-high, -low)

    def _rank_term(self, term: ShiftedTerm) -> tuple[int, int, ShiftedTerm]:
        low, high = self._compute_bounds(term)
        return self._depths[term.operand], high - low, term
