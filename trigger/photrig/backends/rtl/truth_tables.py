"""Truth tables: one byte, 0 or 1, for each row. Input k of a function is bit k of the row index."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

TruthTable = bytes

LUT_INPUTS = 6
IDENTITY = b"\0\1"

_INVERSION = b"\1" + bytes(255)
_BIT_SELECTIONS = [bytes(value >> k & 1 for value in range(256)) for k in range(8)]


def invert_output(truth_table: TruthTable) -> TruthTable:
    """Return the complement of `truth_table`."""
    return truth_table.translate(_INVERSION)


def count_inputs(truth_table: TruthTable) -> int:
    """Return the number of inputs of `truth_table`."""
    return len(truth_table).bit_length() - 1


def rewire_inputs(
    truth_table: TruthTable, positions: tuple[int, ...], input_count: int, inversions: int = 0
) -> TruthTable:
    """Return a function of at most eight inputs as a function of others.

    Args:
        truth_table: The function.
        positions: For each of its inputs, the index of the new input that drives it.
        input_count: The number of new inputs.
        inversions: Bit k is set if its input k is the complement of that new input.
    """
    return _list_source_rows(positions, input_count, inversions).translate(truth_table.ljust(256))


@lru_cache(maxsize=4096)
def compose_truth_tables(
    function: Callable[..., int], *truth_tables: TruthTable
) -> tuple[tuple[int, ...], TruthTable]:
    """Return `function` of `truth_tables` of the same inputs, after `remove_unused_inputs`."""
    return remove_unused_inputs(bytes(map(function, *truth_tables, strict=True)))


@lru_cache(maxsize=4096)
def remove_unused_inputs(truth_table: TruthTable) -> tuple[tuple[int, ...], TruthTable]:
    """Return the indices of the inputs that `truth_table` depends on, and the table over those."""
    rows, masks = int.from_bytes(truth_table, "little"), _list_cofactor_masks(len(truth_table))
    used_inputs = tuple(k for k, mask in enumerate(masks) if (rows ^ rows >> (8 << k)) & mask)
    if len(used_inputs) == len(masks):
        return used_inputs, truth_table
    return used_inputs, bytes(map(truth_table.__getitem__, _list_subcube_rows(used_inputs)))


def split_bit_planes(values: Sequence[int], offset: int) -> list[TruthTable]:
    """Return the truth table of each bit of `values` - `offset`, the lowest first."""
    width = (max(values) - offset).bit_length()
    truth_tables: list[TruthTable] = []
    for shift in range(0, width, 8):
        digits = bytes([value - offset >> shift & 255 for value in values])
        truth_tables += map(digits.translate, _BIT_SELECTIONS[: width - shift])
    return truth_tables


@lru_cache(maxsize=16384)
def _list_source_rows(positions: tuple[int, ...], input_count: int, inversions: int) -> bytes:
    rows = [inversions]
    for index in range(input_count):
        step = sum(1 << k for k, position in enumerate(positions) if position == index)
        rows += [row ^ step for row in rows]
    return bytes(rows)


@cache
def _list_cofactor_masks(row_count: int) -> list[int]:
    """Return, for each input, the integer whose bytes are 1 in the rows in which it is 0."""
    return [
        int.from_bytes((b"\1" * (1 << k) + bytes(1 << k)) * (row_count >> k + 1), "little")
        for k in range(row_count.bit_length() - 1)
    ]


@lru_cache(maxsize=256)
def _list_subcube_rows(inputs: tuple[int, ...]) -> list[int]:
    rows = [0]
    for index in inputs:
        rows += [row + (1 << index) for row in rows]
    return rows
