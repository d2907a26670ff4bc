"""Turn-on curves: the signal efficiency in bins of a column, up to its largest value."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.metrics.grouping import ScoredRecords
from photrig.metrics.intervals import (
    IntervalEstimate,
    WeightedCount,
    build_count_terms,
    estimate_fraction,
)
from photrig.metrics.performance import TurnOnBin, TurnOnCurve
from photrig.metrics.sparse_histogram import (
    ALWAYS_REJECTED_KEY,
    CumulativeHistogram,
    SparseHistogram,
    convert_floats_to_keys,
    convert_keys_to_floats,
)

_UNIFORM_BIN_COUNT = 16
_UNIFORM_RANGE_QUANTILES = (0.01, 0.97)  # Between these, bins have equal widths.
_MIN_EFFICIENCY_DROP = 0.1  # A smaller drop is not reported, whatever its significance.


@dataclass(frozen=True)
class TurnOnAxis:
    """The horizontal axis of a turn-on curve.

    Attributes:
        column: The name or formula of the column.
        edges: Ascending bin edges in the column's unit. If empty, they are chosen from the events.
        saturation: The value of the largest code, if the column is an input of the design.
    """

    column: str
    edges: tuple[float, ...] = ()
    saturation: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `text`: a column such as "pt", or one with bin edges, as in "pt:200,250,300"."""
        # A double colon is part of a name, as in TMath::Abs.
        column, edge_list = re.findall(r"((?:[^:]|::)*):?(.*)", text)[0]
        if not edge_list:
            return cls(column)
        try:
            edges = np.array(edge_list.split(","), float)
        except ValueError:
            edges = np.empty(0)
        if len(edges) < 2 or not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
            raise InputError(f'`turn_on`="{text}" needs ascending bin edges, as in pt:200,250,300')
        return cls(column, tuple(edges.tolist()))


class TurnOnAccumulator:
    """Histograms all signal events, and those that pass each threshold, against one column.

    Args:
        axis: The column and its bins.
        key_index: The index of the column's key in each record.
        thresholds: The thresholds on the first key of each record.
    """

    def __init__(self, axis: TurnOnAxis, key_index: int, thresholds: Sequence[int]) -> None:
        self._axis = axis
        self._key_index = key_index
        self._thresholds = (ALWAYS_REJECTED_KEY, *thresholds)  # The first selects every event.
        self._histogram = SparseHistogram(
            3 * len(self._thresholds), convert_floats_to_keys(axis.edges)
        )

    def add_events(self, events: ScoredRecords) -> None:
        """Add a chunk of `events`, except those for which the column is missing."""
        events = events[events["keys"][:, self._key_index] != ALWAYS_REJECTED_KEY]
        selections = (events["keys"][:, 0] >= threshold for threshold in self._thresholds)
        self._histogram.add_entries(
            events["keys"][:, self._key_index], build_count_terms(events["weight"], *selections)
        )

    def build_turn_on_curves(self) -> list[TurnOnCurve]:
        """Return one curve for each threshold. Bins without a positive total weight are omitted."""
        axis, histogram = self._axis, self._histogram.to_cumulative()
        edges = np.array(axis.edges) if axis.edges else _choose_bin_edges(histogram)
        sums = -np.diff(histogram.get_sums_at_or_above(convert_floats_to_keys(edges)), axis=0)
        totals, *counts_by_threshold = (
            [WeightedCount(*row) for row in block.tolist()]
            for block in np.hsplit(sums, len(self._thresholds))
        )
        curves = []
        for counts in counts_by_threshold:
            bins = tuple(
                TurnOnBin(low, high, round(total.event_count), estimate_fraction(passed, total))
                for (low, high), passed, total in zip(
                    pairwise(edges.tolist()), counts, totals, strict=True
                )
                if total.weight_sum > 0 and total.squared_weight_sum > 0
            )
            curves.append(TurnOnCurve(axis.column, bins, axis.saturation, _find_drop_start(bins)))
        return curves


def is_significantly_lower(efficiency: IntervalEstimate, reference: IntervalEstimate) -> bool:
    """Return whether `efficiency` is below `reference` by 0.1 and by two standard deviations."""
    error = math.hypot(efficiency.high - efficiency.value, reference.value - reference.low)
    return reference.value - efficiency.value > max(2 * error, _MIN_EFFICIENCY_DROP)


def _choose_bin_edges(histogram: CumulativeHistogram) -> FloatArray:
    """Return round, evenly spaced edges over most events, and doubling widths in the tails."""
    values = convert_keys_to_floats(histogram.levels)
    if not values.size:
        return values
    counts = np.diff(histogram.sums[:, 2])[::-1]
    low, high = np.quantile(values, _UNIFORM_RANGE_QUANTILES, weights=counts, method="inverted_cdf")
    min_step = (high - low or abs(high) or 1) / _UNIFORM_BIN_COUNT
    decade = 10.0 ** math.floor(math.log10(min_step))
    step = next(factor * decade for factor in (1, 2, 2.5, 5, 10) if factor * decade >= min_step)
    step = max(step, 1 if (values % 1 == 0).all() else 0, np.spacing(max(-low, high)))
    edges = (np.arange(low // step, low // step + (high - low) // step + 2) * step).tolist()
    while edges[-1] <= values[-1]:
        edges.append(edges[-1] + 2 * (edges[-1] - edges[-2]))
    while edges[0] > values[0]:
        edges.insert(0, edges[0] - 2 * (edges[1] - edges[0]))
    return np.array(edges)


def _find_drop_start(bins: Sequence[TurnOnBin]) -> float | None:
    """Return the lower edge of the first bin significantly below the peak, with no recovery."""
    if not bins:
        return None
    peak_index = max(range(len(bins)), key=lambda index: bins[index].efficiency.low)
    start, peak = None, bins[peak_index].efficiency
    for later_bin in bins[peak_index + 1 :]:
        if later_bin.efficiency.low > peak.value - _MIN_EFFICIENCY_DROP:
            start = None
        elif start is None and is_significantly_lower(later_bin.efficiency, peak):
            start = later_bin.low
    return start
