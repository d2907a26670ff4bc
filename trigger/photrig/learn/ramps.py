"""Ramps: piecewise-linear terms through which a score follows a feature beyond its clip."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.errors import InputError

_RawValue = Annotated[float, msgspec.Meta(ge=-1e101, le=1e101)]
_RawLength = Annotated[float, msgspec.Meta(gt=0, le=1e101)]
_Slope = Annotated[float, msgspec.Meta(ge=-1e200, le=1e200)]


class Ramp(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Adds slopes[k] * clip(direction * (x - start), 0, length) to output k.

    Attributes:
        feature: The index of the feature x.
        start: The value at which the ramp leaves zero, in the feature's unit.
        direction: 1 for the upper tail and -1 for the lower.
        length: The distance from `start` at which the ramp saturates, a power of two in the
            feature's unit. None if it never does.
        slopes: The score per unit of the feature, shaped (outputs,). Empty until it is fitted.
    """

    feature: Annotated[int, msgspec.Meta(ge=0)]
    start: _RawValue
    direction: Literal[-1, 1]
    length: _RawLength | None = None
    slopes: tuple[_Slope, ...] = ()

    def compute_values(self, column: FloatArray) -> FloatArray:
        """Return the ramp without its slopes for the feature's values `column` (events,)."""
        distances = column - self.start if self.direction > 0 else self.start - column
        return distances.clip(0, self.length, out=distances)

    def replace_slopes(self, slopes: ArrayLike) -> Self:
        """Return a copy with `slopes`, shaped (outputs,)."""
        return msgspec.structs.replace(self, slopes=tuple(np.ravel(slopes).tolist()))


def compute_ramp_values(ramps: Sequence[Ramp], X: FloatArray) -> FloatArray:
    """Return the ramps without their slopes, shaped (ramps, events).

    Args:
        ramps: The ramps.
        X: Raw features with missing values filled, shaped (events, features).
    """
    values = np.empty((len(ramps), len(X)))
    for row, ramp in zip(values, ramps, strict=True):
        row[:] = ramp.compute_values(X[:, ramp.feature])
    return values


def compute_ramp_scores(ramps: Sequence[Ramp], X: FloatArray) -> FloatArray:
    """Return the ramps' contribution to the scores: (events, outputs), or (events, 1) of zeros.

    Args:
        ramps: Fitted ramps.
        X: Raw features with missing values filled, shaped (events, features).
    """
    if not ramps:
        return np.zeros((len(X), 1))
    return compute_ramp_values(ramps, X).T @ np.array([ramp.slopes for ramp in ramps])


def check_ramp_dimensions(ramps: Sequence[Ramp], feature_count: int, output_count: int) -> None:
    """Raise InputError unless `ramps` suit `feature_count` features and `output_count` scores."""
    for ramp in ramps:
        if ramp.feature >= feature_count or len(ramp.slopes) != output_count:
            raise InputError(
                f"each of `ramps` needs a `feature` below {feature_count} and {output_count} "
                f"`slopes`, not {ramp.feature} and {len(ramp.slopes)}"
            )
