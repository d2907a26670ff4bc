"""Constant matrices as canonical signed digits (CSD), with common subexpression elimination."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

BLOCK_SIZE = 32  # Inputs that are searched together for common pairs, in quadratic time.

_TermSigns = dict[tuple[int, int], int]  # The sign of each term, by its index and its shift.
_TermPair = tuple[int, int, int, int]  # Two indices; the second's relative shift and sign.
_PairOccurrences = list[tuple[_TermSigns, int]]  # Rows, each with the shift of the first term.


class ShiftedTerm(NamedTuple):
    """sign * (value << shift), where `operand` indexes the inputs and then the sums."""

    operand: int
    shift: int
    sign: int


def iterate_csd_digits(weight: int) -> Iterator[tuple[int, int]]:
    """Yield the fewest (shift, sign) pairs for which `weight` is the sum of sign << shift."""
    shift = 0
    while weight:
        if weight & 1:
            sign = 2 - (weight & 3)
            weight -= sign
            yield shift, sign
        weight >>= 1
        shift += 1


def eliminate_subexpressions(
    weights: Sequence[Sequence[int]],
) -> tuple[list[tuple[ShiftedTerm, ShiftedTerm]], list[list[ShiftedTerm]]]:
    """Return the two terms of each shared sum, and the terms that add up to each output.

    A shared sum reads only inputs and earlier sums, and its first term is positive.

    Args:
        weights: The constants, shaped (outputs, inputs), with at most about `BLOCK_SIZE` inputs.
    """
    eliminator = _SubexpressionEliminator(len(weights[0]))
    return eliminator.shared_sums, eliminator.build_terms(weights)


def _contains_pair(row: _TermSigns, pair: _TermPair, shift: int) -> bool:
    first, second, relative_shift, _ = pair
    return (first, shift) in row and (second, shift + relative_shift) in row


class _SubexpressionEliminator:
    """Replaces the most frequent pair of terms by their sum, until no pair occurs twice.

    Only operands of equal depth are paired, as in a balanced tree, so no sum becomes deeper.
    """

    def __init__(self, input_count: int) -> None:
        self.shared_sums: list[tuple[ShiftedTerm, ShiftedTerm]] = []
        self._depths = [0] * input_count
        self._pending_pairs: dict[_TermPair, _PairOccurrences] = defaultdict(list)

    def build_terms(self, weights: Sequence[Sequence[int]]) -> list[list[ShiftedTerm]]:
        rows: list[_TermSigns] = [{} for _ in weights]
        for row, row_weights in zip(rows, weights, strict=True):
            for index, weight in enumerate(row_weights):
                for shift, sign in iterate_csd_digits(weight):
                    self._insert_term(row, index, shift, sign)
        queue: list[tuple[int, int, _TermPair]] = []
        queued_pairs: dict[_TermPair, _PairOccurrences] = {}
        while True:
            for pair, occurrences in self._pending_pairs.items():
                if len(occurrences) > 1:
                    queued_pairs[pair] = occurrences
                    heapq.heappush(queue, (-len(occurrences), abs(pair[2]), pair))
            self._pending_pairs.clear()
            if not queue:
                break
            negated_count, _, pair = heapq.heappop(queue)
            remaining = [
                (row, shift)
                for row, shift in queued_pairs[pair]
                if _contains_pair(row, pair, shift)
            ]
            if len(remaining) == -negated_count:
                self._replace_pair(pair, remaining)
            else:  # The count is stale, so queue the pair again.
                self._pending_pairs[pair] = remaining
        return [[ShiftedTerm(*key, sign) for key, sign in row.items()] for row in rows]

    def _insert_term(self, row: _TermSigns, index: int, shift: int, sign: int) -> None:
        for (other_index, other_shift), other_sign in row.items():
            if self._depths[other_index] == self._depths[index]:
                pair = other_index, index, shift - other_shift, sign * other_sign
                self._pending_pairs[pair].append((row, other_shift))
        row[index, shift] = sign

    def _replace_pair(self, pair: _TermPair, occurrences: _PairOccurrences) -> None:
        first, second, relative_shift, sign = pair
        min_shift = min(relative_shift, 0)
        sum_index = len(self._depths)
        second_term = ShiftedTerm(second, relative_shift - min_shift, sign)
        self.shared_sums.append((ShiftedTerm(first, -min_shift, 1), second_term))
        self._depths.append(self._depths[first] + 1)
        for row, shift in occurrences:
            if _contains_pair(row, pair, shift):
                del row[second, shift + relative_shift]
                self._insert_term(row, sum_index, shift + min_shift, row.pop((first, shift)))
