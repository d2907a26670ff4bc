"""Selection of the events of each run of a study. No event is used twice within a run."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from photrig.arrays import IntArray
from photrig.events.events import Events
from photrig.events.splits import HashKeys, hash_columns
from photrig.learn.chunks import TrainingChunk
from photrig.studies.plan import StudyProtocol
from photrig.task import Task

DEFAULT_TEST_FRACTION = 0.2


@dataclass(frozen=True)
class StudySplit:
    """The events of one run.

    Attributes:
        development: The training events, followed by the validation events.
        test: The test events.
    """

    development: TrainingChunk
    test: TrainingChunk


class EventSampler:
    """Takes test, validation and training events, in that order, from a shuffled data set.

    With "fixed" sampling, all sizes therefore share their test events. Rows with the same group
    key, such as the jets or the copies of one event, are never assigned to two partitions.

    Args:
        events: The whole data set.
        protocol: The sampling mode and the sizes of the validation and test partitions.
        task: The task, whose classes must all occur among the training and the test events.
    """

    def __init__(self, events: Events, protocol: StudyProtocol, task: Task) -> None:
        self._events, self._protocol, self._task = events, protocol, task
        self._shuffle_rows_cached = lru_cache(1)(self._shuffle_rows)

    def get_skip_reason(self, size: int, seed: int) -> str:
        """Return why the run with `size` training events and `seed` lacks events, or ""."""
        events = self._events
        test, _, training = self._compute_partitions(size, seed)
        if training.stop > len(events):
            return f"needs {training.stop:,} events, but the data set has {len(events):,}"
        if not self._task.is_classification:
            return ""
        order, _ = self._get_permutation(seed)
        training_rows, test_rows = order[training], order[test]
        for name, y, weights in (
            ("training", events.y[training_rows], np.abs(events.weights[training_rows])),
            ("test", events.y[test_rows], events.weights[test_rows]),
        ):
            if np.bincount(y, weights, self._task.class_count).min() <= 0:
                return f"has a class with no weight among its {len(y):,} {name} events"
        return ""

    def build_split(self, size: int, seed: int) -> StudySplit:
        """Return the events of the run with `size` training events and `seed`."""
        order, _ = self._get_permutation(seed)
        test, validation, training = (order[part] for part in self._compute_partitions(size, seed))
        return StudySplit(
            self._build_chunk(np.r_[training, validation], size), self._build_chunk(test, len(test))
        )

    def _compute_partitions(self, size: int, seed: int) -> list[slice]:
        """Return the test, validation and training slices of the shuffled rows."""
        protocol = self._protocol
        is_disjoint = protocol.sampling == "disjoint"
        test_set_count = protocol.seeds if is_disjoint else 1
        default_test_count = math.ceil(DEFAULT_TEST_FRACTION * len(self._events) / test_set_count)
        test_count = size if protocol.test == "size" else int(protocol.test or default_test_count)
        row_counts = [test_count, math.ceil(protocol.validation * size), size]
        _, sorted_keys = self._get_permutation(seed)
        partitions, start = [], 0
        for row_count in row_counts * (seed + 1 if is_disjoint else 1):
            partitions.append(slice(start, start + row_count))
            start += row_count
            if start <= len(sorted_keys):  # Skip the remaining rows of the last event.
                start = int(sorted_keys.searchsorted(sorted_keys[start - 1], "right"))
        return partitions[-3:]

    def _get_permutation(self, seed: int) -> tuple[IntArray, HashKeys]:
        return self._shuffle_rows_cached(seed if self._protocol.sampling == "resampled" else 0)

    def _shuffle_rows(self, seed: int) -> tuple[IntArray, HashKeys]:
        """Return the row indices in the order of their hashed group keys, and the sorted keys."""
        keys = hash_columns(seed, [self._events.group_keys])
        order = np.argsort(keys, kind="stable")
        return order, keys[order]

    def _build_chunk(self, rows: IntArray, validation_start: int) -> TrainingChunk:
        events = self._events
        validation = np.arange(len(rows)) >= validation_start
        return TrainingChunk(events.X[rows], events.y[rows], events.weights[rows], validation)
