"""A data set as the input of a rate study: scored chunk by chunk, and grouped into events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.splits import DataSplit
from photrig.flow.taggers import Tagger
from photrig.metrics.grouping import ScoredRecords, allocate_scored_records, group_objects_by_event
from photrig.task import Task

DatasetRole = Literal["signal", "background", "rate sample"]


@dataclass(frozen=True)
class ScoredEventStream:
    """Chunks of scored events. Each iteration scores the data set again.

    Attributes:
        dataset: The source of the rows.
        role: "signal" yields the signal's test events, "background" all background events and
            "rate sample" all events.
        taggers: One function for each key of the records.
        output_index: The score whose class is the signal.
        min_objects: The passing objects that an event needs. If None, each row is an event.
        skips_training: Whether "background" omits the training events.
    """

    dataset: Dataset
    role: DatasetRole
    taggers: Sequence[Tagger]
    output_index: int
    min_objects: int | None
    skips_training: bool = False

    def __iter__(self) -> Iterator[ScoredRecords]:
        chunks = self._score_rows()
        if self.min_objects:
            chunks = group_objects_by_event(
                chunks, self.min_objects, require_equal_weights=self.role == "rate sample"
            )
        for events in chunks:
            yield events.compress(events["signal"] == (self.role == "signal"))

    def _score_rows(self) -> Iterator[ScoredRecords]:
        options = self.dataset.options
        has_placeholders = self.dataset.event_builder.keep_rejected and bool(self.min_objects)
        scorer = _ChunkScorer(
            role=self.role,
            taggers=self.taggers,
            task=options.task,
            # Two classes have one signal class, even for a design that scores both.
            output_index=min(self.output_index, options.task.output_count - 1),
            missing=options.missing if has_placeholders else None,
            is_grouped=bool(self.min_objects),
            skips_training=self.skips_training,
        )
        return self.dataset.map(scorer, f"Scoring the {self.role}")


@dataclass(frozen=True)
class _ChunkScorer:
    """Scores one chunk, possibly on a worker, so it holds no reference to the data set.

    If `missing` is set, a row whose features all have that value is a placeholder for an event
    without objects, and never passes.
    """

    role: DatasetRole
    taggers: Sequence[Tagger]
    task: Task
    output_index: int
    missing: float | None
    is_grouped: bool
    skips_training: bool

    def __call__(self, events: Events) -> ScoredRecords:
        events = events.test if self.role == "signal" else events
        if self.skips_training and self.role == "background":
            events = events[events.split != DataSplit.TRAIN]
        records = allocate_scored_records(len(events), len(self.taggers))
        records["event"], records["weight"] = events.event_keys, events.weights
        needs_score = events.selected
        if self.missing is not None:
            needs_score = needs_score & np.not_equal(events.X, self.missing).any(axis=1)
        if self.role == "rate sample":
            records["is_measurement"] = events.sampling_priorities < 0.5
        else:
            records["is_measurement"] = events.split == DataSplit.TEST
            records["signal"] = self.task.select_signal(events.y, self.output_index)
            if not self.is_grouped:
                needs_score = needs_score & (records["signal"] == (self.role == "signal"))
        if needs_score.any():
            objects = events if needs_score.all() else events[needs_score]
            records["keys"][needs_score] = np.array([tagger(objects) for tagger in self.taggers]).T
        return records
