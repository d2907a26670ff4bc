"""Trees as comparisons and small tables.

Each tree is cut into fragments of a few nodes. A fragment's table is addressed by its comparisons
and by one bit that says whether the event reaches it. It gives zero if not, so the score is the sum
of all tables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from photrig.ir.operations import Lookup, Table

MAX_FRAGMENT_SIZE = 5  # With the bit for reaching it, a fragment fills a six-input LUT.
COMPARISON_LAYER = "comparisons"


@dataclass(eq=False)
class Split:
    """A node of a tree. A leaf is an integer.

    Attributes:
        comparison: The index of the comparison whose bit selects the child.
        children: The child for a bit of 0, and that for 1.
        size: The number of nodes that it and its descendants add to its fragment.
        is_fragment_root: Whether it starts a fragment.
    """

    comparison: int
    children: tuple[Split | int, Split | int]
    size: int = 1
    is_fragment_root: bool = False

    def __post_init__(self) -> None:
        splits = [child for child in self.children if isinstance(child, Split)]
        for child in sorted(splits, key=lambda child: child.size):
            if self.size + child.size <= MAX_FRAGMENT_SIZE:
                self.size += child.size
            else:
                child.is_fragment_root = True


class _ReachBit(NamedTuple):
    level: int  # The number of fragments above the one that it enables, minus 1.
    position: int


type _Path = tuple[tuple[int, int], ...]  # Each comparison and its required bit.


class TreeTables:
    """Collects the tables of several trees.

    Args:
        comparison_count: The number of elements of COMPARISON_LAYER.
    """

    def __init__(self, comparison_count: int) -> None:
        self._comparison_count = comparison_count
        self._reach_levels: list[dict[tuple[_ReachBit | None, _Path], int]] = []
        self._fragments: list[tuple[_ReachBit | None, list[int], list[int]]] = []

    @property
    def table_count(self) -> int:
        """The number of tables so far whose values are added to the scores."""
        return len(self._fragments)

    def add_tree(self, root: Split | int, reach: _ReachBit | None = None) -> int:
        """Add the tables of `root`, gated by `reach`, and return the constant that they omit."""
        if not isinstance(root, Split):
            return root
        exits = [
            (path, self.add_tree(node, self._add_reach_bit(reach, path)))
            if isinstance(node, Split)
            else (path, node)
            for path, node in _iterate_exits(root, ())
        ]
        base = min(value for _, value in exits)
        comparisons = sorted({comparison for path, _ in exits for comparison, _ in path})
        entries = np.zeros((2,) * len(comparisons), np.int64)
        for path, value in exits:
            bits = dict(path)
            entries[tuple(bits.get(k, slice(None)) for k in comparisons)] = value - base
        if entries.any():
            self._fragments.append((reach, comparisons, entries.ravel().tolist()))
        return base

    def build_layers(self, exponent: int) -> list[Table]:
        """Return the layers of the reach bits, then the values in steps of 2**`exponent`."""
        layers = []
        for level, bits in enumerate(self._reach_levels):
            lookups = []
            for reach, path in bits:
                comparisons, required_bits = zip(*path, strict=True)
                entries = np.zeros((2,) * len(path), np.int64)
                entries[required_bits] = 1
                start = self._comparison_count
                lookups.append(
                    _build_lookup(reach, start, comparisons, entries.ravel().tolist(), 0)
                )
            sources = (COMPARISON_LAYER, *([f"reach{level}"] if level else []))
            layers.append(Table(f"reach{level + 1}", sources, tuple(lookups)))
        starts = np.cumsum([self._comparison_count, *map(len, self._reach_levels)]).tolist()
        leaves = tuple(
            _build_lookup(
                reach, starts[reach.level if reach else 0], comparisons, entries, exponent
            )
            for reach, comparisons, entries in self._fragments
        )
        sources = (COMPARISON_LAYER, *(layer.name for layer in layers))
        return [*layers, Table("leaves", sources, leaves)]

    def _add_reach_bit(self, parent: _ReachBit | None, path: _Path) -> _ReachBit:
        level = parent.level + 1 if parent else 0
        if level == len(self._reach_levels):
            self._reach_levels.append({})
        bits = self._reach_levels[level]
        return _ReachBit(level, bits.setdefault((parent, tuple(sorted(path))), len(bits)))


def _iterate_exits(node: Split, path: _Path) -> Iterator[tuple[_Path, Split | int]]:
    """Yield the leaves of a fragment and the roots of the fragments below it, with their paths."""
    known_bit = dict(path).get(node.comparison)  # Rounding can make two thresholds equal.
    for bit, child in enumerate(node.children):
        if known_bit not in (None, bit):
            continue
        child_path = (*path, (node.comparison, bit)) if known_bit is None else path
        if isinstance(child, Split) and not child.is_fragment_root:
            yield from _iterate_exits(child, child_path)
        else:
            yield child_path, child


def _build_lookup(
    reach: _ReachBit | None,
    reach_start: int,
    comparisons: Sequence[int],
    entries: list[int],
    exponent: int,
) -> Lookup:
    """Return the table of `entries`, gated by the element `reach_start` + `reach.position`."""
    if reach is None:
        return Lookup(tuple(comparisons), tuple(entries), exponent)
    address = (reach_start + reach.position, *comparisons)
    return Lookup(address, (0,) * len(entries) + tuple(entries), exponent)
