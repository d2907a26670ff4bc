import gc
from collections import Counter
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from event_files import generate_toy_columns, open_event_files, write_events

from photrig.events.sources import DataSource

ROW_COUNT = 600
SUFFIXES = ["csv", "csv.gz", "csv.zip", "parquet", "root", "rntuple.root", "h5", "npz"]


@pytest.fixture
def file_counts(monkeypatch):
    """The number of times that each file was opened, and is open now, by file name."""
    counts = {"opened": Counter(), "open": Counter()}
    open_source = DataSource.open

    @contextmanager
    def open_and_count(source):
        name = Path(source.path).name
        counts["opened"][name] += 1
        counts["open"][name] += 1
        try:
            with open_source(source) as reader:
                yield reader
        finally:
            counts["open"][name] -= 1

    monkeypatch.setattr(DataSource, "open", open_and_count)
    return counts


@pytest.fixture
def path(tmp_path):
    columns = generate_toy_columns(ROW_COUNT)
    columns["mass"][::7] = -999
    return write_events(tmp_path / "a.parquet", columns | {"kind": columns["tracks"] % 3})


def assert_events_equal(actual, expected):
    for field in fields(expected):
        np.testing.assert_equal(getattr(actual, field.name), getattr(expected, field.name))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_small_data_set_opens_each_file_once(tmp_path, file_counts, suffix):
    names = [f"a.{suffix}", f"b.{suffix}"]
    paths = [
        write_events(tmp_path / name, generate_toy_columns(300, seed))
        for seed, name in enumerate(names)
    ]
    data = open_event_files(*paths, cut="tracks > 5")
    row_count = len(data.read(ROW_COUNT))
    assert len(data.read()) == len(data.read(ROW_COUNT)) == sum(data.map(len)) == row_count
    assert len(data.read(50)) == 50
    assert sum(data.include_rejected_rows().map(len)) == ROW_COUNT > row_count
    assert file_counts["opened"] == dict.fromkeys(names, 1)
    assert file_counts["open"].total() == 0


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cut": "tracks > 0"},
        {"cut": "tracks > 5", "label": "kind", "signal": ("1",), "background": ("0",)},
        {"target": "mass"},
    ],
)
@pytest.mark.parametrize("limit", [None, 100, ROW_COUNT])
def test_cached_events_equal_streamed_events(path, options, limit):
    cached = open_event_files(path, chunk_size=37, **options)
    cached.read(ROW_COUNT).X[:] = 0  # The result must not share memory with the cache.
    streamed = open_event_files(path, chunk_size=37, **options)
    assert_events_equal(cached.read(limit), streamed.read(limit))
    cached = cached.include_rejected_rows()
    streamed = open_event_files(path, chunk_size=37, **options).include_rejected_rows()
    assert_events_equal(cached.read(limit), streamed.read(limit))
    assert cached.row_count == streamed.row_count


def test_data_set_over_the_limit_is_not_cached(path, file_counts):
    data = open_event_files(path, chunk_size=100)
    data.read(ROW_COUNT - 1)
    assert sum(data.map(len)) == ROW_COUNT
    assert file_counts["opened"].total() == 2


def test_rejected_rows_over_the_limit_are_not_cached(path, file_counts):
    data = open_event_files(path, cut="tracks < 5", chunk_size=100)
    assert len(data.read(200)) == sum(data.map(len))
    assert file_counts["opened"].total() == 1
    assert sum(data.include_rejected_rows().map(len)) == ROW_COUNT
    assert file_counts["opened"].total() == 2


def test_extra_columns_are_read_only_if_new(path):
    data = open_event_files(path)
    data.read(ROW_COUNT)
    extended = data.select_extra_columns(["2 * tracks"])
    events = extended.read(ROW_COUNT)
    assert np.array_equal(events.columns["2 * tracks"], 2 * events.X[:, 2])
    assert extended.select_extra_columns(["2 * tracks"]) is extended


def test_idle_files_are_limited_and_closed_with_the_data_set(tmp_path, file_counts):
    data = open_event_files(
        *(
            write_events(tmp_path / f"{seed}.h5", generate_toy_columns(5, seed))
            for seed in range(20)
        ),
        event_id=("tracks",),  # Otherwise the search for copies reads the files at once.
    )
    assert (file_counts["opened"].total(), file_counts["open"].total()) == (20, 8)
    del data
    gc.collect()
    assert file_counts["open"].total() == 0


@pytest.mark.parametrize("limit", [1, 100])
def test_messages_about_files_are_logged_once(tmp_path, caplog, limit):
    caplog.set_level("INFO")
    (tmp_path / "a.csv").write_text("a,label\n1,t\n2,g\n3,w\n-4,w\n5,t")
    data = open_event_files(tmp_path / "a.csv", cut="a > 0", signal=("t",), background=("g",))
    for copy in (data, data, data.include_rejected_rows(), data.select_extra_columns(["a"])):
        copy.read(limit)
    assert caplog.messages == [
        f"{tmp_path}/a.csv ends without a line break; it may be truncated.",
        "1 of 5 rows fail the cut or have no object.",
        "Excluded 1 events of other classes: w.",
    ]
