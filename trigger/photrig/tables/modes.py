"""The possible modes of a compact substrate, and their neighbourhoods in the local search.

A field is a few bits that represent one feature: the most significant bits of its window, or of its
digitiser, which is a non-decreasing map from the window's 64 cells to eight levels. A mode sums up
to three fields. Its couplings are powers of two, spaced so that the sum is the concatenation of the
fields' bits. That sum addresses a table, and needs no adder.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, combinations, product
from typing import NamedTuple, Self

import numpy as np

from photrig.arrays import IntArray
from photrig.tables.windows import WINDOW_BITS

LEVEL_BITS = 3
FIELDS_PER_WINDOW = WINDOW_BITS + LEVEL_BITS
MAX_FIELDS_PER_MODE = 3
MAX_INTERACTING_WINDOWS = 20  # Only the first windows are candidates to extend a mode.


class AddressField(NamedTuple):
    """The part of a table's address that comes from one window.

    Attributes:
        window_index: The window's index in the student.
        is_digitised: Whether the bits come from the digitiser, rather than directly from the cell.
        bits: The number of most significant bits that are used.
    """

    window_index: int
    is_digitised: bool
    bits: int

    @property
    def global_index(self) -> int:
        """The index among the fields of all windows."""
        offset = WINDOW_BITS * self.is_digitised + self.bits - 1
        return self.window_index * FIELDS_PER_WINDOW + offset

    def compute_cell_codes(self, digitiser: IntArray) -> IntArray:
        """Return the field's code for each cell, given the window's `digitiser` shaped (cells,)."""
        if self.is_digitised:
            return digitiser >> LEVEL_BITS - self.bits
        return np.arange(len(digitiser)) >> WINDOW_BITS - self.bits


Mode = tuple[AddressField, ...]  # Sorted by window. The last field is the least significant.


def list_window_fields(window_index: int) -> list[AddressField]:
    """Return all fields of the window `window_index`, by increasing global index."""
    return [
        AddressField(window_index, is_digitised, bits)
        for is_digitised in (False, True)
        for bits in range(1, _get_max_bits(is_digitised) + 1)
    ]


def compute_couplings(mode: Mode) -> list[int]:
    """Return the power of two that multiplies each field of `mode` in its sum."""
    total_bits = sum(field.bits for field in mode)
    return [1 << total_bits - used_bits for used_bits in accumulate(field.bits for field in mode)]


@dataclass(frozen=True)
class ModeBatch:
    """Modes, with the arrays that describe them to the compiled loops.

    Attributes:
        modes: The modes.
        field_indices: Each field's global index, padded with -1: (modes, MAX_FIELDS_PER_MODE).
        field_bits: Each field's width, padded with 0, in the same shape.
    """

    modes: tuple[Mode, ...]
    field_indices: IntArray
    field_bits: IntArray

    @classmethod
    def from_modes(cls, modes: Iterable[Mode]) -> Self:
        """Return the batch of `modes`, in their order."""
        modes = tuple(modes)
        rows = np.array(list(map(_pack_mode, modes)), np.int64).reshape(-1, 2, MAX_FIELDS_PER_MODE)
        return cls(modes, rows[:, 0].copy(), rows[:, 1].copy())


@lru_cache(maxsize=1 << 16)
def _pack_mode(mode: Mode) -> tuple[int, ...]:
    """Return the padded global indices of the fields, then their padded widths."""
    padding = MAX_FIELDS_PER_MODE - len(mode)
    return (
        *(field.global_index for field in mode),
        *[-1] * padding,
        *(field.bits for field in mode),
        *[0] * padding,
    )


@cache
def build_initial_modes(window_count: int) -> ModeBatch:
    """Return each of `window_count` windows alone, and each interacting pair in several shapes."""
    modes: list[Mode] = [
        (AddressField(index, False, bits),) for index in range(window_count) for bits in (5, 6)
    ]
    # Each shape gives (is_digitised, bits) for both fields.
    shapes = [((True, 3), (True, 2)), ((False, 3), (False, 2)), ((False, 3), (True, 2))]
    shapes += [(second, first) for first, second in shapes]
    shapes += [((True, 3), (True, 3)), ((False, 3), (False, 3))]
    for a, b in combinations(range(min(window_count, MAX_INTERACTING_WINDOWS)), 2):
        modes += [(AddressField(a, *first), AddressField(b, *second)) for first, second in shapes]
    return ModeBatch.from_modes(modes)


@lru_cache(maxsize=1024)
def build_neighbour_modes(mode: Mode, window_count: int) -> ModeBatch:
    """Return the mode, and those with other field widths or one field changed, removed or added.

    Args:
        mode: The centre of the neighbourhood.
        window_count: The number of windows in the student.
    """
    used = {field.window_index for field in mode}
    unused = sorted(set(range(min(window_count, MAX_INTERACTING_WINDOWS))) - used)
    sources = list(product(unused, (False, True)))
    neighbours: list[Sequence[AddressField]] = [mode, *_enumerate_field_widths(mode)]
    for k, field in enumerate(mode):
        others = mode[:k] + mode[k + 1 :]
        toggled = field._replace(is_digitised=not field.is_digitised)
        neighbours += _enumerate_field_widths(others)
        neighbours += _enumerate_field_widths((*others, toggled))
        for index, is_digitised in sources:
            bits = min(field.bits, _get_max_bits(is_digitised))
            neighbours.append((*others, AddressField(index, is_digitised, bits)))
    if len(mode) < MAX_FIELDS_PER_MODE:
        for bits, total_bits in ((1, 5), (2, 5), (2, 6)):
            others = _narrow_mode(mode, total_bits - bits)
            neighbours += [(*others, AddressField(*source, bits)) for source in sources]
    return ModeBatch.from_modes(dict.fromkeys(tuple(sorted(fields)) for fields in neighbours))


def _get_max_bits(is_digitised: bool) -> int:
    return LEVEL_BITS if is_digitised else WINDOW_BITS


def _enumerate_field_widths(fields: Sequence[AddressField]) -> Iterator[list[AddressField]]:
    """Yield the fields with every choice of widths that sums to five or six bits."""
    for widths in product(*(range(1, _get_max_bits(field.is_digitised) + 1) for field in fields)):
        if WINDOW_BITS - 1 <= sum(widths) <= WINDOW_BITS:
            yield [
                AddressField(field.window_index, field.is_digitised, bits)
                for field, bits in zip(fields, widths, strict=True)
            ]


def _narrow_mode(mode: Mode, max_bits: int) -> Mode:
    while sum(field.bits for field in mode) > max_bits:
        widest = max(mode, key=lambda field: field.bits)
        mode = tuple(field._replace(bits=field.bits - (field == widest)) for field in mode)
    return mode
