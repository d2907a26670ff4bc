import numpy as np
import pytest
from event_files import generate_toy_columns, open_event_files, read_events, write_events
from hypothesis import given, settings
from hypothesis import strategies as st

from photrig.events.splits import assign_splits, compute_sampling_priorities, hash_columns


@pytest.fixture(scope="module")
def rare_signal(tmp_path_factory):
    columns = generate_toy_columns(1000) | {"label": np.arange(1000) % 25 == 0}
    return write_events(tmp_path_factory.mktemp("events") / "a.parquet", columns)


def test_hash_is_splitmix64():
    assert hash_columns(0, []).tolist() == [0xE220A8397B1DCDAF]  # The generator's first output.


def test_split_fractions_are_independent_of_priorities_and_other_seeds():
    keys, other_keys = (hash_columns(seed, [np.arange(10**5)]) for seed in (0, 1))
    split = assign_splits(keys)
    assert np.bincount(split) / 10**5 == pytest.approx([0.6, 0.2, 0.2], abs=0.005)
    assert (
        abs(
            np.corrcoef([split, compute_sampling_priorities(keys), assign_splits(other_keys)])[
                0, 1:
            ]
        ).max()
        < 0.01
    )


def test_identifier_hash_is_independent_of_dtype():
    representations = ([7, -3], [7.0, -3.0], ["7", "-3"], np.int8([7, -3]))
    assert len({tuple(hash_columns(0, [np.array(ids)])) for ids in representations}) == 1


def test_event_id_determines_the_split_in_any_file_and_row(tmp_path):
    columns = generate_toy_columns() | {"evt": np.arange(600) // 2}
    reversed_columns = {name: values[::-1] for name, values in columns.items()}
    files = (
        write_events(tmp_path / "a.csv", columns),
        write_events(tmp_path / "b.csv", reversed_columns),
    )
    events = read_events(*files, event_id=("evt",))
    assert np.array_equal(events.split, events.split[::-1])
    assert np.array_equal(events.split[::2], events.split[1::2])
    assert len(set(events.event_keys)) == 600  # Two files may restart the count.


@settings(max_examples=20)
@given(chunk_size=st.integers(30, 1200), limit=st.integers(2, 1200))
def test_subsample_has_the_lowest_priorities_for_any_chunk_size(rare_signal, chunk_size, limit):
    all_events = read_events(rare_signal)
    sample = open_event_files(rare_signal, chunk_size=chunk_size).read(limit)
    signal = min(40, limit // 2)
    quotas = (limit - signal if signal == 40 else signal, signal)
    lowest = [
        np.sort(all_events.sampling_priorities[all_events.y == k])[: quotas[k]] for k in (0, 1)
    ]
    expected = all_events[np.isin(all_events.sampling_priorities, np.concatenate(lowest))]
    assert np.array_equal(sample.X, expected.X)
    assert np.array_equal(sample.split, expected.split)
    assert np.bincount(sample.y, sample.weights) == pytest.approx([960, 40])
