"""The first stage of a SetQELM: the elements pass one substrate, and the detector pools them.

Each feature of an element displaces each mode through a modulator with its own transfer curve, so
the mean quadrature of a mode is a sum of non-negative curves. A homodyne detector measures means
and products of two means. It integrates them over the elements or holds their peak, and a
logarithmic amplifier follows. Padding carries no light.
"""

from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.ir.operations import Reduction
from photrig.learn.set_elements import find_present_elements
from photrig.learn.standardise import FeatureValue
from photrig.set_layout import SetLayout

MAX_ELEMENT_MODES = 8
_ELEMENTS_PER_BLOCK = 2**15  # A block stays in the CPU cache.

_Index = Annotated[int, msgspec.Meta(ge=0)]
_Mode = Annotated[int, msgspec.Meta(ge=0, lt=MAX_ELEMENT_MODES)]
_Amplitude = Annotated[float, msgspec.Meta(gt=0, le=1e30)]


class TransferCurve(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The displacement of one mode as a piecewise-linear function of one set feature.

    Attributes:
        feature: The index of the set feature.
        mode: The index of the mode.
        values: The displacement at each knot of the feature. It is constant beyond the outer knots.
    """

    feature: _Index
    mode: _Mode
    values: tuple[_Amplitude, ...]


class PooledMoment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """log(offset + the reduction, over the elements, of the product of the means of `modes`).

    Attributes:
        modes: Up to two indices. With none, the product is 1, whose sum counts the elements.
        reduction: A sum, or for one mode a maximum. Both are zero for an empty set.
        offset: The dark signal, which keeps the logarithm finite.
    """

    modes: Annotated[tuple[_Mode, ...], msgspec.Meta(max_length=2)]
    reduction: Reduction
    offset: _Amplitude = 1.0

    @property
    def name(self) -> str:
        """Such as "sum_x0_x2", "max_x1" or "count"."""
        factors = "".join(f"_x{mode}" for mode in self.modes)
        return f"{self.reduction}{factors}" if factors else "count"


class ElementStage(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """The function from a set to its pooled values.

    Attributes:
        knots: For each set feature, increasing values in its unit.
        curves: The modulators.
        moments: The pooled moments.
        summed_features: The set features whose raw values are summed too. Through them a
            regression can be linear in the elements, without saturating.
    """

    knots: tuple[tuple[FeatureValue, ...], ...]
    curves: tuple[TransferCurve, ...]
    moments: tuple[PooledMoment, ...]
    summed_features: tuple[_Index, ...] = ()

    def __post_init__(self) -> None:
        if not all(1 < len(knots) <= 256 and (np.diff(knots) > 0).all() for knots in self.knots):
            raise InputError("each set feature needs 2 to 256 increasing `knots`")
        for curve in self.curves:
            if [len(curve.values)] != [len(k) for k in self.knots[curve.feature :][:1]]:
                raise InputError(
                    f"a curve of set feature {curve.feature} needs one of `values` for each of "
                    "that feature's `knots`"
                )
        if max(self.summed_features, default=0) >= len(self.knots):
            raise InputError(
                f"`summed_features` {list(self.summed_features)} must be below {len(self.knots)}"
            )
        if not self.moments:
            raise InputError("`moments` must not be empty")
        for moment in self.moments:
            if moment.reduction is Reduction.MAX and len(moment.modes) != 1:
                raise InputError(f"a maximum takes one of `modes`, not {list(moment.modes)}")
            if not set(moment.modes) <= {curve.mode for curve in self.curves}:
                raise InputError(f"each of `modes` {list(moment.modes)} needs one of `curves`")

    @cached_property
    def mode_count(self) -> int:
        """The number of modes."""
        return 1 + max((curve.mode for curve in self.curves), default=-1)

    def compute_means(self, elements: FloatArray) -> FloatArray:
        """Return the mean quadratures (modes, elements) of `elements` (elements, set features)."""
        means = np.zeros((self.mode_count, len(elements)))
        for feature in sorted({curve.feature for curve in self.curves}):
            knots, column = np.array(self.knots[feature]), elements[:, feature]
            column = column.clip(knots[0], knots[-1])
            # Counting comparisons is faster than a binary search, whose branches are random.
            segments = np.zeros(len(column), np.uint8)
            for knot in knots[1:-1]:
                segments += column >= knot
            indices = segments.astype(np.intp)
            distances = column - knots.take(indices)
            for curve in (curve for curve in self.curves if curve.feature == feature):
                slopes = np.diff(curve.values) / np.diff(knots)
                means[curve.mode] += np.take(curve.values, indices)
                means[curve.mode] += slopes.take(indices) * distances
        return means

    def compute_outputs(self, sets: NDArray[Any]) -> FloatArray:
        """Return the sums of `summed_features` and then `moments`, shaped (events, outputs).

        Args:
            sets: Raw features with missing values filled, shaped (events, set size, set features).
        """
        is_present = find_present_elements(sets)
        counts = is_present.sum(axis=1)
        starts, is_filled = (np.cumsum(counts) - counts)[counts > 0], counts > 0
        means = self.compute_means(np.asarray(sets[is_present], np.float64, order="F"))
        pooled = np.zeros((len(self.moments), len(sets)))
        for row, moment in zip(pooled, self.moments, strict=True):
            reduction = np.add if moment.reduction is Reduction.SUM else np.maximum
            row[is_filled] = reduction.reduceat(means[list(moment.modes)].prod(axis=0), starts)
        logarithms = np.log(pooled.T + [moment.offset for moment in self.moments])
        sums = sets[..., list(self.summed_features)].sum(axis=1, dtype=np.float64)
        # Single precision hides the rounding errors that depend on the order of the elements.
        return np.hstack([sums, logarithms.astype(np.float32)])

    def pool_events(
        self, X: NDArray[Any], layout: SetLayout, missing: float, fill_values: ArrayLike
    ) -> FloatArray:
        """Return the plain features and then `compute_outputs`, shaped (events, values).

        Args:
            X: Raw features, shaped (events, features).
            layout: The arrangement of its columns.
            missing: The value that marks a missing feature.
            fill_values: Its replacement in each column, shaped (features,).
        """
        output_count = len(self.summed_features) + len(self.moments)
        values = np.empty((len(X), len(layout.plain_features) + output_count))
        block_size = max(_ELEMENTS_PER_BLOCK // layout.set_size, 1)
        for start in range(0, len(X), block_size):
            block = fill_missing_values(X[start : start + block_size], missing, fill_values)
            plain, sets = layout.split_features(block)
            values[start : start + block_size] = np.hstack([plain, self.compute_outputs(sets)])
        return values


def fill_missing_values(X: NDArray[Any], missing: float, fill_values: ArrayLike) -> NDArray[Any]:
    """Return `X` (..., features), with `fill_values` (features,) in place of `missing`."""
    is_missing = np.equal(X, missing)
    return np.where(is_missing, fill_values, X) if is_missing.any() else X
