"""Grouping of scored objects into scored events, in bounded memory and for rows in any order."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.metrics.sparse_histogram import ALWAYS_REJECTED_KEY

ScoredRecords = NDArray[Any]

MAX_BUCKET_BYTES = 64 * 2**20
_BUCKET_BITS = 5


def allocate_scored_records(row_count: int, key_count: int) -> ScoredRecords:
    """Return a structured array for `row_count` objects or events with `key_count` keys each.

    Its fields are:
        event: A hash that identifies the event.
        weight: The signed event weight.
        is_measurement: Whether the row is in the partition that is not used to set thresholds.
        signal: Whether the row is signal.
        keys: One integer for each tagger, initially ALWAYS_REJECTED_KEY.
    """
    fields = [("event", "u8"), ("weight", "f8"), ("is_measurement", "?"), ("signal", "?")]
    records = np.zeros(row_count, [*fields, ("keys", "i8", (key_count,))])
    records["keys"] = ALWAYS_REJECTED_KEY
    return records


def group_objects_by_event(
    chunks: Iterable[ScoredRecords], min_objects: int, *, require_equal_weights: bool = False
) -> Iterator[ScoredRecords]:
    """Yield chunks of records with one record for each value of the "event" field.

    An event is signal if any of its objects is, and has the mean weight of its objects.

    Args:
        chunks: Records of objects. Their "event" field must be a uniformly distributed hash.
        min_objects: An event's key is the `min_objects`-th highest key of its objects, so it
            reaches a threshold exactly when that many objects do.
        require_equal_weights: Raise InputError if the objects of an event differ in weight.
    """
    return (
        _reduce_objects_to_events(bucket, min_objects, require_equal_weights)
        for bucket in _partition_by_event(chunks, shift=0)
    )


def _partition_by_event(chunks: Iterable[ScoredRecords], shift: int) -> Iterator[ScoredRecords]:
    """Yield the same rows in buckets of whole events, by way of temporary files.

    A bucket larger than MAX_BUCKET_BYTES is partitioned again by the next bits of the hash.
    """
    with TemporaryDirectory(prefix="photrig-events-") as directory:
        for chunk in chunks:
            bucket_indices = (chunk["event"] >> shift).astype(np.uint8) % (1 << _BUCKET_BITS)
            sorted_rows = chunk.take(bucket_indices.argsort(kind="stable"))
            bucket_ends = np.bincount(bucket_indices).cumsum()
            for bucket_index, rows in enumerate(np.split(sorted_rows, bucket_ends)):
                if len(rows):
                    with Path(directory, str(bucket_index)).open("ab") as file:
                        file.write(rows.tobytes())
        for path in sorted(Path(directory).iterdir()):
            bucket_chunks = _read_bucket(path, chunk.dtype)
            if path.stat().st_size <= MAX_BUCKET_BYTES:
                yield from bucket_chunks
            elif shift + _BUCKET_BITS < 64:
                yield from _partition_by_event(bucket_chunks, shift + _BUCKET_BITS)
            else:
                raise InputError("one event has too many objects for memory; check `event_id`")


def _read_bucket(path: Path, dtype: np.dtype[Any]) -> Iterator[ScoredRecords]:
    with path.open("rb") as file:
        while len(rows := np.fromfile(file, dtype, MAX_BUCKET_BYTES // dtype.itemsize)):
            yield rows


def _reduce_objects_to_events(
    objects: ScoredRecords, min_objects: int, require_equal_weights: bool
) -> ScoredRecords:
    objects = objects.take(objects["event"].argsort(kind="stable"))
    event_ids = objects["event"]
    starts = np.flatnonzero(np.append(True, event_ids[1:] != event_ids[:-1]))
    object_counts = np.diff(starts, append=len(event_ids))
    events = objects.take(starts)
    weights, first_weights = objects["weight"], events["weight"].repeat(object_counts)
    deviations = weights - first_weights
    if require_equal_weights and (differs := abs(deviations) > 1e-6 * abs(first_weights)).any():
        raise InputError(
            f"two objects of one event have the weights {first_weights[differs][0]:g} and "
            f"{weights[differs][0]:g}; in a rate sample, each object must have its event's weight"
        )
    events["weight"] += np.add.reduceat(deviations, starts) / object_counts
    events["signal"] = np.logical_or.reduceat(objects["signal"], starts)
    for object_keys, event_keys in zip(objects["keys"].T, events["keys"].T, strict=True):
        if min_objects == 1:
            event_keys[:] = np.maximum.reduceat(object_keys, starts)
        else:
            sorted_keys = object_keys[np.lexsort((object_keys, event_ids))]
            nth_keys = sorted_keys.take(starts + object_counts - min_objects, mode="clip")
            event_keys[:] = np.where(object_counts >= min_objects, nth_keys, ALWAYS_REJECTED_KEY)
    return events
