"""The arrangement of a set of elements, such as a jet's particles, among an event's features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MAX_CUT_PORTS = 64


@dataclass(frozen=True)
class SetLayout:
    """The plain features come first, then all features of element 0, then those of element 1.

    An element whose features are all zero is padding.

    Attributes:
        plain_features: The names of the features that belong to the whole event.
        set_features: The names of the features of one element.
        set_size: The number of elements, including padding.
    """

    plain_features: tuple[str, ...]
    set_features: tuple[str, ...]
    set_size: int

    @classmethod
    def from_feature_names(cls, names: Sequence[str]) -> Self | None:
        """Return the layout whose `feature_names` are `names`, or None if there is none."""
        last = re.fullmatch(r"(.+)\[(\d+)\]", names[-1]) if names else None
        if last is None:
            return None
        set_size, suffix = int(last[2]) + 1, f"[{last[2]}]"
        trailing_count = next(
            (k for k, name in enumerate(reversed(names)) if not name.endswith(suffix)), len(names)
        )
        plain_count = len(names) - trailing_count * set_size
        if plain_count < 0:
            return None
        set_features = tuple(name.removesuffix(suffix) for name in names[-trailing_count:])
        layout = cls(tuple(names[:plain_count]), set_features, set_size)
        return layout if layout.feature_names == tuple(names) else None

    @classmethod
    def from_leading_names(cls, names: Sequence[str]) -> Self | None:
        """Return the layout with the largest set whose `feature_names` start `names`, or None.

        The ports that only a cut reads follow a design's set.
        """
        return cls._find_largest_set(tuple(names))

    @classmethod
    @lru_cache(maxsize=16)
    def _find_largest_set(cls, names: tuple[str, ...]) -> Self | None:
        stops = [k + 1 for k, name in enumerate(names) if name.endswith("]")]
        layouts = (
            cls.from_feature_names(names[:stop]) for stop in reversed(stops[-_MAX_CUT_PORTS:])
        )
        return max(
            filter(None, layouts),
            key=lambda layout: layout.set_size * len(layout.set_features),
            default=None,
        )

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each column of a flat feature matrix."""
        return self.plain_features + self.element_names

    @cached_property
    def element_names(self) -> tuple[str, ...]:
        """The `feature_names` that follow the plain features."""
        return tuple(
            f"{name}[{index}]" for index in range(self.set_size) for name in self.set_features
        )

    @property
    def set_columns(self) -> slice:
        """The columns of all elements."""
        start = len(self.plain_features)
        return slice(start, start + self.set_size * len(self.set_features))

    @property
    def element_columns(self) -> tuple[tuple[int, ...], ...]:
        """The column indices of each element, shaped (set size, set features)."""
        width = len(self.set_features)
        starts = (len(self.plain_features) + width * index for index in range(self.set_size))
        return tuple(tuple(range(start, start + width)) for start in starts)

    def get_pooled_names(self, names: Sequence[str]) -> dict[int, str]:
        """Return `names` by column index, with only the first element, named as its set features.

        Args:
            names: `feature_names`, then any further columns.
        """
        start, stop = self.set_columns.start, self.set_columns.stop
        leading = dict(enumerate((*names[:start], *self.set_features)))
        return leading | dict(enumerate(names[stop:], stop))

    def split_features(self, X: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the plain features and the elements (events, set size, set features) of `X`.

        Args:
            X: A flat matrix, shaped (events, len(feature_names)).
        """
        plain_count = len(self.plain_features)
        shape = len(X), self.set_size, len(self.set_features)
        return X[:, :plain_count], X[:, plain_count:].reshape(shape)
