"""A bounded random subsample of a stream of events, independent of the chunk boundaries."""

from dataclasses import dataclass, replace

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.events.events import Events


@dataclass
class SubsampleFilter:
    """Passes the events that can still enter the subsample, and counts all events by class.

    It is only an optimization, so a stale copy on a worker does not change the result.

    Attributes:
        max_sampling_priorities: The highest priority that passes, shaped (classes,).
    """

    max_sampling_priorities: FloatArray

    def get_class_indices(self, events: Events) -> IntArray:
        """Return the class of each of `events`, shaped (rows,): all 0 with only one class."""
        return (
            events.y if len(self.max_sampling_priorities) > 1 else np.zeros(len(events), np.int64)
        )

    def __call__(self, events: Events) -> tuple[Events, IntArray]:
        class_indices = self.get_class_indices(events)
        class_counts = np.bincount(class_indices, minlength=len(self.max_sampling_priorities))
        passes = events.sampling_priorities <= self.max_sampling_priorities[class_indices]
        return events[np.flatnonzero(passes)], class_counts


class StratifiedSubsampler:
    """Keeps the events with the lowest sampling priorities, in their original order.

    A rare class is kept whole, and the larger ones are reduced to equal sizes. The weights of a
    reduced class are multiplied by the ratio of its original size to its new size.

    Args:
        limit: The maximum total number of rows.
        class_count: The number of classes, or 1 for no stratification.
    """

    def __init__(self, limit: int, class_count: int) -> None:
        self.prefilter = SubsampleFilter(np.ones(class_count))
        self._limit = limit
        self._class_counts = np.zeros(class_count, np.int64)
        self._parts: list[Events] = []
        self._buffered_row_count = 0

    def add_events(self, events: Events, class_counts: IntArray) -> None:
        """Add one result of `prefilter`: the passing `events` and the chunk's `class_counts`."""
        self._parts.append(events)
        self._class_counts += class_counts
        self._buffered_row_count += len(events)
        if self._buffered_row_count > 1.5 * self._limit:
            self._discard_excess()

    def collect_events(self) -> Events:
        """Return the subsample of all the events that were added."""
        self._discard_excess()
        (kept,) = self._parts
        weight_factors = np.maximum(self._class_counts / self._compute_class_quota(), 1)
        return replace(
            kept, weights=kept.weights * weight_factors[self.prefilter.get_class_indices(kept)]
        )

    def _compute_class_quota(self) -> int:
        """Return the maximum size of a class. It never increases as events are added."""
        class_counts = np.sort(self._class_counts)
        equal_quotas = (self._limit - (class_counts.cumsum() - class_counts)) // np.arange(
            len(class_counts), 0, -1
        )
        return max(int(next(iter(equal_quotas[equal_quotas < class_counts]), self._limit)), 1)

    def _discard_excess(self) -> None:
        events, self._parts = Events.concatenate(self._parts), []
        priorities, quota = events.sampling_priorities, self._compute_class_quota()
        class_indices = self.prefilter.get_class_indices(events)
        keep = np.ones(len(events), bool)
        for class_index in np.flatnonzero(self._class_counts > quota):
            rows = np.flatnonzero(class_indices == class_index)
            max_priority = np.partition(priorities[rows], quota - 1)[quota - 1]
            below, tied = (
                rows[priorities[rows] < max_priority],
                rows[priorities[rows] == max_priority],
            )
            keep[rows] = False
            keep[below] = keep[tied[: quota - len(below)]] = True
            self.prefilter.max_sampling_priorities[class_index] = max_priority
        self._parts = [events if keep.all() else events[keep]]
        self._buffered_row_count = len(self._parts[0])
