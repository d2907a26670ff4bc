"""A robust summary of a feature's scale, computed from a bounded sample of its values."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.set_layout import SetLayout

QUANTILE_LEVELS = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)

_SAMPLE_SIZE = 1024
_MIN_SAMPLED_VALUE_COUNT = 64  # A column that gives fewer is sparse, and is searched in full.
_MAX_RESERVOIR_SIZE = 8 * _SAMPLE_SIZE
_MIN_SENTINEL_FRACTION = 0.05
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class ValueSummary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The distribution of a sample of one feature, in the feature's unit.

    Zeros, missing values and sentinels are excluded, so padding does not change the summary.

    Attributes:
        count: The number of values in the sample.
        low: The lowest of them.
        high: The highest of them.
        magnitudes: The quantiles of their absolute values at QUANTILE_LEVELS, if there are any.
    """

    count: int = 0
    low: float = 0.0
    high: float = 0.0
    magnitudes: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        expected_length = len(QUANTILE_LEVELS) if self.count else 0
        if len(self.magnitudes) != expected_length or min(self.magnitudes, default=1) <= 0:
            raise ValueError(
                f"magnitudes must be {expected_length} positive numbers, not {self.magnitudes}"
            )

    @property
    def max_magnitude(self) -> float:
        """The largest absolute value."""
        return max(-self.low, self.high)

    def get_magnitude(self, level: float) -> float:
        """Return the quantile of the absolute values at `level`, one of QUANTILE_LEVELS."""
        return self.magnitudes[QUANTILE_LEVELS.index(level)]


def sample_values(
    columns: Sequence[NDArray[Any]] | NDArray[Any],
    missing: float,
    set_layout: SetLayout | None = None,
) -> FloatArray:
    """Return evenly spaced values, shaped (features, values), with NaN for those to exclude.

    Args:
        columns: The raw values of each feature, each shaped (rows,).
        missing: The value that marks a missing feature.
        set_layout: If given, each set feature has one row, with values of all elements.
    """
    stride = max(-(-len(columns[0]) // _SAMPLE_SIZE), 1)
    if set_layout:
        start, stop = set_layout.set_columns.start, set_layout.set_columns.stop
        width = len(set_layout.set_features)
        pooled = [
            _sample_elements(columns[k:stop:width], stride, missing)
            for k in range(start, start + width)
        ]
        if not (flat_columns := [*columns[:start], *columns[stop:]]):
            return np.array(pooled)
        flat = sample_values(flat_columns, missing)
        return np.concatenate([flat[:start], pooled, flat[start:]])
    sample = np.array([column[::stride] for column in columns], np.float64)
    is_informative = _find_informative_values(sample, missing)
    sample[~is_informative] = np.nan
    if stride > 1:
        for index in np.flatnonzero(is_informative.sum(axis=1) < _MIN_SAMPLED_VALUE_COUNT).tolist():
            values = columns[index][np.flatnonzero(columns[index] != 0)].astype(np.float64)
            values = values[_find_informative_values(values, missing)]
            values = values[:: len(values) // sample.shape[1] + 1]
            sample[index, : len(values)], sample[index, len(values) :] = values, np.nan
    return sample


def _sample_elements(
    columns: Sequence[NDArray[Any]] | NDArray[Any], stride: int, missing: float
) -> FloatArray:
    """Return one value for every `stride` rows, from the elements `columns` that are no padding."""
    elements = np.array([column[::stride] for column in columns], np.float64)
    values = elements[_find_informative_values(elements, missing)]
    sample = np.full(elements.shape[1], np.nan)
    count = min(len(values), len(sample))
    # An irrational step favours no element and no row, also after the reservoir's decimation.
    indices = (np.arange(count) * _GOLDEN_RATIO % 1 * len(values)).astype(np.intp)
    sample[:count] = values if count == len(values) else values[indices]
    return sample


def summarize_values(
    sample: FloatArray, set_layout: SetLayout | None = None
) -> tuple[ValueSummary, ...]:
    """Return one summary for each feature.

    Args:
        sample: A result of `sample_values`.
        set_layout: The layout that it was given. The summaries of the first element then describe
            all elements, and those of the others are empty.
    """
    if set_layout:
        summaries, width = summarize_values(sample), len(set_layout.set_features)
        stop = len(set_layout.plain_features) + width
        empty = (ValueSummary(),) * (width * (set_layout.set_size - 1))
        return summaries[:stop] + empty + summaries[stop:]
    if not sample.size:
        return (ValueSummary(),) * len(sample)
    values = _remove_sentinels(sample)
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    magnitudes = np.sort(np.abs(values))  # NaN sorts last.
    ranks = (counts[:, None] * np.array(QUANTILE_LEVELS)).astype(np.intp)
    rows = zip(
        counts.tolist(),
        np.fmin.reduce(values, axis=1).tolist(),
        np.fmax.reduce(values, axis=1).tolist(),
        np.take_along_axis(magnitudes, ranks, axis=1).tolist(),
        strict=True,
    )
    return tuple(
        ValueSummary(count, low, high, tuple(quantiles)) if count else ValueSummary()
        for count, low, high, quantiles in rows
    )


class ValueReservoir:
    """Keeps a bounded, evenly spaced subset of a stream of results of `sample_values`."""

    def __init__(self) -> None:
        self._parts: list[FloatArray] = []
        self._stride = 1
        self._seen_count = 0

    def add_sample(self, sample: FloatArray) -> None:
        """Add `sample`, shaped (features, values)."""
        self._parts.append(sample[:, -self._seen_count % self._stride :: self._stride].copy())
        self._seen_count += sample.shape[1]
        if self._seen_count > self._stride * _MAX_RESERVOIR_SIZE:
            self._parts = [self.collect_sample()[:, ::2]]
            self._stride *= 2

    def collect_sample(self) -> FloatArray:
        """Return the subset, shaped (features, values). A sample must have been added."""
        return np.concatenate(self._parts, axis=1)


def _find_informative_values(values: FloatArray, missing: float) -> NDArray[np.bool_]:
    with np.errstate(over="ignore"):
        single_precision_missing = float(np.float32(missing))
    is_present = (values != missing) & (values != single_precision_missing)
    return is_present & (values != 0) & np.isfinite(values)


def _remove_sentinels(sample: FloatArray) -> FloatArray:
    """Replace a frequent maximum or negative minimum, such as a padding of -1 or 9999, by NaN."""
    counts = np.count_nonzero(~np.isnan(sample), axis=1, keepdims=True)
    min_repeat_counts = np.maximum(_MIN_SENTINEL_FRACTION * counts, 2)
    is_sentinel = np.zeros(sample.shape, bool)
    low, high = (extremum.reduce(sample, axis=1, keepdims=True) for extremum in (np.fmin, np.fmax))
    for is_extreme in (sample == np.where(low < 0, low, np.nan), sample == high):
        is_frequent = np.count_nonzero(is_extreme, axis=1, keepdims=True) >= min_repeat_counts
        is_sentinel |= is_extreme & is_frequent
    return np.where(is_sentinel, np.nan, sample)
