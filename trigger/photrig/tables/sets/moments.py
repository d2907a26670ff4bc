"""The pooled values from which a set search starts: moments, and maxima.

A coordinate is a standardised feature, or the logarithm of a feature's magnitude or of a norm. A
moment sums 2^(a * coordinate + b * other coordinate) over the elements: with logarithms, that is a
product of powers. It takes one hidden sum and three tables, which training then changes freely.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray

_RATIOS = (0.25, 0.5, 1, 2, 4)
_POWERS = (0.125, 0.25, 0.5, 1, 2)
_MIN_EXPONENT, _MAX_EXPONENT = 0.5, 2  # Of the larger of a and b.
_MOMENT_LUTS, _MAXIMUM_LUTS, _PRODUCT_LUTS = 11, 16, 28  # For each element.
_MOMENTS_PER_PRODUCT, _MOMENTS_PER_SOURCE = 3, 12  # That typically share its LUTs.
_NOISE_FRACTION = 2e-3  # Of a moment's variance, which its rounding adds.
_MIN_GAIN_FRACTION = 1e-4


@dataclass(frozen=True, eq=False)
class Coordinate:
    """A value of each element that one table gives.

    Attributes:
        values: Its value in each cell, shaped (cells,).
        cells: The cell of each row of the sample, shaped (rows,).
        features: The indices of the set features on which it depends.
        source_luts: The LUTs of each source that it needs, by any key.
        is_pairable: Whether it may form products.
    """

    values: FloatArray
    cells: NDArray[np.uint8]
    features: frozenset[int]
    source_luts: dict[object, float]
    is_pairable: bool


@dataclass(frozen=True)
class Moment:
    """The sum or maximum over the elements of a function of a weighted sum of coordinates.

    Attributes:
        terms: One or two pairs of a coordinate's index and its weight.
        power: The function is 2^(power * sum), or the sum itself for a power of 0. A maximum is
            that of power * sum.
        is_max: Whether it is a maximum.
    """

    terms: tuple[tuple[int, float], ...]
    power: float
    is_max: bool = False

    def compute_values(self, sums: FloatArray) -> FloatArray:
        """Return the function of weighted `sums` of coordinates, which may have any shape."""
        if self.is_max:
            return self.power * sums
        return np.exp2(self.power * sums) if self.power else sums


def select_moments(
    coordinates: Sequence[Coordinate],
    offsets: IntArray,
    targets: FloatArray,
    weights: FloatArray,
    count: int,
) -> list[Moment]:
    """Return up to `count` moments. Each in turn explains the most of `targets` per added LUT.

    Args:
        coordinates: The candidates, with the cells of a sample.
        offsets: The sample's `PackedSets.offsets`.
        targets: The values to explain by a linear regression, shaped (events, targets).
        weights: The weight of each event, with a sum of 1.
        count: The largest number of moments.
    """
    row_values = [
        coordinate.values.astype(np.float32)[coordinate.cells] for coordinate in coordinates
    ]
    moments, columns, starts = [], [], offsets[:-1]
    for group in _iterate_candidates(coordinates):
        sums = np.sum([weight * row_values[index] for index, weight in group[0].terms], axis=0)
        for moment in group:
            values = moment.compute_values(sums)
            reduce = np.maximum if moment.is_max else np.add
            columns.append(reduce.reduceat(values - values[0], starts))
            moments.append(moment)
    features, roots = np.array(columns), np.sqrt(weights).astype(np.float32)
    features = (features - (features @ roots**2)[:, None]) * roots
    features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-30
    residuals = ((targets - weights @ targets) * roots[:, None]).astype(np.float32)
    min_gain = _MIN_GAIN_FRACTION * np.sum(residuals**2)
    luts = [_list_luts(moment, coordinates) for moment in moments]
    selected, built_parts = list[Moment](), set[object]()
    while len(selected) < count:
        norms = np.einsum("ke,ke->k", features, features)
        gains = np.sum((features @ residuals) ** 2, axis=1) / (norms + _NOISE_FRACTION)
        costs = [
            sum(n for key, n in parts.items() if key not in built_parts) or np.inf for parts in luts
        ]
        best = int(np.argmax(gains / costs))
        if selected and gains[best] < min_gain:
            break
        selected.append(moments[best])
        built_parts |= luts[best].keys()
        direction = features[best] / np.sqrt(norms[best] + 1e-30)
        features -= np.outer(features @ direction, direction)
        residuals -= np.outer(direction, direction @ residuals)
    return selected


def _iterate_candidates(coordinates: Sequence[Coordinate]) -> Iterator[list[Moment]]:
    """Yield the candidates, grouped by their `terms`."""
    for index in range(len(coordinates)):
        yield [Moment(((index, 1),), 0), *_list_functions(((index, 1),))]
    pairable = [k for k, coordinate in enumerate(coordinates) if coordinate.is_pairable]
    for first, second in combinations(pairable, 2):
        if not coordinates[first].features & coordinates[second].features:
            for ratio in (*_RATIOS, *(-ratio for ratio in _RATIOS)):
                yield _list_functions(((first, 1), (second, ratio)))


def _list_functions(terms: tuple[tuple[int, float], ...]) -> list[Moment]:
    max_weight = max(abs(weight) for _, weight in terms)
    powers = [power for power in _POWERS if _MIN_EXPONENT <= power * max_weight <= _MAX_EXPONENT]
    moments = [Moment(terms, sign * power) for power in powers for sign in (1, -1)]
    return [*moments, Moment(terms, 1, is_max=True), Moment(terms, -1, is_max=True)]


def _list_luts(moment: Moment, coordinates: Sequence[Coordinate]) -> dict[object, float]:
    """Return the LUTs of each part of `moment`. Parts with the same key are shared."""
    luts: dict[object, float] = {moment: _MAXIMUM_LUTS if moment.is_max else _MOMENT_LUTS}
    if moment.terms[1:]:
        luts[moment.terms] = _PRODUCT_LUTS / _MOMENTS_PER_PRODUCT
    for index, _ in moment.terms:
        luts |= {key: n / _MOMENTS_PER_SOURCE for key, n in coordinates[index].source_luts.items()}
    return luts
