"""The in-memory copy of a data set that is small enough to be read only once."""

from dataclasses import dataclass, field, replace

from photrig.events.chunk import ColumnChunk
from photrig.events.event_builder import EventBuilder
from photrig.events.events import Events


@dataclass
class CacheRecorder:
    """Collects the chunks of one pass over the files, for as long as they fit in memory.

    Attributes:
        max_row_count: The limit on the number of events, and separately on the number of rows in
            column chunks.
        event_chunks: The events of each chunk, or None once they exceed the limit.
        column_chunks: By chunk index, the columns of each chunk that has rows which only
            `keep_rejected` retains, or None once they exceed the limit.
    """

    max_row_count: int
    event_chunks: list[Events] | None = field(default_factory=list)
    column_chunks: dict[int, ColumnChunk] | None = field(default_factory=dict)
    _event_count: int = 0
    _column_row_count: int = 0

    def add_chunk(self, events: Events, columns: ColumnChunk | None, *, is_filtered: bool) -> None:
        """Record the next chunk.

        Args:
            events: The chunk's events.
            columns: The chunk's columns, or None if they were not retained.
            is_filtered: Whether `events` lacks rows that `keep_rejected` would retain.
        """
        self._event_count += len(events)
        if self.event_chunks is None or self._event_count > self.max_row_count:
            self.event_chunks = self.column_chunks = None
            return
        if is_filtered and self.column_chunks is not None:
            self._column_row_count += len(columns or ())
            if columns is None or self._column_row_count > self.max_row_count:
                self.column_chunks = None
            else:
                self.column_chunks[len(self.event_chunks)] = columns
        self.event_chunks.append(events)


class EventCache:
    """Chunks of events by the builder that made them. The copies of a data set share one cache."""

    def __init__(self) -> None:
        self._chunks: dict[EventBuilder, list[Events | ColumnChunk]] = {}

    def store_chunks(self, builder: EventBuilder, recorder: CacheRecorder) -> None:
        """Store the complete pass that `recorder` holds, whose events `builder` made."""
        if recorder.event_chunks is None:
            return
        self._chunks[builder] = list(recorder.event_chunks)
        if recorder.column_chunks is not None:
            self._chunks[replace(builder, keep_rejected=True)] = [
                recorder.column_chunks.get(index, events)
                for index, events in enumerate(recorder.event_chunks)
            ]

    def get_chunks(self, builder: EventBuilder) -> list[Events] | None:
        """Return the chunks of events that `builder` makes, or None if they are not cached."""
        if builder not in self._chunks:
            return None
        # Rejected rows are converted on first use: they may be invalid, and few jobs need them.
        event_chunks = [
            builder.build_events(chunk)[0] if isinstance(chunk, ColumnChunk) else chunk
            for chunk in self._chunks[builder]
        ]
        self._chunks[builder] = list(event_chunks)
        return event_chunks
