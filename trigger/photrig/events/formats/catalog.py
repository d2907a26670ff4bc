"""The names and kinds of a table's columns, and the mapping of nested types to columns."""

import math
from collections.abc import Iterator
from enum import Enum
from itertools import product

from photrig.errors import InputError

MAX_INDEXED_COLUMNS = 2**16

TypePath = tuple[str | int | None, ...]
"""The steps from a stored type to a leaf: a field name, a fixed length, or None for any length."""

ValuePath = tuple[str | int | None, ...]
"""The steps from stored values to a column: a field name, an index, or None for all elements."""


class ColumnKind(Enum):
    """The content of a column. The values are phrases for error messages."""

    NUMBER = "one number per entry"
    TEXT = "text"
    LIST = "a list of numbers per entry"
    OTHER = "objects other than numbers, lists of numbers or text"


class ColumnCatalog(dict[str, ColumnKind]):
    """The kind of each column, by name.

    Attributes:
        aliases: The columns that each further name refers to. With several, it is ambiguous.
        list_depths: The number of axes per entry of each LIST column.
        element_names: The columns that are elements of the set, which are computed, not stored.
    """

    def __init__(self) -> None:
        super().__init__()
        self.aliases: dict[str, list[str]] = {}
        self.list_depths: dict[str, int] = {}
        self.element_names: frozenset[str] = frozenset()

    def copy_to[T: ColumnCatalog](self, target: T) -> T:
        """Add the columns and aliases to the empty catalog `target`, and return it."""
        target.update(self)
        target.aliases = {alias: list(names) for alias, names in self.aliases.items()}
        target.list_depths = dict(self.list_depths)
        return target

    def add_column(self, name: str, leaf_kind: ColumnKind, list_depth: int = 0) -> None:
        """Register the column `name`, with `leaf_kind` elements in `list_depth` nested lists."""
        if list_depth:
            self.list_depths[name] = list_depth
            leaf_kind = ColumnKind.LIST if leaf_kind is ColumnKind.NUMBER else ColumnKind.OTHER
        self[name] = leaf_kind

    def add_alias(self, alias: str, name: str) -> None:
        """Let `alias` refer to the column `name`, unless a column has that name."""
        if alias != name and name not in self.aliases.setdefault(alias, []):
            self.aliases[alias].append(name)

    def resolve_alias(self, alias: str) -> str | None:
        """Return the column of `alias`, or None. Raise InputError if it is ambiguous."""
        names = [alias] if alias in self else self.aliases.get(alias, [])
        if len(names) > 1:
            choices = " or ".join(f'"{name}"' for name in names[:4]) + " or ..." * (len(names) > 4)
            raise InputError(f'the column name "{alias}" is ambiguous; write {choices}')
        return names[0] if names else None


def expand_type_path(type_path: TypePath) -> Iterator[tuple[str, ValuePath]]:
    """Yield the name suffix and the value path of each column of the leaf at `type_path`.

    The suffix has each field after a dot. A fixed-length array within the objects of a list has a
    column for each element, such as Jet.Tau[1], which has one value per object. Any other axis is
    an axis of the column's lists.
    """
    suffix = "".join(f".{step}" for step in type_path if isinstance(step, str))
    list_positions = [position for position, step in enumerate(type_path) if step is None]
    member_sizes = {
        position: step
        for position, step in enumerate(type_path)
        if isinstance(step, int) and list_positions and position > list_positions[-1]
    }
    if math.prod(member_sizes.values()) > MAX_INDEXED_COLUMNS:
        member_sizes = {}
    for indices in product(*map(range, member_sizes.values())):
        index_by_position = dict(zip(member_sizes, indices, strict=True))
        value_path = tuple(
            step if isinstance(step, str) else index_by_position.get(position)
            for position, step in enumerate(type_path)
        )
        yield suffix + format_indices(indices), value_path


def format_indices(indices: tuple[int, ...]) -> str:
    """Return `indices` as in a column name, such as [3][1]."""
    return "".join(f"[{index}]" for index in indices)
