"""Filling, centring, clipping and scaling of raw features, as in the firmware's input stage."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.errors import InputError
from photrig.events.options import MAX_FEATURES, MAX_SET_FEATURES, MAX_SET_SIZE
from photrig.learn.ramps import Ramp
from photrig.learn.weights import MAX_MAGNITUDE, compute_absolute_weights, compute_balanced_weights

DEFAULT_MISSING_VALUE = -999.0
MAX_FEATURES_WITH_SET = MAX_FEATURES + MAX_SET_SIZE * MAX_SET_FEATURES
CLIP_SIGMAS = 4  # The largest |z|.
# By Chebyshev's inequality at most 1/64 of the weight lies beyond this, so never a whole class.
OUTLIER_THRESHOLD_SIGMAS = 8

FeatureValue = Annotated[float, msgspec.Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
FeatureScale = Annotated[float, msgspec.Meta(gt=0, le=4 * MAX_MAGNITUDE)]


class FeatureRange(NamedTuple):
    """One feature's entries of a `Standardiser`, in that feature's unit.

    Attributes:
        center, scale, half_width: See `Standardiser`.
    """

    center: float
    scale: float
    half_width: float

    @classmethod
    def from_limits(cls, column: FloatArray, weights: FloatArray, low: float, high: float) -> Self:
        """Return the narrowest range around the clipped mean that covers `low` to `high`.

        Args:
            column: The feature's values, shaped (events,).
            weights: Non-negative event weights, shaped (events,).
            low: The lowest value that must not be clipped.
            high: The highest such value, above `low`.
        """
        center, std = map(float, _compute_mean_and_std(column.clip(low, high), weights))
        return cls(center, std, 0).extend(float(max(high - center, center - low)))

    def extend(self, distance: float) -> Self:
        """Return the narrowest range that is wider by more than `distance` on each side."""
        half_width = min(_list_half_widths(self.half_width + distance, exponent_offset=0))
        return type(self)(self.center, max(self.scale, half_width / CLIP_SIGMAS), half_width)

    def standardise_values(self, column: FloatArray) -> FloatArray:
        """Return z for the feature's values `column`, both shaped (events,)."""
        return (column - self.center).clip(-self.half_width, self.half_width) / self.scale

    def list_ramps(self, feature: int) -> tuple[Ramp, Ramp]:
        """Return the unbounded ramps beyond both clips, for the feature with index `feature`."""
        return (
            Ramp(feature, self.center - self.half_width, -1),
            Ramp(feature, self.center + self.half_width, 1),
        )


class Standardiser(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """The input stage: z = clip(filled - center, -half_width, half_width) / scale, per feature.

    Each tuple has one entry per feature, in that feature's unit.

    Attributes:
        fill: The value that replaces `missing`.
        center: The value that maps to z = 0.
        scale: The distance from `center` that maps to z = 1.
        half_width: The distance from `center` at which a feature is clipped.
        missing: The value that marks a missing feature.
    """

    fill: tuple[FeatureValue, ...]
    center: tuple[FeatureValue, ...]
    scale: tuple[FeatureScale, ...]
    half_width: tuple[FeatureScale, ...]
    missing: float = DEFAULT_MISSING_VALUE

    def __post_init__(self) -> None:
        check_feature_count(len(self.fill), MAX_FEATURES_WITH_SET)
        if not len(self.fill) == len(self.center) == len(self.scale) == len(self.half_width):
            raise InputError(
                "`fill`, `center`, `scale` and `half_width` must have the same length, not "
                f"{len(self.fill)}, {len(self.center)}, {len(self.scale)} and "
                f"{len(self.half_width)}"
            )
        for half_width, scale in zip(self.half_width, self.scale, strict=True):
            if half_width > 4.001 * scale:
                raise InputError(
                    f"`half_width` must be at most 4 times `scale` ({scale:g}), not {half_width:g}"
                )

    @classmethod
    def fit(
        cls,
        X: ArrayLike,
        y: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        missing: float = DEFAULT_MISSING_VALUE,
    ) -> Self:
        """Estimate each feature's median, mean and standard deviation.

        A few extreme outliers are excluded from the mean and the standard deviation. If one value,
        such as a padding zero, has most of the weight, the other values set the scale.

        Args:
            X: Raw features, shaped (events, features).
            y: Class labels, shaped (events,). If given, every class has the same weight in the
                mean and the standard deviation, so that a rare signal is not clipped.
            weights: Event weights, shaped (events,). Their absolute values are used.
            missing: The value that marks a missing feature.
        """
        X = np.asarray(X)
        check_feature_count(X.shape[1])
        absolute_weights = compute_absolute_weights(weights, len(X))
        if not absolute_weights.any():
            raise InputError("every weight is zero, or there are no events")
        balanced_weights = (
            absolute_weights if y is None else compute_balanced_weights(y, absolute_weights)
        )
        if not absolute_weights.all():
            rows = absolute_weights > 0
            X, balanced_weights = X[rows], balanced_weights[rows]
            absolute_weights = absolute_weights[rows]
        columns, is_missing = np.array(X.T, np.float64, order="C"), np.equal(X.T, missing)
        fill = _compute_medians(columns, is_missing, absolute_weights)
        if is_missing.any():
            np.copyto(columns, fill[:, None], where=is_missing)
        minimum, maximum = columns.min(axis=1), columns.max(axis=1)
        if not (magnitude := np.abs([minimum, maximum]).max()) < MAX_MAGNITUDE:
            raise InputError(
                f"the features in `X` must be finite and smaller than {MAX_MAGNITUDE:.0e}, not "
                f"{magnitude:g}"
            )
        center, scale = _compute_mean_and_std(columns, balanced_weights)
        max_distance = np.maximum(maximum - center, center - minimum)
        mode_weights = np.einsum("fe,e->f", columns == fill[:, None], balanced_weights)
        is_sparse = (2 * mode_weights > balanced_weights.sum()) & (minimum < maximum)
        for k in np.flatnonzero(is_sparse):
            center[k], scale[k] = _fit_sparse_feature(columns[k], balanced_weights, fill[k])
        for k in np.flatnonzero((max_distance > OUTLIER_THRESHOLD_SIGMAS * scale) & ~is_sparse):
            center[k], scale[k] = _compute_trimmed_mean_and_std(columns[k], balanced_weights)
        center = np.where(minimum < maximum, center, minimum)
        scales = tuple(np.where((minimum < maximum) & (scale > 0), scale, 1).tolist())
        half_widths = tuple(max(_list_half_widths(CLIP_SIGMAS * s, -1)) for s in scales)
        return cls(
            tuple(fill.tolist()), tuple(center.tolist()), scales, half_widths, float(missing)
        )

    def list_ranges(self) -> list[FeatureRange]:
        """Return the range of each feature."""
        return list(map(FeatureRange, self.center, self.scale, self.half_width, strict=True))

    def replace_ranges(self, ranges: Sequence[FeatureRange]) -> Self:
        """Return a copy with `ranges`, one for each feature."""
        center, scale, half_width = zip(*ranges, strict=True)
        return type(self)(self.fill, center, scale, half_width, self.missing)

    def fill_missing_values(self, X: ArrayLike) -> FloatArray:
        """Return a copy of `X` (events, features) with the missing values filled."""
        filled = np.array(X, np.float64, order="F")  # NumPy is faster along a long axis.
        # The comparison uses X's own precision, since float32(-99.9) differs from -99.9.
        if (is_missing := np.equal(X, self.missing)).any():
            np.copyto(filled, self.fill, where=is_missing)
        return filled

    def transform(self, X: ArrayLike) -> FloatArray:
        """Return the standardised inputs z for raw features `X`, both shaped (events, features)."""
        center, scale, half_width = self._arrays
        z = self.fill_missing_values(X)
        z -= center
        np.minimum(z, half_width, out=z)
        np.maximum(z, -half_width, out=z)
        z /= scale
        return z

    @cached_property
    def _arrays(self) -> FloatArray:
        return np.array([self.center, self.scale, self.half_width])


def check_feature_count(feature_count: int, max_count: int = MAX_FEATURES) -> None:
    """Raise InputError unless `feature_count` is from 1 to `max_count`."""
    if not 1 <= feature_count <= max_count:
        raise InputError(f"a model takes 1 to {max_count} features, not {feature_count}")


def limit_mode_weight(
    column: FloatArray | IntArray, weights: FloatArray, mode: float
) -> FloatArray:
    """Return `weights` (events,), with at most half of their total on the value `mode`.

    Args:
        column: One feature's values, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
        mode: The most frequent value. If it has most of the weight, it is also the median.
    """
    is_mode = column == mode
    mode_weight, other_weight = weights[is_mode].sum(), weights[~is_mode].sum()
    if not 0 < other_weight < mode_weight:
        return weights
    return np.where(is_mode, weights * (other_weight / mode_weight), weights)


def _fit_sparse_feature(
    column: FloatArray, weights: FloatArray, mode: float
) -> tuple[float, float]:
    """Return the mean, and the RMS distance from `mode` if that value had half of the weight."""
    is_other = column != mode
    mean, std = _compute_trimmed_mean_and_std(column[is_other], weights[is_other])
    occupancy = weights[is_other].sum() / weights.sum()
    return float(mode + occupancy * (mean - mode)), math.hypot(mean - mode, std) / math.sqrt(2)


def _compute_medians(columns: FloatArray, is_missing: BoolArray, weights: FloatArray) -> FloatArray:
    """Return each feature's weighted lower median, or 0 if it is always missing."""
    middle, is_weighted = (len(weights) - 1) // 2, np.ptp(weights) > 0
    medians = np.partition(columns, middle)[:, middle]
    for k in np.flatnonzero(is_missing.any(axis=1) | is_weighted):
        values, value_weights = columns[k, ~is_missing[k]], weights[~is_missing[k]]
        medians[k] = values.size and np.quantile(
            values, 0.5, method="inverted_cdf", weights=value_weights
        )
    return medians


def _compute_mean_and_std(values: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Reduce the last axis. Unlike BLAS, einsum gives the same bits for every thread count."""
    weights = weights / weights.sum()
    mean = np.einsum("...e,e", values, weights)
    squares = values - mean[..., None]
    squares *= squares
    return mean, np.sqrt(np.einsum("...e,e", squares, weights))


def _compute_trimmed_mean_and_std(
    column: FloatArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Remove outliers while that halves the standard deviation and the other values still vary.

    Otherwise one corrupt value would set the scale and map all other events to nearly the same z.
    """
    mean, std = _compute_mean_and_std(column, weights)
    while True:
        is_inlier = np.abs(column - mean) <= OUTLIER_THRESHOLD_SIGMAS * std
        column, weights = column[is_inlier], weights[is_inlier]
        if not column.size or column.min() == column.max():
            return mean, std
        trimmed = _compute_mean_and_std(column, weights)
        if not 2 * trimmed[1] < std:
            return mean, std
        mean, std = trimmed


def _list_half_widths(distance: float, exponent_offset: int) -> list[float]:
    """Return 2^k / m for m from 4 to 7: just above `distance`, or for an offset of -1 just below.

    Multiplying by m takes one adder, and the clip is then a saturation at a power of two.
    """
    return [math.ldexp(1 / m, math.frexp(distance * m)[1] + exponent_offset) for m in (4, 5, 6, 7)]
