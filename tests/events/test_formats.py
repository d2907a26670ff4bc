import awkward as ak
import h5py
import numpy as np
import pandas as pd
import pytest
import uproot
from event_files import generate_toy_columns, open_event_files, read_events, write_events
from hypothesis import given
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.events.formats import table
from photrig.events.formats.registry import write_table

BINARY_SUFFIXES = ["parquet", "root", "rntuple.root", "h5", "npy", "npz"]
SUFFIXES = ["csv", "tsv", "csv.gz", "csv.bz2", "csv.xz", "csv.zip", *BINARY_SUFFIXES]

TOY_COLUMNS = generate_toy_columns(300)
X = np.column_stack([TOY_COLUMNS["mass"], TOY_COLUMNS["width"], TOY_COLUMNS["tracks"]])


def read_with_reference_library(path):
    if path.suffix == ".root":
        with uproot.open(path) as file:
            return ak.to_list(file["Events"].arrays())
    if path.suffix == ".h5":
        with h5py.File(path) as file:
            columns = {k: (v.asstr() if k == "name" else v)[:] for k, v in file.items()}
    elif path.suffix == ".npz":
        with np.load(path) as file:
            columns = dict(file)
    elif path.suffix in (".npy", ".parquet"):
        columns = np.load(path) if path.suffix == ".npy" else pd.read_parquet(path)
    else:
        columns = pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",")
    return pd.DataFrame(columns).to_dict("records")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_written_files_are_readable_by_other_libraries(tmp_path, suffix):
    first = {"id": np.array([2**60 + 1]), "score": np.array([0.1]), "name": np.array(["a"])}
    second = {"id": np.array([-2]), "score": np.array([2**-14]), "name": np.array(["longer é"])}
    write_table(tmp_path / f"a.{suffix}", [first, second])
    assert read_with_reference_library(tmp_path / f"a.{suffix}") == [
        {"id": 2**60 + 1, "score": 0.1, "name": "a"},
        {"id": -2, "score": 2**-14, "name": "longer é"},
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_gives_the_same_events(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 8 * 64)
    columns = TOY_COLUMNS | {"label": np.where(TOY_COLUMNS["label"], "top", "qcd")}
    blocks = ({k: v[i : i + 100] for k, v in columns.items()} for i in (0, 100, 200))
    write_table(tmp_path / f"a.{suffix}", blocks)
    events = read_events(tmp_path / f"a.{suffix}", signal=("top",), chunk_size=37)
    assert np.array_equal(events.X, X)
    assert np.array_equal(events.y, TOY_COLUMNS["label"])
    assert np.array_equal(
        events.split, read_events(write_events(tmp_path / "plain.csv", TOY_COLUMNS)).split
    )


@pytest.mark.parametrize("suffix", ["csv", *BINARY_SUFFIXES])
def test_empty_file_adds_no_events(tmp_path, suffix):
    empty = write_events(tmp_path / f"empty.{suffix}", generate_toy_columns(0))
    assert len(read_events(empty, write_events(tmp_path / "a.csv", TOY_COLUMNS))) == 300


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", *BINARY_SUFFIXES])
@pytest.mark.parametrize("fraction", [0, 0.5, 0.999])
def test_truncated_file_is_named_in_the_error(tmp_path, suffix, fraction):
    good, bad = (
        write_events(tmp_path / f"{name}.{suffix}", TOY_COLUMNS) for name in ("good", "bad")
    )
    content = (tmp_path / f"bad.{suffix}").read_bytes()
    (tmp_path / f"bad.{suffix}").write_bytes(content[: int(fraction * len(content))])
    with pytest.raises(InputError, match=rf"bad\.{suffix}"):
        read_events(good, bad)


@pytest.fixture(scope="module", params=["csv", "parquet", "root", "h5", "npy", "npz"])
def intact_file(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("damaged") / f"a.{request.param}"
    write_events(path, generate_toy_columns(20))
    return path, path.read_bytes()


@given(st.data())
def test_corrupt_file_is_read_or_raises_input_error(intact_file, data):
    path, content = intact_file
    corrupted = bytearray(content)
    corrupted[data.draw(st.integers(0, min(len(content), 2000) - 1))] ^= data.draw(
        st.integers(1, 255)
    )
    path.write_bytes(corrupted)
    try:
        is_acceptable = np.isfinite(read_events(path).X).all()
    except InputError as error:
        is_acceptable = (
            path.name in str(error) or "label" in str(error) or "no events" in str(error)
        )
    assert is_acceptable


def test_unknown_suffix_is_rejected(tmp_path):
    with pytest.raises(InputError, match=r"a\.xlsx: the name must end in one of \.csv"):
        read_events(tmp_path / "a.xlsx")


def test_binary_writer_rejects_a_lossy_dtype_change(tmp_path):
    with pytest.raises(InputError, match='"a" changes from int64 to float64'):
        write_table(tmp_path / "a.h5", [{"a": np.array([1])}, {"a": np.array([1.5])}])
    assert not list(tmp_path.iterdir())


def test_root_tree_and_cycle_selection(tmp_path):
    path = tmp_path / "a.root"
    with uproot.recreate(path) as file:
        for name, events in (("l1/jets", 10), ("l1/jets", 20), ("taus", 30)):
            file.mktree(name, generate_toy_columns(events))
    assert [len(read_events(f"{path}:{tree}")) for tree in ("l1/jets", "l1/jets;1", "taus")] == [
        20,
        10,
        30,
    ]
    with pytest.raises(InputError, match="choose one of the trees l1/jets, taus"):
        open_event_files(path)
    with pytest.raises(InputError, match='no tree "tau"; the closest is "taus"'):
        open_event_files(f"{path}:tau")
    with pytest.raises(InputError, match='no column "trcks"; the closest is "tracks"'):
        open_event_files(f"{path}:taus", features=("trcks",))


def test_only_required_branches_are_read(tmp_path, monkeypatch):
    path, branch_names, array = (
        write_events(tmp_path / "a.root", TOY_COLUMNS),
        [],
        uproot.TBranch.array,
    )

    def record_branch_read(branch, **options):
        branch_names.append(branch.name)
        return array(branch, **options)

    monkeypatch.setattr(uproot.TBranch, "array", record_branch_read)
    read_events(path, features=("mass",), cut="mass > 2 * tracks")
    assert set(branch_names) == {"label", "mass", "tracks"}


def test_hls4ml_jet_layout(tmp_path, shared):
    names = (shared / "data/jets-hdf5-columns.txt").read_text().split()
    jets = np.random.default_rng(0).random((5, len(names)))
    jets[:, -6:] = np.eye(5, 6)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["jets"], file["jetFeatureNames"] = jets, np.array(names, h5py.string_dtype("ascii"))
        file["jetConstituentList"] = np.zeros((5, 150, 16))
    data = open_event_files(tmp_path / "a.h5", signal=("t",), background=("g", "q"))
    assert data.features == open_event_files(shared / "data/jets.csv").features
    assert data.read().y.tolist() == [0, 0, 1]
    assert np.array_equal(data.read().X[:, -1], jets[[0, 1, 4], names.index("j_multiplicity")])


def test_hdf5_groups_records_and_matrices(tmp_path):
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        file["records/all"] = pd.DataFrame(TOY_COLUMNS).to_records(index=False)
        file["frame/X"], file["frame/label"] = X, TOY_COLUMNS["label"]
    for member in ("records", "records/all", "frame"):
        assert np.array_equal(read_events(f"{path}:{member}").X, X)
    with pytest.raises(InputError, match="choose one of the groups frame, records"):
        open_event_files(path)


@pytest.mark.parametrize("order", ["C", "F"])
def test_numpy_matrices_in_any_memory_and_byte_order(tmp_path, monkeypatch, order):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 8 * 64)
    np.savez_compressed(
        tmp_path / "a.npz", X=np.array(X, ">f8", order=order), y=TOY_COLUMNS["label"] > 0
    )
    np.save(tmp_path / "a.npy", np.array(np.column_stack([X, TOY_COLUMNS["label"]]), order=order))
    assert np.array_equal(read_events(tmp_path / "a.npz").X, X)
    assert np.array_equal(read_events(tmp_path / "a.npz", features=("2 * X[1]",)).X, 2 * X[:, 1:2])
    assert np.array_equal(read_events(tmp_path / "a.npy", label="x3").X, X)


def test_unequal_lengths_and_pickles_are_rejected(tmp_path):
    np.savez(tmp_path / "a.npz", a=np.arange(3), y=np.arange(2), b=np.array([{}, {}]))
    with pytest.raises(InputError, match='"a" has 3 and "y" has 2'):
        open_event_files(tmp_path / "a.npz")
    with pytest.raises(InputError, match='cannot use "b"'):
        open_event_files(tmp_path / "a.npz", features=("b",))


def test_parquet_with_pandas_categories_index_and_nulls(tmp_path):
    frame = pd.DataFrame(
        {"a": pd.array([1, None, 3], "Int32"), "b": [True, False, True]}, [7, 9, 8]
    )
    frame.assign(label=pd.Categorical(["s", "b", "s"])).to_parquet(tmp_path / "a.parquet")
    events = read_events(tmp_path / "a.parquet", nan_is_missing=True)
    assert (events.X.tolist(), events.y.tolist()) == ([[1, 1], [-999, 0], [3, 1]], [1, 0, 1])


@pytest.mark.parametrize("compliant", [False, True])
def test_parquet_with_structs_and_lists_of_structs(tmp_path, compliant):
    jets = [[{"pt": 50.0, "p4": {"m": 5.0}}, {"pt": 40.0, "p4": {"m": 4.0}}], []]
    events = ak.Array({"Jet": jets, "MET": [{"pt": 7.0}, {"pt": 8.0}], "label": [1, 0]})
    ak.to_parquet(events, tmp_path / "a.parquet", parquet_compliant_nested=compliant)
    features = ("Jet.pt[0]", "sum(Jet.p4.m)", "MET.pt")
    assert read_events(tmp_path / "a.parquet", features=features).X.tolist() == [
        [50, 9, 7],
        [-999, 0, 8],
    ]


def test_root_file_name_may_end_in_a_grid_attempt_number(tmp_path):
    write_events(tmp_path / "a.root", TOY_COLUMNS)
    path = (tmp_path / "a.root").rename(tmp_path / "DAOD._0001.pool.root.1")
    assert np.array_equal(read_events(f"{path}:Events").X, X)


@pytest.mark.parametrize("name", ["a.root", "a.parquet"])
def test_long_lists_reduce_the_entries_per_block(tmp_path, monkeypatch, name):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 20_000)
    towers = {
        "et": ak.unflatten(np.ones(300 * 500, np.float32), [500] * 300),
        "label": TOY_COLUMNS["label"],
    }
    ak.to_parquet(ak.Array(towers), tmp_path / "a.parquet")
    with uproot.recreate(tmp_path / "a.root") as file:
        file.mktree("Events", towers)
    data = open_event_files(tmp_path / name, features=("sum(et)",))
    assert max(data.map(len)) * 500 <= 2 * 20_000
    assert data.read().X.tolist() == [[500]] * 300
