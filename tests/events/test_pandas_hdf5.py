import pickle
import warnings
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from event_files import compute_formulas, open_event_files, read_events
from lzallright import LZOCompressor

from photrig.errors import InputError
from photrig.events.formats import table
from photrig.events.formats.pickled_data import OpaqueObject, load_pickled_data

LAYOUTS = {
    "fixed": {},
    "table": {"format": "table"},
    "data columns": {"format": "table", "data_columns": True, "index": False},
}


def generate_frame(row_count=200):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "pt": rng.exponential(30, row_count),
            "n hits": rng.integers(-5, 9, row_count, dtype=np.int8),
            "passed": rng.random(row_count) < 0.5,
            "word": rng.integers(0, 2**64, row_count, dtype=np.uint64),
            "eta": rng.normal(size=row_count),
            "process": rng.choice(["top", "qcd", "π", "nan"], row_count),
        }
    )


def write_frame(path, frame, **options):
    with warnings.catch_warnings(action="ignore"):  # PyTables' advice on names and speed.
        frame.to_hdf(path, key="df", mode="w", **options)
    return path


def assert_matches_pandas(path):
    expected = pd.read_hdf(path)
    names = tuple(map(str, expected.columns))
    assert compute_formulas(path, *names) == [expected[name].tolist() for name in expected]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("compressor", [None, "zlib", "bzip2", "blosc", "blosc:zstd", "blosc2"])
def test_values_match_pandas(tmp_path, monkeypatch, layout, compressor):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 8 * 64)
    options = LAYOUTS[layout] | ({"complib": compressor, "complevel": 5} if compressor else {})
    frame = generate_frame()
    if (layout, compressor) == ("fixed", "blosc2"):  # PyTables cannot write text in this layout.
        del frame["process"]
    path = write_frame(tmp_path / "a.h5", frame, **options)
    assert_matches_pandas(path)
    assert open_event_files(path, label="passed").features == ("pt", "n hits", "word", "eta")


def test_lzo_chunks_are_decompressed(tmp_path):
    values = np.arange(1000) // 10
    with h5py.File(tmp_path / "a.h5", "w") as file:
        properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        properties.set_chunk((500,))
        properties.set_filter(305, h5py.h5z.FLAG_OPTIONAL)
        space = h5py.h5s.create_simple((1000,))
        for name, length in (("a", None), ("corrupt", 20)):
            data_set = h5py.h5d.create(
                file.id, name.encode(), h5py.h5t.STD_I64LE, space, properties
            )
            for start in (0, 500):
                chunk = LZOCompressor().compress(values[start : start + 500].tobytes())
                data_set.write_direct_chunk((start,), chunk[:length])
    assert compute_formulas(tmp_path / "a.h5", "a") == [values.tolist()]
    with pytest.raises(InputError, match=r"a\.h5 cannot be read"):
        compute_formulas(tmp_path / "a.h5", "corrupt")


@pytest.mark.parametrize("layout", ["table", "data columns"])
@pytest.mark.parametrize("member", ["", ":df", ":df/table"])
def test_categoricals_give_values_instead_of_codes(tmp_path, layout, member):
    frame = pd.DataFrame(
        {
            "label": pd.Categorical(["s", "b", "b", "s"], categories=["s", "b"]),
            "pileup": pd.Categorical([200, 40, None, 140]),
            "scale": pd.Categorical([0.5, None, 2.5, 0.5]),
            "flag": pd.Categorical([True, False, True, True], categories=[True, False]),
        }
    )
    path = write_frame(tmp_path / "a.h5", frame, **LAYOUTS[layout])
    events = read_events(f"{path}{member}", nan_is_missing=True)
    assert events.y.tolist() == [1, 0, 0, 1]
    assert events.X.T.tolist() == [[200, 40, -999, 140], [0.5, -999, 2.5, 0.5], [1, 0, 1, 1]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_null_text_is_empty_and_times_are_not_numbers(tmp_path, layout):
    frame = pd.DataFrame({"name": ["a", None], "time": pd.to_datetime(["2020", "2021"])})
    path = write_frame(tmp_path / "a.h5", frame, **LAYOUTS[layout])
    assert compute_formulas(path, "name") == [["a", ""]]
    with pytest.raises(InputError, match='cannot use "time"'):
        compute_formulas(path, "time")


@pytest.mark.parametrize("layout", ["fixed", "table"])
def test_labels_indices_series_and_empty_frames(tmp_path, layout):
    def write(frame):
        return write_frame(tmp_path / "a.h5", frame, **LAYOUTS[layout])

    assert_matches_pandas(write(pd.DataFrame([[1.5, 2, 3.5]])))
    assert_matches_pandas(write(pd.DataFrame({"a": [1.5], 7: [2.5]})))
    labels = pd.MultiIndex.from_tuples([("jet", "pt"), ("jet", "eta"), ("met", "")])
    path = write(pd.DataFrame([[1.5, 2, 3.5]], columns=labels))
    assert compute_formulas(path, "jet.pt", "jet.eta", "met") == [[1.5], [2], [3.5]]
    frame = pd.DataFrame({"event": [2**60 + 1, 5], "jet": [1, 0], "pt": [1.5, 2.5]})
    for index in ("event", ["event", "jet"]):
        path = write(frame.set_index(index))
        assert compute_formulas(path, "event", "jet", "pt") == list(frame.to_dict("list").values())
    assert compute_formulas(write(frame.pt), "pt") == [[1.5, 2.5]]


def test_empty_frame_adds_no_events(tmp_path):
    paths = [write_frame(tmp_path / f"{n}.h5", generate_frame(n)) for n in (5, 0)]
    assert len(read_events(*paths, label="passed")) == 5


def test_object_columns_of_the_fixed_layout(tmp_path):
    columns = {
        "number": [np.float32(1.5), 2, None],
        "identifier": [2**64 - 1, None, np.int64(3)],
        "name": ["a", "b", None],
        "jets": [np.float32([1, 2]), [], [3.5]],
        "mapping": [{}, {}, {}],
    }
    path = write_frame(tmp_path / "a.h5", pd.DataFrame(columns, dtype=object))
    formulas = ("number + 0", "identifier", "name", "sum(jets)")
    np.testing.assert_equal(
        compute_formulas(path, *formulas),
        [[1.5, 2, np.nan], [2**64 - 1, None, 3], ["a", "b", ""], [3, 0, 3.5]],
    )
    with pytest.raises(InputError, match='cannot use "mapping"'):
        compute_formulas(path, "mapping")


class FileCreator:
    """Creates a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_pickled_code_is_never_run(tmp_path):
    creator = FileCreator(tmp_path / "created")
    path = write_frame(tmp_path / "a.h5", pd.DataFrame({"a": [1.5], "b": [creator]}))
    with h5py.File(path, "a") as file:
        file["df/axis1"].attrs["name"] = np.bytes_(pickle.dumps(creator, 0))
    assert compute_formulas(path, "a") == [[1.5]]
    assert isinstance(load_pickled_data(pickle.dumps(creator)), OpaqueObject)
    assert not creator.path.exists()
    pickle.loads(pickle.dumps(creator))
    assert creator.path.exists()


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_numpy_values_are_decoded_in_every_protocol(protocol):
    matrix = np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3))
    values = [matrix, np.uint64(2**64 - 1), np.str_("é"), np.array(["a", 1], object)]
    np.testing.assert_equal(load_pickled_data(pickle.dumps(values, protocol)), values)
