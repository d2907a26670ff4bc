"""A summary of each feature's training distribution, which models and designs save."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.events.value_summary import ValueSummary, sample_values, summarize_values
from photrig.ir.formats import FrozenStruct
from photrig.set_layout import SetLayout

_MAX_ROWS_PER_CLASS = 2**15  # Enough to find the values of a column that is 99.9% padding.


class FeatureProfile(FrozenStruct, frozen=True):
    """The distribution of one raw feature in the training events.

    Attributes:
        values: In the events that the model was fitted to.
        values_before_cut: In all rows of the training files, if the training had a cut.
    """

    values: ValueSummary
    values_before_cut: ValueSummary | None = None


def compute_feature_profiles(
    X: NDArray[Any],
    missing: float,
    class_indices: NDArray[Any] | None = None,
    set_layout: SetLayout | None = None,
) -> tuple[FeatureProfile, ...]:
    """Return the profile of each feature.

    Args:
        X: Raw features, shaped (events, features).
        missing: The value that marks a missing feature.
        class_indices: The class of each event, shaped (events,). If given, each class is sampled
            separately, so that the profile covers a rare one.
        set_layout: The layout of `X`, if it has a set. The profiles of the first element then
            describe all elements without the padding, and those of the others are empty.
    """
    parts: Sequence[NDArray[Any]] = [X]
    if class_indices is not None and _has_rare_class(class_indices):
        class_rows = (np.flatnonzero(class_indices == index) for index in np.unique(class_indices))
        parts = [X[rows[:: len(rows) // _MAX_ROWS_PER_CLASS + 1]] for rows in class_rows]
    sample = np.concatenate([sample_values(part.T, missing, set_layout) for part in parts], axis=1)
    return tuple(map(FeatureProfile, summarize_values(sample, set_layout)))


def _has_rare_class(class_indices: NDArray[Any]) -> bool:
    return bool(np.bincount(class_indices).min() < 0.1 * len(class_indices))
