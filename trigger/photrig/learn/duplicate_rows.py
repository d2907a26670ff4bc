"""Detection of duplicate events, which must not be split between training and validation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.events.options import DataOptions
from photrig.events.row_copies import find_row_copies, has_repeated_keys
from photrig.events.splits import HashKeys, apply_splitmix64
from photrig.learn.chunks import iterate_row_blocks
from photrig.learn.set_elements import summarise_sets
from photrig.optics.event_rng import compute_event_keys
from photrig.set_layout import SetLayout

_MAX_INSPECTED_ROWS = 8192


def compute_duplicate_keys(X: NDArray[Any]) -> HashKeys:
    """Return a hash (events,) of each row of `X` (events, features). Duplicates get the same key.

    Equal rows that `find_row_copies` takes for separate events, such as empty ones, each get their
    own key, since otherwise validation would use only values that the fit has never seen.
    """
    keys = np.concatenate([compute_event_keys(X[block]) for block in iterate_row_blocks(*X.shape)])
    inspected = slice(None, None, 1 + len(keys) // _MAX_INSPECTED_ROWS)
    copies = find_row_copies(keys[inspected], X[inspected], [DataOptions().missing])
    if copies.is_discrete and not copies.fraction:
        return apply_splitmix64(np.arange(len(keys), dtype=np.uint64))
    if copies.common_keys:
        rows = np.flatnonzero(np.isin(keys, np.array(copies.common_keys, np.uint64)))
        keys[rows] = apply_splitmix64(rows.astype(np.uint64))
    return keys


def select_validation_events(X: NDArray[Any], layout: SetLayout | None = None) -> BoolArray:
    """Return the default validation events, a quarter by a hash of the features: (events,).

    Args:
        X: Raw features, shaped (events, features).
        layout: The arrangement of the set in `X`, if any. Its order and padding have no effect.
    """
    keys = compute_duplicate_keys(summarise_sets(X, layout) if layout else X)
    return keys & np.uint64(3) == 0


def find_first_copies(X: NDArray[Any]) -> IntArray:
    """Return the index (events,) of the first duplicate of each row of `X` (events, features)."""
    keys = compute_duplicate_keys(X)
    if not has_repeated_keys(keys):
        return np.arange(len(keys))
    _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
    return first_rows[groups]
