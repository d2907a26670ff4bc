"""The coordinates of an element: one for each of its windows, and the norms of similar features."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.tables.network.encodings import (
    HIDDEN_SUM_LUTS,
    EncodedWindow,
    compute_cell_edges,
    count_codes,
    encode_magnitudes,
)
from photrig.tables.network.kernels import CELL_COUNT
from photrig.tables.sets.elements import PackedSets
from photrig.tables.sets.moments import Coordinate
from photrig.tables.windows import Window

NORM_MANTISSA_BITS = 3
_MAX_NORM_COUNT = 3
_SQUARE_LUTS = 14
_NORM_TAIL_FRACTION = 0.03
_TAIL_FRACTION = 0.001
_MAX_DEVIATIONS = 3
_MAX_PAIR_DISTANCE = 0.15  # Between the distribution functions of two components of one vector.


@dataclass(frozen=True)
class ElementCoordinates:
    """The coordinates, and the tables that add up to each norm.

    Attributes:
        candidates: The coordinate of each window, and then that of each norm.
        norms: For each norm, the entries of its two tables of squares, by window index.
    """

    candidates: list[Coordinate]
    norms: list[dict[int, FloatArray]]

    @classmethod
    def from_sample(
        cls, windows: Sequence[Window], sample: PackedSets, pairable_features: Collection[int]
    ) -> Self:
        """Measure the coordinates.

        Args:
            windows: The windows of an element. Each reads one feature.
            sample: Port codes.
            pairable_features: The indices of the set features that may form products and norms.
        """
        is_present, candidates, magnitudes = sample.rows.any(axis=1), [], {}
        for index, window in enumerate(windows):
            cells, feature = window.compute_cells(sample.rows).astype(np.uint8), window.taps[0][0]
            if isinstance(window, EncodedWindow):
                magnitudes[index] = _compute_cell_magnitudes(window)
                values = np.log2(magnitudes[index])
            else:
                deviation = max(cells[is_present].std(), 1)
                values = (np.arange(CELL_COUNT) - cells[is_present].mean()) / deviation
                values = values.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
            values = _clip_tails(values, cells[is_present])
            luts: dict[object, float] = {index: window.lut_count}
            candidates.append(
                Coordinate(values, cells, frozenset([feature]), luts, feature in pairable_features)
            )
        by_feature = {windows[k].taps[0][0]: k for k in magnitudes if candidates[k].is_pairable}
        pairs = _iterate_similar_pairs(sample.present_rows, sorted(by_feature))
        norms, code_count = [], count_codes(NORM_MANTISSA_BITS)
        for pair in islice(pairs, _MAX_NORM_COUNT):
            parts = [by_feature[feature] for feature in pair]
            sums = np.sum([magnitudes[k][candidates[k].cells] ** 2 for k in parts], axis=0)
            gain = code_count / np.quantile(sums[is_present], 1 - _NORM_TAIL_FRACTION)
            norms.append({k: np.minimum(gain * magnitudes[k] ** 2, code_count) for k in parts})
            codes = np.minimum(gain * sums, code_count - 1).astype(np.int64)
            cells = encode_magnitudes(codes, NORM_MANTISSA_BITS).astype(np.uint8)
            edges = compute_cell_edges(NORM_MANTISSA_BITS)
            values = _clip_tails(np.log2(edges[1:] + edges[:-1]) / 2, cells[is_present])
            luts = candidates[parts[0]].source_luts | candidates[parts[1]].source_luts
            luts[pair] = HIDDEN_SUM_LUTS[NORM_MANTISSA_BITS] + 2 * _SQUARE_LUTS
            candidates.append(Coordinate(values, cells, frozenset(pair), luts, is_pairable=True))
        return cls(candidates, norms)


def _compute_cell_magnitudes(window: EncodedWindow) -> FloatArray:
    """Return the mean magnitude of the port's codes in each cell, shaped (cells,)."""
    codes = window.start + np.ldexp(np.arange(len(window.cells)) + 0.5, window.shift)
    counts = np.bincount(window.cells, minlength=CELL_COUNT)
    totals = np.bincount(window.cells, np.abs(codes), CELL_COUNT)
    return np.maximum.accumulate(totals / np.maximum(counts, 1))


def _clip_tails(values: FloatArray, cells: NDArray[np.uint8]) -> FloatArray:
    """Return the `values` of the cells, centred, and constant beyond the bulk of `cells`."""
    values = values.clip(*np.quantile(values[cells], [_TAIL_FRACTION, 1 - _TAIL_FRACTION]))
    return values - values[cells].mean()


def _iterate_similar_pairs(codes: IntArray, features: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of signed `features` whose `codes` (rows, features) are distributed alike."""
    columns = np.sort(codes, axis=0).T
    signed = [k for k in features if columns[k, len(codes) // 4] < 0]
    for first, second in combinations(signed, 2):
        ranks = [np.searchsorted(columns[k], columns[second]) for k in (first, second)]
        if np.abs(ranks[0] - ranks[1]).max() < _MAX_PAIR_DISTANCE * len(codes):
            yield first, second
