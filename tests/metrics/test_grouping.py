import numpy as np
import pytest

from photrig.errors import InputError
from photrig.events.splits import hash_columns
from photrig.metrics import grouping
from photrig.metrics.grouping import allocate_scored_records, group_objects_by_event
from photrig.metrics.sparse_histogram import ALWAYS_REJECTED_KEY


def build_objects(event_ids, keys):
    rows = allocate_scored_records(len(event_ids), 1)
    rows["event"], rows["keys"][:, 0], rows["weight"] = (
        hash_columns(0, [np.array(event_ids)]),
        keys,
        1,
    )
    return rows


@pytest.mark.parametrize("min_objects", [1, 2, 3])
@pytest.mark.parametrize("bucket_bytes", [520, 2**20])
def test_an_event_has_the_key_of_its_nth_object(min_objects, bucket_bytes, monkeypatch):
    monkeypatch.setattr(grouping, "MAX_BUCKET_BYTES", bucket_bytes)
    rng = np.random.default_rng(min_objects)
    rows = build_objects(rng.integers(0, 300, 700), rng.integers(-9, 9, 700))
    expected = {}
    for event in set(rows["event"].tolist()):
        sorted_keys = sorted(rows["keys"][rows["event"] == event, 0], reverse=True)
        expected[event] = (sorted_keys + [ALWAYS_REJECTED_KEY] * min_objects)[min_objects - 1]
    results = [
        np.concatenate(list(group_objects_by_event(np.array_split(rows, chunk_count), min_objects)))
        for chunk_count in (1, 13)
    ]
    assert results[0].tobytes() == results[1].tobytes()
    actual = zip(results[0]["event"].tolist(), results[0]["keys"][:, 0], strict=True)
    assert sorted(actual) == sorted(expected.items())


def test_objects_that_differ_in_weight_are_averaged_or_refused():
    rows = build_objects([1, 1], [0, 0])
    rows["weight"] = 1, 2
    assert next(group_objects_by_event([rows], 1))["weight"].tolist() == [1.5]
    with pytest.raises(InputError, match="weights 1 and 2"):
        list(group_objects_by_event([rows], 1, require_equal_weights=True))


def test_constant_event_id_is_refused_before_memory_is_exhausted(monkeypatch):
    monkeypatch.setattr(grouping, "MAX_BUCKET_BYTES", 520)
    with pytest.raises(InputError, match="check `event_id`"):
        list(group_objects_by_event([build_objects([1] * 100, 0)], 1))
